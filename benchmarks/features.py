"""`earmap features` on 200 and 2,000 sounds of 1.75 s, beside a librosa script."""

import sys
import tempfile
from pathlib import Path

import soundfile

from benchmarks.harness import DATA, EARMAP, python, report, time_process
from earmap_core.audio import find_audio, read_audio, resample


def write_excerpts(folder: Path, count: int) -> None:
    folder.mkdir()
    songs = find_audio(DATA / "music" / "audio")
    for number in range(count):
        song = songs[number * 7 % len(songs)]
        audio = read_audio(song, start_s=3 + 4 * (number // len(songs)), duration_s=1.75)
        excerpt = resample(audio.samples, audio.rate, 44100)
        soundfile.write(folder / f"{number}.wav", excerpt / 2, 44100)


def main() -> None:
    for count, runs in ((200, 3), (2000, 1)):
        with tempfile.TemporaryDirectory() as scratch:
            sounds, out = Path(scratch, "sounds"), Path(scratch, "features.csv")
            write_excerpts(sounds, count)
            script = [sys.executable, "-m", "benchmarks.peers.librosa_features", sounds, out]
            peer = time_process(script, runs=runs)
            command = [*EARMAP, "features", sounds, "--out", out]
            call = python(f"import earmap; earmap.extract_features({str(sounds)!r})")
            report(f"`earmap features`, {count} sounds", time_process(command, runs=runs), peer)
            report(
                f"`earmap.extract_features`, {count} sounds", time_process(call, runs=runs), peer
            )


if __name__ == "__main__":
    main()

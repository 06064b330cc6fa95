"""`earmap build` beside a plain librosa script, whole process, at paper size and ten times that.

Name the cases to run some only: `python -m benchmarks.build clips ogg mp3 clips-10x ogg-10x`.
The full-length songs are Debian's singularity-music, drascula-music and hyperrogue-music.
By default the 10x cases are left out, since the peer takes minutes on them.
"""

import csv
import random
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import soundfile

from benchmarks.harness import DATA, EARMAP, ROOT, python, report, time_process

PEER = [sys.executable, ROOT / "benchmarks" / "peers" / "build_librosa.py"]
MUSIC = ["games/singularity/music", "scummvm/drascula/audio", "hyperrogue/music"]
MP3_CACHE = Path(tempfile.gettempdir()) / "earmap-benchmark-mp3"


def ogg_songs():
    found = [song for folder in MUSIC for song in sorted(Path("/usr/share", folder).glob("*.ogg"))]
    if not found:
        sys.exit("Install singularity-music, drascula-music and hyperrogue-music first.")
    return [song for song in found if soundfile.info(song).duration >= 60]


def as_mp3(song):
    target = MP3_CACHE / f"{song.stem}.mp3"
    if not target.exists():
        MP3_CACHE.mkdir(exist_ok=True)
        partial_file = target.with_suffix(".part")
        options = {"format": "MP3", "bitrate_mode": "VARIABLE", "compression_level": 0.2}
        soundfile.write(partial_file, *soundfile.read(song, dtype="float32"), **options)
        partial_file.replace(target)
    return target


def mp3_songs():
    with ThreadPoolExecutor() as pool:
        return list(pool.map(as_mp3, ogg_songs()))


def random_ranking(folder, songs, stimuli):
    rng, path = random.Random(1), folder / "ranking.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["cluster", "rank", "path"])
        for cluster in range(stimuli):
            rows.writerows((cluster, *each) for each in enumerate(rng.sample(songs, 25), 1))
    return path


def clips():
    return sorted((DATA / "music" / "audio").absolute().glob("*.mp3"))


CASES = {
    "clips": ("475 slices of 30 s MP3s", lambda _: DATA / "music" / "ranking.csv"),
    "ogg": ("475 slices of full stereo Oggs", lambda to: random_ranking(to, ogg_songs(), 19)),
    "mp3": ("475 slices of full stereo MP3s", lambda to: random_ranking(to, mp3_songs(), 19)),
    "clips-10x": ("4,750 slices of 30 s MP3s", lambda to: random_ranking(to, clips(), 190)),
    "ogg-10x": (
        "4,750 slices of full stereo Oggs",
        lambda to: random_ranking(to, ogg_songs(), 190),
    ),
}


def main(cases):
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        fresh = partial(shutil.rmtree, out, ignore_errors=True)
        # Lets librosa compile and cache its functions, so that the peer is timed warm.
        time_process([*PEER, random_ranking(Path(scratch), clips(), 1), out], runs=1)
        for case in cases:
            work, make_ranking = CASES[case]
            ranking = make_ranking(Path(scratch))
            runs = 1 if case.endswith("10x") else 3
            ours = time_process(
                [*EARMAP, "build", ranking, "--study", out], runs=runs, before=fresh
            )
            peer = time_process(
                [*PEER, ranking, out], runs=3 if case == "clips" else 1, before=fresh
            )
            report(f"`earmap build`, {work}", ours, peer)
            if case == "clips":
                call = f"import earmap; earmap.build({str(ranking)!r}, study={str(out)!r})"
                report(f"`earmap.build`, {work}", time_process(python(call), before=fresh), peer)


if __name__ == "__main__":
    main(sys.argv[1:] or ["clips", "ogg", "mp3"])

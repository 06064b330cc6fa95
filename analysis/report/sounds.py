"""The rated stimuli's sound files: finding them, and putting them into the page."""

import io
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import soundfile

from analysis.ratings import Ratings
from earmap_core.audio import (
    AUDIO_SUFFIXES,
    audio_info,
    find_audio,
    read_audio,
    resample,
    sound_name,
    to_mono,
    wav_bytes,
)
from earmap_core.errors import EarmapError, name_some
from earmap_core.files import sha256_of
from earmap_core.pages import data_url
from earmap_core.stimulus_set import MANIFEST_FILE, read_stimulus_set
from earmap_core.text import composed

# These keep the page small enough to open at once and to send.
_MOST_WAV_BYTES = 15_000_000
_MOST_MP3_S = 1500
_MP3_RATE = 32_000


@dataclass(frozen=True)
class Playable:
    urls: dict[str, str]
    remark: str = ""


def sounds_in(folder: Path) -> dict[str, list[Path]]:
    """The audio files of a folder by stimulus name, in the order of the files' names."""
    if (folder / MANIFEST_FILE).is_file():
        try:
            built = read_stimulus_set(folder).stimuli
            return {
                each.name: [folder / each.file] for each in built if (folder / each.file).exists()
            }
        except EarmapError:
            pass  # someone else's file of that name
    named = defaultdict(list)
    for path in find_audio(folder) or find_audio(folder, recursive=True):
        named[sound_name(path)].append(path)
    if not named:
        raise EarmapError(f"{folder} holds no audio files. Give --audio the folder of the sounds.")
    return dict(named)


def match_sounds(ratings: Ratings, folder: Path) -> dict[str, Path]:
    """The file of each rated stimulus. Where the ratings hold hashes, it must be the one heard."""
    available = sounds_in(folder)
    found = {name: _candidates(name, available) for name in ratings.stimuli}
    if lacking := [name for name, paths in found.items() if not paths]:
        raise EarmapError(
            f"{folder} has no sound for {name_some(lacking)}; it has {name_some(available)}. "
            "A file must have its stimulus's name, apart from the extension."
        )
    for name, paths in found.items():
        if len(paths) > 1:
            raise EarmapError(f"Both {paths[0]} and {paths[1]} could be '{name}'. Remove one.")
    sounds = {name: paths[0] for name, paths in found.items()}
    if changed := _not_as_heard(ratings, sounds):
        raise EarmapError(
            f"In {folder}, {name_some(changed)} are not the sounds that were rated. "
            "Restore the study's stimuli as they were built."
        )
    return sounds


def playable(sounds: Mapping[str, Path]) -> Playable:
    infos = [audio_info(path) for path in sounds.values()]
    if sum(2 * info.frames * info.channels for info in infos) <= _MOST_WAV_BYTES:
        return Playable({name: _as_wav(path) for name, path in sounds.items()})
    longest_s = max(_MOST_MP3_S // len(sounds), 2)
    cut = any(info.duration_s > longest_s for info in infos)
    return Playable(
        {name: _as_mp3(path, longest_s) for name, path in sounds.items()},
        f"To keep the page small, its sounds are mono MP3{f' of up to {longest_s} s' * cut}.",
    )


def _candidates(name: str, available: Mapping[str, list[Path]]) -> list[Path]:
    """Logs often name a stimulus by its file or path, and Windows does not mind letter case."""
    file = Path(name.replace("\\", "/"))
    names_a_file = name not in available and file.suffix.lower() in AUDIO_SUFFIXES
    stem = file.stem if names_a_file else name
    paths = available.get(stem) or [
        path
        for key, each in available.items()
        if key.casefold() == stem.casefold()
        for path in each
    ]
    return [path for path in paths if composed(path.name) == file.name] or paths


def _not_as_heard(ratings: Ratings, sounds: Mapping[str, Path]) -> list[str]:
    heard = {
        (name, digest)
        for side in "ab"
        if f"{side}_sha256" in ratings.frame
        for name, digest in ratings.frame[[side, f"{side}_sha256"]]
        .dropna()
        .drop_duplicates()
        .values
    }
    return sorted({name for name, digest in heard if digest and sha256_of(sounds[name]) != digest})


def _as_wav(path: Path) -> str:
    sound = read_audio(path)
    samples = sound.samples if sound.samples.shape[1] <= 2 else to_mono(sound.samples)
    return data_url(wav_bytes(samples, sound.rate), "audio/wav")


def _as_mp3(path: Path, longest_s: float) -> str:
    sound, file = read_audio(path, duration_s=longest_s), io.BytesIO()
    samples = resample(to_mono(sound.samples), sound.rate, _MP3_RATE)
    soundfile.write(file, samples.clip(-1, 1), _MP3_RATE, format="MP3")
    return data_url(file.getvalue(), "audio/mpeg")

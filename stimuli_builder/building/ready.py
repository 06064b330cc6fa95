"""Finished sounds, brought to one rate and one number of channels."""

from collections import Counter
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import numpy as np

from earmap_core.arrays import Floats
from earmap_core.audio import (
    audio_info,
    find_audio,
    quiet_decoders,
    read_audio,
    resample,
    sound_name,
)
from earmap_core.errors import EarmapError, name_some
from earmap_core.limits import MAX_SET_S, MAX_SOUND_S, MAX_STIMULI, check_limit
from earmap_core.progress import track
from stimuli_builder.building.sounds import Sound, Sounds
from stimuli_builder.building.workers import loading_meter

_SHORTEST_S = 0.005
# The dither in a silent 16-bit file stays below this.
_SILENT_RANGE = 2e-4
_SIDE = np.sqrt(0.5)
# Each channel's share of the left ear (ITU-R BS.775), in the channel order of WAV and FLAC.
# The low-frequency channel is dropped.
_LEFT, _RIGHT, _CENTRE, _LOW = (1, 0), (0, 1), (_SIDE, _SIDE), (0, 0)
_BEHIND = [(_SIDE, 0), (0, _SIDE)]
_TO_STEREO = {
    1: [(1, 1)],
    3: [_LEFT, _RIGHT, _CENTRE],
    4: [_LEFT, _RIGHT, *_BEHIND],
    5: [_LEFT, _RIGHT, _CENTRE, *_BEHIND],
    6: [_LEFT, _RIGHT, _CENTRE, _LOW, *_BEHIND],
    7: [_LEFT, _RIGHT, _CENTRE, _LOW, (0.5, 0.5), *_BEHIND],
    8: [_LEFT, _RIGHT, _CENTRE, _LOW, *_BEHIND, *_BEHIND],
}


def ready_sounds(folder: Path, rate: int, pool: Executor) -> Sounds:
    paths = _find_sounds(folder)
    with quiet_decoders():
        infos = list(pool.map(audio_info, paths))
        for path, info in zip(paths, infos, strict=True):
            check_limit(info.duration_s, MAX_SOUND_S, of="seconds of sound", source=path)
            check_limit(info.channels, max(_TO_STEREO), of="channels", source=path)
        check_limit(
            sum(i.duration_s for i in infos), MAX_SET_S, of="seconds of sound", source=folder
        )
        stereo = any(info.channels > 1 for info in infos)
        with loading_meter():
            loading = pool.map(partial(_load, rate=rate, stereo=stereo), paths)
            sounds = list(track(loading, "Reading sounds", len(paths)))
    faults = [
        f"{sound.source} {fault}." for sound in sounds if (fault := _fault(sound.samples, rate))
    ]
    if faults:
        raise EarmapError("Remove or replace these sounds:\n" + "\n".join(faults))
    notes = []
    if surround := [
        path.name for path, info in zip(paths, infos, strict=True) if info.channels > 2
    ]:
        notes.append(f"Mixed down to stereo, since listeners have two ears: {name_some(surround)}.")
    return Sounds(sounds, paths, notes)


def _find_sounds(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise EarmapError(f"{folder} is not a folder. --ready takes a folder of finished sounds.")
    paths = find_audio(folder)
    if not paths:
        raise EarmapError(
            f"{folder} holds no audio files. To splice songs from its subfolders, "
            "leave out --ready."
        )
    check_limit(len(paths), MAX_STIMULI, of="sounds", source=folder)
    counts = Counter(map(sound_name, paths))
    if namesakes := [path.name for path in paths if counts[sound_name(path)] > 1]:
        raise EarmapError(
            f"In {folder}, {name_some(namesakes)} would give stimuli of the same name. "
            "Rename or remove one."
        )
    return paths


def _load(path: Path, *, rate: int, stereo: bool) -> Sound:
    audio = read_audio(path)
    samples, channels = audio.samples, audio.samples.shape[1]
    if stereo and channels != 2:
        samples = samples @ np.array(_TO_STEREO[channels], np.float32)
    return Sound(sound_name(path), resample(samples, audio.rate, rate), source=path)


def _fault(samples: Floats, rate: int) -> str | None:
    if len(samples) < _SHORTEST_S * rate:
        return f"is too short to rate: {1000 * len(samples) / rate:.2g} ms"
    return "is silent" if np.ptp(samples, axis=0).max() < _SILENT_RANGE else None

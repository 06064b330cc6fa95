"""Acoustic features of sound files, with MIRtoolbox's meanings and units."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.feature_names import FEATURE_LABELS
from analysis.features.sound import LOWEST_RATE, sound_features
from earmap_core.audio import audio_info, find_audio, read_audio, resample, sound_name
from earmap_core.errors import EarmapError
from earmap_core.limits import MAX_SOUND_S, check_limit
from earmap_core.processes import usable_cores
from earmap_core.progress import track
from earmap_core.settings.features import FeatureSettings
from earmap_core.study import AnyPath

__all__ = ["FEATURE_LABELS", "extract_features", "named_features", "sound_features"]

_MOST_WORKERS = 8


def extract_features(
    audio: AnyPath | Iterable[AnyPath], *, settings: FeatureSettings | None = None
) -> pd.DataFrame:
    """The 52 features of audio files, or of the files in folders: one row a sound.

    The index, `stimulus`, is each file's name without its extension. An undefined value is NaN.
    All sounds are analysed at the lowest of their rates, which is in `attrs["sample_rate"]`.
    """
    paths: dict[str, Path] = {}
    for given in map(Path, [audio] if isinstance(audio, str | os.PathLike) else audio):
        found = find_audio(given) if given.is_dir() else [given]
        if not found:
            raise EarmapError(f"{given} holds no audio files.")
        for path in found:
            other = paths.setdefault(sound_name(path), path)
            if other.resolve() != path.resolve():
                raise EarmapError(f"{other} and {path} would share one name. Rename either.")
    return named_features(paths, settings=settings)


def named_features(
    paths: Mapping[str, Path], *, settings: FeatureSettings | None = None
) -> pd.DataFrame:
    """The same, for files that are given their names."""
    if not paths:
        raise EarmapError("Name at least one audio file.")
    rate = min(map(_checked_rate, paths.values()))

    def measure(path: Path) -> dict[str, float]:
        sound = read_audio(path)
        return sound_features(resample(sound.samples, sound.rate, rate), rate, settings=settings)

    workers = min(usable_cores(), _MOST_WORKERS)
    with threadpool_limits(1), ThreadPoolExecutor(workers) as pool:
        rows = list(track(pool.map(measure, paths.values()), "Measuring sounds", len(paths)))
    features = pd.DataFrame(rows, index=pd.Index(list(paths), name="stimulus"))
    features.attrs["sample_rate"] = rate
    return features


def _checked_rate(path: Path) -> int:
    info = audio_info(path)
    check_limit(info.duration_s, MAX_SOUND_S, of="seconds of sound", source=path)
    if info.rate < LOWEST_RATE:
        raise EarmapError(f"{path} is sampled at {info.rate} Hz; features need {LOWEST_RATE} Hz.")
    return info.rate

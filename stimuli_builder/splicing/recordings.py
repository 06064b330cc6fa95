"""Telling when two files hold the same recording, though encoded or tagged differently."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.fft import irfft, rfft

from earmap_core.arrays import Floats
from earmap_core.audio import AudioFile, audio_info, read_audio, resample, to_mono
from earmap_core.errors import EarmapError
from stimuli_builder.splicing.excerpt import is_silent

# Encoders put up to this much padding before the sound.
MAX_LAG_S = 0.1
_PRINT_AT_S = 10
_PRINT_HZ = slice(100, 1124)
_PRINTS_ALIKE = 0.6
_MOST_SUSPECTS = 3
_COMPARED_S, _COMPARED_RATE = 10, 4000
_WAVES_ALIKE = 0.9


def fingerprint(file: AudioFile) -> Floats:
    """The fine structure of one second's spectrum, as a unit vector; zeros if there is no sound."""
    info = file.info
    spectrum = np.zeros(_PRINT_HZ.stop, np.float32)
    first = min(_PRINT_AT_S, int(info.duration_s / 2))
    for second in [*range(first, first + _PRINT_AT_S), *reversed(range(first))]:
        sound = to_mono(file.read(second * info.rate, info.rate))
        if not is_silent(sound):
            taper = np.sin(np.arange(len(sound), dtype=np.float32) * (np.pi / len(sound)))
            bins = np.abs(rfft(sound * taper, info.rate, norm="forward")[: len(spectrum)])
            spectrum[: len(bins)] = bins
            break
    bands = np.sqrt(spectrum[_PRINT_HZ]).reshape(-1, 16)
    detail: Floats = (bands - bands.mean(axis=1, keepdims=True)).ravel()
    return detail / max(float(np.linalg.norm(detail)), 1e-20)


def find_copies(known: Mapping[Path, Floats], new: Mapping[Path, Floats]) -> dict[Path, Path]:
    """For each new song that repeats a known or an earlier new one, that song."""
    songs = [*known, *new]
    prints = np.array([*known.values(), *new.values()])
    copies = {}
    for first in range(len(known), len(songs), 256):
        for index, likeness in enumerate(prints[first : first + 256] @ prints.T, first):
            alike = np.flatnonzero(likeness[:index] > _PRINTS_ALIKE)
            for suspect in sorted(alike, key=lambda other: -likeness[other])[:_MOST_SUSPECTS]:
                if _sound_the_same(songs[index], songs[suspect]):
                    copies[songs[index]] = songs[suspect]
                    break
    return copies


def _sound_the_same(*songs: Path) -> bool:
    """Whether the waveforms match over the middle of the shorter song."""
    try:
        start_s = max(min(audio_info(song).duration_s for song in songs) - _COMPARED_S, 0) / 2
        parts = [read_audio(song, start_s=start_s, duration_s=_COMPARED_S) for song in songs]
    except EarmapError:
        return False
    first, second = (resample(to_mono(p.samples), p.rate, _COMPARED_RATE) for p in parts)
    lag, size = round(MAX_LAG_S * _COMPARED_RATE), (_COMPARED_S + 2) * _COMPARED_RATE
    # Four lags a sample, since the true one falls between samples.
    products = 4 * irfft(rfft(first, size) * rfft(second, size).conj(), 4 * size)
    best = np.abs(np.roll(products, 4 * lag)[: 8 * lag]).max()
    return bool(best > _WAVES_ALIKE * np.linalg.norm(first) * np.linalg.norm(second))

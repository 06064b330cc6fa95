"""A small additive synthesiser for the demo's songs."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from earmap_core.arrays import Floats

RATE = 22_050


@dataclass(frozen=True)
class Instrument:
    """`partials` are (multiple of the pitch, amplitude). With `damping`, high ones die sooner."""

    partials: tuple[tuple[float, float], ...]
    length_s: float
    decay_s: float
    attack_s: float = 0.003
    damping: float = 0.0
    vibrato: float = 0.0
    overdrive: float = 0.0


def _harmonics(count: int, slope: float, step: int = 1) -> tuple[tuple[float, float], ...]:
    return tuple((number, number**-slope) for number in range(1, count + 1, step))


PIANO = Instrument(_harmonics(7, 1.5), 1.3, 0.6, damping=0.6)
STRINGS = Instrument(_harmonics(12, 1.2), 1.5, 4.0, attack_s=0.15, vibrato=0.005)
BELL = Instrument(((1, 1), (2, 0.4), (2.76, 0.35), (5.4, 0.2)), 1.0, 0.35, 0.001, damping=0.4)
GUITAR = Instrument(_harmonics(14, 0.9), 0.8, 0.35, 0.002, damping=0.6)
POWER_CHORD = Instrument(((1, 1), (1.498, 0.9), (2.003, 0.6), (3, 0.3)), 0.3, 0.4, overdrive=9)
SYNTH = Instrument(_harmonics(21, 0.8, step=2), 0.14, 0.1, damping=0.3)
BRASS = Instrument(((1, 0.6), (2, 1), (3, 1), *_harmonics(10, 0.6)[3:]), 0.26, 0.6, 0.03, 0, 0.003)
FLUTE = Instrument(_harmonics(3, 2.5), 0.5, 2.0, attack_s=0.05, vibrato=0.007)
MARIMBA = Instrument(((1, 1), (3.98, 0.4), (9.9, 0.1)), 0.4, 0.13, 0.001, damping=1.0)
BASS = Instrument(_harmonics(4, 1.6), 0.35, 0.3, 0.005, damping=0.5)


@cache
def note(instrument: Instrument, pitch: int) -> Floats:
    """One note with a peak of 1. `pitch` is a MIDI number."""
    hz = 440 * 2 ** ((pitch - 69) / 12)
    time = _time(instrument.length_s)
    phase = 2 * np.pi * hz * time + instrument.vibrato * hz / 5.5 * np.sin(2 * np.pi * 5.5 * time)
    sound = np.zeros_like(time)
    for multiple, amplitude in instrument.partials:
        if multiple * hz < 0.45 * RATE:
            fading = np.exp(-time * (multiple**instrument.damping / instrument.decay_s))
            sound += amplitude * fading * np.sin(multiple * phase)
    if instrument.overdrive:
        sound = np.tanh(instrument.overdrive * sound)
    return _shaped(sound, instrument.attack_s)


@cache
def drum(name: str) -> Floats:
    """A `kick`, `snare`, `hat` or `bongo` with a peak of 1."""
    time = _time(0.22)
    noise = np.random.default_rng(0).standard_normal(len(time) + 2, np.float32)
    sounds = {
        "kick": np.sin(2 * np.pi * (52 * time - 2.2 * np.expm1(-time / 0.02))) * np.exp(-14 * time),
        "snare": (0.5 * noise[2:] + np.sin(2 * np.pi * 190 * time)) * np.exp(-24 * time),
        "hat": np.diff(noise, 2) * np.exp(-50 * time),
        "bongo": np.sin(2 * np.pi * (270 * time - 0.8 * np.expm1(-time / 0.01)))
        * np.exp(-32 * time),
    }
    return _shaped(sounds[name], 0.001)


def _time(length_s: float) -> Floats:
    return np.arange(round(length_s * RATE), dtype=np.float32) / RATE


def _shaped(sound: Floats, attack_s: float) -> Floats:
    time = _time(len(sound) / RATE)
    release_s = len(sound) / RATE / 5
    envelope = np.minimum(np.minimum(time / attack_s, time[::-1] / release_s), 1)
    shaped: Floats = sound * envelope / np.abs(sound * envelope).max()
    return shaped

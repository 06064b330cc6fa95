"""Steps 4 and 7: loudness and true peak (ITU-R BS.1770), and the gains that level a set."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earmap_core.arrays import Floats

_BLOCK_S = 0.4
# Below this, the meter's absolute gate at -70 LUFS would begin to drop the sound itself.
_QUIET_RMS_DB = -50.0
_OVERSAMPLING, _HALF_TAPS = 16, 32
# Meters interpolate differently, and rounding to whole samples adds a trace.
_PEAK_MARGIN_DB = 0.05


@dataclass(frozen=True)
class Level:
    """A gain, and the loudness and true peak after it."""

    gain_db: float
    loudness_lufs: float
    true_peak_dbtp: float


def amplified(samples: Floats, gain_db: float) -> Floats:
    louder: Floats = samples * float(10 ** (gain_db / 20))
    return louder


def loudness_lufs(samples: Floats, rate: int) -> float:
    """Integrated loudness. A sound under 400 ms is measured as one block of its own length."""
    from pyloudnorm import Meter

    sound = samples.astype(float)
    rms_db = 20 * np.log10(sound.std(axis=0).max())
    lift_db = -23 - rms_db if rms_db < _QUIET_RMS_DB else 0.0
    # A hair under the length, since the meter compares the two in floating point.
    block_s = min(_BLOCK_S, len(sound) / rate * (1 - 1e-12))
    meter = Meter(rate, block_size=block_s)
    return float(meter.integrated_loudness(amplified(sound, lift_db)) - lift_db)


def true_peak_dbtp(samples: Floats) -> float:
    """The highest point of the waveform, between samples too, in any channel."""
    offsets = np.arange(-_HALF_TAPS, _HALF_TAPS + 1)[:, None] - np.linspace(
        -1, 1, 2 * _OVERSAMPLING + 1
    )
    kernel = np.sinc(offsets) * np.cos(np.pi * offsets / (2 * _HALF_TAPS + 2)) ** 2
    peak = float(np.abs(samples).max())
    for channel in samples.reshape(len(samples), -1).T:
        windows = sliding_window_view(np.pad(channel, _HALF_TAPS), 2 * _HALF_TAPS + 1)
        high = np.flatnonzero(np.abs(channel) > peak / 3)
        for first in range(0, len(high), 10_000):
            peak = max(peak, float(np.abs(windows[high[first : first + 10_000]] @ kernel).max()))
    return float(20 * np.log10(peak))


def level_set(
    sounds: Sequence[Floats], rate: int, target_lufs: float, max_peak_dbtp: float
) -> list[Level]:
    """Gains that bring all sounds to the target, or equally below it if one peaks too high."""
    peaks = np.array([true_peak_dbtp(sound) for sound in sounds])
    gains = np.zeros(len(sounds))
    # The meter's gate is fixed, so a sound with quiet parts is measured again at its new level.
    for _ in range(4):
        now = np.array(
            [loudness_lufs(amplified(*each), rate) for each in zip(sounds, gains, strict=True)]
        )
        change = target_lufs - now
        change -= max((peaks + gains + change).max() - max_peak_dbtp + _PEAK_MARGIN_DB, 0)
        gains += change
        if np.abs(change).max() < 0.005:
            break
    return [
        Level(*map(float, each)) for each in zip(gains, now + change, peaks + gains, strict=True)
    ]


def keep_levels(sounds: Sequence[Floats], rate: int, max_peak_dbtp: float) -> list[Level]:
    """No gain at all, unless a sample would clip: then the same for all sounds."""
    peaks = [true_peak_dbtp(sound) for sound in sounds]
    clips = any(np.abs(sound).max() > 1 for sound in sounds)
    gain_db = max_peak_dbtp - _PEAK_MARGIN_DB - max(peaks) if clips else 0.0
    return [
        Level(gain_db, loudness_lufs(amplified(sound, gain_db), rate), peak + gain_db)
        for sound, peak in zip(sounds, peaks, strict=True)
    ]

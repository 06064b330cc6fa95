"""Steps 4 and 7: loudness and true peak (ITU-R BS.1770), and the gains that level a set."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earmap_core.arrays import Floats

_BLOCK_S, _STEPS_PER_S = 0.4, 10
# Below this, the meter's absolute gate at -70 LUFS would begin to drop the sound itself.
_QUIET_LUFS = -55.0
_MOST_ALLOWANCE_LU = 0.08
_EXACT_FILTERS = "DeMan"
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


def loudness_lufs(samples: Floats, rate: int, *, strict: bool = False) -> float:
    """Integrated loudness. A sound under 400 ms is measured as one block of its own length.

    This is what pyloudnorm reads with its defaults. `strict` follows the standard to the letter:
    it has the exact filters, and drops a last block that is incomplete instead of padding it.
    """
    steps = len(samples) * _STEPS_PER_S // rate
    if steps < _BLOCK_S * _STEPS_PER_S:
        return _as_one_block(samples, rate)
    measured = samples[: ceil(steps * rate / _STEPS_PER_S)] if strict else samples
    filters = _EXACT_FILTERS if strict else "K-weighting"
    gated = _metered(measured, rate, filters)
    if gated > _QUIET_LUFS:
        return gated
    ungated = _as_one_block(samples, rate)
    gated = _metered(measured, rate, filters, lift_db=-23 - ungated)
    return gated if np.isfinite(gated) else ungated


def _as_one_block(samples: Floats, rate: int) -> float:
    # A hair under the length, since the meter compares the two in floating point.
    block_s = len(samples) / rate * (1 - 1e-12)
    return _metered(samples, rate, _EXACT_FILTERS, lift_db=120, block_s=block_s)


def _metered(
    samples: Floats, rate: int, filters: str, *, lift_db: float = 0, block_s: float = _BLOCK_S
) -> float:
    """The lift keeps a quiet sound above the meter's gate."""
    from pyloudnorm import Meter

    lifted = amplified(samples.astype(float), lift_db)
    return float(Meter(rate, filters, block_s).integrated_loudness(lifted) - lift_db)


def _allowance_lu(samples: Floats, rate: int, lufs: float) -> float:
    """Half of what a strict meter reads above pyloudnorm, which at 1750 ms is up to 0.2 LU.

    People check stimuli with either. Aiming between the two keeps both near the target.
    """
    above = loudness_lufs(samples, rate, strict=True) - lufs
    return min(max(above, 0) / 2, _MOST_ALLOWANCE_LU)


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
    now = np.array([loudness_lufs(sound, rate) for sound in sounds])
    aims = target_lufs - np.array(
        [_allowance_lu(s, rate, lufs) for s, lufs in zip(sounds, now, strict=True)]
    )
    gains = np.zeros(len(sounds))
    for _ in range(5):
        change = aims - now
        change -= max((peaks + gains + change).max() - max_peak_dbtp + _PEAK_MARGIN_DB, 0)
        if np.abs(change).max() < 0.005:
            break
        gains += change
        # The meter's gate is fixed, so a sound with quiet parts reads differently at a new level.
        now = np.array(
            [loudness_lufs(amplified(*each), rate) for each in zip(sounds, gains, strict=True)]
        )
    return [Level(*map(float, each)) for each in zip(gains, now, peaks + gains, strict=True)]


def keep_levels(sounds: Sequence[Floats], rate: int, max_peak_dbtp: float) -> list[Level]:
    """No gain at all, unless a sample would clip: then the same for all sounds."""
    peaks = [true_peak_dbtp(sound) for sound in sounds]
    clips = any(np.abs(sound).max() > 1 for sound in sounds)
    gain_db = max_peak_dbtp - _PEAK_MARGIN_DB - max(peaks) if clips else 0.0
    return [
        Level(gain_db, loudness_lufs(amplified(sound, gain_db), rate), peak + gain_db)
        for sound, peak in zip(sounds, peaks, strict=True)
    ]

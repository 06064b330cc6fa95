"""Step 2: onsets by spectral flux, then the attack itself to within a few milliseconds."""

from functools import cache

import numpy as np
from numpy.fft import rfft
from numpy.lib.stride_tricks import sliding_window_view

from earmap_core.arrays import Floats, Integers

_HOP_S = 0.0116
_BANDS = 24
# Around a peak of the flux: where its attack may be, and the background before that.
EARLIEST_S, LATEST_S = 0.035, 0.025
_BACKGROUND_S = 0.07
_PREDICTOR_LAGS_S = np.geomspace(1 / 44_100, 0.012, 40)
# Relative to the attack, anything below these counts as nothing, such as an MP3's pre-echo.
_PREDICTOR_FLOOR = 10 ** (-25 / 10)
_ENERGY_FLOOR = 10 ** (-22 / 10)


def flux_peaks(samples: Floats, rate: int) -> Integers:
    """Sample positions at which the spectral flux peaks, strongest first. They are coarse."""
    hop = _hop(rate)
    frames = sliding_window_view(samples, 2 * hop)[::hop]
    # In batches that stay in the processor's cache.
    power = np.concatenate(
        [_band_power(frames[at : at + 128], rate) for at in range(0, len(frames), 128)]
    )
    # Two frames together weigh a click the same wherever it falls between them.
    level = np.sqrt(power[:-1] + power[1:])
    before, now, after = np.maximum(level[:-5], level[1:-4]), level[3:-2], level[5:]
    flux = np.maximum(now - before, 0).sum(axis=1)
    # A note that stops dead splashes into other bands too, but leaves less sound behind it.
    flux -= np.maximum((before - after).sum(axis=1), 0)
    peaks = 1 + np.flatnonzero((flux[1:-1] > flux[:-2]) & (flux[1:-1] >= flux[2:]))
    return (peaks[np.argsort(-flux[peaks], kind="stable")] + 4) * hop


def refine_onset(samples: Floats, rate: int, peak: int) -> int:
    """The sample at which the attack behind a flux peak begins. Needs 120 ms before the peak."""
    start, stop = peak - round(EARLIEST_S * rate), peak + round(LATEST_S * rate)
    return start + _start_of_rise(np.square(_new_sound(samples, rate, start, stop)), rate)


def _band_power(frames: Floats, rate: int) -> Floats:
    size = frames.shape[1]
    # With the default norm, NumPy goes through double precision and takes ten times as long.
    parts = rfft(frames * _window(size), norm="forward").view(frames.dtype)
    return np.add.reduceat(np.square(parts, out=parts), 2 * _band_starts(size, rate), axis=1)


def _new_sound(samples: Floats, rate: int, start: int, stop: int) -> Floats:
    """`samples[start:stop]` less what linear prediction from the background can account for."""
    lags = np.unique(np.ceil(_PREDICTOR_LAGS_S * rate).astype(int))
    known = round(_BACKGROUND_S * rate)
    sound = samples[start - known - lags[-1] : stop].astype(float)
    past = sliding_window_view(sound, known + stop - start)[lags[-1] - lags]
    background, searched = sound[lags[-1] :][:known], sound[lags[-1] :][known:]
    floor = _PREDICTOR_FLOOR * np.square(searched).mean() + 1e-20
    gram = past[:, :known] @ past[:, :known].T + known * floor * np.eye(len(lags))
    weights = np.linalg.solve(gram, past[:, :known] @ background)
    residual: Floats = searched - weights @ past[:, known:]
    return residual


def _start_of_rise(energy: Floats, rate: int) -> int:
    """The likeliest change from a lower to a higher variance, up to the highest millisecond."""
    width = max(rate // 1000, 2)
    total = np.cumsum(energy)
    smoothed = (total[width:] - total[:-width]) / width
    end = int(smoothed.argmax()) + width + 1
    floor = _ENERGY_FLOOR * smoothed.max() + 1e-20
    split = np.arange(1, end)
    before = total[: end - 1] / split + floor
    after = (total[end - 1] - total[: end - 1]) / (end - split) + floor
    cost = split * np.log(before) + (end - split) * np.log(after)
    return int(np.where(after > before, cost, np.inf).argmin()) + 1


@cache
def _hop(rate: int) -> int:
    fast_sizes = [factor << power for power in range(14) for factor in (2, 3)]
    return min(fast_sizes, key=lambda size: abs(size - _HOP_S * rate))


@cache
def _window(size: int) -> Floats:
    return np.sin(np.pi * (np.arange(size) + 0.5) / size).astype(np.float32)


@cache
def _band_starts(size: int, rate: int) -> Integers:
    """The first bin of each band. Bands are about as wide as the ear's."""
    starts_hz = np.geomspace(700, 700 + min(rate / 2, 20_000), _BANDS + 1)[:-1] - 700
    return np.unique(np.round(starts_hz * size / rate).astype(int))

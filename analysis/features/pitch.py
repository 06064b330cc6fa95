"""Each frame's pitch, from the autocorrelation that its spectrum gives, and its inharmonicity."""

from functools import lru_cache

import numpy as np
from scipy import fft

from analysis.features.spectrogram import Framing, ratio
from earmap_core.arrays import Floats

LOWEST_HZ, HIGHEST_HZ = 75, 2400

_BAND_HZ = 5000
_LEAST_CLARITY = 0.3
# Every multiple of a period is a period too, so the shortest one that is nearly the best wins.
_NEARLY = 0.8


def pitch(magnitudes: Floats, framing: Framing) -> Floats:
    """The pitch in Hz, or NaN for a frame with no clear period between 75 and 2400 Hz."""
    curves = ratio(_autocorrelation(magnitudes, framing), _window_autocorrelation(framing))
    before, middle, after = curves[:, :-2], curves[:, 1:-1], curves[:, 2:]
    # The slope down from lag 0 carries ripples, which are no periods.
    has_dipped = np.minimum.accumulate(middle, axis=1) < 0.2
    is_peak = (middle > before) & (middle >= after) & has_dipped
    shift = ratio(np.where(is_peak, after - before, np.nan), 2 * (2 * middle - before - after))
    heights = np.nan_to_num(middle + shift * (after - before) / 4)
    best = heights.max(axis=1, keepdims=True)
    first = np.argmax(heights >= _NEARLY * best, axis=1)
    hz = _lags_per_s(framing) / (first + 1 + shift[np.arange(len(first)), first])
    # A hundredth of slack keeps a tone at the very end of the range in it.
    is_clear = (best[:, 0] >= _LEAST_CLARITY) & (hz <= 1.01 * HIGHEST_HZ)
    return np.where(is_clear, hz, np.nan)


def inharmonicity(magnitudes: Floats, frequencies_hz: Floats, pitch_hz: Floats) -> Floats:
    """How far the spectrum lies from the pitch's harmonics: 0 on them, about 0.5 for noise."""
    harmonics = frequencies_hz.astype(np.float32) / pitch_hz.astype(np.float32)[:, None]
    distances = 2 * np.abs(harmonics - np.rint(harmonics))
    return ratio(np.einsum("ij,ij->i", distances, magnitudes), magnitudes.sum(axis=1))


def _lag_count(framing: Framing) -> int:
    """Enough lags for a fine grid at any sample rate."""
    return int(fft.next_fast_len(round(framing.fft_size * 44100 / framing.rate), real=True))


def _lags_per_s(framing: Framing) -> float:
    return framing.rate * _lag_count(framing) / framing.fft_size


def _autocorrelation(magnitudes: Floats, framing: Framing, lowest_hz: float = 50) -> Floats:
    hz = framing.frequencies_hz
    band = (hz[hz <= _BAND_HZ] >= lowest_hz).astype(np.float32)
    # Magnitudes in place of powers keep one strong harmonic from passing for the pitch.
    curves = fft.irfft(magnitudes[:, : len(band)] * band, _lag_count(framing))
    longest_s = min(1.01 / LOWEST_HZ, framing.length / framing.rate / 2)
    return ratio(curves[:, : int(longest_s * _lags_per_s(framing)) + 2], curves[:, :1])


@lru_cache(maxsize=8)
def _window_autocorrelation(framing: Framing) -> Floats:
    window = next(framing.magnitudes(np.ones(framing.length, dtype=np.float32)))
    return _autocorrelation(window, framing, lowest_hz=0)

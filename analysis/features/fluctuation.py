"""Pampalk's fluctuation: how strongly, and at what rates, the loudness of each band varies."""

from functools import lru_cache

import numpy as np
from scipy import fft

from analysis.features.spectrogram import Framing
from earmap_core.arrays import Floats

_BARK_LIMITS_HZ = [
    *(100, 200, 300, 400, 510, 630, 770, 920, 1080, 1270, 1480, 1720),
    *(2000, 2320, 2700, 3150, 3700, 4400, 5300, 6400, 7700, 9500, 12000, 15500),
]
_FRAME_S, _FRAMES_PER_S = 0.023, 80
_FASTEST_HZ = 10
# Without a floor, digital silence would outweigh all that can be heard.
_RANGE_DB = 60
_STEADY_DB = 0.05
_SHORTEST_S = 2 / _FASTEST_HZ


def fluctuation(samples: Floats, rate: int) -> dict[str, float]:
    """The peak's rate in Hz and its magnitude, and the centroid in Hz. Gain changes none."""
    if len(samples) < _SHORTEST_S * rate:
        return {}
    levels_db = _band_levels(samples, rate)
    # The mean level would leak into the slow rates, and move the peak with gain.
    levels_db -= levels_db.mean(axis=1, keepdims=True)
    size = 1 << (max(levels_db.shape[1], 100 * _FRAMES_PER_S) - 1).bit_length()
    hz = np.fft.rfftfreq(size, 1 / _FRAMES_PER_S)
    hz = hz[hz <= _FASTEST_HZ]
    spectrum = np.abs(fft.rfft(levels_db, size)[:, : len(hz)]).sum(axis=0) * rate / len(samples)
    curve = spectrum * np.minimum(hz / 4, 1 - 0.05 * (hz - 4))
    magnitude = {"fluctuation_peak_magnitude": float(curve.max())}
    if curve.max() < _STEADY_DB * _FRAMES_PER_S / 2 * len(levels_db):
        return magnitude  # a steady sound has no rate
    return magnitude | {
        "fluctuation_peak_hz": float(hz[curve.argmax()]),
        "fluctuation_centroid": float(hz @ curve / curve.sum()),
    }


def _band_levels(samples: Floats, rate: int) -> Floats:
    """Levels in dB, (bands, frames)."""
    framing = Framing.of(rate, _FRAME_S, 1 / _FRAMES_PER_S)
    # A Hamming window leaks enough to make a steady tone flicker in far bands.
    spectra = framing.magnitudes(samples, np.hanning(framing.length))
    power = np.hstack([_ear(framing) @ np.square(block).T for block in spectra])
    levels: Floats = 10 * np.log10(power + max(power.max() * 10 ** (-_RANGE_DB / 10), 1e-30))
    return levels.astype(np.float32)


@lru_cache(maxsize=8)
def _ear(framing: Framing) -> Floats:
    """From the power in each bin to Bark bands: Terhardt's outer ear, Schroeder's spreading."""
    hz = framing.frequencies_hz
    khz = np.maximum(hz, 1e-3) / 1000
    outer_db = -3.64 * khz**-0.8 + 6.5 * np.exp(-0.6 * (khz - 3.3) ** 2) - 0.001 * khz**4
    band_of_bin = np.searchsorted(_BARK_LIMITS_HZ, hz)
    bands = np.arange(min(band_of_bin[-1] + 1, len(_BARK_LIMITS_HZ)))
    apart = bands[:, None] - bands + 0.474
    spreading_db = 15.81 + 7.5 * apart - 17.5 * np.sqrt(1 + apart**2)
    in_band = (band_of_bin == bands[:, None]) * 10 ** (outer_db / 10)
    weights: Floats = 10 ** (spreading_db / 10) @ in_band
    return weights

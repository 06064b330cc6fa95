"""The shape of each frame's spectrum. Each takes magnitudes of (frames, bins)."""

import numpy as np

from analysis.features.spectrogram import ratio
from earmap_core.arrays import Floats


def brightness(magnitudes: Floats, frequencies_hz: Floats, cutoff_hz: float) -> Floats:
    """The share of the magnitudes above the cut-off."""
    above = np.searchsorted(frequencies_hz, cutoff_hz, side="right")
    return ratio(magnitudes[:, above:].sum(axis=1), magnitudes.sum(axis=1))


def moments(magnitudes: Floats, frequencies_hz: Floats) -> dict[str, Floats]:
    """Centroid and spread in Hz, skewness, and kurtosis (3 for a normal curve)."""
    sums = magnitudes @ np.vander(frequencies_hz, 5, increasing=True)
    _, mean, second, third, fourth = ratio(sums, sums[:, :1]).T
    variance = np.maximum(second - mean**2, 0)
    return {
        "centroid": mean,
        "spread": np.sqrt(variance),
        "skewness": ratio(third - 3 * mean * second + 2 * mean**3, variance**1.5),
        "kurtosis": ratio(
            fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4, variance**2
        ),
    }


def flatness(magnitudes: Floats) -> Floats:
    """The geometric mean over the arithmetic mean."""
    geometric = np.exp(np.log(np.maximum(magnitudes, 1e-30)).mean(axis=1))
    return ratio(geometric, magnitudes.mean(axis=1))


def flux(magnitudes: Floats) -> Floats:
    """The Euclidean distance between successive spectra: one value fewer than frames."""
    steps = np.diff(magnitudes, axis=0)
    distances: Floats = np.sqrt(np.einsum("ij,ij->i", steps, steps))
    return distances

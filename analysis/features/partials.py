"""The peaks of each frame's spectrum, and the features that come from pairs of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.signal import find_peaks

from analysis.features.spectrogram import ratio
from earmap_core.arrays import Booleans, Floats, Integers

_CONTRAST = 0.01
_SEMITONE = 2 ** (1 / 12)


@dataclass(frozen=True)
class Partials:
    """Peaks in order of frame, then of frequency."""

    frame_count: int
    frame: Integers
    frequency_hz: Floats
    magnitude: Floats

    def neighbours(
        self, near: Callable[[Floats, Floats], Booleans]
    ) -> Iterator[tuple[Integers, Integers]]:
        """The positions of the lower and upper peak of all pairs in a frame that are `near`."""
        lower, step = np.arange(len(self.frame)), 0
        while len(lower):
            step += 1
            lower = lower[lower + step < len(self.frame)]
            lower = lower[self.frame[lower] == self.frame[lower + step]]
            lower = lower[near(self.frequency_hz[lower], self.frequency_hz[lower + step])]
            yield lower, lower + step

    def sum_by_frame(self, values: Floats, peaks: Integers | slice = slice(None)) -> Floats:
        return np.bincount(self.frame[peaks], values, self.frame_count).astype(float)


def find_partials(magnitudes: Floats, frequencies_hz: Floats, highest: float) -> Partials:
    """Peaks that stand out by a hundredth of the sound's `highest` magnitude."""
    # One search covers all frames: each ends in a floor and a wall that no peak sees past.
    count, bins = magnitudes.shape
    walled = np.zeros((count, bins + 3))
    walled[:, 1 : bins + 1], walled[:, -1] = magnitudes, 2 * highest
    least = _CONTRAST * highest
    peaks, _ = find_peaks(walled.ravel(), height=(least, 1.5 * highest), prominence=least)
    frame, column = np.divmod(peaks, bins + 3)
    return Partials(count, frame, frequencies_hz[column - 1], walled.ravel()[peaks])


def roughness(partials: Partials) -> Floats:
    """Sethares' sum of the beating between all pairs of partials; it grows with gain squared."""
    hz, magnitude = partials.frequency_hz, partials.magnitude
    of_peak = np.zeros(len(hz))
    # Further apart than this, a pair adds less than a five-thousandth of the most that it could.
    for lower, upper in partials.neighbours(lambda low, high: _bandwidths(low, high) < 3):
        apart = _bandwidths(hz[lower], hz[upper])
        of_peak[lower] += magnitude[upper] * (np.exp(-3.51 * apart) - np.exp(-5.75 * apart))
    return partials.sum_by_frame(of_peak * magnitude)


def irregularity(partials: Partials) -> Floats:
    """Jensen's measure of how much neighbouring partials differ, one partial a semitone."""
    magnitude = partials.magnitude
    stands = np.ones(len(magnitude), dtype=bool)
    for lower, upper in partials.neighbours(lambda low, high: high < low * _SEMITONE):
        stands[np.where(magnitude[upper] > magnitude[lower], lower, upper)] = False
    kept = np.flatnonzero(stands)
    steps = np.diff(magnitude[kept]) * (np.diff(partials.frame[kept]) == 0)
    return ratio(
        partials.sum_by_frame(steps**2, kept[1:]), partials.sum_by_frame(magnitude[kept] ** 2, kept)
    )


def _bandwidths(low_hz: Floats, high_hz: Floats) -> Floats:
    return 0.24 * (high_hz - low_hz) / (0.0207 * low_hz + 18.96)

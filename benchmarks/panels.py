"""Simulated panels of listeners whose true map is known, for calibrating the scaling."""

from dataclasses import dataclass

import numpy as np

from analysis.scaling import bootstrap_regions, procrustes, smacof
from analysis.scaling.stress import distances_in


@dataclass(frozen=True)
class Panel:
    listeners: int = 20
    stimuli: int = 19
    dimensions: int = 2
    true_axes: tuple[float, ...] = (1, 1)
    """The spread of the stimuli along each true axis. There may be more than the map has."""
    noise: float = 0.25
    """The standard deviation of a rating, as a share of the mean distance."""
    personal: float = 0
    """How much listeners differ in offset, range and the weight that they give each axis."""
    rounded: bool = False
    """Whether ratings are on a 9-point scale."""
    share: float = 1
    """The share of the pairs that each listener rates."""
    level: str = "ratio"

    def stimulus_points(self, rng):
        return rng.normal(size=(self.stimuli, len(self.true_axes))) * self.true_axes

    def rate(self, points, listeners, rng):
        """Every pair's dissimilarity, [listener, n, n]."""
        stretch = np.exp(self.personal * rng.normal(size=(listeners, 1, points.shape[1])))
        offset, gain = self.personal * rng.normal(size=(2, listeners, 1, 1))
        heard = distances_in(points * stretch) / distances_in(points).mean()
        error = np.triu(rng.normal(scale=self.noise, size=heard.shape), 1)
        ratings = np.maximum(4 * (heard * np.exp(gain) + offset + error + error.mT), 0)
        ratings[:, range(self.stimuli), range(self.stimuli)] = 0
        return ratings.round().clip(0, 8) if self.rounded else ratings

    def study(self, points, rng):
        """The panel's ratings, with NaN for the pairs that a listener was not given."""
        ratings = self.rate(points, self.listeners, rng)
        skipped = np.triu(rng.random(ratings.shape) >= self.share, 1)
        return np.where(skipped | skipped.mT, np.nan, ratings)


def mean_and_counts(ratings):
    counts = np.isfinite(ratings).sum(axis=0)
    return np.nansum(ratings, axis=0) / np.where(counts > 0, counts, np.nan), counts


def coverage(panel, studies, rng, *, resamples=200, starts=None):
    """For each study, the share of 95% regions that hold the map of an endless panel."""
    options = {"dimensions": panel.dimensions, "level": panel.level, "starts": starts}
    shares = []
    for _ in range(studies):
        points = panel.stimulus_points(rng)
        population = panel.rate(points, 50 * panel.listeners, rng).mean(axis=0)
        truth = smacof(population, **options).coordinates
        ratings = panel.study(points, rng)
        mean, counts = mean_and_counts(ratings)
        found = smacof(mean, weights=counts, **options).coordinates
        regions = bootstrap_regions(
            ratings, found, level=panel.level, resamples=resamples, seed=rng
        )
        shares.append(regions.covers(procrustes(truth, found)).mean())
    return np.array(shares)

"""Each listener's use of the scale: rating = offset + range * dissimilarity + noise.

Arrays have the chains first. The priors draw a listener with few ratings towards the others.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from analysis.estimation.observations import Observations
from earmap_core.arrays import Floats

# In standard deviations of all ratings.
_OFFSET_SD = 0.4
_RANGE_SD = 0.25
_LEAST_VARIANCE = 1e-4
_SPREAD_PRIOR_RATINGS = 6
# How many ratings the panel's typical noise may be worth against a listener's own.
_NOISE_PRIOR_RATINGS = np.array([2.0, 4, 8, 16, 32, 64])


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the ratings alone say of each pair. A pair hidden from a chain has precision 0."""

    value: Floats
    precision: Floats


@dataclass(frozen=True, eq=False)
class Listeners:
    offset: Floats
    range: Floats
    variance: Floats

    def evidence(self, seen: Observations, shown: Floats) -> Evidence:
        weight = self.range / self.variance
        precision = (weight * self.range) @ seen.rated + 1e-9
        total = weight @ seen.values - (weight * self.offset) @ seen.rated
        return Evidence(total / precision, precision * shown)


class Panel:
    """Draws the listeners from the ratings of the pairs that each chain is shown."""

    def __init__(self, seen: Observations, shown: Floats) -> None:
        self.seen, self.shown = seen, shown
        self.count = shown @ seen.rated.T
        self.total = shown @ seen.values.T
        self.squares = shown @ seen.squares.T
        own = self.squares - self.total**2 / np.maximum(self.count, 1)
        self.spread = (own + _SPREAD_PRIOR_RATINGS) / (self.count + _SPREAD_PRIOR_RATINGS)

    def first_guess(self) -> Listeners:
        offset = self.total / (self.count + _OFFSET_SD**-2)
        return Listeners(offset, np.sqrt(self.spread), 0.35 * self.spread)

    def draw(self, last: Listeners, truth: Floats, rng: np.random.Generator) -> Listeners:
        """One Gibbs step, given a draw of each pair's dissimilarity."""
        truth = truth * self.shown
        sums, squares = truth @ self.seen.rated.T, truth**2 @ self.seen.rated.T
        products, variance = truth @ self.seen.values.T, last.variance

        def normal(pull: Floats, weight: Floats, mean: float, sd: float) -> Floats:
            precision = weight / variance + sd**-2
            scatter = rng.normal(size=pull.shape) * np.sqrt(precision)
            return np.asarray((pull / variance + mean * sd**-2 + scatter) / precision)

        offset = normal(self.total - last.range * sums, self.count, 0, _OFFSET_SD)
        slope = normal(products - offset * sums, squares, 1, _RANGE_SD)
        errors = (
            self.squares
            + offset * (offset * self.count - 2 * self.total)
            + slope * (slope * squares - 2 * products + 2 * offset * sums)
        )
        return Listeners(offset, slope, self._draw_variance(np.maximum(errors, 0), rng))

    def _draw_variance(self, errors: Floats, rng: np.random.Generator) -> Floats:
        """Listeners are drawn together as far as their squared errors look alike."""
        # Someone who uses more of the scale is expected to scatter more on it.
        typical = (errors / self.spread).sum(axis=1, keepdims=True) + 0.35
        typical = typical * self.spread / (self.count.sum(axis=1, keepdims=True) + 1)
        worth = _NOISE_PRIOR_RATINGS[:, None, None]
        odds = gammaln((worth + self.count) / 2) - gammaln(worth / 2)
        odds += worth / 2 * np.log(worth * typical)
        odds -= (worth + self.count) / 2 * np.log(worth * typical + errors)
        odds = odds.sum(axis=2) + rng.gumbel(size=odds.shape[:2])
        worth = _NOISE_PRIOR_RATINGS[odds.argmax(axis=0), None]
        variance = (errors + worth * typical) / rng.chisquare(self.count + worth)
        return np.asarray(np.maximum(variance, _LEAST_VARIANCE))

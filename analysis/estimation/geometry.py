"""Stimuli as points whose distances predict dissimilarities, through a link that saturates.

No single best map is fitted. Hamiltonian Monte Carlo draws many maps that the ratings allow, and
their average prediction is better than that of any one. Arrays have the chains first.
"""

import numpy as np

from analysis.estimation.observations import Observations
from analysis.estimation.space_prior import AXES, SpacePrior
from earmap_core.arrays import Floats, Integers

_LEAPFROG_STEPS = 12
_WANTED_ACCEPTANCE = 0.75
# Added to squared distances, so that the slope stays finite where two points meet.
_SOFTENING = 0.01
_USUAL_BEND, _BEND_LOG_SD = 0.7, 0.2
_MOST_BEND = 4.0


class Geometry:
    """dissimilarity = level + gain * link(distance) + the distinctness of both stimuli."""

    def __init__(self, seen: Observations, prior: SpacePrior, start: Floats) -> None:
        """`start` is a rough, centred value for each pair, and 0 where it is hidden."""
        self.seen, self.prior = seen, prior
        chains = len(start)
        self.level, self.gain, self.bend = np.zeros((chains, 1)), *np.ones((2, chains, 1))
        self.step = np.full((chains, 1, 1), 0.2)
        self._cells = seen.first * seen.stimuli + seen.second
        self._upper = np.zeros((chains, seen.stimuli, seen.stimuli), np.float32)
        self.points = self._leading_axes(start) * prior.sd

    def predict(self, first: Integers, second: Integers) -> Floats:
        distance = _distances(self.points, first * self.seen.stimuli + second)
        curve = self.level + self.gain * _link(distance, self.bend)
        return np.asarray(curve + self.points[:, first, AXES] + self.points[:, second, AXES])

    def draw(self, target: Floats, weight: Floats, rng: np.random.Generator) -> None:
        """Move to another geometry that fits `target`, whose precision is `weight`."""
        self._draw_link(target, weight, rng)
        self._draw_points(target, weight, rng)
        self.prior.draw(self.points, rng)

    def _leading_axes(self, values: Floats) -> Floats:
        size = self.seen.stimuli
        points = np.zeros((len(values), size, AXES + 1))
        for chain, upper in enumerate(self._as_upper(values)):
            matrix = upper + upper.T - 2 * np.eye(size)
            matrix = matrix - matrix.mean(axis=0)
            vectors = np.linalg.eigh(matrix - matrix.mean(axis=1, keepdims=True))[1][:, :AXES]
            points[chain, :, : vectors.shape[1]] = np.clip(vectors * np.sqrt(size), -2.5, 2.5)
        return points

    def _as_upper(self, values: Floats) -> Floats:
        for matrix, row in zip(self._upper, values, strict=True):
            matrix.ravel()[self._cells] = row
        return self._upper

    def _distinctness(self, points: Floats) -> Floats:
        own = points[..., AXES]
        return np.asarray(own.take(self.seen.first, axis=1) + own.take(self.seen.second, axis=1))

    def _draw_link(self, target: Floats, weight: Floats, rng: np.random.Generator) -> None:
        """A Metropolis step for the bend with the line integrated out, then the line itself."""
        distance = _distances(self.points, self._cells)
        target = target - self._distinctness(self.points)
        total = _sum(weight) + 0.1
        mean_target = _sum(weight * target) / total

        def line(bend: Floats) -> Floats:
            curve = _link(distance, bend)
            mean = _sum(weight * curve) / total
            precision = _sum(weight * (curve - mean) ** 2) + 0.1
            gain = _sum(weight * (curve - mean) * (target - mean_target)) / precision
            unusual = np.log(bend / _USUAL_BEND) / _BEND_LOG_SD
            odds = gain**2 * precision - np.log(precision) - unusual**2
            return np.array([odds / 2, bend, mean, gain, precision])

        jump = rng.normal(size=total.shape) * 0.5 * rng.random(total.shape)
        old, new = line(self.bend), line(np.minimum(self.bend * np.exp(jump), _MOST_BEND))
        accepted = new[0] - old[0] > -rng.exponential(size=total.shape)
        _, self.bend, mean, gain, precision = np.where(accepted, new, old)
        self.gain = np.abs(gain + rng.normal(size=total.shape) / np.sqrt(precision))
        self.level = mean_target - self.gain * mean + rng.normal(size=total.shape) / np.sqrt(total)

    def _draw_points(self, target: Floats, weight: Floats, rng: np.random.Generator) -> None:
        information = self.seen.per_stimulus(weight)[..., None]
        leverage = np.c_[np.repeat(self.gain**2 / 3, AXES, axis=1), np.ones_like(self.gain)]
        step = self.step / np.sqrt(information * leverage[:, None] + self.prior.sd**-2)
        step = step * rng.uniform(0.7, 1.3)
        target, weight = (target - self.level).astype(np.float32), weight.astype(np.float32)
        points, momentum = self.points, rng.normal(size=self.points.shape)
        energy, slope = self._energy(points, target, weight)
        before = energy + np.sum(momentum**2, axis=(1, 2)) / 2
        for _ in range(_LEAPFROG_STEPS):
            momentum = momentum - step * slope / 2
            points = points + step * momentum
            energy, slope = self._energy(points, target, weight)
            momentum = momentum - step * slope / 2
        after = energy + np.sum(momentum**2, axis=(1, 2)) / 2
        chance = np.exp(np.minimum(np.nan_to_num(before - after, nan=-np.inf), 0))[:, None, None]
        self.points = np.where(rng.random(chance.shape) < chance, points, self.points)
        self.step *= np.exp(0.3 * (chance - _WANTED_ACCEPTANCE))

    def _energy(self, points: Floats, target: Floats, weight: Floats) -> tuple[Floats, Floats]:
        """The negative log posterior of the points and its gradient. Single precision is enough."""
        gain, bend, points = (x.astype(np.float32) for x in (self.gain, self.bend, points))
        distance = _distances(points, self._cells)
        curve = _link(distance, bend)
        error = gain * curve + self._distinctness(points) - target
        pull = weight * error
        upper = self._as_upper(pull * gain * (1 - bend * curve) / distance)
        axes = points.copy()
        axes[..., AXES] = 1  # so that the same product gives each row's sum
        neighbours = upper @ axes + upper.mT @ axes
        slope = neighbours[..., AXES:] * axes - neighbours
        slope[..., AXES] = self.seen.per_stimulus(pull)
        away = (points - self.prior.centre) / self.prior.sd
        energy = np.sum(pull * error, axis=1, dtype=float) + np.sum(away**2, axis=(1, 2))
        return energy / 2, slope + away / self.prior.sd


def _link(distance: Floats, bend: Floats) -> Floats:
    """0 with slope 1 at distance 1. Straight for a small bend, soon level for a large one."""
    return np.asarray((1 - np.exp(bend * (1 - distance))) / bend)


def _distances(points: Floats, cells: Integers) -> Floats:
    """At the given cells of the flattened square matrix: |a|² + |b|² - 2ab, as one product."""
    axes = points[..., :AXES]
    squares = np.sum(axes**2, axis=2, keepdims=True) + _SOFTENING / 2
    ones = np.ones_like(squares)
    left = np.concatenate([axes, squares, ones], axis=2)
    right = np.concatenate([-2 * axes, ones, squares], axis=2)
    return np.sqrt([(a @ b.T).take(cells) for a, b in zip(left, right, strict=True)])


def _sum(values: Floats) -> Floats:
    return np.asarray(values.sum(axis=1, keepdims=True))

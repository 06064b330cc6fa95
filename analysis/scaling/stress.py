"""Stress and its gradient for a stack of maps, and the descent to a minimum of it.

Maps are [problem, n, dimension] and matrices [problem, n, n], with weight 0 on gaps and on the
diagonal. With disparities of unit length, stress is 1 - 2 tr(X'BX) + tr(X'VX) (de Leeuw's
notation), and at a minimum it is the square of Kruskal's Stress-1.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from analysis.scaling.descent import minimise
from analysis.scaling.disparities import Level, Ties, fit_disparities, unit_length, weighted_sum
from earmap_core.arrays import Booleans, Floats, Integers

ROUGH = 1e-6
_CELLS_AT_ONCE = 100_000
_STRIP = 72


@dataclass(frozen=True)
class Targets:
    """What a stack of maps is fitted to. An array with one row is shared by all problems."""

    dissimilarities: Floats
    weights: Floats
    level: Level
    ties: Ties
    weighted: Floats

    @classmethod
    def of(
        cls, dissimilarities: Floats, weights: Floats, level: Level, ties: Ties = "primary"
    ) -> Self:
        weights = weights / weights.sum(axis=(1, 2), keepdims=True)
        dissimilarities = unit_length(dissimilarities, weights)
        return cls(dissimilarities, weights, level, ties, weights * dissimilarities)

    def subset(self, keep: Booleans) -> Self:
        return replace(
            self,
            dissimilarities=_rows(self.dissimilarities, keep),
            weights=_rows(self.weights, keep),
            weighted=_rows(self.weighted, keep),
        )

    def disparities(self, distances: Floats) -> Floats:
        """The best disparities for these distances, of unit length."""
        if self.level == "ratio":
            return self.dissimilarities
        first, second = self.pairs
        given, weights, fitted = (
            each[:, first, second] for each in (self.dissimilarities, self.weights, distances)
        )
        halves = fit_disparities(given, weights, fitted, self.level, self.ties) / np.sqrt(2)
        disparities = np.zeros_like(distances)
        disparities[:, first, second] = disparities[:, second, first] = halves
        return disparities

    def misfit(self, coordinates: Floats) -> Floats:
        """The squared Stress-1 [problem] of one map [n, dimension] at its best size."""
        distances = distances_in(coordinates[None])
        weighted = self.weighted
        if self.level != "ratio":
            weighted = self.weights * self.disparities(distances.repeat(len(weighted), axis=0))
        fit = weighted_sum(weighted, distances) ** 2 / weighted_sum(self.weights, distances**2)
        return 1 - fit.ravel()

    @cached_property
    def pairs(self) -> tuple[Integers, ...]:
        """The rows and columns of the upper triangle that any problem has a value for."""
        return np.nonzero(np.triu(self.weights.any(axis=0)))

    def pull(self, maps: Floats) -> Floats:
        """B(X)X, the heart of the Guttman transform."""
        left, right = _square_distance_factors(maps)
        weighted = self.weighted
        if self.level != "ratio":
            weighted = self.weights * self.disparities(np.sqrt(left @ right))
        padded = left[..., 1:]  # A column of ones, then the coordinates.
        sums = np.zeros(padded.shape)
        # Strips of the upper triangle halve the work on a large matrix and stay in the cache.
        for top in range(0, maps.shape[1], _STRIP):
            rows, below = slice(top, top + _STRIP), slice(top + _STRIP, None)
            ratios = left[:, rows] @ right[..., top:]
            np.divide(weighted[:, rows, top:], np.sqrt(ratios, out=ratios), out=ratios)
            sums[:, rows] += ratios @ padded[:, top:]
            if ratios.shape[2] > _STRIP:
                sums[:, below] += ratios[..., _STRIP:].mT @ padded[:, rows]
        return 2 * (sums[..., :1] * maps - sums[..., 1:])

    def laplacian(self) -> Floats:
        """V, for which tr(X'VX) is the weighted sum of squared distances."""
        degrees = self.weights.sum(axis=2, keepdims=True)
        laplacian: Floats = 2 * (degrees * np.eye(degrees.shape[1]) - self.weights)
        return laplacian


@dataclass(frozen=True)
class _Stress:
    """Stress in coordinates in which V is the identity.

    There a plain gradient step is SMACOF's Guttman transform, which the descent then improves on.
    """

    targets: Targets
    root: Floats  # The inverse of V's Cholesky factor; 1 x 1 when all weights are equal.

    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        pull = _times(self.root, self.targets.pull(self.maps(points))).reshape(points.shape)
        slopes = points - pull
        return 1 + np.vecdot(points, slopes - pull), slopes

    def subset(self, keep: Booleans) -> Self:
        return replace(self, targets=self.targets.subset(keep), root=_rows(self.root, keep))

    def maps(self, points: Floats) -> Floats:
        size = self.targets.weights.shape[1]
        return _times(self.root.mT, points.reshape(len(points), size, -1))


def descend(targets: Targets, starts: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """Go from each start to a local minimum. Gives the maps, at unit scale, and their Stress-1."""
    stress = _Stress(targets, _inverse_root(targets))
    starts = starts / np.sqrt(starts.var(axis=1).sum(axis=1))[:, None, None]
    points = _times(stress.root, targets.pull(starts))
    points, values = minimise(stress, points.reshape(len(points), -1), tolerance)
    return stress.maps(points), np.sqrt(np.maximum(values, 0))


def fine(size: int) -> float:
    """The tolerance for a final map. In a large one, the last steps move only single stimuli."""
    return float(np.clip(1e-9 * (size / 20) ** 2, 1e-9, 2e-7))


def batches(problems: int, cells: int) -> list[slice]:
    """Split problems of `cells` numbers each into runs that fit the processor's cache."""
    each = max(1, _CELLS_AT_ONCE // cells)
    return [slice(start, min(start + each, problems)) for start in range(0, problems, each)]


def distances_in(maps: Floats) -> Floats:
    """Distances [..., n, n] between the points of maps [..., n, dimension]."""
    squares = np.zeros((*maps.shape[:-1], maps.shape[-2]))
    for axis in np.moveaxis(maps, -1, 0):
        gaps = axis[..., :, None] - axis[..., None, :]
        squares += np.square(gaps, out=gaps)
    return np.sqrt(squares, out=squares)


def _square_distance_factors(maps: Floats) -> tuple[Floats, Floats]:
    """Two matrices whose product is the squared distances, kept above zero so they can divide."""
    problems, size, dimensions = maps.shape
    left, right = np.empty((2, problems, dimensions + 2, size))
    left[:, 2:] = maps.mT
    np.multiply(left[:, 2:], -2, out=right[:, 2:])
    left[:, 0] = right[:, 1] = np.square(left[:, 2:]).sum(axis=1) * (1 + 1e-14) + 1e-18
    left[:, 1] = right[:, 0] = 1
    return left.mT, right


def _inverse_root(targets: Targets) -> Floats:
    size = targets.weights.shape[1]
    if targets.weights.max() * size * (size - 1) < 1 + 1e-12:
        return np.full((1, 1, 1), np.sqrt((size - 1) / 2))
    # The constant makes V invertible and draws the map's centre to the origin.
    return np.linalg.inv(np.linalg.cholesky(targets.laplacian() + 2 / size**2))


def _times(matrices: Floats, maps: Floats) -> Floats:
    return matrices * maps if matrices.shape[1] == 1 else matrices @ maps


def _rows(stack: Floats, keep: Booleans) -> Floats:
    return stack if len(stack) == 1 else stack[keep]

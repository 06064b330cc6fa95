"""INDSCAL (Carroll & Chang 1970): one map, whose axes each listener stretches in their own way.

A listener's ratings are a table row [listener, slot], padded with weight 0, so the work grows with
the number of ratings and not with the pairs that were never heard.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from analysis.scaling.alignment import principal_axes, with_fixed_signs
from analysis.scaling.descent import minimise
from analysis.scaling.disparities import Level, Ties, fit_disparities
from analysis.scaling.inputs import check_count, check_options
from analysis.scaling.listeners import ListenerPairs, RatingsLike, listener_pairs
from analysis.scaling.mds import axis_table
from analysis.scaling.starts import affordable, best_map
from analysis.scaling.stress import batches, fine
from earmap_core.arrays import Booleans, Floats
from earmap_core.progress import track

if TYPE_CHECKING:
    import pandas as pd

_ROUGH = 1e-5


@dataclass(frozen=True, eq=False)
class Indscal:
    """A listener's own map is `coordinates * listener_weights[listener]`, up to its size.

    `coordinates` is [stimulus, dimension], in the units of the dissimilarities, longest axis
    first; its axes may not be rotated. `listener_weights` is [listener, dimension], with a mean
    square of 1 on each axis. `stress_per_listener` is each one's Stress-1. Both are NaN for a
    listener who gave only zeros.
    """

    coordinates: Floats
    listener_weights: Floats
    stress1: float
    stress_per_listener: Floats
    stimuli: list[Any]
    listeners: list[Any]
    level: Level
    starts: int

    def coordinate_table(self) -> "pd.DataFrame":
        """The coordinates with the index `stimulus` and the columns `dim1`, `dim2`, ..."""
        return axis_table(self.coordinates, self.stimuli, "stimulus")

    def listener_table(self) -> "pd.DataFrame":
        """The weights `dim1`, `dim2`, ... and `stress1`, with the index `participant`."""
        table = axis_table(self.listener_weights, self.listeners, "participant")
        return table.assign(stress1=self.stress_per_listener)


def indscal(
    ratings: RatingsLike,
    *,
    dimensions: int = 2,
    level: Level = "ratio",
    ties: Ties = "primary",
    starts: int | None = None,
    seed: int | None = 0,
) -> Indscal:
    """Fit a common map and each listener's weights for its axes.

    `ratings` is the result of `read_ratings`, or dissimilarities [listener, n, n] with NaN for
    gaps. Each listener is transformed and scaled alone, and counts by their number of pairs.
    Starts are the map of the mean ratings, turned in different ways: by default 8, and fewer for
    more than 30 stimuli. The other options are those of `smacof`.
    """
    pairs = listener_pairs(ratings)
    size = len(pairs.stimuli)
    check_options(size, dimensions, level, ties)
    if starts is None:
        starts = affordable(size, most=8, least=2, full_up_to=30)
    rng = np.random.default_rng(seed)
    mean = pairs.mean()
    common = best_map(mean.targets(level, ties), dimensions, check_count("starts", starts), rng)
    turns = np.linalg.qr(rng.normal(size=(starts, dimensions, dimensions)))[0]
    turns[0] = np.eye(dimensions)

    stress = _Stress(pairs, dimensions, level, ties)
    points, values = stress.start_from(principal_axes(common) @ turns), np.empty(starts)
    for rows in track(batches(starts, stress.weights.size * dimensions), "Fitting INDSCAL"):
        points[rows], values[rows] = minimise(stress, points[rows], _ROUGH)
    best, value = minimise(stress, points[[values.argmin()]], fine(size))

    maps, stretches = stress.unpack(best)
    heard = stress.shares > 0
    stretch = np.where(heard[:, None], np.abs(stretches[0]), np.nan)
    typical = np.sqrt(np.mean(stretch[heard] ** 2, axis=0))
    unit = np.sqrt(np.average(mean.values**2, weights=mean.weights))
    group = (maps[0] - maps[0].mean(axis=0)) * typical * unit
    order = np.argsort(-group.var(axis=0))
    return Indscal(
        with_fixed_signs(group[:, order]),
        (stretch / typical)[:, order],
        float(np.sqrt(value[0])),
        np.where(heard, stress.by_listener(best)[0], np.nan),
        pairs.stimuli,
        pairs.listeners,
        level,
        starts,
    )


class _Stress:
    """The listeners' mean stress, with unknowns scaled so that a gradient step of 1 suits all."""

    def __init__(self, pairs: ListenerPairs, dimensions: int, level: Level, ties: Ties) -> None:
        from scipy.sparse import csr_array

        counts = np.bincount(pairs.listener)
        filled = np.arange(counts.max()) < counts[:, None]
        self.values, self.weights = np.zeros(filled.shape), filled / counts[:, None]
        self.values[filled] = pairs.values / pairs.values.max()
        self.shares = counts * self.values.any(axis=1)
        self.shares = self.shares / self.shares.sum()
        self.level, self.ties, self.dimensions = level, ties, dimensions
        slots, size = np.flatnonzero(filled), len(pairs.stimuli)
        self.differences = csr_array(
            (
                np.repeat([1.0, -1.0], len(slots)),
                (np.tile(slots, 2), np.concatenate([pairs.first, pairs.second])),
            ),
            shape=(filled.size, size),
        )
        degrees = np.bincount(np.concatenate([pairs.first, pairs.second])) / len(slots)
        self.map_unit = np.sqrt(degrees)[:, None]
        self.stretch_unit = np.sqrt(counts / counts.sum() / dimensions)[:, None]

    def start_from(self, maps: Floats) -> Floats:
        """Points for maps [start, n, dimension], with all listeners' weights equal."""
        stretches = np.tile(self.stretch_unit.repeat(self.dimensions, axis=1), (len(maps), 1, 1))
        return np.concatenate([maps * self.map_unit, stretches], axis=1).reshape(len(maps), -1)

    def unpack(self, points: Floats) -> tuple[Floats, Floats]:
        """The maps [start, n, dimension] and weights [start, listener, dimension]."""
        rows, size = points.reshape(len(points), -1, self.dimensions), len(self.map_unit)
        return rows[:, :size] / self.map_unit, rows[:, size:] / self.stretch_unit

    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        maps, stretches = self.unpack(points)
        gaps, distances, misfit = self._misfit(maps, stretches)
        pressure = misfit * (self.weights * self.shares[:, None])
        values = np.vecdot(pressure, misfit).sum(axis=1)
        forces = gaps * (pressure / distances)[:, None]
        stretch_slopes = np.vecdot(forces, gaps).mT * stretches
        forces *= np.square(stretches).mT[..., None]
        map_slopes = forces.reshape(-1, self.weights.size) @ self.differences
        map_slopes = map_slopes.reshape(len(points), self.dimensions, -1).mT
        slopes = np.concatenate([map_slopes / self.map_unit, stretch_slopes / self.stretch_unit], 1)
        return values, slopes.reshape(points.shape)

    def subset(self, keep: Booleans) -> Self:
        return self

    def by_listener(self, points: Floats) -> Floats:
        """Stress-1 [start, listener], at a minimum."""
        misfit = self._misfit(*self.unpack(points))[2]
        return np.asarray(np.sqrt(np.vecdot(misfit * self.weights, misfit)))

    def _misfit(self, maps: Floats, stretches: Floats) -> tuple[Floats, Floats, Floats]:
        """Gaps [start, dimension, listener, slot]; distances and their excess over disparities."""
        gaps = (self.differences @ np.hstack(list(maps))).T.copy()
        gaps = gaps.reshape(len(maps), self.dimensions, *self.weights.shape)
        distances = np.sqrt(np.einsum("sdlm,sld->slm", gaps**2, stretches**2) + 1e-18)
        disparities = [
            fit_disparities(self.values, self.weights, each, self.level, self.ties)
            for each in (distances[:1] if self.level == "ratio" else distances)
        ]
        return gaps, distances, distances - np.array(disparities)

"""Confidence regions for the stimuli of a map, by bootstrap over listeners."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.scaling.alignment import procrustes
from analysis.scaling.disparities import Level
from analysis.scaling.inputs import Dissimilarities, check_count, check_options, checked_map
from analysis.scaling.listeners import ListenerPairs, RatingsLike, listener_pairs
from analysis.scaling.starts import affordable, rival_maps
from analysis.scaling.stress import ROUGH, Targets, batches, descend
from earmap_core.arrays import Booleans, Floats
from earmap_core.errors import EarmapError
from earmap_core.progress import track

# Listeners who are not drawn keep a trace of weight, so that no resample falls apart.
_TRACE = 1e-4


@dataclass(frozen=True, eq=False)
class Regions:
    """An ellipsoid around each stimulus: the points x with (x - c)' inv(S) (x - c) <= 1.

    `centres` (c) is [stimulus, dimension] and `shapes` (S) is [stimulus, dimension, dimension].
    Each region has its own `confidence`; they do not all hold at once that often.
    """

    centres: Floats
    shapes: Floats
    confidence: float
    resamples: int

    @property
    def semi_axes(self) -> Floats:
        """Half lengths [stimulus, dimension], longest first, in the map's units."""
        return np.asarray(np.sqrt(np.linalg.eigvalsh(self.shapes))[:, ::-1])

    def outline(self, stimulus: int, axes: tuple[int, int] = (0, 1)) -> Floats:
        """The edge [65, 2] of a region's shadow on the plane of two axes, counted from 0."""
        angles = np.linspace(0, 2 * np.pi, 65)
        root = np.linalg.cholesky(self.shapes[stimulus][np.ix_(axes, axes)])
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        edge: Floats = self.centres[stimulus, list(axes)] + circle @ root.T
        return edge

    def covers(self, points: Floats) -> Booleans:
        """Whether each stimulus's region holds its point; align them by `procrustes` first."""
        offsets = points - self.centres
        inside: Booleans = (
            np.vecdot(offsets, np.linalg.solve(self.shapes, offsets[..., None])[..., 0]) <= 1
        )
        return inside


def bootstrap_regions(
    ratings: RatingsLike,
    coordinates: ArrayLike,
    *,
    level: Level = "ratio",
    confidence: float = 0.95,
    resamples: int | None = None,
    seed: int | None = 0,
) -> Regions:
    """Where each stimulus of a map might lie if all such listeners had been asked.

    Args:
        ratings: The result of `read_ratings`, or dissimilarities [listener, n, n] with NaN for
            gaps. A pair counts by its number of listeners.
        coordinates: The map made from those ratings, [n, dimension].
        level: The level at which the map was fitted.
        confidence: How often a region is meant to hold the truth.
        resamples: By default 1,000 for up to 50 stimuli and fewer for more, but at least 200.
        seed: Fixes the resamples.
    """
    pairs = listener_pairs(ratings)
    centres = checked_map(coordinates, pairs.stimuli)
    (size, dimensions), listeners = centres.shape, len(pairs.listeners)
    check_options(size, dimensions, level)
    if not 0 < confidence < 1:
        raise EarmapError(f"confidence is {confidence}; it must lie between 0 and 1, as 0.95 does.")
    if listeners < dimensions + 2:
        raise EarmapError(
            f"Confidence regions in {dimensions} dimensions need at least {dimensions + 2} "
            f"listeners, and there are {listeners}."
        )
    if resamples is None:
        resamples = affordable(size, most=1000, least=200, full_up_to=50)
    check_count("resamples", resamples, least=20)

    rng, mean = np.random.default_rng(seed), pairs.mean()
    # A resample's best map may be another local minimum. Refits that all began from the map
    # itself would miss that, and the regions would be too small just when the map is doubtful.
    rivals = affordable(size, most=16, least=4, full_up_to=50)
    maps = np.vstack([centres[None], rival_maps(mean.targets(level), centres, rivals, rng)])
    refits = []
    for targets in _resampled(pairs, mean, level, resamples, rng):
        nearest = np.argmin([targets.misfit(each) for each in maps], axis=0)
        refits.append(descend(targets, maps[nearest], ROUGH)[0])
    offsets = (procrustes(np.concatenate(refits), centres) - centres).swapaxes(0, 1)
    spread = offsets.mT @ offsets / resamples + 1e-12 * centres.var() * np.eye(dimensions)
    shapes = spread * _squared_radius(listeners, dimensions, confidence)
    return Regions(centres, shapes, confidence, resamples)


def _resampled(
    pairs: ListenerPairs,
    mean: Dissimilarities,
    level: Level,
    resamples: int,
    rng: np.random.Generator,
) -> Iterator[Targets]:
    """Mean matrices of listeners drawn with replacement, a batch at a time."""
    from scipy.sparse import csc_array

    size, listeners = len(pairs.stimuli), len(pairs.listeners)
    places = (pairs.first * size + pairs.second, pairs.listener)
    values, rated = (
        csc_array((entries, places), shape=(size**2, listeners))
        for entries in (pairs.values / mean.values.max(), np.ones(len(pairs.values)))
    )
    all_rated_the_same = len(pairs.values) == listeners * np.count_nonzero(mean.weights) // 2

    def total(table: csc_array, draws: Floats) -> Floats:
        upper = (table @ draws.T).T.reshape(-1, size, size)
        return np.asarray(np.add(upper, upper.mT, order="C"))

    for rows in track(batches(resamples, size**2 + listeners), "Resampling listeners"):
        chances = np.full(listeners, 1 / listeners)
        draws = rng.multinomial(listeners, chances, rows.stop - rows.start) + _TRACE
        counts = mean.weights[None] if all_rated_the_same else total(rated, draws)
        yield Targets.of(total(values, draws) / np.where(counts > 0, counts, 1), counts, level)


def _squared_radius(listeners: int, dimensions: int, confidence: float) -> float:
    """Hotelling's bound for a bootstrap covariance, which is (listeners - 1) / listeners too small.

    The chi-squared bound, like the resamples' own centile, is too tight for a panel of usual size.
    """
    from scipy.special import fdtri

    spare = listeners - dimensions
    return float(dimensions * listeners / spare * fdtri(dimensions, spare, confidence))

"""Multidimensional scaling of one matrix by weighted SMACOF (the paper's section 3.2)."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from analysis.scaling.alignment import principal_axes
from analysis.scaling.disparities import Level, Ties, weighted_sum
from analysis.scaling.inputs import (
    Dissimilarities,
    check_count,
    check_options,
    checked_map,
    checked_matrix,
)
from analysis.scaling.starts import affordable, best_map
from analysis.scaling.stress import Targets, distances_in
from earmap_core.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Scaling:
    """A map of stimuli and how well it fits.

    `coordinates` is [stimulus, dimension], in the units of the dissimilarities, centred and on
    principal axes. `stress1` is Kruskal's Stress-1.
    """

    coordinates: Floats
    stress1: float
    level: Level
    starts: int
    _given: Dissimilarities = field(repr=False)
    _disparities: Floats = field(repr=False)

    @property
    def stimuli(self) -> list[Any]:
        """The name of each row of `coordinates`; numbers from 0 if the matrix had no names."""
        return self._given.stimuli

    @property
    def normalised_stress(self) -> float:
        """The square of Stress-1, which older software reports as "stress"."""
        return self.stress1**2

    @cached_property
    def stress_per_stimulus(self) -> "pd.Series":
        """Each stimulus's share of the stress, in percent. All 0 for a perfect fit."""
        misfit = self._given.weights * (self._disparities - distances_in(self.coordinates)) ** 2
        shares = misfit.sum(axis=1) * (100 / misfit.sum() if self.stress1 > 1e-5 else 0)
        return self.coordinate_table().assign(stress_percent=shares)["stress_percent"]

    def coordinate_table(self) -> "pd.DataFrame":
        """The coordinates with the index `stimulus` and the columns `dim1`, `dim2`, ..."""
        return axis_table(self.coordinates, self.stimuli, "stimulus")

    def shepard(self) -> "pd.DataFrame":
        """The points of a Shepard diagram: one row for each rated pair, least dissimilar first."""
        import pandas as pd

        pairs = np.nonzero(np.triu(self._given.weights))
        names = pd.Index(self.stimuli)
        columns = {
            "a": names[pairs[0]],
            "b": names[pairs[1]],
            "dissimilarity": self._given.values[pairs],
            "disparity": self._disparities[pairs],
            "distance": distances_in(self.coordinates)[pairs],
            "weight": self._given.weights[pairs],
        }
        return pd.DataFrame(columns).sort_values(["dissimilarity", "disparity"], ignore_index=True)


def axis_table(values: Floats, names: list[Any], index: str) -> "pd.DataFrame":
    """Values [row, dimension] as a frame with the columns `dim1`, `dim2`, ..."""
    import pandas as pd

    columns = [f"dim{axis + 1}" for axis in range(values.shape[1])]
    return pd.DataFrame(values, pd.Index(names, name=index), columns)


def smacof(
    dissimilarity: ArrayLike,
    *,
    dimensions: int = 2,
    weights: ArrayLike | None = None,
    level: Level = "ratio",
    ties: Ties = "primary",
    starts: int | None = None,
    seed: int | None = 0,
) -> Scaling:
    """Place stimuli so that their distances match their dissimilarities.

    Args:
        dissimilarity: A symmetric [n, n] array or labelled frame. NaN is a gap and 0 is a value.
            The diagonal is not used.
        dimensions: The number of axes, fewer than n.
        weights: How much each pair counts, [n, n]; 0 makes a gap. Frames are matched by name.
        level: Distances follow the dissimilarities in proportion ("ratio"), on a rising line
            ("interval") or in order only ("ordinal").
        ties: At the ordinal level, equal dissimilarities may ("primary") or may not
            ("secondary") be given different disparities.
        starts: How many starts to try. The first is the classical solution. By default there
            are 40 for up to 60 stimuli and fewer for more, but at least 10.
        seed: Fixes the random starts.
    """
    given = checked_matrix(dissimilarity, weights)
    size = len(given.values)
    check_options(size, dimensions, level, ties)
    if starts is None:
        starts = affordable(size, most=40, least=10, full_up_to=60)
    targets = given.targets(level, ties)
    rng = np.random.default_rng(seed)
    coordinates = principal_axes(best_map(targets, dimensions, check_count("starts", starts), rng))
    return _scaling(coordinates, given, targets, starts)


def assess_map(
    coordinates: ArrayLike,
    dissimilarity: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    level: Level = "ratio",
) -> Scaling:
    """How well a map made elsewhere, [n, dimension], fits. Only its size is adjusted."""
    given = checked_matrix(dissimilarity, weights)
    points = checked_map(coordinates, given.stimuli)
    check_options(len(points), points.shape[1], level)
    return _scaling(points, given, given.targets(level), starts=0)


def _scaling(coordinates: Floats, given: Dissimilarities, targets: Targets, starts: int) -> Scaling:
    distances = distances_in(coordinates[None])
    disparities = targets.disparities(distances)
    weighted = targets.weights * distances
    scale = (weighted_sum(weighted, disparities) / weighted_sum(weighted, distances)).item()
    misfit = disparities - scale * distances
    stress1 = np.sqrt(weighted_sum(targets.weights * misfit, misfit)).item()
    unit = weighted_sum(targets.weighted, given.values[None]).item()
    return Scaling(
        coordinates * scale * unit, stress1, targets.level, starts, given, disparities[0] * unit
    )

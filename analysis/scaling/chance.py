"""The stress that chance alone would give: the scree plot's baseline and the permutation test.

Chance means the same values, with their weights, dealt at random to the rated pairs.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from analysis.scaling.disparities import Level
from analysis.scaling.inputs import Dissimilarities, check_count, check_options, checked_matrix
from analysis.scaling.mds import Scaling
from analysis.scaling.starts import affordable, classical_maps
from analysis.scaling.stress import Targets, batches, descend
from earmap_core.arrays import Floats, Integers
from earmap_core.progress import track

if TYPE_CHECKING:
    import pandas as pd

# The data and their shuffles stop by the same rule, so an early stop favours neither.
_TOLERANCE = 1e-4
_SCREE_SHUFFLES = 19


@dataclass(frozen=True, eq=False)
class PermutationTest:
    """`p` is the share of arrangements, the real one included, that fit as well as the real one.

    `stress1` and `random_stress1` [permutation] are each from the classical start alone.
    """

    p: float
    dimensions: int
    stress1: float
    random_stress1: Floats

    @property
    def permutations(self) -> int:
        return len(self.random_stress1)


def permutation_test(
    dissimilarity: ArrayLike,
    *,
    dimensions: int = 3,
    weights: ArrayLike | None = None,
    level: Level = "ratio",
    permutations: int | None = None,
    seed: int | None = 0,
) -> PermutationTest:
    """Test whether a matrix, given as to `smacof`, fits a map better than its shuffles do.

    A small set gets fewer dimensions, one for every three stimuli, since with more any matrix
    fits. By default there are 499 permutations, falling to 199 for large sets.
    """
    given = checked_matrix(dissimilarity, weights)
    size = len(given.values)
    dimensions = min(check_count("dimensions", dimensions), max(1, size // 3))
    check_options(size, dimensions, level)
    if permutations is None:
        permutations = 499 if size <= 60 else 199
    check_count("permutations", permutations)
    rng = np.random.default_rng(seed)
    stresses = _stresses(given, level, dimensions, permutations, 1, rng)
    p = float(np.mean(stresses <= stresses[0] + 1e-6))
    return PermutationTest(p, dimensions, float(stresses[0]), stresses[1:])


def scree(
    dissimilarity: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    level: Level = "ratio",
    fits: Iterable[Scaling] = (),
    most_dimensions: int = 5,
    seed: int | None = 0,
) -> "pd.DataFrame":
    """Stress-1 by number of dimensions, for a matrix as given to `smacof` and for its shuffles.

    The columns are `dimensions`, `stress1`, and the shuffles' `random_mean`, `random_low` and
    `random_high` (5th and 95th centiles). Where `fits` has a map of that many dimensions, its
    stress is the one listed.
    """
    import pandas as pd

    given = checked_matrix(dissimilarity, weights)
    size = len(given.values)
    check_options(size, 1, level)
    known = {fit.coordinates.shape[1]: fit.stress1 for fit in fits}
    starts = affordable(size, most=3, least=1, full_up_to=60)
    rng = np.random.default_rng(seed)
    rows = []
    for dimensions in range(1, min(check_count("most_dimensions", most_dimensions), size - 1) + 1):
        real, *random = _stresses(given, level, dimensions, _SCREE_SHUFFLES, starts, rng)
        chance = np.mean(random), *np.percentile(random, [5, 95])
        rows.append((dimensions, known.get(dimensions, real), *chance))
    return pd.DataFrame(
        rows, columns=["dimensions", "stress1", "random_mean", "random_low", "random_high"]
    )


def _stresses(
    given: Dissimilarities,
    level: Level,
    dimensions: int,
    shuffles: int,
    starts: int,
    rng: np.random.Generator,
) -> Floats:
    """The Stress-1 of the real matrix and then of each shuffle, all searched for alike."""
    size, pair_count = len(given.values), np.count_nonzero(given.weights) // 2
    stresses = np.empty(1 + shuffles)
    for rows in track(batches(len(stresses), size**2 * starts), "Scaling shuffled ratings"):
        orders = rng.permuted(np.tile(np.arange(pair_count), (rows.stop - rows.start, 1)), axis=1)
        if rows.start == 0:
            orders[0].sort()
        targets = _dealt(given, orders.repeat(starts, axis=0), level)
        maps = rng.normal(size=(len(orders) * starts, size, dimensions))
        classical = np.arange(len(maps)) % starts == 0
        maps[classical] = classical_maps(targets.subset(classical), dimensions)
        stresses[rows] = descend(targets, maps, _TOLERANCE)[1].reshape(-1, starts).min(axis=1)
    return stresses


def _dealt(given: Dissimilarities, orders: Integers, level: Level) -> Targets:
    first, second = np.nonzero(np.triu(given.weights))

    def deal(matrix: Floats) -> Floats:
        values = matrix[first, second] / matrix.max()
        dealt = np.zeros((len(orders), *matrix.shape))
        dealt[:, first, second] = dealt[:, second, first] = values[orders]
        return dealt

    equal_weights = np.ptp(given.weights[first, second]) == 0
    weights = given.weights[None] if equal_weights else deal(given.weights)
    return Targets.of(deal(given.values), weights, level)

"""The Mantel test: do two matrices of distances between the same items agree?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations as all_orders

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from earmap_core.arrays import Floats, Integers
from earmap_core.errors import EarmapError, name_some

_PAIRS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Mantel:
    """Both `r` and `p` are NaN if under three pairs are shared or either side does not vary.

    Attributes:
        r: Pearson's correlation over the pairs that both matrices have.
        p: One-sided: the share of relabellings of the items that agree at least as well.
        pair_count: The pairs behind `r`.
        permutations: The relabellings tried, besides the true labelling.
    """

    r: float
    p: float
    pair_count: int
    permutations: int


def mantel(
    first: ArrayLike, second: ArrayLike, *, permutations: int = 9999, seed: int = 0
) -> Mantel:
    """Test two symmetric (n, n) matrices, in which NaN is a gap. Frames are matched by label.

    If the items have no more orders than `permutations`, all are tried and p is exact.
    """
    if permutations < 1:
        raise EarmapError(f"permutations is {permutations}, but should be 1 or more.")
    # The matrix with more gaps stays still, so that a relabelling loses the fewest pairs.
    moved, still = sorted(_matched(first, second), key=lambda matrix: np.isnan(matrix).sum())
    rows, columns = np.nonzero(np.triu(~np.isnan(still), 1))
    values = still[rows, columns]
    pair_count = int(np.sum(~np.isnan(moved[rows, columns])))
    r = _correlations(values, moved[rows, columns][None])[0] if pair_count >= 3 else np.nan
    if np.isnan(r):
        return Mantel(math.nan, math.nan, pair_count, 0)
    chance = np.concatenate(
        [
            _correlations(values, moved.take(orders[:, rows] * len(moved) + orders[:, columns]))
            for orders in _orders(len(moved), permutations, _PAIRS_AT_ONCE // len(rows) + 1, seed)
        ]
    )
    chance = chance[~np.isnan(chance)]
    p = (1 + np.sum(chance >= r - 1e-12)) / (1 + len(chance))
    return Mantel(float(r), float(p), pair_count, len(chance))


def _matched(first: ArrayLike, second: ArrayLike) -> list[Floats]:
    if isinstance(first, pd.DataFrame) and isinstance(second, pd.DataFrame):
        names = first.index
        for labels in (first.columns, second.index, second.columns):
            if odd := set(names) ^ set(labels):
                raise EarmapError(
                    f"The matrices do not both have {name_some(sorted(map(str, odd)))}."
                )
        first, second = first.loc[names, names], second.loc[names, names]
    matrices = [np.array(matrix, dtype=float, order="C") for matrix in (first, second)]
    for matrix in matrices:
        if matrix.ndim != 2 or matrix.shape != (len(matrices[0]),) * 2:
            shapes = " and ".join(str(each.shape) for each in matrices)
            raise EarmapError(f"The matrices should be square and of one size, not {shapes}.")
        if np.isinf(matrix).any() or not np.allclose(matrix, matrix.T, equal_nan=True):
            raise EarmapError("The matrices should be symmetric, and hold numbers or NaN.")
        np.fill_diagonal(matrix, 0)
    # An item with no distance in one of them would only be shuffled about as a hole.
    placed = np.all([np.sum(~np.isnan(matrix), axis=1) > 1 for matrix in matrices], axis=0)
    return [matrix[np.ix_(placed, placed)] for matrix in matrices]


def _orders(size: int, count: int, at_once: int, seed: int) -> Iterator[Integers]:
    if math.factorial(size) - 1 <= count:
        yield np.array(list(all_orders(range(size)))[1:])
        return
    rng = np.random.default_rng(seed)
    for done in range(0, count, at_once):
        yield rng.permuted(np.tile(np.arange(size), (min(at_once, count - done), 1)), axis=1)


def _correlations(values: Floats, rows: Floats) -> Floats:
    """Pearson's r of `values` with each row, over the entries that the row has."""
    present = ~np.isnan(rows)
    # Starting both sides at 0 keeps the sums of squares exact, and exactly 0 for a constant.
    first = values - values[0]
    second = np.where(present, rows - np.fmin.reduce(rows, axis=1, keepdims=True), 0)
    count, first_sum, first_squares = (present @ np.stack([first**0, first, first**2], 1)).T
    second_sum = second.sum(axis=1)
    first_spread = count * first_squares - first_sum**2
    second_spread = count * np.einsum("ij,ij->i", second, second) - second_sum**2
    varies = (first_spread > 1e-12 * count * first_squares) & (second_spread > 0)
    spread = np.sqrt(np.where(varies, first_spread * second_spread, np.nan))
    return np.asarray(np.clip((count * (second @ first) - first_sum * second_sum) / spread, -1, 1))

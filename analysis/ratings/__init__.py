"""The ratings that count, and their averages by listener and by pair.

A listener's repeats and both orders of a pair are averaged first. Identical pairs stay in the
frame, as checks on the listener, but never enter a matrix. A gap is NaN; a zero is a value.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from earmap_core.arrays import Booleans, Floats


@dataclass(frozen=True, eq=False)
class Ratings:
    """Ratings as dissimilarities, one a row, without practice trials.

    `frame` has the text columns `participant`, `a` and `b` (in the order heard) and the float
    column `dissimilarity`; `position`, `response_ms` and the source's other columns where known.
    """

    frame: pd.DataFrame
    span: float | None = None
    """The largest dissimilarity that the scale allows, where that is known."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Each participant who does not count, with the reason."""
    missing_count: int = 0
    """Rows or cells of the source that held no rating."""
    practice_count: int = 0
    """Rows of the source that were practice trials."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The SHA-256 of each file read."""
    simulated: bool = False

    @cached_property
    def stimuli(self) -> list[str]:
        return in_natural_order({*self.frame["a"].unique(), *self.frame["b"].unique()})

    @cached_property
    def listeners(self) -> list[str]:
        return in_natural_order(self.frame["participant"].unique())

    def subset(self, rows: "pd.Series | Booleans") -> "Ratings":
        """The same ratings, with only the rows that a mask marks."""
        return replace(self, frame=self.frame[rows].reset_index(drop=True))


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Sort names so that `P2` comes before `P10`."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(20), name), name))


def listener_means(ratings: Ratings) -> pd.DataFrame:
    """One row for each listener and unordered pair that they rated; compact at any size.

    `listener` is a position in `ratings.listeners`, and `first` < `second` are positions in
    `ratings.stimuli`. The last column is `dissimilarity`.
    """
    frame, stimuli = ratings.frame, pd.Index(ratings.stimuli)
    a, b = stimuli.get_indexer(frame["a"]), stimuli.get_indexer(frame["b"])
    numbered = pd.DataFrame(
        {
            "listener": pd.Index(ratings.listeners).get_indexer(frame["participant"]),
            "first": np.minimum(a, b),
            "second": np.maximum(a, b),
            "dissimilarity": frame["dissimilarity"].to_numpy(float),
        }
    )
    return numbered[a != b].groupby(["listener", "first", "second"], as_index=False).mean()


def pair_table(ratings: Ratings) -> pd.DataFrame:
    """Unordered pairs that someone rated (index `a`, `b`) by listeners."""
    table = listener_means(ratings).pivot(
        index=["first", "second"], columns="listener", values="dissimilarity"
    )
    stimuli = np.array(ratings.stimuli, dtype=object)
    pairs = [stimuli[table.index.get_level_values(level).to_numpy(int)] for level in (0, 1)]
    table.index = pd.MultiIndex.from_arrays(pairs, names=["a", "b"])
    table.columns = pd.Index([ratings.listeners[n] for n in table.columns], name="participant")
    return table


def listener_matrices(ratings: Ratings) -> tuple[list[str], list[str], Floats]:
    """The listeners, the stimuli, and a symmetric matrix for each: (listeners, n, n)."""
    means, size = listener_means(ratings), len(ratings.stimuli)
    matrices = np.full((len(ratings.listeners), size, size), np.nan)
    matrices[:, range(size), range(size)] = 0
    listener, first, second, value = (means[column].to_numpy() for column in means)
    matrices[listener, first, second] = matrices[listener, second, first] = value
    return ratings.listeners, ratings.stimuli, matrices


def mean_matrix(ratings: Ratings) -> pd.DataFrame:
    """The mean over listeners, square and labelled, with 0 on the diagonal."""
    return _square(ratings, "mean", gap=np.nan)


def count_matrix(ratings: Ratings) -> pd.DataFrame:
    """How many listeners rated each pair, square and labelled."""
    return _square(ratings, "count", gap=0)


def _square(ratings: Ratings, statistic: str, gap: float) -> pd.DataFrame:
    values = listener_means(ratings).groupby(["first", "second"])["dissimilarity"].agg(statistic)
    first, second = (values.index.get_level_values(level).to_numpy(int) for level in (0, 1))
    matrix = np.full((len(ratings.stimuli),) * 2, gap)
    np.fill_diagonal(matrix, 0)
    matrix[first, second] = matrix[second, first] = values.to_numpy()
    labels = pd.Index(ratings.stimuli, name="stimulus")
    return pd.DataFrame(matrix, index=labels, columns=labels.rename(None))

"""Which pairs were rated, and whether they hold the stimuli together in one space."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from analysis.ratings import Ratings, count_matrix

# A few unanswered trials do not make a design incomplete.
_COMPLETE_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Coverage:
    counts: pd.DataFrame
    """The listeners who rated each pair: square and labelled."""
    listeners: int
    sets: list[list[str]]
    """The stimuli, split where no chain of rated pairs joins them."""

    @property
    def pairs(self) -> int:
        return len(self.counts) * (len(self.counts) - 1) // 2

    @property
    def rated_pairs(self) -> int:
        return int(np.count_nonzero(self.counts)) // 2

    @property
    def share_rated(self) -> float:
        """Of all listeners times all pairs."""
        return float(self.counts.to_numpy().sum() / 2 / (self.listeners * self.pairs))

    @property
    def complete(self) -> bool:
        return self.share_rated >= _COMPLETE_SHARE


def coverage_of(ratings: Ratings) -> Coverage:
    counts = count_matrix(ratings)
    number, labels = connected_components(counts.to_numpy(), directed=False)
    sets = [list(counts.index[labels == label]) for label in range(number)]
    return Coverage(counts, len(ratings.listeners), sets)

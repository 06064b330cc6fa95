"""The reliability that a number of listeners will give.

Reliability is the share of a matrix's variance that is true: its squared correlation with the
mean of endlessly many listeners.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from earmap_core.limits import MAX_LISTENERS

# The paper's 21 listeners had an alpha of 0.94.
PAPER_AGREEMENT = 0.43
# Assumed for the model: the share of the variance that no geometry explains, and the number of
# noiseless ratings per stimulus with which it learns half of the rest.
OWN_SHARE = 0.1
_RATINGS_TO_PLACE = 12


@dataclass(frozen=True)
class Forecast:
    stimuli: int
    pairs_each: float
    """The pairs that one listener rates."""
    agreement: float
    """The reliability of one listener's rating, above 0 and at most 1."""

    @property
    def pairs(self) -> int:
        return math.comb(self.stimuli, 2)

    def ratings_per_pair(self, listeners: int) -> float:
        return listeners * self.pairs_each / self.pairs

    def of_mean(self, listeners: int) -> float:
        """The plain mean, by Spearman and Brown's formula. An unrated pair adds nothing."""
        fewer, share_with_more = divmod(self.ratings_per_pair(listeners), 1)
        if fewer == 0:
            return share_with_more * self.agreement
        harmonic_mean = 1 / ((1 - share_with_more) / fewer + share_with_more / (fewer + 1))
        return harmonic_mean / (harmonic_mean + self._noise)

    def of_model(self, listeners: int) -> float:
        """The model: the geometry explains a part, and a pair's own ratings some of the rest."""
        per_stimulus = listeners * self.pairs_each / self.stimuli
        learned = per_stimulus / (per_stimulus + _RATINGS_TO_PLACE * (self._noise + OWN_SHARE))
        rest = 1 - (1 - OWN_SHARE) * learned
        fewer, share_with_more = divmod(self.ratings_per_pair(listeners), 1)

        def error(count: float) -> float:
            return rest * self._noise / (self._noise + count * rest) if count else rest

        return 1 - (1 - share_with_more) * error(fewer) - share_with_more * error(fewer + 1)

    def listeners_for_mean(self, wanted: float) -> int | None:
        return self._fewest(self.of_mean, wanted)

    def listeners_for_model(self, wanted: float) -> int | None:
        return self._fewest(self.of_model, wanted)

    @property
    def _noise(self) -> float:
        """The error variance of one rating, where the true variance is 1."""
        return 1 / self.agreement - 1

    def _fewest(self, reliability: Callable[[int], float], wanted: float) -> int | None:
        """Two at least, or agreement cannot be measured; None if no study could have enough."""
        counts = range(2, MAX_LISTENERS + 1)
        place = bisect_left(counts, wanted - 1e-9, key=reliability)
        return counts[place] if place < len(counts) else None

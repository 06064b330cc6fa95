"""Single listeners' ratings, in a form whose size does not grow with the pairs left unrated."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from analysis.scaling.inputs import Dissimilarities, as_numbers, checked_matrix, symmetric
from earmap_core.arrays import Floats, Integers
from earmap_core.errors import EarmapError

if TYPE_CHECKING:
    from analysis.ratings import Ratings

RatingsLike: TypeAlias = "Ratings | ArrayLike"


@dataclass(frozen=True)
class ListenerPairs:
    """One entry for each listener and unordered pair that they rated, sorted by listener.

    `listener` is a position in `listeners`, each of whom has an entry; `first` and `second` are
    positions in `stimuli`.
    """

    listener: Integers
    first: Integers
    second: Integers
    values: Floats
    listeners: list[Any]
    stimuli: list[Any]

    def mean(self) -> Dissimilarities:
        """The mean matrix, each pair weighted by its number of listeners."""
        size = len(self.stimuli)
        cells = self.first * size + self.second
        counts = np.bincount(cells, minlength=size**2).reshape(size, size)
        sums = np.bincount(cells, self.values, size**2).reshape(size, size)
        means = np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0)
        return checked_matrix(means, counts + counts.T, self.stimuli)


def listener_pairs(ratings: RatingsLike) -> ListenerPairs:
    """Read `Ratings`, or one symmetric matrix for each listener: [listener, n, n], NaN for gaps."""
    from pandas import DataFrame

    from analysis.ratings import Ratings, listener_means
    from analysis.ratings.frames import ratings_from

    listeners: list[Any]
    stimuli: list[Any]
    if isinstance(ratings, Ratings | DataFrame):
        ratings = ratings_from(ratings)
        listeners, stimuli = ratings.listeners, ratings.stimuli
        means = listener_means(ratings)
        listener, first, second, values = (means[column].to_numpy() for column in means)
    else:
        stack = _checked_stack(ratings)
        listeners, stimuli = list(range(len(stack))), list(range(stack.shape[1]))
        listener, first, second = np.nonzero(np.triu(np.isfinite(stack), 1))
        values = stack[listener, first, second]
    present, listener = np.unique(listener, return_inverse=True)
    return ListenerPairs(listener, first, second, values, [listeners[n] for n in present], stimuli)


def _checked_stack(matrices: ArrayLike) -> Floats:
    stack = as_numbers(matrices, "listeners' dissimilarities")
    if stack.ndim != 3 or stack.shape[1] != stack.shape[2] or not stack.size:
        raise EarmapError(
            f"The listeners' matrices must have the shape [listener, n, n], not {stack.shape}. "
            "The result of read_ratings is taken too."
        )
    stimuli = list(range(stack.shape[1]))
    for listener, matrix in enumerate(stack):
        np.fill_diagonal(matrix, np.nan)
        stack[listener] = symmetric(matrix, stimuli, f"dissimilarities of listener {listener}")
    return stack

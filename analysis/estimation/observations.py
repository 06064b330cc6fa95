"""The ratings as the model sees them: standardised, in a sparse table of listeners by pairs."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analysis.ratings import Ratings, listener_means
from earmap_core.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Observations:
    stimuli: int
    first: Integers
    second: Integers
    """The two stimuli of each pair that someone rated."""
    rated: sparse.csr_array
    """1 where a listener rated a pair."""
    values: sparse.csr_array
    squares: sparse.csr_array
    centre: float
    unit: float
    """A rating is `centre + unit * value`."""

    @property
    def means(self) -> Floats:
        return np.asarray(self.values.sum(axis=0) / self.rated.sum(axis=0))

    def per_stimulus(self, of_pairs: Floats) -> Floats:
        """Sum [chain, pair] over the pairs of each stimulus: [chain, stimulus]."""
        return np.array(
            [
                np.bincount(self.first, row, self.stimuli)
                + np.bincount(self.second, row, self.stimuli)
                for row in of_pairs
            ]
        )


def observations_of(ratings: Ratings) -> Observations:
    means, stimuli = listener_means(ratings), len(ratings.stimuli)
    pairs, pair = np.unique(means["first"] * stimuli + means["second"], return_inverse=True)
    values = means["dissimilarity"].to_numpy()
    centre, unit = float(values.mean()), float(values.std()) or 1.0
    values = (values - centre) / unit

    def table(cells: Floats) -> sparse.csr_array:
        shape = len(ratings.listeners), len(pairs)
        return sparse.csr_array((cells, (means["listener"].to_numpy(), pair)), shape=shape)

    tables = table(np.ones_like(values)), table(values), table(values**2)
    return Observations(stimuli, pairs // stimuli, pairs % stimuli, *tables, centre, unit)

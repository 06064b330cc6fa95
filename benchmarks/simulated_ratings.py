"""Simulated listeners around known matrices, none of them in the model's own form.

A truth is one standardised value for each pair, in the order of `numpy.triu_indices`.
"""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import num_obs_y, pdist

from analysis.ratings import Ratings
from experiment.pair_choice import choose_pairs


def standardised(values):
    return (values - values.mean()) / values.std()


def euclidean(stimuli, rng):
    """Plain distances in three dimensions: the form of the MDS yardstick."""
    return standardised(pdist(rng.normal(size=(stimuli, 3))))


def city_block(stimuli, rng):
    """Five separable attributes, and 8% of the variance that belongs to single pairs."""
    distances = pdist(rng.random((stimuli, 5)) * [1, 0.85, 0.7, 0.5, 0.35], "cityblock")
    return standardised(standardised(distances) + 0.3 * rng.normal(size=len(distances)))


def families(stimuli, rng):
    """A tree of families, plus one attribute that runs across them."""
    tree = cophenet(linkage(rng.normal(size=(stimuli, 3)), "ward")) ** 0.5
    return standardised(standardised(tree) + 0.5 * standardised(pdist(rng.random((stimuli, 1)))))


TRUTHS = {"3-D Euclidean": euclidean, "5-D city block": city_block, "tree of families": families}


def answers(truth, listeners, rng, noise=0.8):
    """[listener, pair] on a scale of 0 to 8; at this noise, about as reliable as Lakatos's."""
    offset, log_range, log_noise = rng.normal(size=(3, listeners, 1)) * [[[0.7]], [[0.25]], [[0.3]]]
    heard = truth + noise * np.exp(log_noise) * rng.normal(size=(listeners, len(truth)))
    return np.clip(np.round(4.6 + offset + 1.6 * np.exp(log_range) * heard), 0, 8)


def shares(stimuli, listeners, trials, rng):
    """Which pairs each listener gets from earmap's incomplete design: [listener, pair]."""
    counts, given = np.zeros((stimuli, stimuli), int), []
    for _ in range(listeners):
        own = np.zeros_like(counts)
        own[tuple(np.transpose(choose_pairs(counts, trials, rng)))] = 1
        own += own.T
        counts += own
        given.append(own[np.triu_indices(stimuli, 1)] > 0)
    return np.array(given)


def some_for_each_pair(shape, k, rng):
    """A mask [listener, pair] that keeps `k` random listeners for each pair."""
    return rng.random(shape).argsort(axis=0) < k


def as_ratings(table, kept=None):
    """The kept cells of [listener, pair], with the stimuli named 0, 1, 2, ..."""
    first, second = np.triu_indices(num_obs_y(table[0]), 1)
    listener, pair = np.nonzero(np.isfinite(table) if kept is None else kept)
    names = {"participant": listener, "a": first[pair], "b": second[pair]}
    return Ratings(pd.DataFrame(names).astype(str).assign(dissimilarity=table[listener, pair]))


def pairs_of(matrix):
    return np.asarray(matrix)[np.triu_indices(len(matrix), 1)]


def correlation(first, second):
    return np.corrcoef(first, second)[0, 1]

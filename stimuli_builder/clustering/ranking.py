"""Section 2.5: the songs that best stand for a cluster."""

import numpy as np
from scipy import sparse

from earmap_core.arrays import Booleans, Floats, Integers
from earmap_core.tags import TagCorpus


def rank_weights(corpus: TagCorpus) -> sparse.csc_array:
    """Equation 2, [tracks, tags]: the length of a song's whole list over the tag's rank in it."""
    tracks, tags, ranks = (corpus.uses[column].to_numpy() for column in ("track", "tag", "rank"))
    shape = (len(corpus.tracks), len(corpus.tags))
    return sparse.csc_array((np.bincount(tracks)[tracks] / ranks, (tracks, tags)), shape=shape)


def cluster_profile(weights: sparse.csc_array) -> Floats:
    """Equations 3 and 4: each tag's mean weight over all songs."""
    profile: Floats = weights.sum(axis=0) / weights.shape[0]
    return profile


def rank_songs(weights: sparse.csc_array, eligible: Booleans, rule: str) -> tuple[Integers, Floats]:
    """Songs from the best down, with their scores, given their weights for a cluster's tags.

    Equation 5 as printed favours songs without the tags, because the profile is near zero.
    So the usual rule is the projection on the profile, which no greater weight can lower.
    """
    profile = cluster_profile(weights)
    products = weights @ profile
    if rule == "printed":
        squares = weights.power(2).sum(axis=1) - 2 * products + profile @ profile
        scores = cost = np.sqrt(np.maximum(squares, 0))
    else:
        scores, cost, eligible = products, -products, eligible & (products > 0)
    songs = np.flatnonzero(eligible)
    songs = songs[np.argsort(cost[songs], kind="stable")]
    return songs, scores[songs]

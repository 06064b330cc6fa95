"""Average precision (equation 2) and nearest-neighbour rates, for many queries at once.

Distances are whole numbers, so that a tie is a tie. No order is ever imposed within one: tables
are often sorted by artist or genre, and row order would then pass for retrieval.
"""

from dataclasses import dataclass

import numpy as np

from earmap_core.arrays import Booleans, Floats, Integers


@dataclass(frozen=True)
class Rankings:
    """Every query's ranking of the same tracks.

    Attributes:
        keys: The distances, (queries, tracks), each row raised above the one before it.
        ordered: The keys in one sorted run, so that a single search serves all queries.
    """

    keys: Integers
    ordered: Integers


@dataclass(frozen=True)
class Marked:
    """Some tracks for each query.

    Attributes:
        cells: Their flat positions in a (queries, tracks) array, in order.
        queries: The query of each.
        totals: How many each query has.
        starts: For each, how many the earlier queries have.
    """

    cells: Integers
    queries: Integers
    totals: Integers
    starts: Integers


def rank_tracks(distances: Integers, farthest: int) -> Rankings:
    """Distances run from 0 to `farthest`; times the number of queries, that must fit their type."""
    keys = distances + np.arange(len(distances), dtype=distances.dtype)[:, None] * (farthest + 1)
    return Rankings(keys, np.sort(keys, axis=1).ravel())


def mark(chosen: Booleans) -> Marked:
    cells = np.flatnonzero(chosen)
    queries = cells // chosen.shape[1]
    totals = np.bincount(queries, minlength=len(chosen))
    return Marked(cells, queries, totals, (totals.cumsum() - totals)[queries])


def average_precision(rankings: Rankings, relevant: Marked, skipped: Marked) -> Floats:
    """For each query, over the tracks that are not skipped; NaN if none is relevant.

    Tied tracks all stand at the end of their tie. No track may be both relevant and skipped.
    """
    query_count, track_count = rankings.keys.shape
    found = np.sort(rankings.keys.take(relevant.cells))
    passed_over = np.searchsorted(np.sort(rankings.keys.take(skipped.cells)), found, "right")
    kept = track_count - skipped.totals
    retrieved = np.searchsorted(rankings.ordered, found, "right") - passed_over
    retrieved -= (kept.cumsum() - kept)[relevant.queries]
    tie_ends = np.flatnonzero(found != np.append(found[1:], found.dtype.type(-1))) + 1
    hits = np.repeat(tie_ends, np.diff(tie_ends, prepend=0)) - relevant.starts
    sums = np.bincount(relevant.queries, hits / retrieved, query_count)
    return np.asarray(sums / np.where(relevant.totals > 0, relevant.totals, np.nan))


def nearest_hits(rankings: Rankings, relevant: Marked, skipped: Marked) -> Floats:
    """For each query, 1 if the nearest track that is not skipped is relevant, else 0.

    Where several are equally near, it is the share of them that are relevant. It is NaN if
    none is relevant.
    """
    query_count, track_count = rankings.keys.shape
    passed = np.sort(rankings.keys.take(skipped.cells))
    # The first track that is not skipped is where the two sorted lists part.
    places = np.arange(len(passed)) - skipped.starts
    parted = rankings.ordered[skipped.queries * track_count + places] != passed
    first = np.minimum(skipped.totals, track_count - 1)
    np.minimum.at(first, skipped.queries[parted], places[parted])
    nearest = rankings.ordered[np.arange(query_count) * track_count + first]
    tied = _occurrences(nearest, rankings.ordered) - _occurrences(nearest, passed)
    is_hit = rankings.keys.take(relevant.cells) == np.repeat(nearest, relevant.totals)
    hits = np.bincount(relevant.queries[is_hit], minlength=query_count)
    return np.asarray(hits / np.where(relevant.totals > 0, tied, np.nan))


def _occurrences(keys: Integers, ordered: Integers) -> Integers:
    return np.asarray(np.searchsorted(ordered, keys, "right") - np.searchsorted(ordered, keys))

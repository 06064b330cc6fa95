"""Cosines between tracks at every rank, a few rows at a time: the whole square is never held."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from analysis.tag_space.lsa import Decomposition, inverse_lengths, row_lengths
from earmap_core.arrays import Floats, Integers

# Cosines are told apart to a millionth, just above the rounding of single precision.
_STEPS = 2**20
_MARGIN = 1000  # rounding can take a cosine a little past 1
FARTHEST = 2 * (_STEPS + _MARGIN)


@dataclass(frozen=True)
class TrackVectors:
    """Some tracks of a decomposition, laid out for comparing them.

    Attributes:
        bands: For each rank, the dimensions that it adds to the rank before.
        scales: For each rank, 1 / length of each track's vector.
        full: The tf-idf rows, of length 1.
    """

    bands: list[Floats]
    scales: list[Floats]
    full: sparse.csc_array


def track_vectors(space: Decomposition, tracks: Integers, ranks: Sequence[int]) -> TrackVectors:
    """`ranks` are increasing."""
    weights = space.weights[tracks]
    lengths = row_lengths(weights)
    shrink = 1 / np.where(lengths > 0, lengths, 1)
    vectors = space.track_vectors[tracks] * shrink[:, None]
    return TrackVectors(
        bands=[vectors[:, start:end].astype(np.float32) for start, end in pairwise([0, *ranks])],
        scales=[
            inverse_lengths(vectors[:, :rank], lengths * shrink).astype(np.float32)
            for rank in ranks
        ],
        full=(sparse.diags_array(shrink) @ weights).astype(np.float32).tocsc(),
    )


def distances_from(vectors: TrackVectors, queries: Integers) -> Iterator[Integers]:
    """Whole-number cosine distances, (queries, tracks), at each rank and then for the full rows.

    A track with no vector has cosine 0 with all.
    """
    products = np.zeros((len(queries), vectors.full.shape[0]), np.float32)
    for band, scales in zip(vectors.bands, vectors.scales, strict=True):
        products += band[queries] @ band.T
        yield _in_steps(products * scales, scales[queries, None])
    rows = vectors.full[queries]
    words = np.flatnonzero(np.diff(rows.indptr))
    cosines = (vectors.full[:, words] @ rows[:, words].T.toarray()).T
    yield _in_steps(np.ascontiguousarray(cosines), np.ones((1, 1), np.float32))


def _in_steps(products: Floats, query_scales: Floats) -> Integers:
    products *= -_STEPS * query_scales
    products += _STEPS + _MARGIN + 0.5
    return products.astype(np.int32)

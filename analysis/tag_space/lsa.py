"""Latent Semantic Analysis: the truncated SVD X = U S V', where tracks are US and words are VS."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from earmap_core.arrays import Floats

# A vector that keeps less of its length than this lies outside the space: what is left is
# rounding, to which a cosine would give a direction.
_VANISHING = 1e-6


@dataclass(frozen=True)
class Decomposition:
    """Dimensions are in order of size, so the first k columns are the solution of rank k.

    Attributes:
        weights: X, tracks by words.
        singular_values: S, shape (rank,).
        track_vectors: US, shape (tracks, rank).
    """

    weights: sparse.csr_array
    singular_values: Floats
    track_vectors: Floats

    @property
    def rank(self) -> int:
        return len(self.singular_values)

    def fold_in(self, columns: sparse.sparray) -> Floats:
        """Place columns over the tracks as words are placed. Columns of X give VS."""
        return np.asarray(columns.T @ self.track_vectors / self.singular_values)

    def directions_of(self, columns: sparse.sparray) -> Floats:
        """`fold_in`, with each row of length 1, or 0 if it lies outside the space."""
        vectors = self.fold_in(columns)
        return vectors * inverse_lengths(vectors, row_lengths(columns.T))[:, None]


def decompose(weights: sparse.csr_array, rank: int) -> Decomposition:
    """The exact SVD up to `rank`, or up to the matrix's own rank if that is lower."""
    used = weights[:, np.unique(weights.indices)]
    by_tracks = used.shape[0] <= used.shape[1]
    squares, vectors = _leading_eigenvectors(used if by_tracks else used.T.tocsr(), rank)
    order = np.argsort(-squares, kind="stable")[:rank]
    order = order[squares[order] > 1e-13 * squares.max(initial=0)]
    values, vectors = np.sqrt(squares[order]), vectors[:, order]
    track_vectors = vectors * values if by_tracks else used @ vectors
    return Decomposition(weights, values, track_vectors * axis_signs(track_vectors))


def axis_signs(vectors: Floats) -> Floats:
    """For each column, the sign that makes its largest entry positive."""
    return np.asarray(np.sign(vectors[np.abs(vectors).argmax(axis=0), range(vectors.shape[1])]))


def row_lengths(matrix: sparse.sparray) -> Floats:
    return np.asarray(np.sqrt(matrix.power(2).sum(axis=1)))


def inverse_lengths(vectors: Floats, full_lengths: Floats) -> Floats:
    """1 / length for each reduced row, or 0 where nothing of the full row is left."""
    lengths = np.linalg.norm(vectors, axis=1)
    is_left = (lengths > _VANISHING * full_lengths) & (full_lengths > 0)
    return np.asarray(np.divide(1, lengths, out=np.zeros_like(lengths), where=is_left))


def _leading_eigenvectors(matrix: sparse.csr_array, count: int) -> tuple[Floats, Floats]:
    """Of `matrix @ matrix.T`, which is formed only when it is about as small as the answer."""
    size, transposed = matrix.shape[0], matrix.T.tocsr()
    if size <= 3 * count + 100:
        return np.linalg.eigh((matrix @ transposed).toarray())
    gram = LinearOperator((size, size), lambda vector: matrix @ (transposed @ vector), dtype=float)
    # The answer does not depend on the start, so the study's seed has no part in it.
    start = np.random.default_rng(0).standard_normal(size)
    squares, vectors = eigsh(gram, count, v0=start, ncv=count + count // 2 + 20, tol=1e-10)
    return squares, vectors

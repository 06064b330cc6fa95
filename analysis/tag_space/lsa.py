"""Latent Semantic Analysis: the truncated SVD X = U S V', where tracks are US and words are VS."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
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

    def cut_to(self, rank: int) -> "Decomposition":
        return Decomposition(
            self.weights, self.singular_values[:rank], self.track_vectors[:, :rank]
        )

    def fold_in(self, columns: sparse.sparray) -> Floats:
        """Place columns over the tracks as words are placed. Columns of X give VS."""
        return np.asarray(columns.T @ self.track_vectors / self.singular_values)

    def directions_of(self, columns: sparse.sparray) -> Floats:
        """`fold_in`, with each row of length 1, or 0 if it lies outside the space."""
        vectors = self.fold_in(columns)
        return vectors * inverse_lengths(vectors, row_lengths(columns.T))[:, None]


def decompose(weights: sparse.csr_array, rank: int) -> Decomposition:
    """The SVD up to `rank`, or up to the matrix's own rank if that is lower."""
    if rank == 0 or weights.nnz == 0:
        return Decomposition(weights, np.empty(0), np.empty((weights.shape[0], 0)))
    used = weights[:, np.flatnonzero(np.bincount(weights.indices))]
    by_tracks = used.shape[0] <= used.shape[1]
    squares, vectors = _leading_eigenvectors(used if by_tracks else used.T.tocsr(), rank)
    order = np.argsort(-squares, kind="stable")[:rank]
    order = order[squares[order] > 1e-13 * squares.max()]
    values, vectors = np.sqrt(squares[order]), vectors[:, order]
    # Going through the rows of X gives identical tracks identical vectors, to the last bit.
    track_vectors = np.empty((used.shape[0], len(values)))
    for start in range(0, len(values), 32):
        band = slice(start, start + 32)
        axes = used.T @ vectors[:, band] / values[band] if by_tracks else vectors[:, band]
        track_vectors[:, band] = used @ axes
    return Decomposition(weights, values, track_vectors * axis_signs(track_vectors))


def dimension_table(vectors: Floats, names: pd.Index | pd.Series) -> pd.DataFrame:
    columns = [f"dim{number + 1}" for number in range(vectors.shape[1])]
    return pd.DataFrame(vectors, pd.Index(names), columns)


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
    if matrix.shape[0] <= 3 * count + 100:
        return np.linalg.eigh((matrix @ matrix.T).toarray())
    # Single precision is over twice as quick, and good to five figures unless sizes differ widely.
    squares, vectors = _lanczos(matrix, count, np.float32, tolerance=1e-6)
    if squares.min() < 1e-3 * squares.max():
        return _lanczos(matrix, count, np.float64, tolerance=1e-12)
    return squares, vectors


def _lanczos(
    matrix: sparse.csr_array, count: int, precision: type, tolerance: float
) -> tuple[Floats, Floats]:
    size, largest = matrix.shape[0], matrix.data.max()
    scaled = (matrix / largest).astype(precision)
    transposed = scaled.T
    gram = LinearOperator((size, size), lambda each: scaled @ (transposed @ each), dtype=precision)
    # The answer does not depend on the start, so the study's seed has no part in it.
    start = np.random.default_rng(0).standard_normal(size).astype(precision)
    squares, vectors = eigsh(gram, count, v0=start, ncv=count * 3 // 2 + 20, tol=tolerance)
    return squares.astype(float) * largest**2, vectors.astype(float)

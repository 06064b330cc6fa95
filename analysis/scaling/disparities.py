"""Disparities: the transform of the dissimilarities, at a level of measurement, that fits best.

Arrays are [problem, pair]. Dissimilarities and weights may have one row that all problems share.
"""

from typing import Literal

import numpy as np

from earmap_core.arrays import Floats

Level = Literal["ratio", "interval", "ordinal"]
Ties = Literal["primary", "secondary"]


def weighted_sum(weights: Floats, values: Floats) -> Floats:
    """The sum for each problem, in a shape that broadcasts against `values`."""
    # Not vecdot, for which BLAS would wake its threads and take longer.
    rows = weights.reshape(len(weights), -1), values.reshape(len(values), -1)
    total: Floats = np.einsum("...i,...i", *rows)
    return total.reshape(-1, *[1] * (values.ndim - 1))


def unit_length(values: Floats, weights: Floats) -> Floats:
    """Scale each problem so that its weighted squares sum to 1."""
    length: Floats = np.sqrt(weighted_sum(weights * values, values))
    return values / np.where(length > 0, length, 1)


def fit_disparities(
    dissimilarities: Floats, weights: Floats, distances: Floats, level: Level, ties: Ties
) -> Floats:
    """The admissible values of unit length that are nearest to the distances."""
    if level == "interval":
        return unit_length(_rising_line(dissimilarities, weights, distances), weights)
    if level == "ordinal":
        return unit_length(_rising_steps(dissimilarities, weights, distances, ties), weights)
    return unit_length(dissimilarities, weights)


def _rising_line(dissimilarities: Floats, weights: Floats, distances: Floats) -> Floats:
    """Regression on a line that may not fall. As in R's smacof, it may pass below zero."""
    total = weights.sum(axis=1, keepdims=True)
    centred = dissimilarities - weighted_sum(weights, dissimilarities) / total
    weighted = weights * centred
    # Equal dissimilarities differ from their mean only by rounding, which must not set a slope.
    squares = weighted_sum(weighted, centred) + 1e-20
    slope = np.maximum(weighted_sum(weighted, distances), 0) / squares
    line: Floats = weighted_sum(weights, distances) / total + slope * centred
    return line


def _rising_steps(
    dissimilarities: Floats, weights: Floats, distances: Floats, ties: Ties
) -> Floats:
    """Kruskal's monotone regression. Primary ties may come apart; secondary ones stay equal."""
    from scipy.optimize import isotonic_regression

    # Rounding in a mean must not break a tie.
    largest = dissimilarities.max(axis=1, keepdims=True)
    tie = np.round(dissimilarities / np.where(largest > 0, largest, 1) * 1e7)
    span = 2 * distances.max()
    order = np.argsort(tie + distances / span, axis=1)
    rows = np.arange(len(distances))[:, None]
    # Each problem is lifted above the one before, so that one regression serves them all.
    lifted = (distances[rows, order] + span * rows).ravel()
    mass = np.take_along_axis(weights, order, axis=1).ravel() + 1e-100
    if ties == "secondary":
        block = np.cumsum(np.diff(np.take_along_axis(tie, order, axis=1), prepend=-1) != 0) - 1
        lifted = (np.bincount(block, mass * lifted) / np.bincount(block, mass))[block]
    steps = np.empty_like(distances)
    steps[rows, order] = isotonic_regression(lifted, weights=mass).x.reshape(order.shape)
    return np.asarray(steps - span * rows)

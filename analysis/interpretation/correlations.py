"""Features against the axes of a map (the paper's Table 4) and as directions within it."""

import numpy as np
import pandas as pd

from analysis.interpretation.matching import by_gaps, feature_values, unit_columns
from earmap_core.arrays import Floats

_LEAST_STIMULI = 4
_NORMAL_975 = 1.959963984540054


def correlate_features(features: pd.DataFrame, coordinates: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r of each feature with each dimension, over the stimuli where it is defined.

    The columns are `feature`, `dimension` (from 1), `n`, `r`, its 95% interval `ci_low` and
    `ci_high`, the two-sided `p`, and Benjamini and Hochberg's `q` over the whole table. A feature
    that is constant, or known for fewer than 4 stimuli, has NaN and does not count towards q.
    """
    values, points = feature_values(features, coordinates), coordinates.to_numpy(float)
    dimensions = points.shape[1]
    table = np.full((values.shape[1], dimensions), np.nan)
    for rows, columns in by_gaps(values, _LEAST_STIMULI):
        table[columns] = unit_columns(values[rows][:, columns]).T @ unit_columns(points[rows])
    r, n = table.ravel().clip(-1, 1), np.isfinite(values).sum(axis=0).repeat(dimensions)
    p = p_value(r, n, predictors=1)
    # Fisher's interval, by the sum rule for tanh, which also holds at r = 1.
    reach = np.tanh(_NORMAL_975 / np.sqrt(np.maximum(n - 3, 1)))
    return pd.DataFrame(
        {
            "feature": features.columns.repeat(dimensions),
            "dimension": np.tile(np.arange(dimensions) + 1, values.shape[1]),
            "n": n,
            "r": r,
            "ci_low": (r - reach) / (1 - r * reach),
            "ci_high": (r + reach) / (1 + r * reach),
            "p": p,
            "q": q_values(p),
        }
    )


def fit_arrows(features: pd.DataFrame, coordinates: pd.DataFrame) -> pd.DataFrame:
    """The direction in the map along which each feature rises, by regression on all dimensions.

    The columns are `feature`, `n`, a unit direction under the names of the coordinates' columns,
    the multiple correlation `r`, the F test's `p`, and `q`. The last three do not depend on how
    the map is turned.
    """
    values, points = feature_values(features, coordinates), coordinates.to_numpy(float)
    count, dimensions = values.shape[1], points.shape[1]
    slopes, r = np.full((count, dimensions), np.nan), np.full(count, np.nan)
    for rows, columns in by_gaps(values, max(_LEAST_STIMULI, dimensions + 2)):
        centred = points[rows] - points[rows].mean(axis=0)
        fitted = np.linalg.lstsq(centred, unit_columns(values[rows][:, columns]))[0]
        slopes[columns], r[columns] = fitted.T, np.linalg.norm(centred @ fitted, axis=0).clip(0, 1)
    lengths, n = np.linalg.norm(slopes, axis=1), np.isfinite(values).sum(axis=0)
    directions = slopes.T / np.where(lengths > 0, lengths, np.nan)
    p = p_value(r, n, predictors=dimensions)
    return pd.DataFrame(
        {
            "feature": features.columns,
            "n": n,
            **dict(zip(coordinates.columns, directions, strict=True)),
            "r": r,
            "p": p,
            "q": q_values(p),
        }
    )


def p_value(r: Floats, n: Floats, predictors: int) -> Floats:
    """The F test of a multiple correlation; with one predictor, Pearson's two-sided t test."""
    from scipy.special import betainc

    p: Floats = betainc(np.maximum(n - predictors - 1, 1) / 2, predictors / 2, 1 - r**2)
    return p


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment. NaN is no test."""
    tests = np.isfinite(p).sum()
    falling = np.argsort(p)[:tests][::-1]
    q = np.full(len(p), np.nan)
    q[falling] = np.minimum.accumulate(p[falling] * tests / np.arange(tests, 0, -1))
    return q

"""The paper's stated next step: PCA of the features, and regression of the dimensions on it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis.interpretation.matching import feature_values, unit_columns, varies
from earmap_core.arrays import Booleans, Floats
from earmap_core.errors import EarmapError

_LEAST_STIMULI = 8
_LEAST_KNOWN = 0.8
_VARIANCE_KEPT = 0.95
_FOLDS = 10
_PENALTIES = np.logspace(-2, 3, 16)


@dataclass(frozen=True, eq=False)
class Regression:
    """The features' principal components, and how well they predict stimuli left out.

    `explained_variance` is each component's share. `loadings` [feature, component] are
    correlations. `predicted` [stimulus, dimension] comes from the fold that lacked the stimulus.
    `r2` is 1 for perfect prediction, and 0 or less for none.
    """

    explained_variance: pd.Series
    loadings: pd.DataFrame
    predicted: pd.DataFrame
    r2: pd.Series
    folds: int


def regress_dimensions(
    features: pd.DataFrame, coordinates: pd.DataFrame, *, seed: int | None = 0
) -> Regression:
    """Predict each dimension by ridge regression on the features' principal components.

    The choice of features, the filling of gaps, the scaling, the components and the penalty are
    all learnt within each training fold. Stimuli with no features are left out.
    """
    from sklearn.model_selection import KFold

    values = feature_values(features, coordinates)
    known = np.isfinite(values).any(axis=1)
    values, coordinates = values[known], coordinates[known]
    if len(values) < _LEAST_STIMULI or not _usable(values).any():
        raise EarmapError(
            f"Cross-validation needs at least {_LEAST_STIMULI} stimuli with features that vary; "
            f"there are {len(values) if _usable(values).any() else 0}."
        )
    points = coordinates.to_numpy(float)
    predicted, folds = np.empty_like(points), min(_FOLDS, len(points))
    shuffled = np.random.default_rng(seed).permutation(len(points))
    for train, test in KFold(folds).split(shuffled):
        train, test = shuffled[train], shuffled[test]
        predicted[test] = _predict(values[train], points[train], values[test])
    errors, spread = np.mean((predicted - points) ** 2, axis=0), points.var(axis=0)
    return Regression(
        *_components(values, features.columns),
        pd.DataFrame(predicted, coordinates.index, coordinates.columns),
        pd.Series(1 - errors / np.where(spread > 0, spread, np.nan), coordinates.columns),
        folds,
    )


def _predict(known_values: Floats, known_points: Floats, values: Floats) -> Any:
    from sklearn.linear_model import RidgeCV

    if not _usable(known_values).any():
        return known_points.mean(axis=0)
    scores = _standard_scores(known_values, known_values)
    pca = _pca()
    ridge = RidgeCV(_PENALTIES, alpha_per_target=True).fit(pca.fit_transform(scores), known_points)
    # A feature far outside the range that was learnt from would throw its stimulus off the map.
    new_scores = _standard_scores(values, known_values).clip(scores.min(axis=0), scores.max(axis=0))
    return ridge.predict(pca.transform(new_scores)).reshape(len(values), -1)


def _components(values: Floats, names: pd.Index) -> tuple[pd.Series, pd.DataFrame]:
    scores, pca = _standard_scores(values, values), _pca()
    loadings = unit_columns(scores).T @ unit_columns(pca.fit_transform(scores))
    components = pd.Index([f"pc{n + 1}" for n in range(pca.n_components_)], name="component")
    return (
        pd.Series(pca.explained_variance_ratio_, components),
        pd.DataFrame(loadings, names[_usable(values)].rename("feature"), components),
    )


def _pca() -> Any:
    from sklearn.decomposition import PCA

    return PCA(_VARIANCE_KEPT, svd_solver="full")


def _standard_scores(values: Floats, reference: Floats) -> Floats:
    """The usable features in the reference's standard deviations, with gaps at its mean."""
    usable = _usable(reference)
    mean, deviation = (
        np.nanmean(reference[:, usable], axis=0),
        np.nanstd(reference[:, usable], axis=0),
    )
    return np.asarray(np.nan_to_num((values[:, usable] - mean) / deviation))


def _usable(values: Floats) -> Booleans:
    if not len(values):
        return np.zeros(values.shape[1], dtype=bool)
    usable: Booleans = varies(values) & (np.isfinite(values).mean(axis=0) >= _LEAST_KNOWN)
    return usable

"""The full dissimilarity matrix and its standard errors, from complete or incomplete ratings."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.design_coverage import Coverage, coverage_of
from analysis.estimation.model import fit_model
from analysis.estimation.observations import observations_of
from analysis.ratings import Ratings, listener_means, mean_matrix
from analysis.ratings.frames import feature_array, original_names, ratings_from
from earmap_core.arrays import Floats
from earmap_core.errors import EarmapError, name_some

Method = Literal["model", "mean"]


@dataclass(frozen=True, eq=False)
class Estimate:
    """The matrices are square and labelled, with 0 on the diagonal, in the ratings' own units."""

    method: Method
    dissimilarity: pd.DataFrame
    standard_error: pd.DataFrame
    """Of each value as an estimate of the mean over all listeners of this kind."""
    ratings_per_pair: pd.DataFrame
    held_out_r: float | None = None
    """The correlation of the pairs' plain means with predictions made without those pairs."""
    listeners: pd.DataFrame | None = None
    """By participant: `offset` and `noise` in rating units, `range` as a factor."""


def estimate_dissimilarity(
    ratings: pd.DataFrame | Ratings,
    *,
    method: Method = "model",
    features: pd.DataFrame | None = None,
    value_range: tuple[float, float] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The dissimilarity of every pair: square, labelled, on the ratings' own scale.

    The arguments are those of `estimate_matrix`, which also gives standard errors.
    """
    return estimate_matrix(
        ratings, method=method, features=features, value_range=value_range, seed=seed
    ).dissimilarity


def estimate_matrix(
    ratings: pd.DataFrame | Ratings,
    *,
    method: Method = "model",
    features: pd.DataFrame | None = None,
    value_range: tuple[float, float] | None = None,
    seed: int = 0,
) -> Estimate:
    """Estimate the dissimilarity of every pair, with standard errors.

    A model's matrix is smooth by construction. Do not report its stress, test it for structure,
    or correlate it with features that went into it; use the mean's matrix for those.

    Args:
        ratings: What `read_ratings` gives, or a frame with one rating a row and the columns
            `participant`, `a`, `b`, and `dissimilarity` or `similarity`. NaN is a gap.
        method: "model" allows for each listener's offset, range and noise, borrows strength from
            the geometry, and fills in unrated pairs. "mean" is the plain mean, NaN where unrated.
        features: Numbers that describe the stimuli, one row for each, by index or by a `stimulus`
            column. The model uses those that help to place the stimuli.
        value_range: The ends of the scale that listeners saw. A frame of similarities needs it.
        seed: Fixes the model's folds and draws.
    """
    if method not in ("model", "mean"):
        raise EarmapError(f"The method is 'model' or 'mean', not '{method}'.")
    if method == "mean" and features is not None:
        raise EarmapError("The plain mean uses no features. Leave them out, or use method='model'.")
    counted = ratings_from(ratings, value_range)
    coverage = coverage_of(counted)
    if not coverage.rated_pairs:
        raise EarmapError("There is no rating of two different stimuli.")
    labels = original_names(ratings, counted.stimuli)
    if method == "mean":
        return _plain_mean(counted, coverage, labels)
    _refuse_separate_sets(coverage)
    return _modelled(counted, coverage, labels, feature_array(features, counted.stimuli), seed)


def _plain_mean(ratings: Ratings, coverage: Coverage, labels: pd.Index) -> Estimate:
    errors = listener_means(ratings).groupby(["first", "second"])["dissimilarity"].sem()
    every_pair = pd.MultiIndex.from_arrays(np.triu_indices(len(labels), 1))
    return Estimate(
        "mean",
        _labelled(mean_matrix(ratings).to_numpy(), labels),
        _square(errors.reindex(every_pair).to_numpy(), labels),
        _labelled(coverage.counts.to_numpy(), labels),
    )


def _modelled(
    ratings: Ratings, coverage: Coverage, labels: pd.Index, features: Floats, seed: int
) -> Estimate:
    seen = observations_of(ratings)
    with threadpool_limits(1, "blas"):  # the products are too small to share out
        fit = fit_model(seen, features, seed)
    given = ratings.frame["dissimilarity"]
    values = np.clip(seen.centre + seen.unit * fit.value, given.min(), given.max())
    listeners = {
        "offset": seen.unit * fit.listeners.offset,
        "range": fit.listeners.range,
        "noise": seen.unit * np.sqrt(fit.listeners.variance),
    }
    varies = np.ptp(seen.means) > 1e-9
    return Estimate(
        "model",
        _square(values, labels),
        _square(seen.unit * np.sqrt(fit.variance), labels),
        _labelled(coverage.counts.to_numpy(), labels),
        float(np.corrcoef(fit.held_out, seen.means)[0, 1]) if varies else 0.0,
        pd.DataFrame(listeners, pd.Index(ratings.listeners, name="participant")),
    )


def _refuse_separate_sets(coverage: Coverage) -> None:
    if len(coverage.sets) > 1:
        smallest = min(coverage.sets, key=len)
        raise EarmapError(
            f"The stimuli fall into {len(coverage.sets)} separate sets that no rating joins, so "
            f"no joint space exists. One set is {name_some(smallest)}. Estimate each set on its "
            "own, or have pairs across the sets rated."
        )


def _square(pairs: Floats, labels: pd.Index) -> pd.DataFrame:
    upper = np.zeros((len(labels), len(labels)))
    upper[np.triu_indices(len(labels), 1)] = pairs
    return _labelled(upper + upper.T, labels)


def _labelled(matrix: Floats, labels: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(matrix, labels.rename("stimulus"), labels)

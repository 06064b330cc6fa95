"""What explains a map: acoustic features, and distances between tags.

Nothing is claimed unless the map itself is to be trusted, so noise has one gate to pass.
"""

from dataclasses import dataclass

import pandas as pd

from analysis.interpretation import (
    Regression,
    claims,
    correlate_features,
    fit_arrows,
    regress_dimensions,
)
from analysis.mantel import Mantel, mantel
from analysis.recipe import SIGNIFICANCE, Analysis
from earmap_core.errors import EarmapError


@dataclass(frozen=True, eq=False)
class Acoustics:
    """The features against the 3-D map."""

    correlations: pd.DataFrame
    arrows: pd.DataFrame
    """Best fit first."""
    regression: Regression | None
    claimed_correlations: pd.DataFrame
    claimed_arrows: pd.DataFrame


@dataclass(frozen=True, eq=False)
class TagLink:
    distances: pd.DataFrame
    test: Mantel
    claimed: bool


def explain_by_features(
    features: pd.DataFrame, coordinates: pd.DataFrame, structure_p: float, seed: int = 0
) -> Acoustics:
    """Give the analysis's `trusted_p` as `structure_p`."""
    claimed = claims(structure_p, features, coordinates, seed=seed).correlates
    arrows = fit_arrows(features, coordinates).sort_values(["p", "feature"], ignore_index=True)
    try:
        regression = regress_dimensions(features, coordinates, seed=seed)
    except EarmapError:
        regression = None  # too few stimuli to hold some out
    return Acoustics(
        correlate_features(features, coordinates),
        arrows,
        regression,
        claimed,
        arrows[(arrows["q"] <= SIGNIFICANCE) & (not claimed.empty)],
    )


def explain_by_tags(analysis: Analysis, distances: pd.DataFrame, seed: int = 0) -> TagLink | None:
    """The Mantel test on the observed means; None where too few pairs have both distances."""
    names = analysis.observed.index
    distances = distances.loc[names, names]
    test = mantel(distances, analysis.observed, seed=seed)
    if pd.isna(test.r):
        return None
    return TagLink(distances, test, analysis.verdict == "structured" and test.p <= SIGNIFICANCE)

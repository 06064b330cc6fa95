"""The one rule for what a report may claim.

Each claim needs the one before it, so all of them together are wrong on noise no more often than
the first that should have failed: one time in twenty.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.interpretation.correlations import correlate_features

ERROR_RATE = 0.05


@dataclass(frozen=True, eq=False)
class Claims:
    """Whether there is a structure, and the rows of `correlate_features` that may be claimed."""

    structure: bool
    correlates: pd.DataFrame


def claims(
    structure_p: float, features: pd.DataFrame, coordinates: pd.DataFrame, *, seed: int | None = 0
) -> Claims:
    """Decide from the permutation test's p and the features. Correlates come strongest first."""
    structure = bool(structure_p <= ERROR_RATE)
    table = correlate_features(features, coordinates)
    claimed = table[(table["q"] <= ERROR_RATE) & structure]
    return Claims(structure, claimed.sort_values("r", key=np.abs, ascending=False, kind="stable"))

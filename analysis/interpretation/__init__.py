"""What the axes of a map have to do with the sounds' acoustic features.

Features are a frame indexed by stimulus, with NaN where one is undefined. Coordinates are a frame
indexed by stimulus with one column for each dimension. Rows are matched by name.
"""

from analysis.interpretation.correlations import correlate_features, fit_arrows
from analysis.interpretation.regression import Regression, regress_dimensions
from analysis.interpretation.verdict import Claims, claims

__all__ = [
    "Claims",
    "Regression",
    "claims",
    "correlate_features",
    "fit_arrows",
    "regress_dimensions",
]

"""Lining features up with the stimuli of a map."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from earmap_core.arrays import Booleans, Floats
from earmap_core.errors import EarmapError, name_some


def feature_values(features: pd.DataFrame, coordinates: pd.DataFrame) -> Floats:
    """Features [stimulus, feature] in the map's order; NaN where undefined or without a row."""
    if not (isinstance(features, pd.DataFrame) and isinstance(coordinates, pd.DataFrame)):
        raise EarmapError(
            "Give the features and the coordinates as frames indexed by stimulus. "
            "A fit's coordinate_table() is one."
        )
    if features.index.has_duplicates:
        twice = features.index[features.index.duplicated()].unique()
        raise EarmapError(f"The features list {name_some(twice)} twice. Keep one row for each.")
    if not coordinates.index.isin(features.index).any():
        raise EarmapError(
            f"The features are for {name_some(features.index)}, but the map has "
            f"{name_some(coordinates.index)}. Index both by the stimuli's names."
        )
    try:
        values = features.reindex(coordinates.index).astype(float).to_numpy()
    except (TypeError, ValueError) as error:
        raise EarmapError(f"Every feature must be a number or missing ({error}).") from None
    return np.where(np.isfinite(values), values, np.nan)


def varies(columns: Floats) -> Booleans:
    """Which columns differ between stimuli by more than single-precision rounding."""
    low, high = np.fmin.reduce(columns, axis=0), np.fmax.reduce(columns, axis=0)
    varying: Booleans = high - low > 1e-6 * np.maximum(high, -low)
    return varying


def by_gaps(values: Floats, least: int) -> Iterator[tuple[Booleans, Booleans]]:
    """Masks of rows and columns for each group of varying features known for the same stimuli."""
    known, usable = np.isfinite(values), varies(values)
    for rows in np.unique(known.T[usable], axis=0):
        if rows.sum() >= least:
            yield rows, usable & (rows == known.T).all(axis=1)


def unit_columns(columns: Floats) -> Floats:
    """Centred columns of length 1, whose products are correlations; NaN if constant."""
    centred = columns - columns.mean(axis=0)
    return np.asarray(centred / np.where(varies(columns), np.linalg.norm(centred, axis=0), np.nan))

"""Correspondence analysis (equations 3 to 8): rows and columns of a table in one space."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.tag_space.lsa import axis_signs, dimension_table
from earmap_core.arrays import Floats
from earmap_core.errors import EarmapError


@dataclass(frozen=True)
class Correspondence:
    """Principal coordinates, in which distances are chi-square distances between profiles.

    Attributes:
        rows: The table's non-empty rows by dim1, dim2, ... for every dimension that it has.
        columns: Its non-empty columns likewise.
        singular_values: One for each dimension, largest first; their squares are the inertias.
    """

    rows: pd.DataFrame
    columns: pd.DataFrame
    singular_values: Floats

    @property
    def inertia_shares(self) -> Floats:
        return np.asarray(self.singular_values**2 / np.sum(self.singular_values**2))


def correspondence_analysis(table: ArrayLike) -> Correspondence:
    """Analyse a (rows, columns) array or labelled frame of counts, without its empty lines."""
    frame = pd.DataFrame(table).astype(float)
    if not (((frame >= 0) & (frame < np.inf)).all(axis=None) and frame.any(axis=None)):
        raise EarmapError("Correspondence analysis needs numbers of 0 or more, not all of them 0.")
    frame = frame.loc[frame.any(axis="columns"), frame.any(axis="index")]
    shares = frame.to_numpy() / frame.to_numpy().sum()
    row_masses, column_masses = shares.sum(axis=1, keepdims=True), shares.sum(axis=0)
    expected = row_masses * column_masses
    _, values, axes = np.linalg.svd((shares - expected) / np.sqrt(expected), full_matrices=False)
    values, axes = values[values > 1e-9], axes[values > 1e-9]
    standard = axes.T / np.sqrt(column_masses)[:, None]
    standard *= axis_signs(standard)
    return Correspondence(
        # A row lies at the weighted mean of the columns' standard coordinates.
        rows=dimension_table(shares / row_masses @ standard, frame.index),
        columns=dimension_table(standard * values, frame.columns),
        singular_values=values,
    )

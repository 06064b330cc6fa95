"""Checking the frames that a user's own Python code hands in."""

from pathlib import Path

import numpy as np
import pandas as pd

from analysis.ratings import Ratings
from analysis.ratings.long_table import read_long_table
from analysis.ratings.scale import Scale
from analysis.ratings.selection import select_ratings
from earmap_core.arrays import Floats
from earmap_core.errors import EarmapError, name_some
from earmap_core.grids import Grid
from earmap_core.limits import MAX_RATED_STIMULI, check_limit
from earmap_core.text import composed

_MOST_FEATURES = 200


def ratings_from(
    given: pd.DataFrame | Ratings, value_range: tuple[float, float] | None = None
) -> Ratings:
    """A frame goes through the reader of rating files, so that the same rules hold for both."""
    if isinstance(given, Ratings):
        return given
    if not isinstance(given, pd.DataFrame):
        raise EarmapError("Give the ratings as a DataFrame, or read a file with read_ratings.")
    cells = given.astype(object).where(given.notna(), "").map(_as_text).to_numpy(object)
    # The header is row -1, so that messages number the rows as `iloc` does.
    rows = pd.DataFrame(np.vstack([given.columns.astype(str), cells]), range(-1, len(given)))
    try:
        grid = Grid(Path("The ratings frame"), rows.astype(object), "")
        read = read_long_table(grid, Scale(value_range=value_range), {}, "listener")
    except EarmapError as error:
        hint = " In Python, that is value_range=(MIN, MAX)." if "--range" in str(error) else ""
        raise EarmapError(f"{error}{hint}") from None
    only_simulated = set(read.frame.get("status", ["finished"])) <= {"simulated", "preview"}
    ratings = select_ratings(read.frame, span=read.span, simulated=only_simulated)
    check_limit(len(ratings.stimuli), MAX_RATED_STIMULI, of="stimuli", source=grid.path)
    return ratings


def original_names(given: pd.DataFrame | Ratings, stimuli: list[str]) -> pd.Index:
    """The stimuli under the frame's own labels, which may be numbers."""
    if isinstance(given, Ratings) or not {"a", "b"} <= set(given):
        return pd.Index(stimuli)
    label_of = {_as_text(label): label for label in [*given["a"].unique(), *given["b"].unique()]}
    return pd.Index([label_of.get(name, name) for name in stimuli])


def feature_array(features: pd.DataFrame | None, stimuli: list[str]) -> Floats:
    """Standardised [stimulus, feature]. A gap counts as average; a constant is dropped."""
    if features is None:
        return np.empty((len(stimuli), 0))
    if not isinstance(features, pd.DataFrame):
        raise EarmapError("Give the features as a DataFrame with a labelled row for each stimulus.")
    table = features.set_index("stimulus") if "stimulus" in features else features
    table = table.rename(index=_as_text)
    if lacking := [name for name in stimuli if name not in table.index]:
        raise EarmapError(f"The features have no row for {name_some(lacking)}.")
    if table.index.has_duplicates:
        twice = table.index[table.index.duplicated()]
        raise EarmapError(f"The features have several rows for {name_some(twice)}.")
    if text := list(table.select_dtypes(exclude=["number", "bool"])):
        raise EarmapError(f"The features {name_some(text)} are not numbers. Drop those columns.")
    check_limit(table.shape[1], _MOST_FEATURES, of="features", source="The features frame")
    table = table.loc[stimuli].astype(float).replace([np.inf, -np.inf], np.nan)
    table = table.loc[:, table.nunique() > 1]
    return np.asarray(((table - table.mean()) / table.std()).fillna(0), dtype=float)


def _as_text(cell: object) -> str:
    whole = isinstance(cell, float) and cell.is_integer()  # pandas turns 7 into 7.0 beside a gap
    return composed(f"{cell:.0f}" if whole else str(cell)).strip()

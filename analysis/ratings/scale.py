"""From the numbers in a file to dissimilarities. Neither direction nor range is ever guessed."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from earmap_core.errors import EarmapError
from earmap_core.grids import Grid, is_number

DIRECTIONS = ("dissimilarity", "similarity")
_CODE_RATIO, _MOST_CODES, _FEWEST_LEVELS = 5, 3, 4


@dataclass(frozen=True)
class Scale:
    """What the user has said about a file's ratings."""

    direction: str | None = None
    value_range: tuple[float, float] | None = None
    missing: Collection[str] = ()

    def __post_init__(self) -> None:
        if self.direction not in (None, *DIRECTIONS):
            raise EarmapError(f"The scale is similarity or dissimilarity, not '{self.direction}'.")
        if self.value_range and not -np.inf < self.value_range[0] < self.value_range[1] < np.inf:
            raise EarmapError("Give --range as MIN MAX, with the smaller number first.")

    def read(self, grid: Grid, cells: pd.Series) -> pd.Series:
        """The cells as numbers, with NaN for an empty cell or a missing code."""
        values = grid.to_numbers(
            cells.mask(cells.isin(list(self.missing)), ""), "the rating", allow_empty=True
        )
        codes = [float(code.replace(",", ".")) for code in self.missing if is_number(code)]
        return values.mask(values.isin(codes))

    def dissimilarities(self, grid: Grid, values: pd.Series, direction: str) -> pd.Series:
        """Check numbers, indexed by row, against the range; turn similarities round."""
        if direction == "similarity" and self.value_range is None:
            raise EarmapError(
                f"{grid.path} holds similarities, from {values.min():g} to {values.max():g}. "
                "Give the ends of the scale that listeners saw with --range MIN MAX."
            )
        low, high = self.value_range or (-np.inf, np.inf)
        _refuse(
            grid,
            values,
            (values < low) | (values > high),
            f"outside the scale of {low:g} to {high:g}",
        )
        if direction == "similarity":
            return high - values
        _refuse(grid, values, values < 0, "but a dissimilarity cannot be negative")
        if self.value_range is None:
            doubt = "far above all others (if it is a rating, give the scale with --range MIN MAX)"
            _refuse(grid, values, values > _highest_plausible(values), doubt)
        return values

    def span(self, direction: str) -> float | None:
        """The largest dissimilarity that the range allows."""
        if self.value_range is None:
            return None
        low, high = self.value_range
        return high - low if direction == "similarity" else high


def _highest_plausible(values: pd.Series) -> float:
    """Codes such as 99 and 999 stand alone at the top, many times above any rating."""
    distinct = np.unique(values.dropna())
    for position in range(max(len(distinct) - _MOST_CODES, _FEWEST_LEVELS), len(distinct)):
        below = float(distinct[position - 1])
        if distinct[position] > _CODE_RATIO * below and (values > below).mean() < 0.25:
            return below
    return np.inf


def _refuse(grid: Grid, values: pd.Series, wrong: pd.Series, why: str) -> None:
    if wrong.any():
        first = int(np.argmax(wrong))
        value = values.iloc[first]
        raise grid.error(
            values.index[first],
            f"the rating is {value:g}, {why}. "
            f"Correct it or, if it stands for no answer, add --missing {value:g}.",
        )

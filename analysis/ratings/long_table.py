"""Rating files with one rating a row."""

from collections.abc import Mapping

import pandas as pd

from analysis.ratings import Ratings
from analysis.ratings.scale import DIRECTIONS, Scale
from earmap_core.errors import EarmapError, name_some
from earmap_core.grids import Grid
from earmap_core.tables import Table, header_key, table_from

VALUE_COLUMNS = (*DIRECTIONS, "rating")

_NUMBER_COLUMNS = ("position", "response_ms")
_OPTIONAL = ("participant", *VALUE_COLUMNS, *_NUMBER_COLUMNS, "status", "practice", "scale_points")
_PRACTICE = {
    **dict.fromkeys(["1", "1.0", "true", "yes", "y", "practice"], True),
    **dict.fromkeys(["0", "0.0", "false", "no", "n", ""], False),
}


def read_long_table(grid: Grid, scale: Scale, columns: Mapping[str, str], name: str) -> Ratings:
    """Read the rows; `name` is the listener's where the file has no participant column."""
    table = table_from(grid, ["a", "b"], optional=_OPTIONAL, columns=columns)
    column, direction = _value_column(table, scale, mapped=set(map(header_key, columns)))
    practice = _practice_rows(table)
    values = scale.read(table, table.cells[column])
    rated = Table(table.path, table.cells[values.notna() & ~practice], table.delimiter)
    if rated.cells.empty:
        raise EarmapError(f"{grid.path} has no ratings, practice trials aside.")
    frame = rated.cells.drop(columns=[*VALUE_COLUMNS, "practice"], errors="ignore").assign(
        participant=_participants(rated, name),
        a=rated.text("a"),
        b=rated.text("b"),
        dissimilarity=scale.dissimilarities(table, values[rated.cells.index], direction),
    )
    for number_column in frame.columns.intersection(_NUMBER_COLUMNS):
        try:
            frame[number_column] = rated.numbers(number_column, allow_empty=True)
        except EarmapError:
            if number_column == "response_ms":
                raise
            # Elsewhere a `position` may be a seat or a job; then it is not the trial's.
            del frame[number_column]
    return Ratings(
        frame,
        span=scale.span(direction) or _exported_span(rated),
        missing_count=int((values.isna() & ~practice).sum()),
        practice_count=int(practice.sum()),
    )


def _value_column(table: Table, scale: Scale, mapped: set[str]) -> tuple[str, str]:
    """The column that holds the ratings, and their direction."""
    present = [name for name in VALUE_COLUMNS if name in table.cells]
    present = [name for name in present if name in mapped] or present
    named = [name for name in present if name in DIRECTIONS]
    if scale.direction in named:
        return scale.direction, scale.direction
    if scale.direction and "rating" in present:
        return "rating", scale.direction
    if scale.direction and named:
        raise EarmapError(
            f"{table.path} has a column '{named[0]}', but --scale says {scale.direction}. Drop "
            f"--scale or, if the name is wrong, add --column {scale.direction}={named[0]}."
        )
    if named:
        # An export has both, and a range given with it is that of the scale that listeners saw.
        column = named[-1] if scale.value_range else named[0]
        return column, column
    if present:
        raise EarmapError(
            f"{table.path} does not say which way its ratings run. Add --scale similarity if a "
            "high rating means alike, or --scale dissimilarity if it means different."
        )
    raise EarmapError(
        f"{table.path} has no column 'similarity' or 'dissimilarity'; it has "
        f"{name_some(table.cells.columns, most=15)}. Name the one with the ratings, as in "
        "--column similarity=NAME or --column dissimilarity=NAME."
    )


def _practice_rows(table: Table) -> pd.Series:
    if "practice" not in table.cells:
        return pd.Series(False, index=table.cells.index)
    practice = table.cells["practice"].str.casefold().map(_PRACTICE)
    if practice.isna().any():
        row = practice.isna().idxmax()
        raise table.error(
            row,
            f"'practice' is '{table.cells.at[row, 'practice']}'. Mark practice trials with true "
            "or 1 and others with false or 0; if the column means something else, rename it.",
        )
    return practice.astype(bool)


def _participants(table: Table, name: str) -> "pd.Series | str":
    if "participant" in table.cells:
        return table.text("participant")
    a, b = table.cells["a"], table.cells["b"]
    again = pd.DataFrame({"first": a.where(a < b, b), "second": b.where(a < b, a)}).duplicated()
    if again.any():
        raise table.error(
            again.idxmax(),
            "this pair comes a second time, and there is no column 'participant' to say who "
            "rated it. Add one, or name it with --column participant=NAME.",
        )
    return name


def _exported_span(table: Table) -> float | None:
    if "scale_points" not in table.cells or not set(DIRECTIONS) <= set(table.cells):
        return None
    points = table.numbers("scale_points")
    other = points != points.iloc[0]
    if other.any():
        raise table.error(other.idxmax(), "the scale changes here. Analyse each scale on its own.")
    return float(points.iloc[0]) - 1

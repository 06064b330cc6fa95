"""The one reader and the one writer of tables.

Cells are text, so `01` and `NA` stay as they are. Rows are numbered as a spreadsheet shows them.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from earmap_core.errors import name_some
from earmap_core.grids import Grid, read_grid
from earmap_core.spreadsheet_text import guard_formula


@dataclass(frozen=True)
class Table(Grid):
    """A grid under a header. Columns have their `header_key`; the index is the row number."""

    def text(self, column: str) -> pd.Series:
        """A column that may have no empty cell."""
        cells = self.cells[column]
        empty = cells == ""
        if empty.any():
            raise self.error(empty.idxmax(), f"'{column}' is empty. Fill it in or remove the row.")
        return cells

    def numbers(self, column: str, *, allow_empty: bool = False) -> pd.Series:
        """A column as floats; with `allow_empty`, an empty cell or `NA` is NaN."""
        return self.to_numbers(self.cells[column], f"'{column}'", allow_empty=allow_empty)


def header_key(name: str) -> str:
    """`Track ID`, `track-id` and `track_id` are the same column."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def read_table(
    path: Path,
    required: Sequence[str],
    *,
    optional: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
) -> Table:
    """Read a CSV, tab-separated or .xlsx table whose header has the `required` columns.

    All its named columns are kept. `optional` lists those that the caller will use if they are
    there, and `columns` maps our name for a column to the file's.
    """
    return table_from(read_grid(path), required, optional=optional, columns=columns)


def table_from(
    grid: Grid,
    required: Sequence[str],
    *,
    optional: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
) -> Table:
    """Find the header in a grid, below any title rows."""
    used = [*required, *optional]
    mapped = {header_key(ours): theirs for ours, theirs in (columns or {}).items()}
    wanted = list(dict.fromkeys([*required, *mapped]))
    headers = {
        row: _column_names(cells, used, mapped)
        for row, *cells in grid.cells.head(50).itertuples(name=None)
    }
    row = max(headers, key=lambda row: sum(name in headers[row] for name in wanted))
    names = headers[row]
    missing = [mapped.get(name, name) for name in wanted if name not in names]
    if missing:
        found = name_some(filter(None, grid.cells.loc[row]), most=15)
        raise grid.error(
            row,
            f"there is no column {name_some(missing)}; this row has {found}. "
            f"Rename the column, or name it with --column {missing[0]}=NAME.",
        )
    for name in [*used, *mapped]:
        if names.count(name) > 1:
            raise grid.error(row, f"two columns are called '{name}'. Rename or remove one.")
    body = grid.cells.loc[row + 1 :]
    _refuse_overflow(grid, body, grid.cells.loc[row])
    # Files that were joined end to end repeat their header.
    body = body.drop(_rows_equal_to(body, grid.cells.loc[row]) if sum(map(bool, names)) > 1 else [])
    body = body.set_axis(names, axis="columns")
    body = body.loc[:, (body.columns != "") & ~body.columns.duplicated()]
    return Table(grid.path, body, grid.delimiter)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write CSV that Excel, R and pandas all read rightly, and in which text stays text."""
    safe = table.rename(columns=guard_formula)
    for position, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, safe.iloc[:, position].map(guard_formula))
    text = safe.to_csv(index=False, lineterminator="\n")
    # Excel needs a byte-order mark to see UTF-8; plain ASCII is better off without one.
    path.write_text(text, encoding="ascii" if text.isascii() else "utf-8-sig", newline="")


def _column_names(
    cells: Sequence[str], used: Sequence[str], mapped: Mapping[str, str]
) -> list[str]:
    ours = {name.replace("_", ""): name for name in used}
    renamed = {header_key(theirs): name for name, theirs in mapped.items()}
    names = []
    for key in map(header_key, cells):
        name = ours.get(key.replace("_", ""), key)
        # A mapped column wins over one that merely has our name.
        names.append(renamed.get(key, "" if name in mapped else name))
    return names


def _refuse_overflow(grid: Grid, body: pd.DataFrame, header: pd.Series) -> None:
    width = max(position for position, cell in enumerate(header) if cell) + 1
    overflowing = (body.iloc[:, width:] != "").any(axis="columns")
    if overflowing.any():
        raise grid.error(
            overflowing.idxmax(),
            "this row has more cells than the header. "
            "Put quotes around a value that holds the separator, or give the column a name.",
        )


def _rows_equal_to(body: pd.DataFrame, header: pd.Series) -> pd.Index:
    column = (header != "").idxmax()
    candidates = body[body[column] == header[column]]
    return candidates.index[(candidates == header).all(axis="columns")]

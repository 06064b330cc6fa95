"""Telling a matrix's titles and labels from its values. Labels may look like numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.ratings.scale import Scale
from earmap_core.errors import EarmapError, name_some
from earmap_core.grids import GAP_WORDS, Grid, is_number

FILLERS = {"-", "–", "—", ".", "x"}


def is_gap(cell: str) -> bool:
    return cell.casefold() in GAP_WORDS or cell in FILLERS


def without_titles(grid: Grid) -> pd.DataFrame:
    cells = grid.cells.loc[:, (grid.cells != "").any()]
    titles = 0
    for row in cells.head(10).to_numpy():
        filled = [cell for cell in row if cell]
        is_short = len(filled) < max(2, (cells.shape[1] - 1) / 2)
        if not is_short or is_gap(filled[0]) or any(map(is_number, filled[:2])):
            break
        titles += 1
    cells = cells.iloc[titles:]
    return cells.loc[:, (cells != "").any()]


def split_labels(grid: Grid, scale: Scale) -> tuple[pd.DataFrame, list[str], list[str]]:
    """The cells with values, the rows' labels and the columns' labels; either may be empty."""
    cells = without_titles(grid)
    top, side = list(cells.iloc[0]), list(cells.iloc[1:, 0])

    def worded(line: Sequence[str]) -> bool:
        values = [is_number(cell) or is_gap(cell) or cell in scale.missing for cell in line]
        return sum(values) < len(line) / 2

    # R writes no corner cell, so its header is one cell short and starts too far left.
    if top[-1] == "" and top[:-1] == side and all(side):
        top = ["", *side]
    same_numbers = (
        all(side)
        and len(set(side) - set(top[1:])) <= 1
        and (worded(top[:1]) or _numbers_are_labels(grid, cells, top))
    )
    has_header = worded(top[1:]) or same_numbers
    has_side = worded(side) or same_numbers
    body = cells.iloc[int(has_header) :, int(has_side) :]
    row_labels = list(cells.iloc[int(has_header) :, 0]) if has_side else []
    column_labels = top[int(has_side) :] if has_header else []
    spelling = {label.casefold(): label for label in row_labels}
    if len(spelling) == len(row_labels):
        column_labels = [spelling.get(label.casefold(), label) for label in column_labels]
    for labels in (row_labels, column_labels):
        if "" in labels:
            raise EarmapError(f"{grid.path} has a row or column without a label. Fill it in.")
        if twice := sorted({label for label in labels if labels.count(label) > 1}):
            raise EarmapError(f"{grid.path} has the label {name_some(twice)} twice. Rename one.")
    strangers = set(row_labels) ^ set(column_labels)
    if row_labels and column_labels and not _labels_agree(body, row_labels, column_labels):
        raise EarmapError(
            f"{grid.path}: {name_some(sorted(strangers))} must label both a row and a column. "
            "Spell each stimulus the same way in both."
        )
    return body, row_labels, column_labels


def _numbers_are_labels(grid: Grid, cells: pd.DataFrame, top: list[str]) -> bool:
    """Whether numbers along the top and side, with no word in the corner, label the stimuli."""
    values = cells.to_numpy()
    could_be_values = np.array_equal(values, values.T) and set(np.diagonal(values)) == {top[0]}
    if not could_be_values and top[0] == "":
        return True
    numbers = [int(cell) for cell in top[1:] if cell.isdecimal()]
    if len(numbers) < max(len(top) - 1, 4) or np.diff(numbers).min() <= 0:
        return False
    counts_up = np.diff(numbers).max() == 1
    if top[0] == "" and counts_up:
        return True
    if top[0] == "" or (counts_up and top == list(values[:, 0])):
        raise grid.error(
            cells.index[0],
            "these numbers could be labels or values. If labels, write 'stimulus' in the first "
            "cell; if values, add a row and a column of labels.",
        )
    return False


def _labels_agree(body: pd.DataFrame, rows: list[str], columns: list[str]) -> bool:
    # A triangle without its diagonal needs no row for one stimulus and no column for another.
    is_trimmed = rows[:-1] == columns[1:] or rows[1:] == columns[:-1]
    is_triangle = (body != "").to_numpy().sum() <= len(rows) * (len(rows) + 1) // 2
    one_short = rows in (columns[1:], columns[:-1]) or columns in (rows[1:], rows[:-1])
    return set(rows) == set(columns) or (is_triangle and (is_trimmed or one_short))

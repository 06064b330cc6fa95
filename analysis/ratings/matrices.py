"""Rating files that hold a matrix: square or a triangle, with labels or without."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.ratings import Ratings
from analysis.ratings.scale import Scale
from earmap_core.arrays import Booleans, Floats, Integers
from earmap_core.errors import EarmapError, name_some
from earmap_core.grids import GAP_WORDS, Grid, is_number

_FILLERS = {"-", "–", "—", ".", "x"}


def looks_like_matrix(grid: Grid) -> bool:
    """Whether the grid is about as wide as it is long, and holds mostly numbers."""
    cells = _without_titles(grid)
    if abs(cells.shape[0] - cells.shape[1]) > 2:
        return False
    inner = [cell for cell in cells.iloc[1:, 1:].to_numpy().ravel() if not _is_gap(cell)]
    return sum(map(is_number, inner)) >= 0.8 * len(inner)


def read_matrix(grid: Grid, scale: Scale, name: str, stimuli: Sequence[str] | None) -> Ratings:
    """Read a matrix as one listener's ratings; `stimuli` names the rows of an unlabelled one."""
    if scale.direction is None:
        raise EarmapError(
            f"{grid.path} is a matrix, which does not say which way its values run. Add --scale "
            "dissimilarity if a high value means different, or --scale similarity if alike."
        )
    body, row_labels, column_labels = _split_labels(grid, scale)
    cells = pd.Series(body.to_numpy().ravel(), index=body.index.repeat(body.shape[1]))
    values = scale.read(grid, cells.mask(cells.isin(_FILLERS), "")).to_numpy().reshape(body.shape)
    if row_labels and column_labels:
        labels, rows, columns = _places_by_label(row_labels, column_labels)
    else:
        given = row_labels or column_labels
        rows, columns = _places_by_shape(grid, body, values, len(given or stimuli or ()))
        labels = _labels(grid, given, stimuli, size=int(max(rows.max(), columns.max())) + 1)
    rows, columns = np.broadcast_arrays(rows, columns)
    filled = ~np.isnan(values)
    matrix, file_rows = np.full((len(labels),) * 2, np.nan), np.zeros((len(labels),) * 2, int)
    matrix[rows[filled], columns[filled]] = values[filled]
    file_rows[rows[filled], columns[filled]] = cells.index[filled.ravel()]
    _check_direction(grid, matrix, scale.direction)
    a, b = np.nonzero(_rated_cells(matrix))
    if not len(a):
        raise EarmapError(f"{grid.path} has no ratings off its diagonal.")
    rated = pd.Series(matrix[a, b], index=file_rows[a, b])
    names = np.array(labels, dtype=object)
    frame = pd.DataFrame({"participant": name, "a": names[a], "b": names[b]})
    frame["dissimilarity"] = scale.dissimilarities(grid, rated, scale.direction).to_numpy()
    pairs_rated = len({(min(pair), max(pair)) for pair in zip(a, b, strict=True)})
    gaps = len(labels) * (len(labels) - 1) // 2 - pairs_rated
    return Ratings(frame, span=scale.span(scale.direction), missing_count=gaps)


def _is_gap(cell: str) -> bool:
    return cell.casefold() in GAP_WORDS or cell in _FILLERS


def _without_titles(grid: Grid) -> pd.DataFrame:
    cells = grid.cells.loc[:, (grid.cells != "").any()]
    titles = 0
    for row in cells.head(10).to_numpy():
        filled = [cell for cell in row if cell]
        is_short = len(filled) < max(2, (cells.shape[1] - 1) / 2)
        if not is_short or is_number(filled[0]) or any(map(is_number, filled[1:2])):
            break
        titles += 1
    cells = cells.iloc[titles:]
    return cells.loc[:, (cells != "").any()]


def _split_labels(grid: Grid, scale: Scale) -> tuple[pd.DataFrame, list[str], list[str]]:
    """The cells with values, the rows' labels and the columns' labels; either may be empty."""
    cells = _without_titles(grid)
    top, side = list(cells.iloc[0]), list(cells.iloc[1:, 0])

    def worded(line: Sequence[str]) -> bool:
        values = [is_number(cell) or _is_gap(cell) or cell in scale.missing for cell in line]
        return sum(values) < len(line) / 2

    # R writes no corner cell, so its header is one cell short and starts too far left.
    if top[-1] == "" and top[:-1] == side and all(side):
        top = ["", *side]
    # Labels may look like numbers. Then the corner, a word or empty, gives them away.
    corner_shows_labels = worded(top[:1]) or (top[0] == "" and not _could_be_all_values(cells))
    same_numbers = corner_shows_labels and all(side) and len(set(side) - set(top[1:])) <= 1
    has_header = worded(top[1:]) or same_numbers
    has_side = worded(side) or same_numbers
    body = cells.iloc[int(has_header) :, int(has_side) :]
    row_labels = list(cells.iloc[int(has_header) :, 0]) if has_side else []
    column_labels = top[int(has_side) :] if has_header else []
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


def _could_be_all_values(cells: pd.DataFrame) -> bool:
    """Whether a grid with an empty corner may be a symmetric matrix with an empty diagonal."""
    values = cells.to_numpy()
    return np.array_equal(values, values.T) and not any(np.diagonal(values))


def _labels_agree(body: pd.DataFrame, rows: list[str], columns: list[str]) -> bool:
    # A triangle without its diagonal needs no row for one stimulus and no column for another.
    is_trimmed = rows[:-1] == columns[1:] or rows[1:] == columns[:-1]
    is_triangle = (body != "").to_numpy().sum() <= len(rows) * (len(rows) + 1) // 2
    one_short = rows in (columns[1:], columns[:-1]) or columns in (rows[1:], rows[:-1])
    return set(rows) == set(columns) or (is_triangle and (is_trimmed or one_short))


def _places_by_label(rows: list[str], columns: list[str]) -> tuple[list[str], Integers, Integers]:
    first, second = (rows, columns) if rows[0] not in columns else (columns, rows)
    labels = pd.Index(dict.fromkeys([*first, *second]))
    return list(labels), labels.get_indexer(rows)[:, None], labels.get_indexer(columns)[None, :]


def _places_by_shape(
    grid: Grid, body: pd.DataFrame, values: Floats, expected: int
) -> tuple[Integers, Integers]:
    """The row and column in the full matrix of each cell, as arrays that broadcast."""
    height, width = body.shape
    rows, columns = np.arange(height)[:, None], np.arange(width)[None, :]
    written = (body != "").to_numpy()
    if height == width - 1 and not np.nan_to_num(np.tril(values)).any():
        return rows, columns  # an upper triangle without its last, empty row
    if height != width:
        raise EarmapError(
            f"{grid.path} has {height} rows and {width} columns of values, so it is neither "
            "square nor a triangle. Check for a missing row, and label both rows and columns."
        )
    if not written[rows < columns].any():
        return rows + _lacks_diagonal(grid, np.diagonal(values), values, expected), columns
    if not written[rows > columns].any():
        return rows, columns + _lacks_diagonal(grid, np.diagonal(values), values, expected)
    if not written[rows + columns >= width].any():  # an upper triangle pushed to the left
        shifted = np.minimum(rows + columns, width - 1)
        return rows, shifted + _lacks_diagonal(grid, values[:, 0], values, expected)
    return rows, columns


def _lacks_diagonal(grid: Grid, edge: Floats, values: Floats, expected: int) -> bool:
    """Whether a triangle's long edge holds ratings, and not each stimulus against itself."""
    extremes = (np.nanmin(values), np.nanmax(values))
    share = max(np.mean((edge == extreme) | np.isnan(edge)) for extreme in extremes)
    if share == 1:
        return False
    if expected in (len(edge), len(edge) + 1):
        return expected > len(edge)
    if share > 0.5 and len(edge) > 3:
        raise EarmapError(
            f"{grid.path} is a triangle that may or may not have its diagonal. "
            "Label its rows and columns, or give the sounds with --audio."
        )
    return True


def _labels(grid: Grid, given: list[str], stimuli: Sequence[str] | None, size: int) -> list[str]:
    labels = given or list(stimuli or (str(number + 1) for number in range(size)))
    if len(labels) != size:
        source = "labels" if given else "sounds to go with it"
        raise EarmapError(
            f"{grid.path} is a matrix of {size} stimuli, but there are {len(labels)} {source}. "
            "Label both its rows and its columns."
        )
    return labels


def _check_direction(grid: Grid, matrix: Floats, direction: str) -> None:
    """A stimulus is most like itself, so a filled diagonal can show that --scale is wrong."""
    others = matrix[~np.eye(len(matrix), dtype=bool)]
    others = others[np.nan_to_num(others) != 0]
    if direction == "dissimilarity" and len(others) and (np.diagonal(matrix) > others.mean()).all():
        raise EarmapError(
            f"{grid.path} has its highest values on the diagonal, as similarities do. "
            "Use --scale similarity with --range MIN MAX, or empty the diagonal."
        )


def _rated_cells(matrix: Floats) -> Booleans:
    """Mark the cells that are ratings: not the diagonal, a half of zeros, or a mirrored half."""
    upper = np.triu(np.ones(matrix.shape, dtype=bool), 1)
    nonzero = np.nan_to_num(matrix) != 0
    if not nonzero[upper.T].any() or np.array_equal(matrix, matrix.T, equal_nan=True):
        halves = upper
    else:
        halves = upper.T | (upper & nonzero[upper].any())
    return halves & ~np.isnan(matrix)

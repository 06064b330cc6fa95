"""Rating files that hold a matrix: square or a triangle, with labels or without."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.ratings import Ratings
from analysis.ratings.matrix_labels import FILLERS, is_gap, split_labels, without_titles
from analysis.ratings.scale import Scale
from earmap_core.arrays import Booleans, Floats, Integers
from earmap_core.errors import EarmapError
from earmap_core.grids import Grid, is_number


def looks_like_matrix(grid: Grid) -> bool:
    """Whether the grid is about as wide as it is long, and holds mostly numbers."""
    cells = without_titles(grid)
    if abs(cells.shape[0] - cells.shape[1]) > 2:
        return False
    inner = [cell for cell in cells.iloc[1:, 1:].to_numpy().ravel() if not is_gap(cell)]
    return sum(map(is_number, inner)) >= 0.8 * len(inner)


def read_matrix(grid: Grid, scale: Scale, name: str, stimuli: Sequence[str] | None) -> Ratings:
    """Read a matrix as one listener's ratings; `stimuli` names the rows of an unlabelled one."""
    if scale.direction is None:
        raise EarmapError(
            f"{grid.path} is a matrix, which does not say which way its values run. Add --scale "
            "dissimilarity if a high value means different, or --scale similarity if alike."
        )
    body, row_labels, column_labels = split_labels(grid, scale)
    cells = pd.Series(body.to_numpy().ravel(), index=body.index.repeat(body.shape[1]))
    values = scale.read(grid, cells.mask(cells.isin(FILLERS), "")).to_numpy().reshape(body.shape)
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

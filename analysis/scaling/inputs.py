"""Checking a matrix of dissimilarities and its weights before they are scaled."""

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from analysis.scaling.disparities import Level, Ties
from analysis.scaling.stress import Targets
from earmap_core.arrays import Booleans, Floats
from earmap_core.errors import EarmapError, name_some
from earmap_core.limits import MAX_SCALED_ITEMS, check_limit


@dataclass(frozen=True)
class Dissimilarities:
    """Symmetric values and weights [n, n]. Both are 0 on gaps and on the diagonal."""

    values: Floats
    weights: Floats
    stimuli: list[Any]

    def targets(self, level: Level, ties: Ties = "primary") -> Targets:
        return Targets.of(self.values[None] / self.values.max(), self.weights[None], level, ties)


def checked_matrix(
    dissimilarity: ArrayLike, weights: ArrayLike | None = None, names: list[Any] | None = None
) -> Dissimilarities:
    """Read a square array or labelled frame, in which NaN is a gap, or say what is wrong."""
    stimuli = _labels(dissimilarity)
    values = _square(dissimilarity, stimuli, "dissimilarities")
    stimuli = stimuli or names or list(range(len(values)))
    _check_diagonal(values, stimuli)
    values = symmetric(values, stimuli, "dissimilarities")
    mass = np.isfinite(values).astype(float)
    np.fill_diagonal(mass, 0)
    if weights is not None:
        mass *= _checked_weights(weights, mass > 0, _labels(dissimilarity), stimuli)
    np.copyto(values, 0, where=mass == 0)
    check_connected(mass > 0, stimuli)
    if not values.any():
        raise EarmapError("Every dissimilarity is 0, so there is nothing to map.")
    return Dissimilarities(values, mass, stimuli)


def checked_map(coordinates: Any, stimuli: list[Any]) -> Floats:
    """Coordinates [stimulus, dimension] as an array. A frame's rows are matched by name."""
    points = as_numbers(coordinates, "coordinates")
    if points.ndim != 2 or len(points) != len(stimuli) or not np.isfinite(points).all():
        raise EarmapError(
            f"The coordinates must be finite numbers, one row for each of the {len(stimuli)} "
            f"stimuli. Their shape is {points.shape}."
        )
    if not np.ptp(points, axis=0).any():
        raise EarmapError("The coordinates put every stimulus in the same place.")
    if _labels(coordinates):
        return points[_order(coordinates.index, stimuli, "coordinates")]
    return points


def check_options(size: int, dimensions: int, level: str, ties: str = "primary") -> None:
    for name, value, known in [("level", level, get_args(Level)), ("ties", ties, get_args(Ties))]:
        if value not in known:
            raise EarmapError(f"{name} is '{value}'; it must be one of {name_some(known)}.")
    check_count("dimensions", dimensions)
    if size <= dimensions:
        raise EarmapError(
            f"A map in {dimensions} dimensions needs at least {dimensions + 1} stimuli, "
            f"and there are {size}. Ask for fewer dimensions."
        )


def check_count(name: str, count: int, least: int = 1) -> int:
    if not isinstance(count, int | np.integer) or count < least:
        raise EarmapError(f"{name} is {count!r}; it must be a whole number, {least} or more.")
    return int(count)


def _labels(matrix: Any) -> list[Any]:
    return list(matrix.index) if hasattr(matrix, "columns") else []


def as_numbers(given: Any, what: str) -> Floats:
    try:
        if hasattr(given, "columns"):
            given = given.astype(float)
        return np.ma.array(given, dtype=float, copy=True, order="C").filled(np.nan)
    except (TypeError, ValueError) as error:
        raise EarmapError(
            f"The {what} must be a matrix of numbers, with NaN for a gap and any names in a "
            f"frame's index ({error})."
        ) from None


def _square(matrix: Any, stimuli: list[Any], what: str) -> Floats:
    """A copy as an array. A frame's rows and columns are put in the order of `stimuli`."""
    if hasattr(matrix, "shape") and len(matrix.shape) == 2:
        check_limit(max(matrix.shape), MAX_SCALED_ITEMS, of="rows", source=f"The matrix of {what}")
    values = as_numbers(matrix, what)
    if values.ndim != 2 or len(values) != values.shape[1] or len(values) < 2:
        raise EarmapError(
            f"The {what} must be a square matrix of two or more stimuli, not of shape "
            f"{values.shape}."
        )
    if stimuli and _labels(matrix):
        rows, columns = (_order(names, stimuli, what) for names in (matrix.index, matrix.columns))
        return values[np.ix_(rows, columns)]
    return values


def _order(names: Any, stimuli: list[Any], what: str) -> list[int]:
    # pandas reads 434 as a number in the index and as text in the header, and 01 as 1 and "01".
    def plain(name: object) -> str:
        return str(name).lstrip("0") if numbered else str(name)

    numbered = all(isinstance(stimulus, int | np.integer) for stimulus in stimuli)
    wanted = [plain(stimulus) for stimulus in stimuli]
    place = {plain(name): index for index, name in enumerate(names)}
    if len(place) < len(names):
        raise EarmapError(f"The {what} name a stimulus twice. Give each a name of its own.")
    if set(place) == set(wanted):
        return [place[name] for name in wanted]
    if set(place).isdisjoint(wanted) or list(names) == list(range(len(names))):
        return list(range(len(names)))
    raise EarmapError(
        f"The rows and columns of the {what} must name the same stimuli, but "
        f"{name_some(sorted(set(place) ^ set(wanted)))} are not in both."
    )


def _check_diagonal(values: Floats, stimuli: list[Any]) -> None:
    """The diagonal is never fitted, but one that outdoes all else betrays similarities."""
    own = values.diagonal().copy()
    np.fill_diagonal(values, np.nan)
    if (own > 0).all() and (own >= np.fmax.reduce(values, axis=1)).all():
        raise EarmapError(
            f"The matrix is largest on its diagonal ({own[0]:g} for '{stimuli[0]}' with itself), "
            "as similarities are. Subtract it from the scale's maximum to get dissimilarities."
        )


def symmetric(values: Floats, stimuli: list[Any], what: str) -> Floats:
    """Refuse what cannot be a distance. A pair given in one triangle only counts for both."""

    def refuse(faults: Booleans, problem: str) -> None:
        row, column = np.argwhere(faults)[0]
        raise EarmapError(
            f"The {what} have {values[row, column]:g} for '{stimuli[row]}' and "
            f"'{stimuli[column]}'{problem.format(values[column, row])}."
        )

    largest = np.fmax.reduce(values, axis=None)
    if np.fmin.reduce(values, axis=None) < 0 or largest == np.inf:
        refuse((values < 0) | np.isinf(values), ". Each must be finite and 0 or more; a gap is NaN")
    mirrored = values.T.copy()
    both = np.fmax(values, mirrored)
    mirrored -= values
    if np.fmax.reduce(mirrored, axis=None) > 1e-6 * largest:
        refuse(
            np.abs(mirrored) > 1e-6 * largest,
            " but {:g} the other way round. Average the two orders, or fill one triangle with NaN",
        )
    return both


def _checked_weights(
    weights: ArrayLike, rated: Booleans, labels: list[Any], stimuli: list[Any]
) -> Floats:
    mass = _square(weights, labels, "weights")
    if mass.shape != rated.shape:
        raise EarmapError(
            f"The weights have the shape {mass.shape} and the dissimilarities {rated.shape}. "
            "Give one weight for each pair."
        )
    return np.nan_to_num(symmetric(np.where(rated, mass, 0), stimuli, "weights"))


def check_connected(rated: Booleans, stimuli: list[Any]) -> None:
    reached = newly = np.arange(len(rated)) == 0
    while newly.any() and not reached.all():
        newly = rated[newly].any(axis=0) & ~reached
        reached = reached | newly
    if not reached.all():
        inside, outside = ([stimuli[i] for i in np.flatnonzero(s)] for s in (reached, ~reached))
        raise EarmapError(
            f"No rated pair connects {name_some(inside)} with {name_some(outside)}, so they have "
            "no joint space. Scale each set by itself, or rate pairs that link them."
        )

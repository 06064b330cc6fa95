"""Many small minimisations side by side, by limited-memory BFGS.

SciPy's minimisers take one problem at a time, and their overhead on each step is a hundred times
the arithmetic of a map of 19 stimuli. Here every array has one row for each problem.
"""

from collections import deque
from collections.abc import Iterable
from typing import Protocol, Self

import numpy as np

from earmap_core.arrays import Booleans, Floats

_MEMORY = 5
_MOST_STEPS = 2_000
_PERFECT_FIT = 1e-14
_SHORTEST_STEP = 1e-4


class Objective(Protocol):
    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        """Values [problem] and half gradients [problem, unknown], scaled to suit a step of 1."""

    def subset(self, keep: Booleans) -> Self:
        """The same objective for some of the problems."""


def minimise(objective: Objective, starts: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """Descend from starts [problem, unknown]; give the points reached and their values.

    A problem is solved when a plain gradient step would gain less than `tolerance` of its value.
    No step that raises a value is taken.
    """
    points = starts
    values, slopes = objective(points)
    final_points, final_values = np.empty_like(points), np.empty_like(values)
    rows, reach = np.arange(len(points)), np.ones(len(points))
    history: deque[tuple[Floats, Floats, Floats]] = deque(maxlen=_MEMORY)
    for _ in range(_MOST_STEPS):
        going = np.vecdot(slopes, slopes) > tolerance * values + _PERFECT_FIT
        going &= reach > _SHORTEST_STEP
        if not going.all():
            final_points[rows], final_values[rows] = points, values
            if not going.any():
                return final_points, final_values
            rows, reach, points, values, slopes = (
                each[going] for each in (rows, reach, points, values, slopes)
            )
            history = deque(((s[going], c[going], r[going]) for s, c, r in history), _MEMORY)
            objective = objective.subset(going)
        step = _newton_step(slopes, history) * -reach[:, None]
        new_points = points + step
        new_values, new_slopes = objective(new_points)
        history.append(_curvature(step, new_slopes - slopes))
        worse = ~(new_values < values)
        if worse.any():
            new_points[worse], new_slopes[worse] = points[worse], slopes[worse]
            new_values[worse] = values[worse]
        points, values, slopes = new_points, new_values, new_slopes
        reach = np.where(worse, reach / 4, np.minimum(reach * 4, 1))
    final_points[rows], final_values[rows] = points, values
    return final_points, final_values


def _curvature(step: Floats, change: Floats) -> tuple[Floats, Floats, Floats]:
    """One entry of the history. Where the surface bends the wrong way, it has no effect."""
    bend = np.vecdot(step, change)
    convex = bend > 1e-4 * np.vecdot(step, step)
    return step, change, np.divide(1, bend, out=np.zeros_like(bend), where=convex)[:, None]


def _newton_step(slopes: Floats, history: Iterable[tuple[Floats, Floats, Floats]]) -> Floats:
    """The slopes times the estimated inverse Hessian, by Nocedal's two-loop recursion."""
    direction = slopes.copy()
    undo = []
    for step, change, inverse_bend in reversed(list(history)):
        share = inverse_bend * np.vecdot(step, direction)[:, None]
        direction -= share * change
        undo.append((step, change, inverse_bend, share))
    if undo:
        _, change, inverse_bend, _ = undo[0]
        stiffness = inverse_bend * np.vecdot(change, change)[:, None]
        direction /= np.where(stiffness > 0, stiffness, 1)
    for step, change, inverse_bend, share in reversed(undo):
        direction += (share - inverse_bend * np.vecdot(change, direction)[:, None]) * step
    return direction

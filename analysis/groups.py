"""Splitting ratings by a column, and asking whether the groups hear alike."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.design_coverage import coverage_of
from analysis.ratings import Ratings, in_natural_order, listener_means
from analysis.recipe import without_identical_pairs
from earmap_core.arrays import Floats
from earmap_core.errors import EarmapError, name_some
from earmap_core.tables import header_key

MOST_GROUPS = 100
SET_COLUMN = "set"

_NO_VALUE = "(none)"
_NOT_FOR_GROUPING = ("a", "b", "dissimilarity", "position", "response_ms")
_MIN_SHARED_PAIRS = 6
_MOST_COMPARED_GROUPS = 8
_SHUFFLES = 999


def with_grouping(ratings: Ratings, by: str) -> tuple[Ratings, str]:
    """The ratings with the column `by` as text, and that column's name.

    `set`, unless the ratings have such a column, numbers the sets that no rating joins.
    """
    frame = ratings.frame
    usable = {header_key(name): name for name in frame if name not in _NOT_FOR_GROUPING}
    column = usable.get(header_key(by), header_key(by))
    if header_key(by) in usable:
        names = frame[column].map(_group_name)
    elif column == SET_COLUMN:
        sets = coverage_of(ratings).sets
        names = frame["a"].map({name: str(n) for n, each in enumerate(sets, 1) for name in each})
    else:
        raise EarmapError(
            f"The ratings have no column '{by}' to group by. "
            f"Choose from {name_some(dict.fromkeys([*usable.values(), SET_COLUMN]), most=20)}."
        )
    if names.nunique() > MOST_GROUPS:
        raise EarmapError(
            f"The column '{by}' has {names.nunique():,} different values; a report takes at most "
            f"{MOST_GROUPS} groups. Group by a column with fewer."
        )
    return replace(ratings, frame=frame.assign(**{column: names})), column


def split_by(ratings: Ratings, column: str) -> dict[str, Ratings]:
    frame = without_identical_pairs(ratings).frame
    rows = dict(iter(frame.groupby(column)))
    return {
        name: replace(ratings, frame=rows[name].reset_index(drop=True))
        for name in in_natural_order(rows)
    }


def column_of_sets(ratings: Ratings, sets: list[list[str]]) -> str:
    """The column whose values are the separate sets, one to one; else `set`."""
    frame = ratings.frame
    number = frame["a"].map({name: n for n, each in enumerate(sets) for name in each})
    for column in frame.columns.difference([*_NOT_FOR_GROUPING, "participant"]):
        if frame[column].nunique() == len(sets) == frame.groupby([column, number]).ngroups:
            return str(column)
    return SET_COLUMN


def compare_groups(groups: Mapping[str, Ratings], *, seed: int = 0) -> pd.DataFrame:
    """For each two groups with pairs in common: `first`, `second`, `pairs`, `r` and `p`.

    r correlates their mean ratings. p is how often listeners dealt at random into two such
    groups agree as little, times the number of comparisons; NaN if the groups share listeners.
    """
    rows = []
    for first, second in combinations(groups if len(groups) <= _MOST_COMPARED_GROUPS else [], 2):
        pairs, r, p = _compare(groups[first], groups[second], np.random.default_rng(seed))
        if pairs >= _MIN_SHARED_PAIRS and not np.isnan(r):
            rows.append((first, second, pairs, r, p))
    table = pd.DataFrame(rows, columns=["first", "second", "pairs", "r", "p"])
    return table.assign(p=np.minimum(table["p"].astype(float) * len(table), 1))


def _compare(first: Ratings, second: Ratings, rng: np.random.Generator) -> tuple[int, float, float]:
    parts = [
        each.frame.assign(participant=f"{side}" + each.frame["participant"])
        for side, each in enumerate([first, second])
    ]
    both = Ratings(pd.concat(parts, ignore_index=True))
    cells = listener_means(both)
    listener, value = cells["listener"].to_numpy(), cells["dissimilarity"].to_numpy()
    pair = cells.groupby(["first", "second"]).ngroup().to_numpy()

    def agreement(side: Floats) -> tuple[int, float]:
        slot, slots = 2 * pair + side[listener].astype(int), 2 * (pair.max() + 1)
        counts = np.bincount(slot, minlength=slots).reshape(-1, 2)
        shared = counts.all(axis=1)
        means = np.bincount(slot, value, slots).reshape(-1, 2)[shared] / counts[shared]
        if len(means) < 3 or not np.ptp(means, axis=0).all():
            return len(means), np.nan
        return len(means), float(np.corrcoef(means[:, 0], means[:, 1])[0, 1])

    sides = np.array([name[0] for name in both.listeners], dtype=float)
    pairs, r = agreement(sides)
    if np.isnan(r) or set(first.listeners) & set(second.listeners):
        return pairs, r, np.nan
    chance = np.array([agreement(rng.permutation(sides))[1] for _ in range(_SHUFFLES)])
    chance = chance[~np.isnan(chance)]
    return pairs, r, float((1 + np.sum(chance <= r + 1e-12)) / (1 + len(chance)))


def _group_name(value: object) -> str:
    if pd.isna(value) or value == "":
        return _NO_VALUE
    return f"{value:g}" if isinstance(value, float) else str(value)

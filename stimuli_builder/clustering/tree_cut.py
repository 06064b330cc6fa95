"""The hybrid dynamic tree cut (Langfelder, Zhang & Horvath 2008).

Going up the tree, a branch is a cluster if it is large enough, its core (the items that joined
first) is tight, and it joins the rest well above that core. A branch that fails is absorbed by
its neighbour. Then items left between clusters go to the nearest one on their part of the tree.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from earmap_core.arrays import Floats, Integers
from earmap_core.errors import EarmapError

# For each deep_split, the loosest core allowed, as a share of the range of joining heights.
_SCATTER_SHARES = (0.64, 0.73, 0.82, 0.91, 0.95)


@dataclass(frozen=True)
class _Criteria:
    min_size: int
    floor_height: float
    cut_height: float
    max_scatter: float
    min_gap: float


@dataclass
class _Twig:
    """A branch with no cluster inside it. Its items are in the order in which they joined."""

    items: list[int]
    born: int = -1


@dataclass
class _Fork:
    """A branch that holds several clusters."""

    clusters: list[_Twig]
    size: int


@dataclass
class _Findings:
    clusters: list[_Twig] = field(default_factory=list)
    # Groups that were distinct but too small. They move together in the second stage.
    small: list[_Twig] = field(default_factory=list)
    fork_of_item: dict[int, _Fork] = field(default_factory=dict)


def cut_tree(
    linkage: ArrayLike,
    distances: ArrayLike,
    *,
    min_size: int = 5,
    deep_split: int = 1,
    pam: bool = True,
) -> Integers:
    """Find the clusters in a dendrogram, as `cutreeHybrid` of R's dynamicTreeCut does.

    Args:
        linkage: A SciPy linkage matrix, [n - 1, 4], with heights that never fall.
        distances: The distances from which it was made, [n, n].
        min_size: The fewest items in a cluster.
        deep_split: 0 to 4. Higher values give more and smaller clusters.
        pam: Whether leftover items are given to the nearest cluster (the medoid stage).

    Returns:
        A label for each item, [n]: 1 is the largest cluster, and 0 is no cluster.
    """
    merges, apart = _checked(linkage, distances)
    if deep_split not in range(len(_SCATTER_SHARES)) or min_size < 1:
        raise EarmapError(
            f"deep_split is 0 to 4 and min_size 1 or more, not {deep_split} and {min_size}."
        )
    labels = np.zeros(len(apart), dtype=int)
    if not len(merges):
        return labels
    criteria = _criteria(merges[:, 2], min_size, int(deep_split))
    found = _climb(merges[merges[:, 2] <= criteria.cut_height], apart, criteria)
    for label, twig in enumerate(sorted(found.clusters, key=lambda twig: twig.born), start=1):
        labels[twig.items] = label
    if pam:
        labels = _assign_leftovers(labels, found, apart, criteria.cut_height)
    return numbered_by_size(labels)


def numbered_by_size(labels: Integers) -> Integers:
    """Renumber so that 1 is the largest cluster. 0 stays 0."""
    sizes = np.bincount(labels)[1:]
    numbers = np.zeros(len(sizes) + 1, dtype=int)
    numbers[np.argsort(-sizes, kind="stable") + 1] = np.arange(len(sizes)) + 1
    return numbers[labels]


def _checked(linkage: ArrayLike, distances: ArrayLike) -> tuple[Floats, Floats]:
    merges, apart = np.asarray(linkage, dtype=float), np.asarray(distances, dtype=float)
    if apart.ndim != 2 or len(apart) != apart.shape[1] or merges.shape != (len(apart) - 1, 4):
        raise EarmapError(
            f"The linkage should have shape [n - 1, 4] and the distances [n, n], not "
            f"{list(merges.shape)} and {list(apart.shape)}. SciPy's squareform gives the square."
        )
    if not (np.isfinite(merges).all() and np.isfinite(apart).all()):
        raise EarmapError("The linkage and the distances must hold no NaN or infinity.")
    joined = merges[:, :2]
    is_tree = np.array_equal(np.sort(joined, axis=None), np.arange(joined.size))
    if not is_tree or (joined.max(axis=1) >= len(apart) + np.arange(len(merges))).any():
        raise EarmapError("This is not a linkage as scipy.cluster.hierarchy.linkage gives it.")
    if (np.diff(merges[:, 2]) < -1e-12).any():
        raise EarmapError("The tree's heights fall in places. Use Ward or average linkage.")
    return merges, apart


def _criteria(heights: Floats, min_size: int, deep_split: int) -> _Criteria:
    """Heights count from their 5th percentile, up to 99% of the way to the top."""
    floor = float(heights[max(round(0.05 * len(heights)), 1) - 1])
    cut = 0.99 * (float(heights.max()) - floor) + floor
    share = _SCATTER_SHARES[deep_split]
    return _Criteria(
        min_size, floor, cut, floor + share * (cut - floor), 0.75 * (1 - share) * (cut - floor)
    )


def _climb(merges: Floats, apart: Floats, criteria: _Criteria) -> _Findings:
    found = _Findings()
    if len(merges) < criteria.min_size:
        return found
    branches: dict[int, _Twig | _Fork] = {item: _Twig([item]) for item in range(len(apart))}
    for step, (left, right, height, _) in enumerate(merges):
        pair = [branches.pop(int(side)) for side in sorted((left, right))]
        smaller, larger = sorted(pair, key=_size)
        branches[len(apart) + step] = (
            _Twig(sorted((int(left), int(right))), born=step)
            if _size(larger) == 1
            else _join(smaller, larger, height, apart, criteria, found)
        )
    for branch in branches.values():
        if isinstance(branch, _Fork):
            found.clusters += branch.clusters
        elif _size(branch) >= max(criteria.min_size, 2):
            scatter = _core_scatter(branch, apart, criteria.min_size)
            if scatter < min(criteria.max_scatter, criteria.cut_height - criteria.min_gap):
                found.clusters.append(branch)
    return found


def _join(
    smaller: _Twig | _Fork,
    larger: _Twig | _Fork,
    height: float,
    apart: Floats,
    criteria: _Criteria,
    found: _Findings,
) -> _Twig | _Fork:
    for twig, other in ((smaller, larger), (larger, smaller)):
        if isinstance(twig, _Fork):
            continue
        distinct = _is_distinct(twig, height, apart, criteria)
        if distinct and _size(twig) >= criteria.min_size and height >= criteria.floor_height:
            continue
        if distinct:
            found.small.append(twig)
        if isinstance(other, _Twig):
            other.items += twig.items
        else:
            other.size += _size(twig)
            found.fork_of_item.update(dict.fromkeys(twig.items, other))
        return other
    inside = [part.clusters if isinstance(part, _Fork) else [part] for part in (smaller, larger)]
    return _Fork(inside[0] + inside[1], _size(smaller) + _size(larger))


def _size(branch: _Twig | _Fork) -> int:
    return branch.size if isinstance(branch, _Fork) else len(branch.items)


def _is_distinct(twig: _Twig, height: float, apart: Floats, criteria: _Criteria) -> bool:
    if _size(twig) == 1:
        return False
    scatter = _core_scatter(twig, apart, criteria.min_size)
    return scatter <= criteria.max_scatter and height - scatter >= criteria.min_gap


def _core_scatter(twig: _Twig, apart: Floats, min_size: int) -> float:
    """The mean distance between the first items to join."""
    least = min_size / 2 + 1
    core = twig.items[: int(least + math.sqrt(max(_size(twig) - least, 0)))]
    return float(apart[np.ix_(core, core)].sum()) / (len(core) * (len(core) - 1))


def _assign_leftovers(
    labels: Integers, found: _Findings, apart: Floats, cut_height: float
) -> Integers:
    """Each goes to the cluster of least mean distance, if that is within reach."""
    members = {label: np.flatnonzero(labels == label) for label in set(labels) - {0}}
    reach = {
        label: max(cut_height, apart[np.ix_(items, items)].sum(axis=0).max() / (len(items) - 1))
        for label, items in members.items()
    }
    # An item in no small group is a group of its own.
    group_of = -1 - np.arange(len(labels))
    for twig in sorted(found.small, key=lambda twig: twig.born):
        group_of[twig.items] = twig.born
    assigned = labels.copy()
    for group in np.unique(group_of[list(found.fork_of_item)]):
        items = np.flatnonzero(group_of == group)
        near = sorted(labels[twig.items[0]] for twig in found.fork_of_item[items[0]].clusters)
        to_items = apart[items].mean(axis=0)
        distance, label = min((to_items[members[label]].mean(), label) for label in near)
        if distance < reach[label]:
            assigned[items] = label
    return assigned

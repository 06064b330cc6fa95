"""Section 2.4: from the tracks that tags share to named clusters of tags."""

from collections.abc import Container, Sequence

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from earmap_core.arrays import Floats, Integers
from earmap_core.settings.tags import TagSettings
from stimuli_builder.clustering.tree_cut import cut_tree, numbered_by_size
from stimuli_builder.clustering.word_lists import spelling_key

_NAME_CHARACTERS = 32


def ochiai_distances(weights: sparse.csc_array) -> Floats:
    """sqrt(1 - s) between the columns of [tracks, tags], where s is equation 1 (Ochiai II).

    A tag on every track makes s 0/0. It is taken as alike to other such tags only.
    """
    present = (weights != 0).astype(float)  # The products overflow integers.
    total = present.shape[0]
    counts = present.sum(axis=0)
    spread = np.sqrt(counts * (total - counts))
    spread[spread == 0] = 1
    matrix: Floats = (present.T @ present).toarray(order="C")
    # Row by row and in place, since the matrix may be large.
    for tag, both in enumerate(matrix):
        neither = total - counts[tag] - counts + both
        similarity = both * neither / (spread[tag] * spread)
        similarity[(both == counts) & (both == counts[tag])] = 1
        matrix[tag] = np.sqrt(np.maximum(1 - similarity, 0))
    return matrix


def ward_tree(distances: Floats) -> Floats:
    tree: Floats = hierarchy.linkage(squareform(distances, checks=False), "ward")
    return tree


def prune(tree: Floats, distances: Floats, settings: TagSettings) -> Integers:
    """Each tag's cluster, from 1 for the largest; 0 is none."""
    if not settings.clusters:
        return cut_tree(
            tree,
            distances,
            min_size=settings.min_cluster_size,
            deep_split=settings.deep_split,
            pam=settings.pam,
        )
    # Cutting by the order of the merges gives the exact number even where heights tie.
    order = np.arange(len(tree), dtype=float)
    last_merge = len(distances) - settings.clusters - 1
    return numbered_by_size(hierarchy.fcluster(tree, last_merge, "monocrit", monocrit=order))


def most_central_first(members: Integers, distances: Floats) -> Integers:
    """Order a cluster's tags by their distance from its centroid. Ties keep their order."""
    squared = (distances[np.ix_(members, members)] ** 2).sum(axis=1)
    return members[np.argsort(squared.round(9), kind="stable")]


def cluster_name(central_tags: Sequence[str], profile: Floats, taken: Container[str]) -> str:
    """The most central tag and, of the next four, the one that weighs most in choosing songs.

    No tag is in two clusters, so a name is unique unless it is `taken`: a tag of its own.
    """
    first = central_tags[0]
    for position in np.argsort(-profile[1:5], kind="stable") + 1:
        second = central_tags[position]
        name = f"{first}, {second}"
        is_clear = name.count(",") == 1 and name not in taken and not _echoes(first, second)
        if is_clear and len(name) <= _NAME_CHARACTERS and not second.isdigit():
            return name
    return first


def cohesion(members: Integers, distances: Floats) -> float:
    """The mean similarity between a cluster's tags; 1 for a single tag."""
    pairs = len(members) * (len(members) - 1)
    return 1 - float((distances[np.ix_(members, members)] ** 2).sum()) / max(pairs, 1)


def _echoes(first: str, second: str) -> bool:
    """Whether one tag repeats the other, as `female vocals` does `female vocalist`."""
    one, other = spelling_key(first), spelling_key(second)
    return one[:5] in other or other[:5] in one

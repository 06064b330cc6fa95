import json

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

import earmap


def cut(points, method="ward", **options):
    distances = pdist(points)
    return earmap.cut_tree(linkage(distances, method), squareform(distances), **options)


def test_every_case_has_the_labels_of_r(data):
    cases = json.loads((data / "reference" / "tree-cut.json").read_text())
    runs = [(case, run) for case in cases for run in case["runs"]]
    assert len(runs) == 56
    for case, run in runs:
        labels = cut(
            case["X"],
            case["method"].removesuffix(".D2"),
            min_size=run["minClusterSize"],
            deep_split=run["deepSplit"],
            pam=run["pam"],
        )
        assert labels.tolist() == run["labels"]


def test_separate_groups_are_numbered_by_size():
    truth = np.repeat([2, 1, 3], [12, 20, 8])
    points = 30 * np.eye(4)[truth] + np.random.default_rng(0).normal(size=(40, 4))
    assert cut(points).tolist() == truth.tolist()


@pytest.mark.parametrize("points", [np.eye(2), np.eye(4), np.zeros((20, 2))])
def test_no_structure_gives_no_cluster(points):
    assert not cut(points).any()


def test_bad_input_is_explained():
    distances = pdist(np.random.default_rng(0).normal(size=(30, 2)))
    tree, square = linkage(distances, "ward"), squareform(distances)
    for arguments, options, words in [
        ((tree, distances), {}, "squareform"),
        ((tree, square * np.nan), {}, "NaN"),
        ((tree[::-1], square), {}, "not a linkage"),
        ((linkage(distances, "centroid"), square), {}, "heights fall"),
        ((tree, square), {"deep_split": 5}, "0 to 4"),
    ]:
        with pytest.raises(earmap.EarmapError, match=words):
            earmap.cut_tree(*arguments, **options)

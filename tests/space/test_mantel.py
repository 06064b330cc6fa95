from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from analysis.mantel import mantel
from earmap_core.errors import EarmapError


def distances(size, seed):
    return squareform(pdist(np.random.default_rng(seed).normal(size=(size, 2))))


def correlation(first, second):
    upper = np.triu_indices(len(first), 1)
    return pd.Series(first[upper]).corr(pd.Series(second[upper]))


@pytest.mark.parametrize("has_gap", [False, True])
def test_few_items_are_tested_exactly(has_gap):
    first, second = distances(5, 0), distances(5, 0) + 2 * distances(5, 1)
    if has_gap:
        second[0, 3] = second[3, 0] = np.nan
    every = [correlation(first[np.ix_(order, order)], second) for order in permutations(range(5))]
    result = mantel(first, second)
    assert result.r == pytest.approx(every[0])
    assert result.p == pytest.approx(np.mean(np.array(every) >= every[0]))
    assert (result.pair_count, result.permutations) == (10 - has_gap, 119)


def test_unrelated_matrices_pass_about_one_time_in_twenty():
    p = [
        mantel(distances(12, seed), distances(12, seed + 1000), permutations=199, seed=seed).p
        for seed in range(400)
    ]
    assert 0.025 < np.mean(np.array(p) <= 0.05) < 0.08


def test_frames_are_matched_by_label_and_p_is_never_zero():
    frame = pd.DataFrame(distances(12, 0), list("abcdefghijkl"), list("abcdefghijkl"))
    result = mantel(frame, frame.iloc[::-1, ::-1] * 3 + 1)
    assert (result.r, result.p) == pytest.approx((1, 1 / 10_000))
    with pytest.raises(EarmapError, match="'l'"):
        mantel(frame, frame.iloc[:-1, :-1])


def test_an_item_with_no_distances_is_left_out():
    first, second = distances(6, 0), distances(6, 1)
    first[5, :5] = first[:5, 5] = np.nan
    assert mantel(first, second) == mantel(first[:5, :5], second[:5, :5])


@pytest.mark.parametrize("matrix", [distances(2, 0), np.full((5, 5), 0.1), np.full((5, 5), np.nan)])
def test_nothing_to_correlate_gives_nan(matrix):
    for pair in permutations([matrix, distances(len(matrix), 1)]):
        assert np.isnan([mantel(*pair).r, mantel(*pair).p]).all()


@pytest.mark.parametrize("matrix", [distances(5, 0), np.triu(distances(4, 0)), np.ones(4)])
def test_other_shapes_are_refused(matrix):
    with pytest.raises(EarmapError, match="should be"):
        mantel(distances(4, 0), matrix)

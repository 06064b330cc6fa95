import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import earmap
from benchmarks import estimation
from benchmarks.simulated_ratings import (
    answers,
    as_ratings,
    city_block,
    correlation,
    euclidean,
    pairs_of,
    shares,
    standardised,
)
from earmap import EarmapError

SMALL = pd.DataFrame(
    {
        "participant": ["x", "x", "x", "y", "y"],
        "a": ["01", "NA", "G#4", "01", "G#4"],
        "b": ["NA", "01", "01", "NA", "01"],
        "dissimilarity": [1, 3, 8, 4, 6],
    }
)


def test_the_plain_mean_averages_within_a_listener_first_and_keeps_gaps():
    found = earmap.estimate_matrix(SMALL, method="mean")
    matrix = found.dissimilarity
    assert list(matrix) == list(matrix.index) == ["01", "G#4", "NA"]
    assert (matrix.loc["01", "NA"], matrix.loc["G#4", "01"]) == (3, 7)
    assert np.isnan(matrix.loc["NA", "G#4"]) and found.standard_error.loc["01", "NA"] == 1


def test_the_model_fills_every_gap_within_the_scale_and_the_seed_fixes_it():
    matrix = earmap.estimate_dissimilarity(SMALL)
    assert matrix.equals(earmap.estimate_dissimilarity(SMALL))
    assert np.array_equal(matrix, matrix.T) and not np.diag(matrix).any()
    assert ((pairs_of(matrix) >= 1) & (pairs_of(matrix) <= 8)).all()


def test_similarities_need_their_range():
    similar = SMALL.assign(similarity=9 - SMALL.dissimilarity).drop(columns="dissimilarity")
    with pytest.raises(EarmapError, match="value_range"):
        earmap.estimate_dissimilarity(similar)
    matrix = earmap.estimate_dissimilarity(similar, method="mean", value_range=(1, 9))
    assert matrix.loc["01", "NA"] == 3


def test_separate_sets_have_no_joint_matrix():
    apart = pd.concat([SMALL, SMALL.assign(a=SMALL.a + "'", b=SMALL.b + "'")])
    with pytest.raises(EarmapError, match="no joint space"):
        earmap.estimate_dissimilarity(apart)


@pytest.mark.parametrize("name", ["lakatos-percussive", "lakatos-combined"])
@pytest.mark.parametrize("k", [1, 4])
def test_on_real_ratings_it_beats_the_mean_and_its_map(data, name, k):
    table, rng = estimation.table_of(name), np.random.default_rng(1)
    mean, mds, model = estimation.held_out_r(table, k, 4, rng)
    assert model > max(mean, mds) + 0.01


def test_60_stimuli_from_a_quarter_of_the_ratings():
    rng = np.random.default_rng(4)
    truth = euclidean(60, rng)
    table, kept = answers(truth, 40, rng), shares(60, 40, 100, rng)
    from_mean = correlation(estimation.plain_mean(as_ratings(table, kept)), truth)
    from_model = correlation(estimation.model(as_ratings(table[:10], kept[:10])), truth)
    assert from_model > 0.85 > from_mean


def test_standard_errors_cover_the_mean_of_endless_listeners():
    rng, covered = np.random.default_rng(0), []
    for _ in range(4):
        truth = city_block(25, rng)
        found = earmap.estimate_matrix(as_ratings(answers(truth, 12, rng), shares(25, 12, 60, rng)))
        error = pairs_of(found.dissimilarity) - answers(truth, 3000, rng).mean(axis=0)
        covered.append(np.mean(np.abs(error) < 1.96 * pairs_of(found.standard_error)))
    assert 0.9 <= np.mean(covered) <= 0.99


def test_a_harsh_and_a_careless_listener_are_found_out():
    rng = np.random.default_rng(0)
    table = 5 + euclidean(15, rng) + rng.normal(0, 0.3, (6, 105))
    table[0] += 2
    table[1] = rng.uniform(2, 8, 105)
    listeners = earmap.estimate_matrix(as_ratings(table)).listeners
    assert listeners.offset["0"] - listeners.offset["2"] == pytest.approx(2, abs=0.2)
    assert listeners.noise.idxmax() == listeners.range.idxmin() == "1"


def test_true_features_help_and_random_ones_do_little_harm():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(50, 3))
    truth = standardised(pdist(points))
    ratings = as_ratings(answers(truth, 6, rng), shares(50, 6, 60, rng))
    without, true, random = (
        correlation(pairs_of(earmap.estimate_dissimilarity(ratings, features=features)), truth)
        for features in (None, pd.DataFrame(points), pd.DataFrame(rng.normal(size=(50, 20))))
    )
    assert true > without + 0.05 and random > without - 0.04

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import earmap
from earmap import EarmapError

LEVELS = st.sampled_from(["ratio", "interval", "ordinal"])
SEEDS = st.integers(0, 1000)


def distances(seed, size=9, noise=0.0):
    rng = np.random.default_rng(seed)
    true = pdist(rng.normal(size=(size, 2)))
    return squareform(true * np.exp(noise * rng.normal(size=len(true))))


@given(seed=SEEDS, size=st.sampled_from([3, 5, 12, 80]))
def test_true_distances_are_recovered_in_their_units(seed, size):
    matrix = distances(seed, size)
    fit = earmap.smacof(matrix, starts=1)
    assert fit.stress1 < 1e-3
    assert pdist(fit.coordinates) == pytest.approx(squareform(matrix), abs=0.01)


@given(seed=SEEDS, unit=st.sampled_from([1e-6, 7, 1e9]))
def test_the_unit_and_the_order_of_the_stimuli_change_nothing(seed, unit):
    matrix, order = distances(seed, noise=0.15), np.random.default_rng(seed).permutation(9)
    fit, other = earmap.smacof(matrix), earmap.smacof(unit * matrix[np.ix_(order, order)])
    assert other.stress1 == pytest.approx(fit.stress1, abs=1e-5)
    assert other.coordinates / unit == pytest.approx(fit.coordinates[order], abs=0.01)


@given(seed=SEEDS)
def test_each_level_ignores_what_it_should(seed):
    matrix = distances(seed, noise=0.15)
    for level, changed in [("interval", 3 * matrix + 5), ("ordinal", matrix**2)]:
        np.fill_diagonal(changed, 0)
        fits = [earmap.smacof(each, level=level, starts=10) for each in (matrix, changed)]
        assert fits[0].stress1 == pytest.approx(fits[1].stress1, abs=0.003)


@given(seed=SEEDS, level=LEVELS)
def test_a_gap_is_a_weight_of_zero_whatever_the_value_was(seed, level):
    matrix, weights = distances(seed, noise=0.15), np.full((9, 9), 4.0)
    gapped = matrix.copy()
    gapped[0, 1] = gapped[1, 0] = np.nan
    matrix[0, 1] = matrix[1, 0] = 1e6
    weights[0, 1] = weights[1, 0] = 0
    first = earmap.smacof(gapped, level=level, starts=4)
    second = earmap.smacof(matrix, weights=weights, level=level, starts=4)
    assert first.stress1 == pytest.approx(second.stress1, abs=1e-4)


def test_a_zero_is_a_value_and_not_a_gap():
    matrix = distances(1)
    far = np.unravel_index(matrix.argmax(), matrix.shape)
    matrix[far] = matrix[far[::-1]] = 0
    assert earmap.smacof(matrix).stress1 > 0.1


def test_the_map_is_on_principal_axes_and_the_seed_fixes_it():
    matrix = distances(2, 19, noise=0.5)
    points = earmap.smacof(matrix, dimensions=3, seed=5).coordinates
    spread = np.cov(points.T)
    assert spread == pytest.approx(np.diag(np.sort(np.diag(spread))[::-1]), abs=1e-9)
    assert (points.max(axis=0) > -points.min(axis=0)).all()
    assert np.array_equal(points, earmap.smacof(matrix, dimensions=3, seed=5).coordinates)


def test_frames_are_matched_by_name_and_left_unchanged():
    names = list("abcdefghi")
    frame = pd.DataFrame(distances(3), names, names)
    before = frame.copy()
    fit = earmap.smacof(frame[names[::-1]])
    assert fit.stress1 < 1e-3 and list(fit.coordinate_table().index) == names
    assert frame.equals(before)


def with_cell(row, column, value):
    matrix = distances(0, 4)
    matrix[row, column] = value
    return matrix


@pytest.mark.parametrize(
    ("matrix", "options", "cause"),
    [
        (with_cell(0, 1, 99), {}, "the other way round"),
        (with_cell(0, 1, -1), {}, "0 or more"),
        (9 - distances(0, 4), {}, "as similarities are"),
        (np.zeros((4, 4)), {}, "nothing to map"),
        (np.ones((3, 4)), {}, "square"),
        (distances(0, 3), {"dimensions": 3}, "at least 4 stimuli"),
        (distances(0, 4), {"level": "metric"}, "must be one of"),
        (distances(0, 4), {"weights": np.kron(np.eye(2), np.ones((2, 2)))}, "no joint space"),
        (np.broadcast_to(1.0, (5001, 5001)), {}, "at most 5,000"),
    ],
)
def test_what_cannot_be_scaled_is_explained(matrix, options, cause):
    with pytest.raises(EarmapError, match=cause):
        earmap.smacof(matrix, **options)

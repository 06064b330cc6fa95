"""The tests and regions that say how far a map can be trusted, against known truths."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import earmap
from benchmarks.panels import Panel, coverage


@pytest.mark.parametrize(
    "panel", [Panel(stimuli=12), Panel(stimuli=12, listeners=10, personal=0.15, rounded=True)]
)
def test_95_percent_regions_cover_the_truth_90_to_98_percent_of_the_time(panel):
    assert 0.90 <= coverage(panel, 40, np.random.default_rng(0), starts=8).mean() <= 0.98


def test_the_permutation_test_passes_structure_and_one_noise_in_twenty():
    rng = np.random.default_rng(0)

    def p(pairs):
        return earmap.permutation_test(squareform(pairs), permutations=99, seed=rng).p

    noise = np.array([p(rng.random(45)) for _ in range(100)])
    assert np.mean(noise <= 0.05) <= 0.09 and 0.4 < noise.mean() < 0.6
    assert p(pdist(rng.normal(size=(10, 3)))) == 0.01


def test_the_scree_bends_at_the_true_dimensions_and_chance_does_not():
    table = earmap.scree(squareform(pdist(np.random.default_rng(1).normal(size=(19, 3)))))
    assert table.stress1[1] > 0.05 and table.stress1[2] < 0.001
    assert table.random_mean.is_monotonic_decreasing and (table.random_low > table.stress1).all()


def test_indscal_finds_the_axes_and_each_listeners_weights():
    rng = np.random.default_rng(2)
    points, weights = rng.normal(size=(10, 2)) * [2, 1], np.exp(0.4 * rng.normal(size=(6, 2)))
    matrices = np.array([squareform(pdist(points * each)) for each in weights])
    matrices[0, 1, 2] = matrices[0, 2, 1] = np.nan
    fit = earmap.indscal(matrices)
    assert fit.stress1 < 0.002
    assert np.abs(np.corrcoef(fit.coordinates.T, points.T).diagonal(2)).min() > 0.999
    found, true = (np.log(each[:, 0] / each[:, 1]) for each in (fit.listener_weights, weights))
    assert found - found.mean() == pytest.approx(true - true.mean(), abs=0.01)


def test_procrustes_undoes_moving_mirroring_and_scaling():
    points = np.random.default_rng(3).normal(size=(7, 2))
    assert earmap.procrustes(3 * points[:, ::-1] + 5, points) == pytest.approx(points)

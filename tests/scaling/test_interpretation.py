import numpy as np
import pandas as pd
import pytest
from scipy import stats

import earmap

rng = np.random.default_rng(0)
NAMES = [f"s{number}" for number in range(30)]
POINTS = pd.DataFrame(rng.normal(size=(30, 3)), NAMES, ["dim1", "dim2", "dim3"])
NOISE = pd.DataFrame(rng.normal(size=(30, 40)), NAMES).add_prefix("noise")


def test_correlations_are_scipys_over_the_stimuli_that_have_the_feature():
    features = NOISE.iloc[:, :4].assign(constant=1.0, bright=POINTS.dim1 + NOISE.noise9)
    features.iloc[:5, 0] = np.nan
    table = earmap.correlate_features(features.iloc[::-1], POINTS)
    assert table.query("feature == 'constant'")[["r", "p", "q"]].isna().all(axis=None)
    tested = table.dropna()
    assert len(tested) == 15
    for row in tested.itertuples():
        known = features[row.feature].dropna()
        theirs = stats.pearsonr(known, POINTS.loc[known.index, f"dim{row.dimension}"])
        ours = row.r, row.p, row.ci_low, row.ci_high
        assert ours == pytest.approx((*theirs, *theirs.confidence_interval()))
    assert tested.q.tolist() == pytest.approx(stats.false_discovery_control(tested.p))


def test_an_arrow_points_up_its_feature_however_the_map_is_turned():
    features = pd.DataFrame({"exact": POINTS @ [0.6, 0, -0.8], "rough": POINTS.dim2 + NOISE.noise0})
    arrows = earmap.fit_arrows(features, POINTS)
    assert arrows.loc[0, ["dim1", "dim2", "dim3", "r"]].tolist() == pytest.approx([0.6, 0, -0.8, 1])
    turned = earmap.fit_arrows(features, POINTS @ stats.ortho_group.rvs(3, random_state=1))
    assert turned.loc[1, ["r", "p"]].tolist() == pytest.approx(arrows.loc[1, ["r", "p"]].tolist())
    r2 = arrows.r[1] ** 2
    assert arrows.p[1] == pytest.approx(stats.f.sf(r2 / 3 / ((1 - r2) / 26), 3, 26))


def test_cross_validation_credits_real_features_and_not_many_random_ones():
    assert earmap.regress_dimensions(NOISE, POINTS).r2.max() < 0.15
    r2 = earmap.regress_dimensions(NOISE.iloc[:, :8].add(3 * POINTS.dim1, axis=0), POINTS).r2
    assert r2.dim1 > 0.9 and r2[["dim2", "dim3"]].max() < 0.15

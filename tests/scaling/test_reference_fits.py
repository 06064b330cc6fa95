"""Every fit of R's smacof is matched or beaten."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

import earmap

LEVELS = ["ratio", "interval", "ordinal"]


@pytest.fixture(scope="module")
def fits(data):
    return json.loads((data / "reference" / "smacof" / "fits.json").read_bytes())


def matrix_and_weights(data, name):
    file = "kinshipdelta.csv" if name == "kinship" else "ekman_dissimilarity.csv"
    matrix = pd.read_csv(data / "reference" / "smacof" / file, index_col=0).astype(float)
    if name == "ekman_na":
        for first, second in [(0, 4), (2, 8)]:
            matrix.iloc[first, second] = matrix.iloc[second, first] = np.nan
    return matrix, 1 / matrix if name == "ekman_w" else None


@pytest.mark.parametrize(
    ("name", "level", "dimensions"),
    list(product(["ekman", "kinship", "ekman_na", "ekman_w"], LEVELS, [2, 3])),
)
def test_smacof(data, fits, name, level, dimensions):
    matrix, weights = matrix_and_weights(data, name)
    fit = earmap.smacof(matrix, dimensions=dimensions, weights=weights, level=level)
    theirs = fits[f"{name}_{level}_{dimensions}"]["tight"]["stress"]
    assert 0.7 * theirs < fit.stress1 <= theirs + 0.0005
    # The stress is that of the coordinates returned, worked out here from its definition.
    pairs = fit.shepard()
    misfit = np.average((pairs.disparity - pairs.distance) ** 2, weights=pairs.weight)
    size = np.average(pairs.disparity**2, weights=pairs.weight)
    assert np.sqrt(misfit / size) == pytest.approx(fit.stress1)
    assert (pairs.disparity.diff().dropna() > -1e-9).all()


def test_stress_per_stimulus(data, fits):
    fit = earmap.smacof(matrix_and_weights(data, "ekman")[0])
    theirs = fits["ekman_ratio_2"]["tight"]["spp"]
    assert fit.stress_per_stimulus.tolist() == pytest.approx(theirs, abs=0.02)


@pytest.mark.parametrize("level", LEVELS)
def test_indscal(data, fits, level):
    fit = earmap.indscal(earmap.read_ratings(data / "ratings" / "helm-colours.csv"), level=level)
    theirs = fits[f"helm_indscal_{level}"]["stress"]
    assert 0.9 * theirs < fit.stress1 <= theirs + 0.0005

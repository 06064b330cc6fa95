"""How many ratings the model saves: `python -m benchmarks.estimation PART...`.

`real` estimates from k ratings a pair of half the listeners, and correlates with the mean of the
other half. `simulated` counts the ratings needed for r = 0.85 with a known truth of 60 stimuli.
`plan` holds the forecasts of `earmap plan` against subsets of real listeners.
"""

import sys

import numpy as np
from scipy.spatial.distance import pdist

from analysis.design_coverage import coverage_of
from analysis.estimation import estimate_dissimilarity
from analysis.planning.forecast import Forecast
from analysis.planning.pilot import measure_pilot
from analysis.ratings import mean_matrix, pair_table
from analysis.ratings.files import read_ratings
from analysis.reliability import quick_reliability
from analysis.scaling import smacof
from benchmarks.harness import DATA, row
from benchmarks.simulated_ratings import (
    TRUTHS,
    answers,
    as_ratings,
    correlation,
    pairs_of,
    shares,
    some_for_each_pair,
)

FILES = ("lakatos-percussive", "lakatos-combined", "helm-colours")
WANTED_R = 0.85


def table_of(name):
    return pair_table(read_ratings(DATA / "ratings" / f"{name}.csv")).to_numpy().T


def plain_mean(ratings):
    means = pairs_of(mean_matrix(ratings))
    return np.where(np.isnan(means), np.nanmean(means), means)


def mds_of_mean(ratings):
    fit = smacof(mean_matrix(ratings), dimensions=3, weights=coverage_of(ratings).counts, starts=8)
    return pdist(fit.coordinates)


def model(ratings):
    return pairs_of(estimate_dissimilarity(ratings))


ESTIMATES = {"Plain mean": plain_mean, "3-D MDS": mds_of_mean, "Model": model}


def held_out_r(table, k, splits, rng):
    """The mean correlation of each estimate with the other half of the listeners."""
    scores = []
    for _ in range(splits):
        used, other = np.array_split(rng.permutation(table), 2)
        ratings = as_ratings(used, some_for_each_pair(used.shape, k, rng))
        scores.append([correlation(each(ratings), other.mean(0)) for each in ESTIMATES.values()])
    return np.mean(scores, axis=0)


def real(splits=60):
    row("Ratings", "k", *ESTIMATES)
    for name in FILES:
        for k in (1, 2, 3, 4, 6, 8):
            scores = held_out_r(table_of(name), k, splits, np.random.default_rng(0))
            row(name, k, *(f"{score:.3f}" for score in scores))


def ratings_needed(draw_truth, estimate, rng, stimuli=60, trials=100, studies=5):
    """Where the mean correlation with the truth passes 0.85, between panels of rising size."""
    sizes = [3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 64]
    truths = [draw_truth(stimuli, rng) for _ in range(studies)]
    panels = [(answers(t, sizes[-1], rng), shares(stimuli, sizes[-1], trials, rng)) for t in truths]
    reached = []
    for size in sizes:
        found = [estimate(as_ratings(table[:size], kept[:size])) for table, kept in panels]
        reached.append(np.mean(list(map(correlation, found, truths))))
        if reached[-1] >= WANTED_R:
            return trials * np.interp(WANTED_R, reached[-2:], sizes[: len(reached)][-2:])
    return np.inf


def simulated():
    row("Truth", *ESTIMATES, "Model / plain mean")
    for name, draw in TRUTHS.items():
        needs = [ratings_needed(draw, one, np.random.default_rng(1)) for one in ESTIMATES.values()]
        row(name, *(f"{each:,.0f}" for each in needs), f"{needs[2] / needs[0]:.2f}")


def forecast_errors(table, size, rng, subsets=100):
    """Forecasts of a subset's alpha from all listeners, and from a pilot of five others."""
    whole, pairs = measure_pilot(as_ratings(table)), table.shape[1]
    alphas, from_pilots = [], []
    for _ in range(subsets):
        shuffled = rng.permutation(table)
        alphas.append(quick_reliability(as_ratings(shuffled[:size])).value)
        pilot = measure_pilot(as_ratings(shuffled[-5:]))
        from_pilots.append(Forecast(pilot.stimuli, pairs, pilot.agreement).of_mean(size))
    predicted = Forecast(whole.stimuli, pairs, whole.agreement).of_mean(size)
    return predicted, np.mean(alphas), np.mean(np.abs(np.subtract(from_pilots, alphas)))


def plan():
    row("Ratings", "Listeners", "Forecast", "Mean alpha", "Mean error from a pilot of 5")
    for name in FILES[:2]:
        for size in (2, 3, 5, 8, 12):
            figures = forecast_errors(table_of(name), size, np.random.default_rng(0))
            row(name, size, *(f"{figure:.3f}" for figure in figures))


if __name__ == "__main__":
    for part in sys.argv[1:] or ["real", "simulated", "plan"]:
        {"real": real, "simulated": simulated, "plan": plan}[part]()

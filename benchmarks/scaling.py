"""`earmap.smacof` beside scikit-learn's, and the confidence regions' speed and coverage.

`python -m benchmarks.scaling PART...`, where the parts are `speed` and `coverage`.
"""

import sys
from functools import partial

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn import manifold

import earmap
from benchmarks.harness import Timing, report, row, time_call
from benchmarks.panels import Panel, coverage

PANELS = {
    "20 listeners": Panel(),
    "8 listeners": Panel(listeners=8),
    "9 points, personal bias and weights": Panel(personal=0.15, rounded=True),
    "The same, with a third dimension that the map lacks": Panel(
        personal=0.15, rounded=True, true_axes=(1, 0.8, 0.5)
    ),
    "40 listeners, a quarter of the pairs each": Panel(listeners=40, share=0.25, personal=0.15),
}


def noisy_matrix(size, rng):
    distances = pdist(rng.normal(size=(size, 4)) * [1, 0.8, 0.5, 0.3])
    return squareform(distances * np.exp(0.15 * rng.normal(size=len(distances))))


def stress1(matrix, points):
    given, fitted = squareform(matrix), pdist(points)
    return np.sqrt(1 - (given @ fitted) ** 2 / (given @ given) / (fitted @ fitted))


def their_smacof(matrix, eps=1e-6):
    """From the classical start, as ours is."""
    start = manifold.ClassicalMDS(metric="precomputed").fit_transform(matrix)
    return manifold.smacof(matrix, init=start, n_init=1, eps=eps, max_iter=10_000)[0]


def one_start(matrix):
    """The peer gets the loosest tolerance that brings it within 0.00001 of our Stress-1."""
    ours = partial(earmap.smacof, matrix, starts=1)
    goal = ours().stress1 + 1e-5
    for eps in 10.0 ** np.arange(-4, -9, -0.5):
        if stress1(matrix, their_smacof(matrix, eps)) <= goal:
            break
    return time_call(ours).seconds, time_call(partial(their_smacof, matrix, eps), runs=3).seconds


def their_bootstrap(ratings, points, rng):
    for _ in range(1000):
        mean = ratings[rng.integers(len(ratings), size=len(ratings))].mean(axis=0)
        earmap.procrustes(manifold.smacof(mean, init=points, n_init=1)[0], points)


def speed():
    rng = np.random.default_rng(0)
    for size in (200, 1000):
        seconds = np.mean([one_start(noisy_matrix(size, rng)) for _ in range(5)], axis=0)
        report(f"`earmap.smacof`, one start, {size:,} items", *map(Timing, seconds))
    for size in (19, 60):
        panel = Panel(stimuli=size, listeners=21, true_axes=(1, 0.8, 0.5), personal=0.15)
        ratings = panel.study(panel.stimulus_points(rng), rng)
        points = earmap.smacof(ratings.mean(axis=0)).coordinates
        ours = time_call(partial(earmap.bootstrap_regions, ratings, points, resamples=1000))
        peer = time_call(partial(their_bootstrap, ratings, points, rng), runs=1)
        report(f"1,000 bootstrap refits of {size} items", ours, peer)


def covered():
    row("Simulated panel", "Regions that hold the truth")
    for name, panel in PANELS.items():
        row(name, f"{coverage(panel, 150, np.random.default_rng(1)).mean():.1%}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["speed", "coverage"]:
        {"speed": speed, "coverage": covered}[part]()

"""How far the report can be believed: `python -m benchmarks.report_accuracy PART...`.

`timbre` looks for brightness and attack in five published studies. `reliability` checks the
estimate for incomplete designs against the truth. `noise` counts the reports that claim what is
not there; it takes some minutes.
"""

import sys
import tempfile

import numpy as np
import pandas as pd

from analysis.explanation import explain_by_features
from analysis.features import extract_features
from analysis.recipe import analyse_ratings
from analysis.reliability import fit_cells, quick_reliability
from analysis.report.contents import Section
from analysis.report.findings import section_findings
from benchmarks.harness import DATA, row
from benchmarks.simulated_ratings import answers, as_ratings, city_block, euclidean, shares
from earmap_core.settings.analysis import AnalysisSettings
from experiment.study_report import analyse


def timbre():
    row("Study", "Stimuli", "Best feature", "Centroid", "Brightness above 1500 Hz", "Attack time")
    for folder in sorted((DATA / "timbre").iterdir()):
        with tempfile.TemporaryDirectory() as out:
            matrix = folder / "dissimilarity.csv"
            report = analyse(matrix, audio=folder, scale="dissimilarity", out=out)
            arrows = pd.read_csv(report.folder / "tables" / "arrows.csv", index_col="feature")
        shown = [arrows.index[0], "centroid_mean", "brightness1500_mean", "attack_time_mean"]
        best, *usual = (f"{each.r:.2f} ({each.q:.3f})" for each in arrows.loc[shown].itertuples())
        row(folder.name, report.results["stimuli"], f"{shown[0]} {best}", *usual)


def reliability(runs=300):
    """The truth is the squared correlation of the pairs' levelled means with their true values."""
    row("Stimuli", "Listeners", "Pairs each", "True", "Estimate", "Interval covers")
    rng = np.random.default_rng(0)
    for stimuli, listeners, trials in ((19, 21, 171), (19, 20, 40), (30, 30, 44), (60, 40, 90)):
        truth, kept = city_block(stimuli, rng), shares(stimuli, listeners, trials, rng)
        # What endless listeners would say, in the order in which the pairs are numbered.
        heard = answers(truth, 5000, rng).mean(axis=0)[pd.unique(np.nonzero(kept)[1])]
        true, estimates = [], []
        for _ in range(runs):
            ratings = as_ratings(answers(truth, listeners, rng), kept)
            cells = fit_cells(ratings)
            means = np.bincount(cells.pair, cells.levelled) / np.bincount(cells.pair)
            true.append(np.corrcoef(means, heard)[0, 1] ** 2)
            estimates.append(quick_reliability(ratings))
        covers = np.mean([e.ci[0] <= t <= e.ci[1] for e, t in zip(estimates, true, strict=True)])
        mean = np.mean([each.value for each in estimates])
        row(stimuli, listeners, trials, f"{np.mean(true):.3f}", f"{mean:.3f}", f"{covers:.0%}")


def noise(runs=200):
    row("Ratings", "Reports", "Claim a structure", "Claim a correlate")
    features = extract_features(DATA / "timbre" / "Lakatos2000_Perc")
    rng, size = np.random.default_rng(0), len(features)
    nothing, some = np.zeros(size * (size - 1) // 2), shares(size, 20, 40, rng)
    cases = {
        "Noise, 21 listeners": lambda: as_ratings(answers(nothing, 21, rng)),
        "Noise, 20 listeners with 40 pairs each": lambda: as_ratings(
            answers(nothing, 20, rng), some
        ),
        "Noise, one mean matrix": lambda: as_ratings(answers(nothing, 21, rng).mean(0)[None]),
        "A real structure, unrelated to the sounds": lambda: as_ratings(
            answers(euclidean(size, rng), 21, rng).mean(0)[None]
        ),
    }
    for name, draw in cases.items():
        structures = correlates = 0
        for seed in range(runs):
            analysis = analyse_ratings(draw(), AnalysisSettings(bootstraps=100), seed=seed)
            points = analysis.map.fullest.coordinate_table()
            named = features.set_axis(points.index)
            acoustics = explain_by_features(named, points, analysis.trusted_p, seed)
            said = " ".join(section_findings(Section(0, None, analysis, named, acoustics)))
            structures += "have a spatial structure" in said
            correlates += "goes with" in said or "accounts " in said
        row(name, runs, structures, correlates)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["timbre", "reliability", "noise"]:
        {"timbre": timbre, "reliability": reliability, "noise": noise}[part]()

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import earmap
from analysis.explanation import explain_by_features
from analysis.features import FEATURE_LABELS
from analysis.groups import compare_groups
from analysis.recipe import analyse_ratings
from analysis.report.contents import Section
from analysis.report.findings import section_findings
from earmap_core.settings.analysis import AnalysisSettings
from tests.report.panels import panel, ratings_of, saved, strict_json

QUICK = AnalysisSettings(permutations=99, bootstraps=100)

pytestmark = pytest.mark.usefixtures("no_drawing")


def test_noise_seldom_gives_a_finding_even_with_a_feature_that_fits_its_map():
    claims = 0
    for seed in range(20):
        noise = ratings_of(panel(7, 1, signal=0, noise=2, seed=seed))
        analysis = analyse_ratings(noise, QUICK, seed=seed)
        points = analysis.map.fullest.coordinate_table()
        features = points.set_axis(list(FEATURE_LABELS)[:3], axis="columns")
        acoustics = explain_by_features(features, points, analysis.trusted_p)
        said = " ".join(section_findings(Section(0, None, analysis, features, acoustics)))
        assert ("goes with" in said) == ("not to be trusted" not in said)
        claims += "goes with" in said
    assert claims <= 3


def test_the_models_smoothing_never_flatters_the_fit():
    analysis = analyse_ratings(ratings_of(panel(14, 10, signal=0, noise=2, share=0.3)), QUICK)
    assert analysis.estimate is not None
    assert analysis.verdict != "structured"
    assert analysis.structure_p > 0.05
    fit = analysis.map.fits[2]
    heard, weights = (
        squareform(each, checks=False) for each in (analysis.observed, analysis.coverage.counts)
    )
    misfit = np.nansum(weights * (heard - pdist(fit.coordinates)) ** 2)
    assert fit.stress1 == pytest.approx(np.sqrt(misfit / np.nansum(weights * heard**2)))


@pytest.mark.parametrize(
    ("share", "estimate", "used", "words"),
    [
        (1, None, "mean", "plain mean"),
        (0.96, None, "mean", "plain mean"),
        (0.5, None, "model", "estimated by a model"),
        (0.5, "mean", "mean", "plain mean"),
    ],
)
def test_it_says_which_estimate_it_used(tmp_path, share, estimate, used, words):
    file = saved(panel(8, share=share), tmp_path)
    report = earmap.analyse(file, estimate=estimate, out=tmp_path / "out")
    assert (report.results["estimate"], report.results["verdict"]) == (used, "structured")
    assert words in report.findings[1] and words in report.results["methods"]
    assert (report.folder / "tables/standard_error.csv").exists() == (used == "model")


@pytest.mark.parametrize(
    ("frame", "headline"),
    [
        (panel(2), "at least three stimuli"),
        (panel(3), "not to be trusted"),
        (panel(4, 2), "not to be trusted"),
        (panel(3, 1), "not to be trusted"),
        (panel(6).assign(dissimilarity=0), "same mean rating"),
        (panel(6, share=0.5).assign(dissimilarity=5), "same mean rating"),
    ],
)
def test_tiny_and_constant_ratings(tmp_path, frame, headline):
    report = earmap.analyse(saved(frame, tmp_path), out=tmp_path / "out")
    assert headline in report.findings[0]
    assert strict_json(report.folder / "results.json") == report.results
    assert "nan" not in " ".join([*report.findings, report.results["methods"]]).split()


def test_listeners_are_excluded_only_when_told_and_are_listed(tmp_path):
    frame = panel(8, 6)
    frame.loc[frame.participant == "P2", "dissimilarity"] = 4
    frame["status"] = np.where(frame.participant == "P6", "unfinished", "finished")
    file, out = saved(frame, tmp_path), tmp_path / "out"
    results = earmap.analyse(file, out=out).results
    assert (results["listeners"], list(results["flagged"])) == (5, ["P2"])
    assert results["left_out"] == {"P6": "did not finish"}

    report = earmap.analyse(file, out=out, exclude="P1", exclude_flagged=True, include="unfinished")
    assert report.results["listeners"] == 4
    assert report.results["left_out"] == {
        "P1": "excluded by name",
        "P2": "flagged: gave the same answer in 100% of trials",
    }
    assert "excluded by name" in report.page.read_text(encoding="utf-8")
    with pytest.raises(earmap.EarmapError, match="no participant 'P9'"):
        earmap.analyse(file, out=out, exclude="P9")


def test_groups_that_hear_differently_are_told_apart():
    def group(name, **options):
        return ratings_of(panel(**options).assign(participant=lambda rows: name + rows.participant))

    groups = {"x": group("x"), "y": group("y", seed=1), "z": group("z", seed=2, space=1)}
    p = compare_groups(groups).set_index(["first", "second"]).p
    assert p["x", "y"] > 0.05 > max(p["x", "z"], p["y", "z"])
    assert compare_groups({"x": groups["x"], "again": groups["x"]}).p.isna().all()


def test_separate_sets_can_be_analysed_without_a_column_for_them(tmp_path):
    file = saved(pd.concat([panel(list("abcd"), 2), panel(list("wxyz"), 2)]), tmp_path)
    report = earmap.analyse(file, out=tmp_path / "out", by="set")
    assert list(report.results["groups"]) == ["1", "2"]
    points = pd.read_csv(report.folder / "groups/02-2/coordinates_2d.csv")
    assert list(points.stimulus) == list("wxyz")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"by": "age"}, "no column 'age'"), ({"level": "rank"}, "level is 'rank'")],
)
def test_wrong_options_are_named(tmp_path, options, message):
    with pytest.raises(earmap.EarmapError, match=message):
        earmap.analyse(saved(panel(), tmp_path), out=tmp_path / "out", **options)


def test_listeners_offsets_are_not_taken_for_a_structure_where_nobody_shares_a_pair():
    rng, (first, second) = np.random.default_rng(0), np.triu_indices(14, 1)
    heard = 4 + rng.normal(0, 1.5, 14)[first] + rng.normal(0, 0.5, len(first))
    names = pd.DataFrame({"participant": first, "a": first, "b": second}).astype(str)
    analysis = analyse_ratings(ratings_of(names.assign(dissimilarity=heard.clip(0, 8))), QUICK)
    assert analysis.verdict == "unreliable"
    assert "cannot be checked" in section_findings(Section(0, None, analysis))[0]


def test_chance_is_set_against_the_fit_that_was_tested():
    analysis = analyse_ratings(ratings_of(panel(12, 8, share=0.4)), QUICK)
    direct = earmap.smacof(analysis.observed, weights=analysis.coverage.counts).stress1
    said = " ".join(section_findings(Section(0, None, analysis)))
    assert f"fitted to the plain means reach {direct:.3f} and" in said


def test_a_stimulus_with_next_to_no_ratings_is_named():
    frame = panel(8, 8)
    frame.loc[0, "a"] = "typo"
    findings = section_findings(Section(0, None, analyse_ratings(ratings_of(frame), QUICK)))
    assert any(sentence.startswith("Hardly rated") and "typo" in sentence for sentence in findings)


def test_the_two_maps_run_the_same_way(data):
    ratings = earmap.read_ratings(data / "ratings" / "lakatos-percussive.csv")
    flat, solid = (fit.coordinates for fit in analyse_ratings(ratings, QUICK).map.fits.values())
    assert np.corrcoef(flat.T, solid.T).diagonal(2)[:2].min() > 0.8


def test_the_steps_take_plain_frames():
    frame = panel(6, 5)
    ratings = ratings_of(frame)
    assert earmap.reliability(frame) == earmap.reliability(ratings)
    assert earmap.indscal(frame).stress1 == earmap.indscal(ratings).stress1
    assert len(earmap.listener_quality(frame)) == 5
    points = earmap.indscal(frame).coordinate_table()
    assert earmap.procrustes(points.iloc[::-1], points) == pytest.approx(points.to_numpy())

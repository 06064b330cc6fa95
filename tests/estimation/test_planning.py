import numpy as np
import pytest

import earmap
from analysis.planning.stability import map_stability
from benchmarks import estimation
from benchmarks.simulated_ratings import answers, as_ratings, city_block, shares
from tests.experiment.studies import write_study


@pytest.mark.parametrize("name", ["lakatos-percussive", "lakatos-combined"])
def test_the_reliability_of_subsets_of_real_listeners_is_predicted(data, tmp_path, name):
    forecast = earmap.plan(data / "ratings" / f"{name}.csv", study=tmp_path).forecast
    table, rng = estimation.table_of(name), np.random.default_rng(0)
    for size in (3, 6, 12):
        subsets = (as_ratings(rng.permutation(table)[:size]) for _ in range(20))
        measured = np.mean([earmap.reliability(subset).value for subset in subsets])
        assert forecast.of_mean(size) == pytest.approx(measured, abs=0.03)


def test_with_no_pilot_the_papers_study_comes_back(run, tmp_path):
    output = run("plan", "--stimuli", 19, "--reliability", 0.94, "--study", tmp_path)
    assert "all 171 pairs, in about 21 min" in output and "assumed from Ferrer" in output
    assert "0.94: 21 listeners" in output
    assert not list(tmp_path.iterdir())


def test_a_share_of_minutes_is_what_the_server_would_deal(tmp_path):
    study = write_study(tmp_path, "[experiment]\nminutes_per_listener = 2\nrepeated_pairs = 3", 20)
    result = earmap.plan(study=study)
    assert result.minutes_each <= 2 and not result.complete
    assert result.listeners == result.listeners_for_model < result.listeners_for_mean
    assert earmap.simulate(study=study, listeners=1).ratings == result.forecast.pairs_each + 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "--stimuli N"),
        (["--stimuli", 501], "2 to 500"),
        (["--stimuli", 9, "--reliability", 90], "below 1"),
        (["--stimuli", 9, "--minutes", 0.1], "no time"),
        (["--stimuli", 9, "--minutes", 5, "--trials", 5], "not both"),
    ],
)
def test_what_cannot_be_planned_is_explained(run, tmp_path, options, cause):
    assert cause in run("plan", *options, "--study", tmp_path, ok=False)


def test_nothing_is_promised_from_listeners_who_disagree(run, data, tmp_path):
    pilot = [data / "ratings" / "songs-pilot.csv", "--range", 0, 100]
    assert "no more than chance" in run("plan", *pilot, "--study", tmp_path, ok=False)


def test_a_running_study_grows_stable_and_needs_fewer():
    rng = np.random.default_rng(0)
    table, kept = answers(city_block(20, rng), 60, rng), shares(20, 60, 60, rng)
    early, late = (map_stability(as_ratings(table[:size], kept[:size])) for size in (8, 60))
    assert early.map_agreement < 0.7 < late.map_agreement
    assert 8 + early.more_listeners == pytest.approx(27, abs=10) and late.more_listeners == 0
    assert map_stability(as_ratings(table[:1], kept[:1])) is None

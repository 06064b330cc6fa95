import numpy as np
import pandas as pd
import pytest

from analysis.ratings import mean_matrix
from analysis.ratings.files import read_ratings
from analysis.reliability import (
    CRONBACH,
    INCOMPLETE,
    fit_cells,
    quick_reliability,
    reliability,
    reliability_if_dropped,
)
from tests.report.panels import panel, ratings_of


@pytest.mark.parametrize(
    ("name", "alpha"), [("lakatos-percussive", 0.959318), ("lakatos-combined", 0.949889)]
)
def test_alpha_of_published_ratings(data, name, alpha):
    ratings = read_ratings(data / "ratings" / f"{name}.csv")
    full, quick = reliability(ratings), quick_reliability(ratings)
    assert full.method == CRONBACH
    assert [full.value, quick.value] == pytest.approx([alpha, alpha], abs=5e-7)
    assert quick.ci == pytest.approx(full.ci, abs=5e-4)


def test_alpha_if_dropped_is_alpha_without_that_listener():
    frame = panel(listeners=4, noise=2)
    without = [reliability(ratings_of(frame[frame.participant != f"P{n}"])) for n in (1, 2, 3, 4)]
    dropped = reliability_if_dropped(fit_cells(ratings_of(frame)))
    assert dropped == pytest.approx([each.value for each in without])


def test_with_few_shared_pairs_it_predicts_the_agreement_of_two_panels():
    def draw(seed):
        return ratings_of(panel(40, 30, noise=2, share=0.15, seed=seed))

    estimates, agreements = [], []
    for seed in range(0, 8, 2):
        first, second = draw(seed), draw(seed + 1)
        means = [mean_matrix(each).to_numpy()[np.triu_indices(40, 1)] for each in (first, second)]
        agreements.append(pd.Series(means[0]).corr(pd.Series(means[1])))
        estimates.append(reliability(first))
    assert {each.method for each in estimates} == {INCOMPLETE}
    assert np.mean([e.value for e in estimates]) == pytest.approx(np.mean(agreements), abs=0.04)


def test_listeners_offsets_are_not_taken_for_agreement():
    frame = panel(30, 30, signal=0, share=0.1)
    frame["dissimilarity"] += frame.participant.str[1:].astype(int)
    found = reliability(ratings_of(frame))
    assert found.ci[0] < 0 < found.ci[1]


def test_there_is_none_without_a_second_opinion_or_variation():
    frame = panel()
    own_pairs = frame.assign(pair=[frozenset(p) for p in zip(frame.a, frame.b, strict=True)])
    for lacking in (
        frame[frame.participant == "P1"],
        frame.assign(dissimilarity=3.0),
        own_pairs.sample(frac=1, random_state=0).drop_duplicates("pair"),
        panel(2),
    ):
        assert reliability(ratings_of(lacking)) is None


def test_exact_agreement_is_one():
    one = panel(listeners=1)
    found = reliability(ratings_of(pd.concat([one, one.assign(participant="P2")])))
    assert [found.value, *found.ci] == pytest.approx([1, 1, 1])

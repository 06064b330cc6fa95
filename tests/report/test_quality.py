import numpy as np
import pandas as pd
import pytest

from analysis.order_effects import order_effects
from analysis.quality import listener_quality
from analysis.ratings import Ratings, pair_table
from analysis.ratings.files import read_ratings
from tests.report.panels import panel, ratings_of


def careful_panel():
    frame = panel(12, 10).assign(response_ms=900.0)
    again = frame[frame.position < 10].rename(columns={"a": "b", "b": "a"})
    identical = frame[frame.position < 4].assign(b=lambda rows: rows.a, dissimilarity=0.0)
    extras = [again.assign(role="again"), identical.assign(role="identical")]
    return pd.concat([frame.assign(role="main"), *extras], ignore_index=True)


def test_careful_listeners_are_not_flagged():
    assert not listener_quality(ratings_of(careful_panel())).flagged.any()


def test_a_dissimilarity_scale_may_start_at_one():
    frame = careful_panel()
    checks = listener_quality(Ratings(frame.assign(dissimilarity=frame.dissimilarity + 1), span=9))
    assert (checks.identical_missed == 0).all()


@pytest.mark.parametrize(
    ("role", "column", "spoil", "reason"),
    [
        ("main|again", "dissimilarity", lambda rows: 8 - rows.dissimilarity, "backwards"),
        ("main|again", "dissimilarity", lambda rows: 4.0, "same answer in 100%"),
        ("again", "dissimilarity", lambda rows: (rows.dissimilarity + 4) % 8, "repeated pairs"),
        ("identical", "dissimilarity", lambda rows: 3.0, "4 of 4 identical"),
        (".*", "response_ms", lambda rows: 90.0, "median 90 ms"),
        ("main", "dissimilarity", lambda rows: rows.dissimilarity + rows.position / 15, "drifted"),
    ],
)
def test_each_fault_is_flagged_with_its_reason(role, column, spoil, reason):
    frame = careful_panel()
    rows = (frame.participant == "P3") & frame.role.str.fullmatch(role)
    frame.loc[rows, column] = spoil(frame[rows])
    flagged = listener_quality(ratings_of(frame)).query("flagged")
    assert list(flagged.participant) == ["P3"]
    assert reason in flagged.reasons.item()


def test_correlation_with_the_rest():
    ratings = ratings_of(panel())
    table = pair_table(ratings)
    expected = [table[name].corr(table.drop(columns=name).mean(axis=1)) for name in table]
    assert list(listener_quality(ratings).r_with_rest) == pytest.approx(expected)


def test_another_condition_is_not_a_repeat():
    frame = pd.concat([panel(space=n).assign(condition=str(n)) for n in (0, 1)])
    assert (listener_quality(ratings_of(frame), by="condition").repeats == 0).all()


def test_the_singers_whom_the_authors_dropped_are_flagged(data):
    checks = listener_quality(read_ratings(data / "ratings" / "singing.csv"))
    reasons = checks.set_index("participant").reasons
    assert all("identical" in reasons[name] for name in ("P52", "P53"))
    assert all("repeated" in reasons[name] for name in ("P11", "P52"))
    assert checks.flagged.mean() < 0.15


def test_order_effects_are_found_where_they_are():
    frame = panel(10, 16)
    none = order_effects(ratings_of(frame))
    assert min(none.first_sound_p, none.drift_p) > 0.05
    asymmetric = frame.assign(dissimilarity=frame.dissimilarity + (frame.a < frame.b))
    assert order_effects(ratings_of(asymmetric)).first_sound_p < 0.001
    tiring = order_effects(ratings_of(frame.eval("dissimilarity = dissimilarity + position / 44")))
    assert tiring.drift == pytest.approx(1, abs=0.25)
    assert tiring.drift_p < 0.001


def test_order_effects_are_unknown_without_order():
    frame = panel()
    a, b = np.sort(frame[["a", "b"]].to_numpy(), axis=1).T
    found = order_effects(ratings_of(frame.assign(a=a, b=b).drop(columns="position")))
    assert (found.first_sound_p, found.drift) == (None, None)

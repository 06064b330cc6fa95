"""Checks on each listener. A flag is a reason to look; nobody is excluded here."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analysis.order_effects import listener_drift
from analysis.ratings import Ratings
from analysis.ratings.frames import ratings_from
from analysis.reliability import Cells, fit_cells, reliability_if_dropped
from earmap_core.settings.analysis import AnalysisSettings

# A check flags nobody on less evidence than this.
MIN_SHARED_PAIRS = 20
MIN_TRIALS = 10
_MIN_REPEATS = 3
_MIN_IDENTICAL_MISSED = 3

# As shares of the scale.
_APART = 0.1
_FAR_APART = 0.3
_FLAT_SD = 0.03
_LARGE_DRIFT = 0.3


def listener_quality(
    ratings: Ratings | pd.DataFrame,
    settings: AnalysisSettings | None = None,
    *,
    by: str | None = None,
) -> pd.DataFrame:
    """One row a listener: what each check measured, `flagged`, and the `reasons` in words.

    `sd`, `repeat_error`, `identical_mean` and `drift` are shares of the scale, or of the range
    of all ratings where the scale is unknown. A check that the data do not allow is NaN.
    A pair that is rated again under another value of the column `by` is not a repeat.
    """
    ratings, settings = ratings_from(ratings), settings or AnalysisSettings()
    frame, cells = _on_unit_scale(ratings), fit_cells(ratings)
    different = frame[frame["a"] != frame["b"]]
    answers = different.groupby("participant")["dissimilarity"]
    commonest = answers.value_counts().groupby("participant").max()
    times = frame.get("response_ms", pd.Series(np.nan, frame.index)).astype(float)
    table = pd.DataFrame(
        {
            "trials": frame.groupby("participant").size(),
            **_agreement(cells, ratings.listeners),
            "alpha_if_dropped": pd.Series(reliability_if_dropped(cells), ratings.listeners),
            **_repeats(different, by),
            **_identical_pairs(frame),
            "same_answer_share": commonest / answers.size(),
            "sd": answers.std(),
            "median_response_ms": times.groupby(frame["participant"]).median(),
            **listener_drift(frame),
        },
        index=pd.Index(ratings.listeners, name="participant"),
    ).reset_index()
    counts = ["shared_pairs", "repeats", "identical_pairs", "identical_missed"]
    table[counts] = table[counts].fillna(0).astype(int)
    reasons = ["; ".join(_reasons(row, settings)) for row in table.itertuples()]
    return table.assign(flagged=list(map(bool, reasons)), reasons=reasons)


def _reasons(row: Any, settings: AnalysisSettings) -> Iterator[str]:
    if row.shared_pairs >= MIN_SHARED_PAIRS and row.r_with_rest < settings.min_agreement:
        if row.r_with_rest < -0.3:
            yield f"may have used the scale backwards (r = {row.r_with_rest:.2f} with the others)"
        else:
            yield f"does not agree with the others (r = {row.r_with_rest:.2f})"
    if row.repeats >= _MIN_REPEATS and row.repeat_error > settings.max_repeat_error:
        yield f"ratings of repeated pairs differ by {row.repeat_error:.0%} of the scale"
    enough = row.identical_missed >= _MIN_IDENTICAL_MISSED or row.identical_mean > _FAR_APART
    if enough and row.identical_missed > settings.max_identical_missed * row.identical_pairs:
        yield f"rated {row.identical_missed} of {row.identical_pairs} identical pairs apart"
    if row.trials >= MIN_TRIALS and row.same_answer_share > settings.max_same_answer:
        yield f"gave the same answer in {row.same_answer_share:.0%} of trials"
    elif row.trials >= MIN_TRIALS and 0 < row.sd < _FLAT_SD:
        yield f"ratings hardly vary (SD {row.sd:.1%} of the scale)"
    if row.median_response_ms < settings.min_response_ms:
        yield f"answered very fast (median {row.median_response_ms:.0f} ms)"
    if abs(row.drift) > _LARGE_DRIFT and row.drift_p < 0.001:
        yield f"ratings drifted by {abs(row.drift):.0%} of the scale during the run"


def _on_unit_scale(ratings: Ratings) -> pd.DataFrame:
    """The ratings with 0 at "most alike" and 1 at the other end of the scale."""
    values = ratings.frame["dissimilarity"]
    # Dissimilarities are used as they are, so their scale may start at 1.
    low = 1 if values.min() == 1 else 0
    width = (ratings.span or values.max()) - low
    return ratings.frame.assign(dissimilarity=(values - low) / (width or 1))


def _agreement(cells: Cells, listeners: list[str]) -> dict[str, pd.Series]:
    """Each listener's correlation with the mean of the others who rated the same pairs."""
    others = np.bincount(cells.pair)[cells.pair] - 1
    rest = np.bincount(cells.pair, cells.levelled)[cells.pair] - cells.levelled
    shared = pd.DataFrame(
        {
            "participant": np.array(listeners, dtype=object)[cells.listener],
            "x": cells.value,
            "y": rest / np.maximum(others, 1),
        }
    )[others > 0]
    return {
        "shared_pairs": shared.groupby("participant").size(),
        "r_with_rest": _correlations(shared),
    }


def _repeats(frame: pd.DataFrame, by: str | None) -> dict[str, pd.Series]:
    """Compare each rating with the listener's previous one of that pair, in either order."""
    forward = frame["a"] < frame["b"]
    keys = [
        frame["participant"],
        frame["a"].where(forward, frame["b"]),
        frame["b"].where(forward, frame["a"]),
        *([frame[by]] if by else []),
    ]
    previous = frame["dissimilarity"].groupby(keys, dropna=False).shift()
    again = frame[["participant"]].assign(x=previous, y=frame["dissimilarity"]).dropna()
    squares = ((again["x"] - again["y"]) ** 2).groupby(again["participant"])
    return {
        "repeats": squares.size(),
        "repeat_r": _correlations(again),
        "repeat_error": squares.mean() ** 0.5,
    }


def _identical_pairs(frame: pd.DataFrame) -> dict[str, pd.Series]:
    same = frame[frame["a"] == frame["b"]]
    values = same.groupby("participant")["dissimilarity"]
    return {
        "identical_pairs": values.size(),
        "identical_missed": (same["dissimilarity"] > _APART).groupby(same["participant"]).sum(),
        "identical_mean": values.mean(),
    }


def _correlations(frame: pd.DataFrame) -> pd.Series:
    """Pearson's r of `x` and `y` for each participant; NaN where one of them is constant."""
    groups = frame.groupby("participant")[["x", "y"]]
    off = frame[["x", "y"]] - groups.transform("mean")
    covariance = (off["x"] * off["y"]).groupby(frame["participant"]).mean()
    sd = groups.std(ddof=0)
    varied = (sd > 1e-9 * frame[["x", "y"]].abs().max()).all(axis="columns") & (groups.size() > 2)
    return (covariance / (sd["x"] * sd["y"])).where(varied).clip(-1, 1)

"""Whether ratings depend on when a pair was heard, or on which of its sounds came first."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from analysis.ratings import Ratings
from analysis.reliability import centred
from earmap_core.arrays import Floats, Integers


@dataclass(frozen=True)
class OrderEffects:
    """Each value is None where the data do not show order or position."""

    first_sound_p: float | None
    """Of the F test that a pair's mean rating depends on which sound came first."""
    drift: float | None
    """The mean change in dissimilarity from the first trial to the last, on the ratings' scale."""
    drift_p: float | None
    """Of the t test, over listeners, that there is no such change."""


def order_effects(ratings: Ratings) -> OrderEffects:
    frame = ratings.frame[ratings.frame["a"] != ratings.frame["b"]]
    drifts = listener_drift(frame)["drift"].dropna()
    if len(drifts) < 3 or drifts.std() == 0:
        return OrderEffects(_first_sound_p(frame), None, None)
    p = _two_sided_p(drifts.mean() / drifts.sem(), len(drifts) - 1)
    return OrderEffects(_first_sound_p(frame), float(drifts.mean()), float(p))


def listener_drift(frame: pd.DataFrame) -> dict[str, pd.Series]:
    """By participant, `drift` and `drift_p`: the trend over trials, net of the pairs' means."""
    frame = frame[frame["a"] != frame["b"]]
    if "position" not in frame or frame["position"].isna().all():
        return {"drift": pd.Series(dtype=float), "drift_p": pd.Series(dtype=float)}
    frame = frame[frame["position"].notna()]
    listener, names = pd.factorize(frame["participant"])
    pair = _pair_numbers(frame)
    own = centred(frame["dissimilarity"].to_numpy(float), listener)
    # What the other ratings of the pair lead one to expect; nothing, if there are none.
    others = np.maximum(np.bincount(pair)[pair] - 1, 1)
    y = centred(own - (np.bincount(pair, own)[pair] - own) / others, listener)
    position = frame["position"].astype(float)
    x = centred(position.to_numpy(), listener)
    xx, xy, yy = (np.bincount(listener, product) for product in (x * x, x * y, y * y))
    df = np.bincount(listener) - 2
    length = position.groupby(listener).max() - position.groupby(listener).min()
    with np.errstate(all="ignore"):
        slope = np.where(df > 2, xy / xx, np.nan)
        t = slope * np.sqrt(df * xx / (yy - slope * xy))
    return {
        "drift": pd.Series(slope * length.to_numpy(), names),
        "drift_p": pd.Series(_two_sided_p(t, df), names),
    }


def _first_sound_p(frame: pd.DataFrame) -> float | None:
    heard = frame.groupby(["participant", "a", "b"], as_index=False)["dissimilarity"].mean()
    listener, pair = pd.factorize(heard["participant"])[0], _pair_numbers(heard)
    ordered = heard.groupby(["a", "b"]).ngroup().to_numpy()
    order_df = len(np.unique(ordered)) - len(np.unique(pair))
    error_df = len(heard) - len(np.unique(ordered)) - len(np.unique(listener)) + 1
    if min(order_df, error_df) < 1:
        return None
    values = centred(heard["dissimilarity"].to_numpy(float), listener)
    pooled_ss, error_ss = (float(np.sum(centred(values, by) ** 2)) for by in (pair, ordered))
    if error_ss <= 1e-12 * np.sum(values**2):
        return None
    f = max(pooled_ss - error_ss, 0) / order_df / (error_ss / error_df)
    return float(special.fdtrc(order_df, error_df, f))


def _pair_numbers(frame: pd.DataFrame) -> Integers:
    codes, names = pd.factorize(pd.concat([frame["a"], frame["b"]]))
    first, second = np.sort(codes.reshape(2, -1), axis=0)
    return np.asarray(pd.factorize(first * len(names) + second)[0])


def _two_sided_p(t: Floats | float, df: Integers | int) -> Floats:
    return np.asarray(2 * special.stdtr(df, -np.abs(t)))

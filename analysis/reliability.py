"""How well listeners agree: the reliability of the mean rating of a pair.

Listeners are the items and unordered pairs the cases. Where every listener rated every pair this
is Cronbach's alpha. Elsewhere alpha's covariances rest on few shared pairs or none, so the same
quantity is estimated from variance components: rating = pair + listener + error, fitted by
Henderson's method III. On complete data the two are equal.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import lsmr

from analysis.ratings import Ratings, listener_means, pair_table
from analysis.ratings.frames import ratings_from
from earmap_core.arrays import Floats, Integers

CRONBACH = "Cronbach's alpha"
INCOMPLETE = "ICC(C,k) for incomplete data"


@dataclass(frozen=True)
class Reliability:
    value: float
    ci: tuple[float, float]
    """The 95% interval."""
    p: float
    """Of the F test that pairs differ more than listeners' errors would make them."""
    method: str
    listeners: int
    pairs: int
    ratings_per_pair: float
    """The harmonic mean."""
    single: float
    """The reliability of one listener's rating."""


@dataclass(frozen=True)
class Cells:
    """One value for each listener and pair, with the least-squares offset of each listener."""

    listener: Integers
    pair: Integers
    value: Floats
    offset: Floats
    """By position in `ratings.listeners`."""
    separate_panels: int
    """Groups of listeners who have no pair in common with the other groups."""

    @property
    def levelled(self) -> Floats:
        return self.value - self.offset[self.listener]

    @property
    def residual(self) -> Floats:
        return centred(self.levelled, self.pair)


def reliability(ratings: Ratings | pd.DataFrame) -> Reliability | None:
    """Cronbach's alpha by pingouin for complete data, else its estimate for incomplete data.

    None where there is nothing to go by: one listener, no shared pairs, or no variation.
    """
    ratings = ratings_from(ratings)
    estimate = quick_reliability(ratings)
    if estimate is None or estimate.method != CRONBACH:
        return estimate
    import pingouin

    value, (low, high) = pingouin.cronbach_alpha(pair_table(ratings))
    return replace(estimate, value=float(value), ci=(float(low), float(high)))


def quick_reliability(ratings: Ratings) -> Reliability | None:
    """The same as `reliability`, without the seconds that pingouin takes to load."""
    cells = fit_cells(ratings)
    counts = np.bincount(cells.pair)
    total, listeners, pairs = len(cells.value), len(np.unique(cells.listener)), len(counts)
    pair_df = pairs - cells.separate_panels
    error_df = total - listeners - pair_df
    within_ss = float(np.sum(centred(cells.value, cells.listener) ** 2))
    error_ss = float(np.sum(cells.residual**2))
    if min(pair_df, error_df) < 1 or within_ss - error_ss <= 1e-12 * np.sum(cells.value**2):
        return None
    f = _f_ratio(within_ss, error_ss, pair_df, error_df)
    replication = (total - listeners) / pair_df
    per_pair = float(1 / np.mean(1 / counts))
    bounds = f / special.fdtri(pair_df, error_df, [0.975, 0.025])
    low, high = _of_mean(bounds, replication, per_pair)
    return Reliability(
        value=float(_of_mean(f, replication, per_pair)),
        ci=(float(low), float(high)),
        p=float(special.fdtrc(pair_df, error_df, f)),
        method=CRONBACH if total == listeners * pairs else INCOMPLETE,
        listeners=listeners,
        pairs=pairs,
        ratings_per_pair=per_pair,
        single=float(_of_mean(f, replication, 1)),
    )


def reliability_if_dropped(cells: Cells) -> Floats:
    """The reliability without each listener in turn, the others' offsets staying as they are."""

    def own(values: Floats) -> Floats:
        return np.asarray(np.bincount(cells.listener, values, len(cells.offset)), float)

    counts = np.bincount(cells.pair)
    count = counts[cells.pair].astype(float)
    others = np.maximum(count - 1, 1)
    within = centred(cells.value, cells.listener) ** 2
    error = cells.residual**2
    pairs = len(counts) - own(1.0 * (count == 1))
    within_df = len(count) - own(np.ones_like(count)) - (len(np.unique(cells.listener)) - 1)
    pair_df = pairs - cells.separate_panels
    error_df = within_df - pair_df
    inverse_counts = np.sum(1 / counts) + own((count > 1) / others - 1 / count)
    within_ss, error_ss = within.sum() - own(within), error.sum() - own(error * count / others)
    known = (pair_df > 0) & (error_df > 0) & (within_ss - error_ss > 1e-9 * within.sum())
    with np.errstate(all="ignore"):
        f = _f_ratio(within_ss, error_ss, pair_df, error_df)
        return np.where(known, _of_mean(f, within_df / pair_df, pairs / inverse_counts), np.nan)


def fit_cells(ratings: Ratings) -> Cells:
    """Fit rating = pair + listener, in memory that grows only with the number of ratings."""
    means = listener_means(ratings)
    listener, value = means["listener"].to_numpy(), means["dissimilarity"].to_numpy()
    pair = pd.factorize(means["first"] * len(ratings.stimuli) + means["second"])[0]
    listeners = len(ratings.listeners)
    if means.empty:
        return Cells(listener, pair, value, np.zeros(listeners), 0)
    nodes = np.r_[listener, listeners + pair]
    degree = np.bincount(nodes)
    # Columns of unit length let the solver finish in a few steps.
    design = sparse.csr_array((degree[nodes] ** -0.5, (np.tile(np.arange(len(pair)), 2), nodes)))
    effects = lsmr(design, value - value.mean(), atol=1e-12, btol=1e-12, maxiter=2000)[0]
    offset = effects[:listeners] / np.sqrt(np.maximum(degree[:listeners], 1))
    panel = connected_components(design.T @ design, directed=False)[1]
    return Cells(listener, pair, value, offset, len(np.unique(panel[listener])))


def centred(values: Floats, group: Integers) -> Floats:
    """Each value less the mean of its group; groups are numbered from 0."""
    deviations: Floats = values - np.bincount(group, values)[group] / np.bincount(group)[group]
    return deviations


Numbers = Floats | float


def _f_ratio(within_ss: Numbers, error_ss: Numbers, pair_df: Numbers, error_df: Numbers) -> Floats:
    error_ss = np.maximum(error_ss, 1e-15 * within_ss)  # listeners may agree exactly
    return np.asarray((within_ss - error_ss) / pair_df / (error_ss / error_df))


def _of_mean(f: Floats, replication: Numbers, per_pair: Numbers) -> Floats:
    """The reliability of a mean of `per_pair` ratings, given the F ratio of pairs to error."""
    signal_to_noise = (f - 1) * per_pair / replication
    return np.asarray(signal_to_noise / np.maximum(1 + signal_to_noise, 1e-9))

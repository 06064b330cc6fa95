"""How far a running study has come: how stable its map is, and how many listeners it lacks."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist

from analysis.design_coverage import coverage_of
from analysis.planning.forecast import Forecast
from analysis.ratings import Ratings, mean_matrix
from analysis.reliability import quick_reliability
from analysis.scaling import smacof
from analysis.scaling.starts import affordable
from earmap_core.arrays import Floats

_FEWEST_STIMULI = 5  # fewer fit any map


@dataclass(frozen=True)
class Stability:
    listeners: int
    map_agreement: float | None
    """The correlation between the distances in the maps of two random halves of the listeners.

    The maps are of plain means, so the model's smoothing cannot raise it.
    """
    reliability: float
    """Of the plain means, as the report gives it."""
    wanted: float
    more_listeners: int | None
    """Until the plain means are as reliable as wanted; None if listeners agree too little."""
    more_with_model: int | None
    """The same for the model's estimate; None in a complete design too."""

    @property
    def sentence(self) -> str:
        halves = ""
        if self.map_agreement is not None:
            halves = f"The maps of two halves of the listeners correlate {self.map_agreement:.2f}. "
        goal = f"a reliability of {self.wanted:g}"
        if self.more_listeners == 0:
            return f"{halves}The ratings have reached {goal}."
        plain = f"about {self.more_listeners:,} more" if self.more_listeners else "far more"
        if self.more_with_model is not None:
            model = f"needs {_more(self.more_with_model)} for"
            model = model if self.more_with_model else "should have reached"
            return f"{halves}The model's estimate {model} {goal}; plain means need {plain}."
        if self.more_listeners is None:
            return f"{halves}There is too little agreement yet to say how many more are needed."
        return f"{halves}For {goal}, the study needs {_more(self.more_listeners)}."


def map_stability(ratings: Ratings, *, wanted: float = 0.9, seed: int = 0) -> Stability | None:
    """None while listeners share too few pairs, or the rated pairs do not join all stimuli."""
    measured, coverage = quick_reliability(ratings), coverage_of(ratings)
    if measured is None or len(coverage.sets) > 1:
        return None
    listeners = coverage.listeners
    more = more_with_model = None
    if measured.ci[0] > 0:
        forecast = Forecast(
            len(ratings.stimuli), coverage.share_rated * coverage.pairs, measured.single
        )
        # Uneven coverage can leave the measured value below the forecast for this many listeners.
        reached = measured.value >= wanted and coverage.rated_pairs == coverage.pairs
        if reached:
            more = 0
        elif needed := forecast.listeners_for_mean(wanted):
            more = max(needed - listeners, 1)
        if not coverage.complete and (needed := forecast.listeners_for_model(wanted)):
            more_with_model = max(needed - listeners, 0)
    agreement = _agreement_of_halves(ratings, np.random.default_rng(seed))
    return Stability(listeners, agreement, measured.value, wanted, more, more_with_model)


def _more(count: int) -> str:
    return f"about {count:,} more listener{'s' * (count != 1)}"


def _agreement_of_halves(ratings: Ratings, rng: np.random.Generator) -> float | None:
    size = len(ratings.stimuli)
    if size < _FEWEST_STIMULI:
        return None
    correlations = []
    for _ in range(affordable(size, most=5, least=1, full_up_to=40)):
        half = rng.permutation(ratings.listeners)[: len(ratings.listeners) // 2]
        in_half = ratings.frame["participant"].isin(half)
        first, second = (_map_distances(ratings.subset(rows), size) for rows in (in_half, ~in_half))
        if first is not None and second is not None:
            correlations.append(np.corrcoef(first, second)[0, 1])
    return max(float(np.mean(correlations)), 0.0) if correlations else None


def _map_distances(ratings: Ratings, size: int) -> Floats | None:
    coverage = coverage_of(ratings)
    if len(coverage.counts) < size or len(coverage.sets) > 1:
        return None
    means = mean_matrix(ratings)
    if np.ptp(means.to_numpy()[coverage.counts.to_numpy() > 0]) == 0:
        return None
    fit = smacof(means, dimensions=3, weights=coverage.counts, starts=1)
    return np.asarray(pdist(fit.coordinates))

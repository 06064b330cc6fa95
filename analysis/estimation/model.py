"""Fitting the model: dissimilarity = geometry + a part that is the pair's own.

Several chains run side by side. At first each has a fold of the pairs hidden from it. How far the
geometry misses those pairs sets the size of the own parts, and so the shrinkage. Then every chain
sees every pair, and the draws are averaged.
"""

from dataclasses import dataclass

import numpy as np

from analysis.estimation.geometry import Geometry
from analysis.estimation.listeners import Evidence, Listeners, Panel
from analysis.estimation.observations import Observations
from analysis.estimation.space_prior import SpacePrior
from earmap_core.arrays import Floats
from earmap_core.progress import track

_FOLDS = 6
_WARM_UP, _VALIDATION, _SETTLING, _DRAWS = 30, 25, 5, 50
# Successive draws are alike, so a short run understates how unsure its average is.
_FEW_DRAWS = 1.5
# Own parts follow Student's t, since a few pairs are far more alike than any map allows.
_TAIL_DF = 4
_OWN_SCALES = np.geomspace(0.02, 1, 20)
_OWN_SCALE_LOG_PRIOR = -0.5 * (np.log(_OWN_SCALES / 0.15) / 0.7) ** 2


@dataclass(frozen=True, eq=False)
class Fit:
    """In standardised ratings. Pairs are in the order of `numpy.triu_indices`."""

    value: Floats
    variance: Floats
    held_out: Floats
    """For each rated pair, the prediction of the chain that had not seen it."""
    listeners: Listeners


class Moments:
    """A running mean and variance over draws."""

    def __init__(self) -> None:
        self.count = 0
        self.sum = self.squares = np.zeros(())

    def add(self, draws: Floats, variances: Floats | None = None) -> None:
        self.count += len(draws)
        self.sum = self.sum + draws.sum(axis=0)
        squares = draws**2 if variances is None else draws**2 + variances
        self.squares = self.squares + squares.sum(axis=0)

    @property
    def mean(self) -> Floats:
        return self.sum / self.count

    @property
    def variance(self) -> Floats:
        return np.asarray(np.maximum(self.squares / self.count - self.mean**2, 0))


class Chains:
    """The state of the Gibbs sampler."""

    def __init__(
        self, seen: Observations, shown: Floats, features: Floats, rng: np.random.Generator
    ) -> None:
        self.seen, self.rng = seen, rng
        self.panel = Panel(seen, shown)
        self.listeners = self.panel.first_guess()
        start = self.listeners.evidence(seen, shown).value * shown
        self.geometry = Geometry(seen, SpacePrior(features, len(shown)), start)
        self.own_scale = np.full((len(shown), 1), 0.3)
        self.tail = np.ones_like(shown)

    def sweep(self, *, learn_scale: bool) -> tuple[Floats, Floats]:
        """Draw everything once. Gives the mean and variance of each rated pair in this draw."""
        seen, rng = self.seen, self.rng
        evidence = self.listeners.evidence(seen, self.panel.shown)
        weight = evidence.precision / (1 + evidence.precision * self.own_scale**2 * self.tail)
        self.geometry.draw(evidence.value, weight, rng)
        smooth = self.geometry.predict(seen.first, seen.second)
        if learn_scale:
            self._draw_own_scale(evidence, smooth)
        variance = 1 / (evidence.precision + 1 / (self.own_scale**2 * self.tail))
        mean = smooth + (evidence.value - smooth) * evidence.precision * variance
        truth = mean + np.sqrt(variance) * rng.normal(size=mean.shape)
        own = (truth - smooth) / self.own_scale
        self.tail = (_TAIL_DF + own**2) / rng.chisquare(_TAIL_DF + 1, own.shape)
        self.listeners = self.panel.draw(self.listeners, truth, rng)
        return mean, variance

    def _draw_own_scale(self, evidence: Evidence, smooth: Floats) -> None:
        misfit = evidence.precision * (evidence.value - smooth) ** 2
        odds = _scale_odds(misfit, evidence.precision * self.tail)
        self.own_scale = _OWN_SCALES[np.argmax(odds + self.rng.gumbel(size=odds.shape), 1), None]


def fit_model(seen: Observations, features: Floats, seed: int) -> Fit:
    """`features` is [stimulus, feature], standardised; it may have no columns."""
    rng = np.random.default_rng(seed)
    fold = rng.permutation(len(seen.first)) % _FOLDS
    shown = 1.0 * (fold != np.arange(_FOLDS)[:, None])
    # A trial step that overflows is simply rejected.
    with np.errstate(over="ignore", invalid="ignore"):
        chains = Chains(seen, shown, features, rng)
        held_out = _cross_validate(chains)
        chains.panel = Panel(seen, np.ones_like(shown))
        pairs, listeners = _average_draws(chains)
    # Another panel of listeners would have had another mean offset and range.
    panel = listeners.offset.var() + listeners.range.var() * pairs.mean**2
    variance = pairs.variance + panel / max(len(listeners.offset) - 1, 1)
    return Fit(pairs.mean, variance, held_out, listeners)


def _cross_validate(chains: Chains) -> Floats:
    """Set the chains' own scale to the one that best predicts the hidden pairs."""
    seen, hidden = chains.seen, 1 - chains.panel.shown
    predicted, value, precision = Moments(), Moments(), Moments()
    for sweep in track(range(_WARM_UP + _VALIDATION), "Cross-validating the model"):
        chains.sweep(learn_scale=True)
        if sweep >= _WARM_UP:
            evidence = chains.listeners.evidence(seen, hidden)
            smooth = chains.geometry.predict(seen.first, seen.second)
            predicted.add(np.sum(smooth * hidden, axis=0, keepdims=True))
            value.add(np.sum(evidence.value * hidden, axis=0, keepdims=True))
            precision.add(evidence.precision.sum(axis=0, keepdims=True))
    weight = 1 / (1 / precision.mean + _FEW_DRAWS * predicted.variance)
    misfit = weight * (value.mean - predicted.mean) ** 2
    odds = _scale_odds(misfit, weight * _TAIL_DF / (_TAIL_DF - 2))
    chains.own_scale[:] = np.average(_OWN_SCALES, weights=np.exp(odds - odds.max()))
    return predicted.mean


def _scale_odds(misfit: Floats, weight: Floats) -> Floats:
    """The log posterior of each own scale, from squared errors in units of their other variance."""
    widenings = (1 + scale**2 * weight for scale in _OWN_SCALES)
    costs = [np.sum(np.log(wider) + misfit / wider, axis=-1) for wider in widenings]
    return np.asarray(_OWN_SCALE_LOG_PRIOR - np.stack(costs, axis=-1) / 2)


def _average_draws(chains: Chains) -> tuple[Moments, Listeners]:
    """Every pair as the average listener would rate it, and the listeners relative to that one."""
    seen = chains.seen
    first, second = np.triu_indices(seen.stimuli, 1)
    rated = np.searchsorted(first * seen.stimuli + second, seen.first * seen.stimuli + seen.second)
    pairs, traits = Moments(), Moments()
    for sweep in track(range(_SETTLING + _DRAWS), "Averaging the model's maps"):
        of_rated = chains.sweep(learn_scale=False)
        if sweep < _SETTLING:
            continue
        mean = chains.geometry.predict(first, second)
        variance = np.ones_like(mean) * chains.own_scale**2 * _TAIL_DF / (_TAIL_DF - 2)
        mean[:, rated], variance[:, rated] = of_rated
        each = chains.listeners
        offset, slope = (x.mean(axis=1, keepdims=True) for x in (each.offset, each.range))
        pairs.add(offset + slope * mean, slope**2 * variance)
        traits.add(np.stack([each.offset - offset, each.range / slope, each.variance], axis=1))
    return pairs, Listeners(*traits.mean)

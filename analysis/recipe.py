"""The analysis of one set of ratings, step by step (the paper's section 3.2)."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from analysis.design_coverage import Coverage, coverage_of
from analysis.estimation import Estimate, estimate_matrix
from analysis.order_effects import OrderEffects, order_effects
from analysis.perceptual_map import PerceptualMap, map_ratings, why_no_map
from analysis.ratings import Ratings, mean_matrix
from analysis.reliability import Reliability, quick_reliability
from earmap_core.errors import EarmapError
from earmap_core.settings.analysis import AnalysisSettings

SIGNIFICANCE = 0.05

Verdict = Literal["structured", "unstructured", "unreliable", "no_map"]


@dataclass(frozen=True, eq=False)
class Analysis:
    ratings: Ratings
    """Without identical pairs."""
    coverage: Coverage
    reliability: Reliability | None
    order: OrderEffects
    observed: pd.DataFrame
    """The plain mean, with gaps."""
    estimate: Estimate | None
    """The model's matrix, where that is used."""
    map: PerceptualMap | None
    no_map_reason: str | None
    half_map_agreement: float | None
    """Measured only where the model may make a good map out of unreliable means."""
    settings: AnalysisSettings
    tests: int
    """The analyses in the report, among which its 5% chance of a false claim is shared."""

    @property
    def dissimilarity(self) -> pd.DataFrame:
        return self.estimate.dissimilarity if self.estimate else self.observed

    @property
    def structure_p(self) -> float:
        return min(self.map.structure.p * self.tests, 1) if self.map else 1

    @property
    def verdict(self) -> Verdict:
        if self.map is None:
            return "no_map"
        if self.reliability is None and self.coverage.listeners > 1:
            # Listeners' own offsets could pass for a structure, and nothing would show it.
            return "unreliable"
        if self.reliability:
            agreement = max(self.reliability.value, self.half_map_agreement or -1)
            if agreement < self.settings.min_reliability:
                return "unreliable"
        return "structured" if self.structure_p <= SIGNIFICANCE else "unstructured"

    @property
    def trusted_p(self) -> float:
        """What further claims rest on: the structure's p, or 1 if the map is not to be trusted."""
        return self.structure_p if self.verdict == "structured" else 1


def analyse_ratings(
    ratings: Ratings, settings: AnalysisSettings, *, seed: int = 0, tests: int = 1
) -> Analysis:
    ratings = without_identical_pairs(ratings)
    coverage = coverage_of(ratings)
    reliability = quick_reliability(ratings)
    observed = mean_matrix(ratings)
    obstacle = why_no_map(observed, coverage)
    estimate = perceptual_map = halves = None
    if not obstacle and _wants_model(coverage, settings):
        estimate = estimate_matrix(ratings, method="model", seed=seed)
        if reliability and reliability.value < settings.min_reliability:
            halves = _half_map_agreement(ratings)
    if not obstacle:
        modelled = estimate.dissimilarity if estimate else None
        perceptual_map = map_ratings(
            ratings, coverage, observed, modelled, settings, seed=seed, tests=tests
        )
    return Analysis(
        ratings,
        coverage,
        reliability,
        order_effects(ratings),
        observed,
        estimate,
        perceptual_map,
        obstacle,
        halves,
        settings,
        tests,
    )


def without_identical_pairs(ratings: Ratings) -> Ratings:
    compared = ratings.subset(ratings.frame["a"] != ratings.frame["b"])
    if compared.frame.empty:
        raise EarmapError(
            "Every rating compares a stimulus with itself, so there is nothing to analyse. "
            "Check that the columns a and b name the two sounds of a pair."
        )
    return compared


def _wants_model(coverage: Coverage, settings: AnalysisSettings) -> bool:
    if settings.estimate == "auto":
        # One matrix with gaps has no listeners to calibrate, and its gaps stay gaps.
        return not coverage.complete and coverage.listeners > 1
    return settings.estimate == "model"


def _half_map_agreement(ratings: Ratings) -> float | None:
    from analysis.planning.stability import map_stability

    stability = map_stability(ratings)
    return stability.map_agreement if stability else None

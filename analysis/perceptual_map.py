"""The maps of one set of ratings, with the tests of how far they can be trusted.

Whatever judges a map uses the observed means. A model's estimate is smooth by construction, so
it may place the points, but its fit is never what is reported.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.design_coverage import Coverage
from analysis.ratings import Ratings
from analysis.scaling import (
    Indscal,
    PermutationTest,
    Regions,
    Scaling,
    assess_map,
    bootstrap_regions,
    indscal,
    permutation_test,
    scree,
    smacof,
)
from analysis.scaling.alignment import facing_like
from earmap_core.errors import EarmapError
from earmap_core.settings.analysis import AnalysisSettings

DIMENSIONS = (2, 3)

_MIN_PAIRS_FOR_WEIGHTS = 30
_MOST_DRAWN_REGIONS = 60


@dataclass(frozen=True, eq=False)
class PerceptualMap:
    fits: dict[int, Scaling]
    """By number of dimensions: 2, and 3 if there are at least four stimuli."""
    starts: int
    scree: pd.DataFrame
    structure: PermutationTest
    regions: Regions | None
    """Of the 2-D map."""
    indscal: Indscal | None
    notes: list[str]

    @property
    def drawn_regions(self) -> Regions | None:
        """The regions, unless there are so many that they would hide the points."""
        return self.regions if len(self.fits[2].stimuli) <= _MOST_DRAWN_REGIONS else None

    @property
    def fullest(self) -> Scaling:
        return self.fits[max(self.fits)]


def why_no_map(observed: pd.DataFrame, coverage: Coverage) -> str | None:
    values = observed.to_numpy()[coverage.counts.to_numpy() > 0]
    if len(coverage.sets) > 1:
        return (
            f"No joint space exists: the {len(observed)} stimuli fall into {len(coverage.sets)} "
            "separate sets, and no rating joins one set to another."
        )
    if len(observed) < 3:
        return "There is no map: it takes at least three stimuli."
    if np.ptp(values) <= 1e-9 * values.max():
        return "There is no map: every pair has the same mean rating."
    return None


def map_ratings(
    ratings: Ratings,
    coverage: Coverage,
    observed: pd.DataFrame,
    modelled: pd.DataFrame | None,
    settings: AnalysisSettings,
    *,
    seed: int,
    tests: int,
) -> PerceptualMap:
    """Scale the `observed` means, or the `modelled` matrix if there is one."""
    level, weights = settings.level, None if coverage.complete else coverage.counts
    fits = plain = {
        count: smacof(observed, dimensions=count, weights=weights, level=level, seed=seed)
        for count in DIMENSIONS
        if count < len(observed)
    }
    if modelled is not None:
        placed = {n: smacof(modelled, dimensions=n, level=level, seed=seed) for n in plain}
        fits = {
            count: assess_map(fit.coordinates, observed, weights=weights, level=level)
            for count, fit in placed.items()
        }
    if 3 in fits:
        turned = facing_like(fits[2].coordinates, fits[3].coordinates)
        fits = {**fits, 2: replace(fits[2], coordinates=turned)}
    # One of many tests needs enough shuffles to pass its share of the 5% at all.
    permutations = settings.permutations or (None if tests == 1 else max(60 * tests, 199))
    return PerceptualMap(
        fits,
        plain[2].starts,
        scree(observed, weights=weights, level=level, fits=list(plain.values()), seed=seed),
        permutation_test(
            observed, weights=weights, level=level, permutations=permutations, seed=seed
        ),
        *_by_listener(ratings, coverage, fits[2], settings, seed),
    )


def _by_listener(
    ratings: Ratings, coverage: Coverage, fit: Scaling, settings: AnalysisSettings, seed: int
) -> tuple[Regions | None, Indscal | None, list[str]]:
    if coverage.listeners < 2:
        return None, None, []
    level, regions, individual, notes = settings.level, None, None, []
    try:
        regions = bootstrap_regions(
            ratings, fit.coordinates, level=level, resamples=settings.bootstraps, seed=seed
        )
    except EarmapError as error:
        notes.append(str(error))
    if coverage.complete or coverage.share_rated * coverage.pairs >= _MIN_PAIRS_FOR_WEIGHTS:
        individual = indscal(ratings, level=level, seed=seed)
    else:
        notes.append("INDSCAL is left out, since each listener rated too few pairs.")
    return regions, individual, notes

"""Leaving listeners out, only when told to."""

from collections.abc import Collection

import pandas as pd

from analysis.quality import listener_quality
from analysis.ratings import Ratings
from analysis.ratings.selection import without_listeners
from earmap_core.settings.analysis import AnalysisSettings
from earmap_core.text import composed


def check_and_exclude(
    ratings: Ratings,
    settings: AnalysisSettings,
    *,
    named: Collection[str],
    flagged: bool,
    by: str | None,
) -> tuple[Ratings, pd.DataFrame]:
    """The ratings that remain, and the checks on all listeners but the named ones.

    The checks run once. Run again on those who remain, they could whittle a panel away.
    """
    ratings = without_listeners(ratings, {composed(name): "excluded by name" for name in named})
    checks = listener_quality(ratings, settings, by=by)
    if flagged:
        rows = checks.query("flagged").itertuples()
        reasons = {row.participant: f"flagged: {row.reasons}" for row in rows}
        ratings = without_listeners(ratings, reasons)
    return ratings, checks

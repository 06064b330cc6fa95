"""From ratings to a written report, with the slow imports and half the drawing done alongside."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.design_coverage import coverage_of
from analysis.explanation import explain_by_features, explain_by_tags
from analysis.groups import compare_groups, split_by
from analysis.ratings import Ratings
from analysis.recipe import analyse_ratings
from analysis.reliability import CRONBACH, reliability
from analysis.report.contents import Background, Contents, Section
from analysis.report.data_tables import write_data_tables
from analysis.report.figures import comparison_figure, rating_figures, space_figure
from analysis.report.folder import replacing_report
from analysis.report.page import write_in_words
from analysis.report.second_process import SecondProcess
from analysis.report.sounds import playable

_MIN_STIMULI_TO_CORRELATE = 5


def make_report(
    ratings: Ratings,
    listeners: pd.DataFrame,
    background: Background,
    *,
    by: str | None,
    features: Callable[[], pd.DataFrame] | None,
    helper: SecondProcess,
    folder: Path,
) -> dict[str, Any]:
    """Write the report and give its results. `features` waits for those of the sounds."""
    seed, groups = background.settings.seed, split_by(ratings, by) if by else {}
    with threadpool_limits(1), replacing_report(folder) as staging:
        sections = list(_sections(ratings, groups, background))
        early = [each for section in sections for each in rating_figures(section, background)]
        early += comparison_figure(sections[0], sections[1:])
        drawn = helper.share([partial(each.save, staging) for each in early], "Drawing figures")
        figures = {each.path: svg for each, svg in zip(early, drawn, strict=True)}
        sounds, comparisons = playable(background.sounds), compare_groups(groups, seed=seed)

        measured = features() if features else None
        sections = [_completed(section, measured, helper, seed) for section in sections]
        late = [each for section in sections for each in space_figure(section)]
        drawing = {each.path: helper.start(partial(each.save, staging)) for each in late}
        contents = Contents(background, sections, by, comparisons, listeners)
        write_data_tables(contents, staging)
        figures |= {path: finish() for path, finish in drawing.items()}
        return write_in_words(contents, figures, sounds, staging)


def _sections(
    ratings: Ratings, groups: Mapping[str, Ratings], background: Background
) -> Iterator[Section]:
    settings, distances = background.settings, background.tag_distances
    parts = [(None, ratings), *groups.items()]
    tests = len(groups) + (len(coverage_of(ratings).sets) == 1) if groups else 1
    for number, (group, part) in enumerate(parts):
        analysis = analyse_ratings(part, settings.analysis, seed=settings.seed, tests=tests)
        link = None if distances is None else explain_by_tags(analysis, distances, settings.seed)
        yield Section(number, group, analysis, tag_link=link)


def _completed(
    section: Section, features: pd.DataFrame | None, helper: SecondProcess, seed: int
) -> Section:
    """Add what needs the slow libraries: pingouin's alpha, and all to do with the features."""
    analysis = section.analysis
    if analysis.reliability and analysis.reliability.method == CRONBACH:
        alpha = helper.start(partial(reliability, analysis.ratings))()
        section = replace(section, analysis=replace(analysis, reliability=alpha))
    if features is None:
        return section
    features = features.loc[analysis.observed.index]
    if analysis.map is None or len(features) < _MIN_STIMULI_TO_CORRELATE:
        return replace(section, features=features)
    coordinates = analysis.map.fullest.coordinate_table()
    job = partial(explain_by_features, features, coordinates, analysis.trusted_p, seed)
    return replace(section, features=features, acoustics=helper.start(job)())

"""`earmap.analyse`: a report from a study's database or from rating files.

Numerical libraries are imported late here, so that the second process has a head start.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from analysis.report import PAGE_FILE, SIMULATED_FILE
from analysis.report.folder import refuse_to_overwrite
from analysis.report.second_process import call_by_name, second_process
from earmap_core.errors import EarmapError
from earmap_core.study import (
    SIMULATED_FOLDER,
    AnyPath,
    Study,
    StudyLike,
    find_study_folder,
    open_study,
)
from experiment.file_options import any_given


@dataclass(frozen=True)
class Report:
    folder: Path
    results: dict[str, Any]
    """The contents of results.json."""

    @property
    def page(self) -> Path:
        return self.folder / PAGE_FILE

    @property
    def findings(self) -> list[str]:
        """The sentences that open the page."""
        return list(self.results["findings"])


def analyse(
    ratings: AnyPath | Iterable[AnyPath] | None = None,
    *,
    study: StudyLike = None,
    audio: AnyPath | None = None,
    out: AnyPath | None = None,
    scale: str | None = None,
    value_range: tuple[float, float] | None = None,
    missing: str | float | Collection[str | float] | None = None,
    columns: Mapping[str, str] | None = None,
    simulated: bool = False,
    include: str | Collection[str] = (),
    exclude: str | Collection[str] = (),
    exclude_flagged: bool = False,
    by: str | None = None,
    level: str | None = None,
    estimate: str | None = None,
    seed: int | None = None,
    title: str | None = None,
) -> Report:
    """Analyse similarity ratings and write the report, with its tables and figures.

    Args:
        ratings: Rating files, or folders of them. Without any, the study's database is read.
            Files are analysed on their own: none of the study's settings, sounds or tags apply.
        study: The study's folder.
        audio: A folder with a sound for each stimulus, named after it. A study has its own.
        out: The report's folder; by default the study's `report/`. A report of simulated
            listeners goes to `report/simulated/` once `report/` holds one of real listeners.
        scale, value_range, missing, columns: How to read the files, as for `read_ratings`.
        simulated: Analyse simulated listeners and preview runs, and nobody else.
        include: Statuses that count besides finished: "unfinished", "failed_screen", "excluded".
        exclude: Participants to leave out.
        exclude_flagged: Leave out everyone whom the checks on listeners flag.
        by: A column whose groups are also analysed one by one.
        level: "ratio", "interval" or "ordinal" scaling.
        estimate: "mean", "model", or "auto" for the model in incomplete designs only.
        seed: Fixes the random starts, permutations and resamples.
        title: The heading of the page.
    """
    if hasattr(ratings, "columns") or hasattr(ratings, "frame"):
        raise EarmapError("analyse takes files. Save the ratings as CSV, and give its path.")
    files = [Path(path) for path in _as_list(ratings or [])]
    reading = {"scale": scale, "value_range": value_range, "missing": missing, "columns": columns}
    counting: dict[str, Any] = {"simulated": simulated, "include": _as_list(include)}
    if not files and any_given(reading):
        raise EarmapError(
            "--scale, --range, --missing and --column describe rating files, but none is named. "
            "A study's own ratings need none of them."
        )
    folder = Path(out).expanduser().absolute() if out else _report_folder(study, simulated)
    refuse_to_overwrite(folder, files)
    with second_process() as helper:
        if audio or not files:
            helper.preload("analysis.features")
        from analysis.groups import with_grouping
        from analysis.report.exclusion import check_and_exclude
        from experiment import report_sources as sources

        sounds = Path(audio).expanduser() if audio else None
        if files:
            found, background = sources.from_files(files, sounds, **reading, **counting)
        else:
            found, background = sources.from_study(open_study(study), sounds, **counting)
        background = background.overridden(title=title, seed=seed, level=level, estimate=estimate)
        settings, paths = background.settings, dict(background.sounds)
        measure = partial(call_by_name, "analysis.features:named_features", paths)
        features = helper.start(partial(measure, settings=settings.features)) if paths else None
        helper.preload("pingouin", *["sklearn.decomposition", "sklearn.linear_model"] * bool(paths))
        found, by = with_grouping(found, by) if by else (found, None)
        found, checks = check_and_exclude(
            found, settings.analysis, named=_as_list(exclude), flagged=exclude_flagged, by=by
        )
        from analysis.report.making import make_report

        results = make_report(
            found, checks, background, by=by, features=features, helper=helper, folder=folder
        )
    return Report(folder, results)


def _report_folder(study: StudyLike, simulated: bool) -> Path:
    """Found without reading study.toml, which has no say in the analysis of a file."""
    ours = study.report_folder if isinstance(study, Study) else find_study_folder(study) / "report"
    holds_real = (ours / PAGE_FILE).exists() and not (ours / SIMULATED_FILE).exists()
    return ours / SIMULATED_FOLDER if simulated and holds_real else ours


def _as_list(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)

"""A study's responses as CSV files, or as ratings to analyse. Real and simulated never mix."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from analysis.ratings import Ratings
from analysis.ratings.selection import REASONS, select_ratings
from earmap_core.errors import EarmapError
from earmap_core.files import replacing_in
from earmap_core.study import SIMULATED_FOLDER, Study, StudyLike, open_study
from earmap_core.tables import read_table, write_table
from experiment import response_tables as tables
from experiment.cohorts import cohort
from experiment.database import reading_database
from experiment.status import State, participant_states

EXPORT_FILES = (
    "ratings.csv",
    "practice.csv",
    "participants.csv",
    "conflicts.csv",
    "steps.csv",
    "wordings.csv",
)

_NOT_REAL = {"simulated", "preview"}


@dataclass(frozen=True)
class Export:
    folder: Path
    files: list[Path]
    ratings: int
    """Rows of ratings.csv."""
    statuses: dict[str, int]
    """How many participants have each status."""
    notes: list[str]


def export(*, study: StudyLike = None, simulated: bool = False) -> Export:
    """Write the real listeners' responses to `export/`, or with `simulated` only the others'.

    Simulated listeners and preview runs go to `export/simulated/` once `export/` holds real ones.
    """
    study = open_study(study)
    contents = export_tables(study, simulated=simulated)
    folder, notes = study.export_folder, []
    held = _statuses_in(folder)
    if simulated and not held <= _NOT_REAL:
        folder = folder / SIMULATED_FOLDER
        notes.append("The export of real listeners stays as it is; this one has its own folder.")
    elif not simulated and held & _NOT_REAL:
        notes.append("This replaced the export of simulated listeners; --simulated gives it again.")
    if count := len(contents["conflicts.csv"]):
        notes.append(f"conflicts.csv has {count} second answers to a trial. The first ones count.")
    if contents["participants.csv"]["wording"].nunique() > 1:
        notes.append("The texts or steps changed during the study. wordings.csv has each version.")
    with replacing_in(folder) as staging:
        for name, table in contents.items():
            write_table(table, staging / name)
    statuses = dict(Counter(contents["participants.csv"]["status"]))
    files = [folder / name for name in contents]
    return Export(folder, files, len(contents["ratings.csv"]), statuses, notes)


def export_tables(study: Study, *, simulated: bool) -> dict[str, pd.DataFrame]:
    """The export's tables by file name, all from one instant."""
    with reading_database(study):
        states = _states(simulated)
        contents = [
            tables.ratings_table(states),
            tables.ratings_table(states, practice=True),
            tables.participants_table(states),
            tables.conflicts_table(states),
            tables.steps_table(states),
            tables.wordings_table(states),
        ]
    return dict(zip(EXPORT_FILES, contents, strict=True))


def study_ratings(
    study: StudyLike = None, *, simulated: bool = False, include: Collection[str] = ()
) -> Ratings:
    """The ratings that count, as in `export/ratings.csv`, with questionnaire answers as columns.

    Finished real listeners count, and those with a status in `include`; or, with `simulated`,
    only simulated listeners and preview runs.
    """
    with reading_database(open_study(study)):
        states = _states(simulated)
        frame = tables.ratings_table(states).join(tables.answers_table(states), on="participant")
        wordings = {state.participant.pseudonym: state.participant.wording_id for state in states}
        frame["wording"] = frame["participant"].map(wordings)
        practised = tables.ratings_table(states, practice=True)["participant"]
        silent = {state.participant.pseudonym: _why_silent(state) for state in states}
    if frame.empty:
        hint = "" if simulated else " For simulated listeners, add --simulated."
        raise EarmapError(f"No listener has given a rating yet.{hint}")
    frame = frame.astype(dict.fromkeys(["dissimilarity", "position", "response_ms"], float))
    ratings = select_ratings(frame.drop(columns="similarity"), simulated=simulated, include=include)
    scales = ratings.frame["scale_points"].unique()
    if len(scales) > 1:
        raise EarmapError(
            "These listeners used different scales, so their ratings cannot be pooled. "
            "Leave out --include excluded."
        )
    heard = {*frame["participant"].unique()}
    left_out = {name: why for name, why in silent.items() if name not in heard}
    return replace(
        ratings,
        span=float(scales[0] - 1),
        left_out={**ratings.left_out, **left_out},
        practice_count=int(practised.isin(ratings.listeners).sum()),
    )


def _states(simulated: bool) -> list[State]:
    """Those in an export, where nobody who withdrew appears."""
    present = [state for state in participant_states() if state.status != "withdrawn"]
    if chosen := cohort(present, simulated=simulated):
        return chosen
    if simulated:
        raise EarmapError("There are no simulated listeners. Run `earmap simulate` first.")
    hint = "For the simulated ones, add --simulated." if present else "Run `earmap serve`."
    raise EarmapError(f"No real listener has taken part yet. {hint}")


def _why_silent(state: State) -> str:
    reason = REASONS.get(state.status, state.status)
    return f"{reason}: {state.reason}" if state.reason else f"{reason} (no ratings)"


def _statuses_in(folder: Path) -> set[str]:
    """Whose export a folder holds. A file that we cannot tell is taken to be real listeners'."""
    if not any((folder / name).exists() for name in EXPORT_FILES):
        return set()
    try:
        return set(read_table(folder / "participants.csv", ["status"]).cells["status"])
    except EarmapError:
        return {"unknown"}

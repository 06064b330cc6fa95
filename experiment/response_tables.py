"""The database as tables for people: pseudonyms throughout, typed codes only in `participants`."""

import json
from collections.abc import Collection
from typing import Any

import pandas as pd
from sqlalchemy import Select, select

from experiment.models import Conflict, Participant, Setup, StepResult, Trial, Wording, db
from experiment.status import State
from experiment.steps import answers_by_participant

_WHOLE_NUMBERS = ["position", "similarity", "response_ms", "replays", "device_rate_hz"]
_RATING_COLUMNS = [
    *["participant", "a", "b", "similarity", "dissimilarity", "status", "exclusion_reason"],
    *["role", "position", "response_ms", "replays", "late", "received_at", "device_rate_hz"],
    *["scale_points", "a_sha256", "b_sha256"],
]
_PARTICIPANT_COLUMNS = [
    *["participant", "code", "status", "exclusion_reason", "rated", "trials", "language"],
    "wording",
    *["started_at", "consented_at", "last_seen_at", "screen_failed_at", "screen_overridden_at"],
]
_STEP_COLUMNS = ["participant", "status", "step", "attempt", "passed", "conflict", "late"]


def ratings_table(states: Collection[State], *, practice: bool = False) -> pd.DataFrame:
    """One row a rated trial, in the order heard."""
    wanted = Trial.role == "practice" if practice else Trial.role != "practice"
    table = _answers(_select_answers(Trial).where(wanted, Trial.rating.is_not(None)), states)
    return table.assign(practice="true") if practice else table


def conflicts_table(states: Collection[State]) -> pd.DataFrame:
    """Ratings that arrived for a trial that had another already. They never count."""
    query = _select_answers(Conflict).add_columns(Trial.rating.label("counted_similarity"))
    same_trial = [
        Conflict.participant_id == Trial.participant_id,
        Conflict.position == Trial.position,
    ]
    table = _answers(query.where(*same_trial), states, "counted_similarity")
    # Under these names the file cannot be taken for ratings to analyse.
    return table.drop(columns="dissimilarity").rename(columns={"similarity": "other_similarity"})


def participants_table(states: Collection[State]) -> pd.DataFrame:
    rows = [
        {
            **{name: getattr(state.participant, name, None) for name in _PARTICIPANT_COLUMNS},
            "participant": state.participant.pseudonym,
            "status": state.status,
            "exclusion_reason": state.reason,
            "wording": state.participant.wording_id,
            "rated": state.rated,
            "trials": state.total,
            "last_seen_at": state.last_seen_at,
        }
        for state in states
    ]
    table = _with_times_as_text(pd.DataFrame(rows, columns=_PARTICIPANT_COLUMNS))
    return table.join(answers_table(states), on="participant")


def answers_table(states: Collection[State]) -> pd.DataFrame:
    """What each participant answered in the protocol's steps, indexed by pseudonym."""
    answers = answers_by_participant()
    table = pd.DataFrame(
        [answers.get(state.participant.id, {}) for state in states],
        index=[state.participant.pseudonym for state in states],
        dtype=object,  # so that a gap does not turn 25 into 25.0
    )
    taken = {*_PARTICIPANT_COLUMNS, *_RATING_COLUMNS, "practice"}
    return table.rename(columns=lambda name: f"answer_{name}" if name in taken else name)


def steps_table(states: Collection[State]) -> pd.DataFrame:
    """Every attempt at every step, one row an answer, with those that came late or twice."""
    by_id = {state.participant.id: state for state in states}
    results = db.session.scalars(select(StepResult).order_by("participant_id", "id"))
    rows = [
        [
            *[state.participant.pseudonym, state.status, result.step, result.attempt],
            *[str(result.passed).lower(), str(result.conflict).lower(), result.late],
            *[result.received_at, *answer],
        ]
        for result in results
        if (state := by_id.get(result.participant_id))
        for answer in result.answers.items() or [("", "")]
    ]
    columns = [*_STEP_COLUMNS, "received_at", "question", "answer"]
    return _with_times_as_text(pd.DataFrame(rows, columns=columns, dtype=object))


def wordings_table(states: Collection[State]) -> pd.DataFrame:
    """Each version of the consent, instructions and steps that anyone signed up under."""
    rows = [
        (name, setting, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
        for name in dict.fromkeys(state.participant.wording_id for state in states)
        for setting, value in db.session.get_one(Wording, name).description.items()
    ]
    return pd.DataFrame(rows, columns=["wording", "setting", "value"])


def _select_answers(source: type[Trial] | type[Conflict]) -> Select[Any]:
    return (
        select(Participant.pseudonym.label("participant"), Setup.scale_points)
        .add_columns(Trial.a, Trial.b, Trial.a_sha256, Trial.b_sha256, Trial.role, Trial.position)
        .add_columns(source.rating.label("similarity"), source.response_ms, source.replays)
        .add_columns(source.late, source.received_at, source.device_rate_hz)
        .where(Trial.participant_id == Participant.id, Participant.setup_id == Setup.id)
        .order_by(Trial.participant_id, Trial.position)
    )


def _answers(query: Select[Any], states: Collection[State], *extra: str) -> pd.DataFrame:
    result = db.session.connection().execute(query)
    table = pd.DataFrame(list(map(tuple, result)), columns=list(result.keys()))
    about = pd.DataFrame(
        [(state.participant.pseudonym, state.status, state.reason or "") for state in states],
        columns=["participant", "status", "exclusion_reason"],
    )
    table = table.astype(dict.fromkeys(_WHOLE_NUMBERS, "Int64")).merge(about, on="participant")
    table["dissimilarity"] = table["scale_points"] - table["similarity"]
    return _with_times_as_text(table[[*_RATING_COLUMNS, *extra]])


def _with_times_as_text(table: pd.DataFrame) -> pd.DataFrame:
    """ISO 8601 in UTC, to the millisecond."""
    texts = {}
    for name in table.columns[table.columns.str.endswith("_at")]:
        times = pd.to_datetime(table[name])
        text = pd.Series(times.to_numpy("datetime64[ms]").astype(str), times.index, dtype=object)
        texts[name] = (text + "Z").where(times.notna(), "")
    return table.assign(**texts)

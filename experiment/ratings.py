"""Storing a rating exactly once. The usual case is a single prebuilt statement."""

from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import bindparam, case, select, update

from experiment.enrolment import digest, identify
from experiment.models import (
    Conflict,
    Lateness,
    Participant,
    Setup,
    StudyState,
    Token,
    Trial,
    db,
    now,
)
from experiment.refusal import Refusal
from experiment.setup import lock_study

LARGEST_INTEGER = 2**31 - 1

_is_token = Token.sha256 == bindparam("token")
_LATENESS = case(
    (select(Token.replaced_at).where(_is_token).scalar_subquery().is_not(None), "after_resume"),
    (select(StudyState.closed_at).scalar_subquery().is_not(None), "after_close"),
)
_owner_if_on_scale = (
    select(Token.participant_id)
    .join(Participant)
    .join(Setup)
    .where(_is_token, Setup.scale_points >= bindparam("value"))
)
_STORE = (
    update(Trial)
    .where(Trial.participant_id == _owner_if_on_scale.scalar_subquery())
    .where(Trial.position == bindparam("index"), Trial.rating.is_(None))
    .values(late=_LATENESS)
)
_STORE_IF_CURRENT = _STORE.where(
    select(Token.replaced_at).where(_is_token).scalar_subquery().is_(None)
)


class Answer(BaseModel):
    """`response_ms` runs from the end of the pair's first playing to the rating."""

    model_config = ConfigDict(strict=True, frozen=True)

    rating: int = Field(ge=1, le=LARGEST_INTEGER)
    response_ms: float | None = Field(default=None, ge=0, le=LARGEST_INTEGER)
    replays: int = Field(default=0, ge=0, le=LARGEST_INTEGER)
    device_rate_hz: int | None = Field(default=None, ge=1, le=LARGEST_INTEGER)


class Receipt(NamedTuple):
    conflict: bool
    moved: bool
    """The run has gone to another browser, so this one should stop."""


def store_rating(token: str, position: int, answer: Answer) -> Receipt:
    """Store a rating, or keep it beside an earlier, different one. The caller commits."""
    values = {
        "rating": answer.rating,
        "response_ms": None if answer.response_ms is None else round(answer.response_ms),
        "replays": answer.replays,
        "device_rate_hz": answer.device_rate_hz,
        "received_at": now(),
    }
    where = {"token": digest(token), "index": position, "value": answer.rating}
    if db.session.connection().execute(_STORE_IF_CURRENT, values | where).rowcount:
        return Receipt(conflict=False, moved=False)
    db.session.connection().execute(_STORE, values | where)
    trial, late = _rated_trial(token, position, answer.rating), lateness(token)
    receipt = Receipt(conflict=trial.rating != answer.rating, moved=late == "after_resume")
    if not receipt.conflict:
        return receipt
    lock_study()
    if not db.session.get(Conflict, (trial.participant_id, position, answer.rating)):
        owner = trial.participant_id
        db.session.add(Conflict(participant_id=owner, position=position, late=late, **values))
    return receipt


def lateness(token: str) -> Lateness | None:
    """Why an answer that arrives now under this token is late, if it is."""
    late: Lateness | None = db.session.scalar(select(_LATENESS), {"token": digest(token)})
    return late


def _rated_trial(token: str, position: int, rating: int) -> Trial:
    participant, _ = identify(token)
    points = db.session.get_one(Setup, participant.setup_id).scale_points
    if rating > points:
        raise Refusal(400, "invalid", f"rating: the scale runs from 1 to {points}.")
    trial = db.session.get(Trial, (participant.id, position), populate_existing=True)
    if trial is None and participant.trials_drawn_at is None:
        raise Refusal(403, "out_of_order", "The steps before the trials are not done yet.")
    if trial is None or trial.rating is None:
        raise Refusal(404, "unknown_trial", f"There is no trial {position}.")
    return trial

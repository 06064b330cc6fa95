"""A listener's way through the protocol. The server alone decides what comes next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from sqlalchemy import select

from experiment.enrolment import identify
from experiment.models import Participant, StepResult, StudyState, db, now
from experiment.protocol import Protocol
from experiment.ratings import lateness
from experiment.refusal import Refusal
from experiment.setup import lock_study
from experiment.status import is_screened_out
from experiment.steps import Attempt, Step
from experiment.trials import deal_trials, trials_of

Stage = Literal["step", "trials", "finished", "screened_out", "closed", "moved", "outdated"]


@dataclass(frozen=True)
class Run:
    code: str
    preview: bool
    stage: Stage
    trials: Sequence[Any] = ()
    step: Step | None = None
    attempt: Attempt | None = None


def advance(protocol: Protocol, token: str) -> Run:
    """Say what comes next, dealing the trials if their time has come. The caller commits."""
    participant, held = identify(token)
    run_at = _run_of(participant)
    if held.replaced_at:
        return run_at("moved")
    if participant.setup_id != protocol.setup_id:
        return run_at("outdated")
    run = _position(protocol, participant)
    closed = participant.kind == "real" and db.session.scalar(select(StudyState.closed_at))
    if closed and run.stage in ("step", "trials"):
        return run_at("closed")
    if run.stage == "trials" and not run.trials:
        lock_study()
        db.session.refresh(participant)
        if participant.trials_drawn_at is None:
            deal_trials(protocol, participant)
        return _position(protocol, participant)
    return run


def _run_of(participant: Participant) -> Callable[..., Run]:
    return partial(Run, participant.code or "", participant.kind == "preview")


def _position(protocol: Protocol, participant: Participant) -> Run:
    run_at = _run_of(participant)
    if is_screened_out(participant):
        return run_at("screened_out")
    trials = trials_of(participant)
    if any(trial.rating is None and trial.role != "practice" for trial in trials):
        return run_at("trials", trials)
    for step in protocol.after if trials else protocol.before:
        results = _results(participant, step.name)
        # One who failed every attempt and got this far has had the check overridden.
        if len(results) < step.attempts_allowed() and not any(each.passed for each in results):
            attempt = Attempt(len(results) + 1, participant.secret)
            return run_at("step", trials, step, attempt)
    return run_at("finished" if trials else "trials", trials)


def _results(participant: Participant, step: str, conflict: bool = False) -> Sequence[StepResult]:
    query = select(StepResult).filter_by(participant_id=participant.id, step=step)
    return db.session.scalars(query.filter_by(conflict=conflict).order_by(StepResult.id)).all()


def store_step(
    protocol: Protocol, token: str, name: str, number: int, sent: dict[str, Any]
) -> Literal["stored", "conflict"]:
    """Judge and store attempt `number` at a step, if it is that step's turn. The caller commits."""
    lock_study()
    participant, _ = identify(token)
    step = next((step for step in protocol.before + protocol.after if step.name == name), None)
    if step is None:
        raise Refusal(404, "unknown_step", "The study has no such step.")
    attempt = Attempt(number, participant.secret)
    first = [each.sent for each in _results(participant, name) if each.attempt == number]
    if sent in first:
        return "stored"
    if first and any(each.sent == sent for each in _results(participant, name, conflict=True)):
        return "conflict"
    run = _position(protocol, participant)
    if not first and (run.step is not step or run.attempt != attempt):
        raise Refusal(403, "out_of_order", "It is not this step's turn.")
    outcome = step.judge(sent, attempt)
    db.session.add(
        StepResult(
            participant_id=participant.id,
            step=name,
            attempt=number,
            passed=outcome.passed,
            sent=sent,
            answers=outcome.answers,
            conflict=bool(first),
            received_at=now(),
            late=lateness(token),
        )
    )
    if not (first or outcome.passed) and number >= step.attempts_allowed():
        participant.screen_failed_at = now()
    return "conflict" if first else "stored"

"""The dashboard's pages: the study at a glance, and one listener."""

from collections import Counter
from datetime import datetime, timedelta

from flask import abort, current_app, render_template, request
from sqlalchemy import func, select

from experiment.admin.blueprint import blueprint, listener_urls, simulated_view, study
from experiment.admin.findings import Findings
from experiment.backups import list_backups
from experiment.cohorts import cohort
from experiment.database import reading_database
from experiment.enrolment import code_key
from experiment.models import AllowedCode, Conflict, StudyState, Trial, db, now
from experiment.status import State, participant_states

_PER_PAGE = 100
_STILL_HERE = timedelta(minutes=5)
_COUNTED = ("finished", "simulated", "preview")


@blueprint.get("")
@blueprint.get("/")
def overview() -> str:
    simulated = simulated_view()
    with reading_database(study()):
        everyone = participant_states()
        closed_at = db.session.scalar(select(StudyState.closed_at))
        codes = db.session.scalar(select(func.count()).where(AllowedCode.code != ""))
        code_list = db.session.scalar(select(func.count()).select_from(AllowedCode))
    states = cohort(everyone, simulated=simulated)
    findings, up_to_date = _findings(states, simulated)
    found = _matching(states, request.args.get("find", ""))
    pages = max(1, -(-len(found) // _PER_PAGE))
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    return render_template(
        "admin/overview.html",
        simulated=simulated,
        pilots=len(cohort(everyone, simulated=True)),
        urls=listener_urls(),
        closed_at=closed_at,
        codes=codes if code_list else None,
        statuses=Counter(state.status for state in states),
        listening=sum(map(_is_listening, states)),
        ratings=sum(state.rated for state in states),
        findings=findings,
        up_to_date=up_to_date,
        states=found[(page - 1) * _PER_PAGE : page * _PER_PAGE],
        page=page,
        pages=pages,
        backups=list_backups(study())[::-1],
    )


@blueprint.get("/listeners/<pseudonym>")
def listener(pseudonym: str, resume_url: str = "") -> str:
    with reading_database(study()):
        everyone = participant_states()
        state = next((s for s in everyone if s.participant.pseudonym == pseudonym), None)
        if state is None:
            abort(404, "There is no such listener.")
        own = state.participant.id
        late = db.session.scalar(select(func.count(Trial.late)).filter_by(participant_id=own))
        conflicts = db.session.scalar(select(func.count()).where(Conflict.participant_id == own))
    simulated = state.participant.kind != "real"
    findings, _ = _findings(cohort(everyone, simulated=simulated), simulated)
    return render_template(
        "admin/listener.html",
        state=state,
        simulated=simulated,
        flag=findings.flags.get(pseudonym),
        late=late,
        conflicts=conflicts,
        resume_url=resume_url,
    )


@blueprint.app_template_filter()
def ago(moment: datetime) -> str:
    """Times are given as ages, which are right in every time zone."""
    minutes = int((now() - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 120:
        return f"{minutes} min ago"
    return f"{minutes // 60} h ago" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days ago"


def _findings(states: list[State], simulated: bool) -> tuple[Findings, bool]:
    counted = tuple(
        (state.participant.secret, state.rated)
        for state in states
        if state.status in _COUNTED and state.rated
    )
    result: tuple[Findings, bool] = current_app.extensions["findings"][simulated].about(counted)
    return result


def _matching(states: list[State], words: str) -> list[State]:
    """Newest first."""
    wanted = code_key(words.strip())
    return [
        state
        for state in sorted(states, key=lambda state: -state.participant.id)
        if wanted in code_key(f"{state.participant.pseudonym} {state.participant.code or ''}")
    ]


def _is_listening(state: State) -> bool:
    return state.status == "unfinished" and now() - state.last_seen_at < _STILL_HERE

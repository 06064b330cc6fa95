"""Where each participant stands, worked out from what they have answered."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import case, func, select

from experiment.models import Kind, Participant, StudyState, Trial, db


@dataclass(frozen=True)
class State:
    """`rated` and `total` leave out practice. `outdated` runs had other sounds or another scale."""

    participant: Participant
    rated: int
    total: int
    last_seen_at: datetime
    outdated: bool

    @property
    def status(self) -> str:
        participant = self.participant
        if participant.withdrawn_at:
            return "withdrawn"
        if participant.kind != "real":
            return participant.kind
        if participant.excluded_at or self.outdated:
            return "excluded"
        if is_screened_out(participant):
            return "failed_screen"
        return "finished" if 0 < self.total == self.rated else "unfinished"

    @property
    def reason(self) -> str:
        if self.participant.excluded_at:
            return self.participant.exclusion_reason or ""
        return "signed up before the stimuli or the scale changed" if self.outdated else ""


def is_screened_out(participant: Participant) -> bool:
    failed_at, overridden_at = participant.screen_failed_at, participant.screen_overridden_at
    return failed_at is not None and (overridden_at is None or overridden_at < failed_at)


def participant_states(kind: Kind | None = None) -> list[State]:
    """Every participant, or those of one kind, in the order in which they signed up."""
    counted = Trial.role != "practice"
    query = (
        select(
            Participant,
            func.count(case((counted, Trial.rating))),
            func.count(case((counted, 1))),
            func.max(Trial.received_at),
        )
        .outerjoin(Trial)
        .group_by(Participant.id)
        .order_by(Participant.id)
    )
    rows = db.session.execute(query.where(Participant.kind == kind) if kind else query).all()
    # Simulated and preview runs bind nobody: the newest of their kind sets the standard.
    current: dict[str, str | None] = {row[0].kind: row[0].setup_id for row in rows}
    current["real"] = db.session.scalar(select(StudyState.setup_id))
    return [
        State(each, rated, total, seen_at or each.started_at, each.setup_id != current[each.kind])
        for each, rated, total, seen_at in rows
    ]

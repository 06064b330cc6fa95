"""Dealing each listener's trials so that all pairs are covered evenly."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby
from typing import TYPE_CHECKING, Any

from sqlalchemy import insert, or_, select

from experiment.models import Participant, Trial, db, now
from experiment.protocol import Protocol

if TYPE_CHECKING:
    from earmap_core.arrays import Integers

_IDS_A_QUERY = 500


def trials_of(participant: Participant) -> Sequence[Any]:
    """Rows of the trials table, in playing order."""
    query = select(Trial.__table__).filter_by(participant_id=participant.id)
    return db.session.execute(query.order_by(Trial.position)).all()


def deal_trials(protocol: Protocol, participant: Participant) -> None:
    """Needs the study's lock, so that listeners who join at once see each other's pairs."""
    from experiment.design import draw_trials

    settings, stimuli = protocol.settings, protocol.stimuli.stimuli
    drawn = draw_trials(
        coverage(protocol, participant.kind),
        seed=[protocol.study.settings.seed, participant.number],
        pairs=protocol.pairs,
        practice=settings.practice_trials,
        repeats=settings.repeated_pairs,
        identical=settings.identical_pairs,
    )
    rows = [
        {
            "participant_id": participant.id,
            "position": position,
            "role": trial.kind,
            "a": stimuli[trial.a].name,
            "b": stimuli[trial.b].name,
            "a_sha256": stimuli[trial.a].sha256,
            "b_sha256": stimuli[trial.b].sha256,
        }
        for position, trial in enumerate(drawn)
    ]
    db.session.connection().execute(insert(Trial), rows)
    participant.trials_drawn_at = now()
    db.session.flush()


def coverage(protocol: Protocol, kind: str) -> "Integers":
    """[a, b]: the listeners of this kind who have rated that pair, a first, or are expected to."""
    import numpy as np

    size = len(protocol.stimuli.stimuli)
    numbers = {stimulus.name: number for number, stimulus in enumerate(protocol.stimuli.stimuli)}
    # Secrets are never used twice; the ids of deleted participants may be.
    secrets = _expected_listeners(protocol, kind)
    unread = [owner for owner, secret in secrets.items() if secret not in protocol.dealt]
    for start in range(0, len(unread), _IDS_A_QUERY):
        rows = db.session.execute(
            select(Trial.participant_id, Trial.a, Trial.b)
            .where(Trial.participant_id.in_(unread[start : start + _IDS_A_QUERY]))
            .where(Trial.role == "main")
            .order_by(Trial.participant_id)
        )
        for owner, trials in groupby(rows, key=lambda row: row[0]):
            cells = [numbers[a] * size + numbers[b] for _, a, b in trials]
            protocol.dealt[secrets[owner]] = np.array(cells)
    dealt = np.concatenate([np.empty(0, int), *(protocol.dealt[each] for each in secrets.values())])
    return np.bincount(dealt, minlength=size * size).reshape(size, size)


def _expected_listeners(protocol: Protocol, kind: str) -> dict[int, str]:
    """Those who reached their last trial or are still at work. A dropout's pairs are dealt anew."""
    lately = now() - timedelta(minutes=protocol.settings.dropout_minutes)
    last = (
        select(Trial.received_at)
        .where(Trial.participant_id == Participant.id)
        .order_by(Trial.position.desc())
        .limit(1)
    )
    query = (
        select(Participant.id, Participant.secret)
        .filter_by(kind=kind, setup_id=protocol.setup_id, excluded_at=None, withdrawn_at=None)
        .where(
            or_(
                Participant.trials_drawn_at > lately,
                last.scalar_subquery().is_not(None),
                last.where(Trial.rating.is_not(None)).scalar_subquery() > lately,
            )
        )
    )
    return {row.id: row.secret for row in db.session.connection().execute(query)}

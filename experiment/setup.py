"""Keeping the sounds and the scale as they were once real listeners have rated under them."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select, text, update

from earmap_core.errors import EarmapError, name_some
from earmap_core.stimulus_set import StimulusSet
from experiment.models import Participant, Setup, StudyState, Trial, db
from experiment.protocol import Protocol, describe_stimuli

_LOCK = text("INSERT INTO study_state (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET id = 1")


def lock_study() -> StudyState:
    """Make every other caller, in any process, wait until this transaction ends."""
    db.session.execute(_LOCK)
    return db.session.get_one(StudyState, 1, populate_existing=True)


def record_setup(protocol: Protocol) -> None:
    """Describe the protocol's setup in the database. Needs the study's lock."""
    if not db.session.scalar(select(Setup.id).filter_by(id=protocol.setup_id)):
        points = protocol.settings.scale_points
        db.session.add(Setup(id=protocol.setup_id, scale_points=points, description=protocol.setup))
        db.session.flush()


def adopt_setup(protocol: Protocol) -> StudyState:
    """Lock the study and make this setup the real listeners', unless they rated under another."""
    state = lock_study()
    if state.setup_id != protocol.setup_id:
        _refuse_changes(protocol.setup)
        record_setup(protocol)
        state.setup_id = protocol.setup_id
        # Whoever signed up under the old setup has rated nothing, and may sign up again.
        db.session.execute(update(Participant).filter_by(kind="real").values(code_key=None))
    return state


def check_stimuli(stimuli: StimulusSet) -> None:
    """Raise an EarmapError if real listeners have rated other sounds than these."""
    _refuse_changes(describe_stimuli(stimuli))


def _refuse_changes(wanted: Mapping[str, Any]) -> None:
    rated = (
        select(Trial.position)
        .join(Participant)
        .where(Participant.kind == "real", Participant.setup_id == Setup.id)
        .where(Trial.rating.is_not(None))
    )
    used = db.session.scalar(select(Setup.description).join(StudyState).where(rated.exists()))
    changes = [
        _describe_change(key, used[key], value)
        for key, value in wanted.items()
        if used and used[key] != value
    ]
    if changes:
        raise EarmapError(
            f"Listeners have already rated in this study, and {'; '.join(changes)}. "
            "Their ratings would lose their meaning. Keep or restore the earlier stimuli and "
            "settings, or start a study in a new folder. If those runs were only tests, erase "
            "them on the dashboard first."
        )


def _describe_change(key: str, old: Any, new: Any) -> str:
    if key == "stimuli":
        differing = sorted(name for name in old | new if old.get(name) != new.get(name))
        return f"the stimuli {name_some(differing)} are not the ones they heard"
    if key == "gap_frames":
        return f"the gap they heard was {old} samples long, not {new}"
    return f"experiment.{key} was then {old!r}, not {new!r}"

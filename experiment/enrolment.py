"""Signing listeners up, and the tokens and links by which they are known afterwards."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import func, select, update

from earmap_core.limits import MAX_LISTENERS
from earmap_core.text import composed
from experiment.models import AllowedCode, Kind, Link, Participant, Token, Wording, db, now
from experiment.protocol import Protocol
from experiment.refusal import Refusal
from experiment.setup import adopt_setup, lock_study, record_setup
from experiment.trials import deal_trials

__all__ = ["code_key", "enrol", "lock_study", "preview_link", "resume_link"]

_PSEUDONYM_LETTERS = {"real": "L", "simulated": "S", "preview": "V"}
_LINK_LIFE = timedelta(days=1)


def code_key(code: str) -> str:
    """Codes that differ only in case or spacing are one code."""
    return composed(" ".join(code.split())).casefold()


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def enrol(
    protocol: Protocol, code: str, *, kind: Kind = "real", token: str | None = None
) -> tuple[Participant, str]:
    """Add a participant and return them with their token. The caller commits.

    Trials are dealt at once unless steps come first, which simulated listeners skip.
    """
    if kind == "real":
        _admit(protocol, code)
    else:
        lock_study()
        record_setup(protocol)
    last = db.session.scalar(select(func.max(Participant.number)).filter_by(kind=kind)) or 0
    if last >= MAX_LISTENERS:
        raise Refusal(403, "closed", f"A study takes at most {MAX_LISTENERS:,} listeners.")
    if not db.session.get(Wording, protocol.wording_id):
        db.session.add(Wording(id=protocol.wording_id, description=protocol.wording))
        db.session.flush()
    participant = Participant(
        kind=kind,
        number=last + 1,
        pseudonym=f"{_PSEUDONYM_LETTERS[kind]}{last + 1:03}",
        code=composed(code.strip()),
        code_key=code_key(code) if kind == "real" else None,
        secret=secrets.token_hex(16),
        setup_id=protocol.setup_id,
        wording_id=protocol.wording_id,
        language=protocol.settings.language,
        started_at=now(),
    )
    db.session.add(participant)
    db.session.flush()
    if kind == "simulated" or not protocol.before:
        deal_trials(protocol, participant)
    return participant, _add_token(participant.id, token)


def _admit(protocol: Protocol, code: str) -> None:
    if adopt_setup(protocol).closed_at:
        raise Refusal(403, "closed", "The study is closed.")
    key = code_key(code)
    if db.session.scalar(select(AllowedCode).limit(1)) and not db.session.get(AllowedCode, key):
        raise Refusal(403, "code_unknown", "This code is not on the study's list.")
    if db.session.scalar(select(Participant.id).filter_by(kind="real", code_key=key)):
        raise Refusal(409, "code_in_use", "This code is already in use.")


def _add_token(participant_id: int, token: str | None) -> str:
    token = token or secrets.token_urlsafe(32)
    db.session.add(Token(sha256=digest(token), participant_id=participant_id))
    db.session.flush()
    return token


def find_token(token: str) -> tuple[Participant, Token] | None:
    query = select(Participant, Token).join(Token).where(Token.sha256 == digest(token))
    row = db.session.execute(query.execution_options(populate_existing=True)).first()
    return (row[0], row[1]) if row else None


def identify(token: str) -> tuple[Participant, Token]:
    if found := find_token(token):
        return found
    raise Refusal(401, "unknown_token", "This study has no participant with that token.")


def resume_link(participant: Participant) -> str:
    """The path of a link that moves a run to the browser that opens it, once, within a day."""
    return f"/#resume={_add_link(participant.id)}"


def preview_link() -> str:
    """The path of a link that starts one run that is not counted."""
    return f"/#preview={_add_link(None)}"


def _add_link(participant_id: int | None) -> str:
    secret = secrets.token_urlsafe(24)
    expires_at = now() + _LINK_LIFE
    db.session.add(
        Link(sha256=digest(secret), participant_id=participant_id, expires_at=expires_at)
    )
    return secret


def use_link(secret: str, *, preview: bool) -> Link:
    """Use up a link. Needs the study's lock."""
    link = db.session.get(Link, digest(secret))
    if not link or link.expires_at < now() or (link.participant_id is None) != preview:
        raise Refusal(403, "link_expired", "This link has been used or has expired.")
    db.session.delete(link)
    return link


def resume(secret: str, token: str | None = None) -> str:
    """Trade a resume link for a new token. Answers under the earlier tokens now count as late."""
    participant_id = use_link(secret, preview=False).participant_id
    assert participant_id is not None
    earlier = update(Token).filter_by(participant_id=participant_id, replaced_at=None)
    db.session.execute(earlier.values(replaced_at=now()))
    return _add_token(participant_id, token)

"""What the researcher can do to the study and to one listener."""

from flask import abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import delete, insert, select

from earmap_core.errors import EarmapError
from earmap_core.limits import MAX_LISTENERS, check_limit
from experiment.admin import overview
from experiment.admin.blueprint import back_to_overview, blueprint, helper, listener_urls, study
from experiment.enrolment import code_key, lock_study, preview_link, resume_link
from experiment.models import AllowedCode, Participant, db, now
from experiment.status import is_screened_out

_LONGEST_TEXT = 300


@blueprint.post("/close")
def close() -> ResponseReturnValue:
    state = lock_study()
    state.closed_at = state.closed_at or now()
    db.session.commit()
    return back_to_overview("The study is closed. Answers still on their way are kept and marked.")


@blueprint.post("/reopen")
def reopen() -> ResponseReturnValue:
    lock_study().closed_at = None
    db.session.commit()
    return back_to_overview("The study is open.")


@blueprint.post("/preview")
def preview() -> ResponseReturnValue:
    link = preview_link()
    db.session.commit()
    return redirect(link, 303)


@blueprint.post("/codes")
def set_codes() -> ResponseReturnValue:
    """Add the typed and the uploaded codes to the list."""
    codes = request.form.get("codes", "").splitlines()
    if (upload := request.files.get("file")) and upload.filename:
        codes += helper().run("read_codes", upload.filename, upload.read())
    by_key = {code_key(code): code for code in map(str.strip, codes) if code}
    if not by_key:
        raise EarmapError("Type some codes, one a line, or choose a file of them.")
    for code in by_key.values():
        _check_text(code, "A code")
    lock_study()
    listed = set(db.session.scalars(select(AllowedCode.code_key)))
    check_limit(len(listed | set(by_key)), MAX_LISTENERS, of="codes", source="The list")
    new = [{"code_key": key, "code": code} for key, code in by_key.items() if key not in listed]
    if new:
        db.session.execute(insert(AllowedCode), new)
    db.session.commit()
    return back_to_overview(f"Codes added: {len(new):,}. Only listed codes can sign up.")


@blueprint.post("/codes/clear")
def clear_codes() -> ResponseReturnValue:
    db.session.execute(delete(AllowedCode))
    db.session.commit()
    return back_to_overview("The list is removed. Any code can sign up.")


@blueprint.post("/listeners/<pseudonym>/resume")
def resume(pseudonym: str) -> ResponseReturnValue:
    link = resume_link(_participant(pseudonym))
    db.session.commit()
    return overview.listener(pseudonym, resume_url=listener_urls()[0] + link)


@blueprint.post("/listeners/<pseudonym>/override")
def override(pseudonym: str) -> ResponseReturnValue:
    participant = _participant(pseudonym)
    if not is_screened_out(participant):
        raise EarmapError(f"{pseudonym} has failed no check.")
    participant.screen_overridden_at = now()
    return _saved(pseudonym, f"{pseudonym} may go on. The override is recorded.")


@blueprint.post("/listeners/<pseudonym>/exclude")
def exclude(pseudonym: str) -> ResponseReturnValue:
    reason = " ".join(request.form.get("reason", "").split())
    if not reason:
        raise EarmapError(f"Give a reason for excluding {pseudonym}.")
    _check_text(reason, "The reason")
    participant = _participant(pseudonym)
    if participant.kind != "real":
        raise EarmapError(f"{pseudonym} is no real listener, and does not count anyway.")
    participant.excluded_at, participant.exclusion_reason = now(), reason
    return _saved(pseudonym, f"{pseudonym} is excluded from the analysis. The ratings are kept.")


@blueprint.post("/listeners/<pseudonym>/include")
def include(pseudonym: str) -> ResponseReturnValue:
    participant = _participant(pseudonym)
    participant.excluded_at = participant.exclusion_reason = None
    return _saved(pseudonym, f"{pseudonym} is no longer excluded.")


@blueprint.post("/listeners/<pseudonym>/erase")
def erase(pseudonym: str) -> ResponseReturnValue:
    if request.form.get("confirm", "").strip().casefold() != pseudonym.casefold():
        raise EarmapError("Nothing was erased. To erase a listener, type their pseudonym.")
    backups, removed = helper().run("erase", study(), pseudonym)
    outputs = " The export and the report were removed: make them again." if removed else ""
    return back_to_overview(
        f"{pseudonym} is erased from the database{' and its backups' if backups else ''}.{outputs} "
        "Delete any copy that you downloaded or saved elsewhere."
    )


def _participant(pseudonym: str) -> Participant:
    query = select(Participant).filter_by(pseudonym=pseudonym, withdrawn_at=None).with_for_update()
    found = db.session.scalar(query) if pseudonym.isalnum() else None
    return found or abort(404, "There is no such listener.")


def _saved(pseudonym: str, message: str) -> ResponseReturnValue:
    db.session.commit()
    flash(message, "done")
    return redirect(url_for("admin.listener", pseudonym=pseudonym), 303)


def _check_text(text: str, what: str) -> None:
    if len(text) > _LONGEST_TEXT or "\0" in text:
        raise EarmapError(f"{what} must be plain text of at most {_LONGEST_TEXT} characters.")

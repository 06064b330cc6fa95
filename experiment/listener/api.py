"""The HTTP API of the listener's page. Success is answered only after the commit."""

from typing import Annotated, Any

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)
from pydantic.types import JsonValue

from experiment.enrolment import code_key, enrol, find_token, resume, use_link
from experiment.listener.pages import describe_run
from experiment.listener.serving import current_protocol
from experiment.models import db, now
from experiment.protocol import Protocol
from experiment.ratings import LARGEST_INTEGER, Answer, store_rating
from experiment.refusal import Refusal
from experiment.runs import advance, store_step
from experiment.setup import lock_study

blueprint = Blueprint("api", __name__, url_prefix="/api")

_NUMBER = f"int(max={LARGEST_INTEGER})"
_Secret = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{32,128}$")]
_Code = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=r"^\P{Cc}*$"),
]


class _SignUp(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    code: _Code
    consent: bool = False
    # A page that brings its own token can ask again when a reply is lost.
    token: _Secret | None = None
    preview: str | None = None


class _Resumption(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    link: str
    token: _Secret | None = None


@blueprint.errorhandler(Refusal)
def refuse(refusal: Refusal) -> ResponseReturnValue:
    db.session.rollback()
    headers = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else {}
    return {"error": refusal.reason, "message": str(refusal)}, refusal.status, headers


@blueprint.errorhandler(ValidationError)
def refuse_malformed(error: ValidationError) -> ResponseReturnValue:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"])) or "body"
    return refuse(Refusal(400, "invalid", f"{place}: {problem['msg']}."))


@blueprint.post("/participants")
def sign_up() -> ResponseReturnValue:
    # Another site's form can send text, but not this type.
    if not request.is_json:
        raise Refusal(415, "invalid", "Send the body as application/json.")
    form = _SignUp.model_validate_json(request.get_data())
    protocol = current_protocol(intact=True)
    if protocol.settings.consent and not form.consent:
        raise Refusal(403, "consent_needed", "Consent comes first.")
    lock_study()
    if form.token and (known := find_token(form.token)):
        if code_key(known[0].code or "") != code_key(form.code):
            raise Refusal(400, "invalid", "token: it belongs to another code.")
        return _run(protocol, form.token) | {"token": form.token}, 201
    if form.preview is not None:
        use_link(form.preview, preview=True)
    participant, token = enrol(
        protocol, form.code, kind="real" if form.preview is None else "preview", token=form.token
    )
    participant.consented_at = now() if protocol.settings.consent else None
    return _run(protocol, token) | {"token": token}, 201


@blueprint.post("/resume")
def resume_by_link() -> ResponseReturnValue:
    form = _Resumption.model_validate_json(request.get_data())
    protocol = current_protocol()
    lock_study()
    token = form.token if form.token and find_token(form.token) else resume(form.link, form.token)
    return _run(protocol, token) | {"token": token}


@blueprint.post("/run")
def continue_run() -> ResponseReturnValue:
    return _run(current_protocol(), _token())


@blueprint.put(f"/trials/<{_NUMBER}:index>")
def rate(index: int) -> ResponseReturnValue:
    token = _token()
    return _acknowledge(*store_rating(token, index, Answer.model_validate_json(request.get_data())))


@blueprint.put(f"/steps/<name>/<{_NUMBER}:attempt>")
def answer_step(name: str, attempt: int) -> ResponseReturnValue:
    token = _token()
    config = ConfigDict(allow_inf_nan=False)
    sent = TypeAdapter(dict[str, JsonValue], config=config).validate_json(request.get_data())
    return _acknowledge(store_step(current_protocol(), token, name, attempt, sent) == "conflict")


@blueprint.get(f"/steps/<name>/<{_NUMBER}:attempt>/sounds/<{_NUMBER}:number>")
def step_sound(name: str, attempt: int, number: int) -> ResponseReturnValue:
    protocol = current_protocol()
    run = advance(protocol, _token())
    db.session.rollback()
    if not (run.step and run.attempt and (run.step.name, run.attempt.number) == (name, attempt)):
        raise Refusal(403, "out_of_order", "It is not this step's turn.")
    sound = run.step.sound(number, run.attempt, protocol.stimuli)
    if sound is None:
        raise Refusal(404, "unknown_sound", "The step has no such sound.")
    return Response(sound, mimetype="audio/wav", headers={"Cache-Control": "no-store"})


def _token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Refusal(401, "unknown_token", "Send the token as `Authorization: Bearer <token>`.")
    return token.strip()


def _run(protocol: Protocol, token: str) -> dict[str, Any]:
    run = advance(protocol, token)
    db.session.commit()
    return describe_run(protocol, run)


def _acknowledge(conflict: bool, moved: bool = False) -> ResponseReturnValue:
    db.session.commit()
    if conflict:
        message = "Another answer came first. This one is kept beside it."
        return {"error": "conflict", "message": message, "moved": moved}, 409
    return {"stored": True, "moved": moved}

"""What a listener's browser is shown: the page, its changing parts, and the sounds."""

import hashlib
from typing import Any
from urllib.parse import quote

from flask import Blueprint, Response, current_app, render_template
from flask.typing import ResponseReturnValue

from experiment.listener.serving import current_protocol
from experiment.listener.wording import current_texts
from experiment.protocol import Protocol
from experiment.runs import Run

blueprint = Blueprint(
    "listener",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/listener",
)


@blueprint.get("/")
def index() -> ResponseReturnValue:
    protocol = current_protocol()
    shared = {"code_parameter", "scale_points", "max_replays", "pause_ms", "break_every"}
    for_scripts = protocol.settings.model_dump(include=shared) | {
        "setup": protocol.setup_id,
        "sample_rate": protocol.stimuli.sample_rate,
        "gap_frames": protocol.stimuli.gap_frames,
        "texts": current_texts(),
    }
    title = protocol.study.settings.title
    page = _render("index", protocol, title=title, for_scripts=for_scripts)
    return page, {"Cache-Control": "no-store"}


@blueprint.get("/sounds/<sha256>.wav")
def sound(sha256: str) -> ResponseReturnValue:
    """A stimulus by its hash, and only if the file still has that hash."""
    protocol = current_protocol()
    if sha256 not in protocol.sounds:
        return {"error": "unknown_sound", "message": "There is no such sound."}, 404
    path = protocol.study.stimuli_folder / protocol.sounds[sha256].file
    content = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != sha256:
        current_app.logger.error("%s is missing or has changed since the build. Restore it.", path)
        return {"error": "stimuli_changed", "message": "This sound has changed."}, 503
    caching = {"Cache-Control": "private, max-age=86400, immutable"}
    return Response(content, mimetype="audio/wav", headers=caching)


def describe_run(protocol: Protocol, run: Run) -> dict[str, Any]:
    """A run as the page gets it. Trials name sounds by their place in `sounds`."""
    hashes = [each for trial in run.trials for each in (trial.a_sha256, trial.b_sha256)]
    places = {sha256: place for place, sha256 in enumerate(dict.fromkeys(hashes))}
    trials = [
        {
            "index": trial.position,
            "practice": trial.role == "practice",
            "a": places[trial.a_sha256],
            "b": places[trial.b_sha256],
            "rated": trial.rating is not None,
        }
        for trial in run.trials
    ]
    return {
        "code": run.code,
        "preview": run.preview,
        "stage": run.stage,
        "setup": protocol.setup_id,
        "sounds": list(places),
        "trials": trials,
    } | _current_page(protocol, run)


def _current_page(protocol: Protocol, run: Run) -> dict[str, Any]:
    """Pages that must not be readable before their turn are sent only then."""
    if run.step and run.attempt:
        shown = run.step.show(run.attempt, protocol.stimuli, current_texts())
        step, attempt = run.step, run.attempt.number
        return {
            "step": {"name": step.name, "view": step.view, "attempt": attempt},
            "page": _render(step.view, protocol, step=step, attempt=attempt, **shown),
        }
    settings = protocol.settings
    urls = {"finished": settings.completion_url, "screened_out": settings.screened_out_url}
    if run.stage in urls:
        url = urls[run.stage].replace("{code}", quote(run.code, safe=""))
        return {"page": _render(run.stage, protocol, url=url)}
    return {}


def _render(name: str, protocol: Protocol, **context: object) -> str:
    return render_template(
        f"listener/{name}.html", settings=protocol.settings, texts=current_texts(), **context
    )

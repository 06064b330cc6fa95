"""What the dashboard's pages share."""

from importlib.resources import files

from flask import Blueprint, Response, current_app, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from earmap_core.errors import EarmapError, explain_os_error
from earmap_core.study import Study
from experiment.admin.helper import Helper

blueprint = Blueprint(
    "admin", __name__, url_prefix="/admin", template_folder="templates", static_folder="static"
)


def study() -> Study:
    current: Study = current_app.config["STUDY"]
    return current


def helper() -> Helper:
    current: Helper = current_app.extensions["helper"]
    return current


def simulated_view() -> bool:
    """Whether the page is about simulated listeners and previews instead of real listeners."""
    return request.values.get("simulated") == "1"


def listener_urls() -> list[str]:
    """The addresses to give to listeners, best first."""
    if public_url := study().settings.server.public_url:
        return [public_url]
    return current_app.config.get("NETWORK_URLS") or [request.host_url.rstrip("/")]


def back_to_overview(message: str, category: str = "done") -> ResponseReturnValue:
    flash(message[:1000], category)
    return redirect(url_for("admin.overview", simulated=1 if simulated_view() else None), 303)


@blueprint.errorhandler(EarmapError)
def show_refusal(error: EarmapError) -> ResponseReturnValue:
    if request.endpoint == "admin.overview":
        return Response(str(error), 503, mimetype="text/plain")
    return back_to_overview(str(error), "problem")


@blueprint.errorhandler(OSError)
def show_os_error(error: OSError) -> ResponseReturnValue:
    return show_refusal(EarmapError(explain_os_error(error)))


@blueprint.context_processor
def shared_values() -> dict[str, object]:
    return {"title": study().settings.title or study().folder.name}


@blueprint.get("/page.css")
def house_style() -> Response:
    style = files("earmap_core").joinpath("templates", "page.css").read_bytes()
    return Response(style, mimetype="text/css")

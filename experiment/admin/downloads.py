"""The export's tables, the report and backups."""

from io import BytesIO

from flask import Response, abort, redirect, send_file, url_for
from flask.typing import ResponseReturnValue

from earmap_core.errors import EarmapError
from earmap_core.study import SIMULATED_FOLDER
from experiment.admin.blueprint import back_to_overview, blueprint, helper, simulated_view, study
from experiment.backups import list_backups

# The report carries its own styles and scripts, so it runs as a stranger to the dashboard.
_REPORT_POLICY = (
    "sandbox allow-scripts allow-downloads allow-modals; default-src 'none'; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; media-src data: blob:; "
    "font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


@blueprint.get("/download/<any(ratings.csv, participants.csv, export.zip):name>")
def download(name: str) -> Response:
    content = helper().run("download", study(), simulated_view(), name)
    saved_as = f"simulated-{name}" if simulated_view() else name
    media_type = "application/zip" if name.endswith(".zip") else "text/csv"
    return _uncached(send_file(BytesIO(content), media_type, True, saved_as))


@blueprint.post("/report")
def write_report() -> ResponseReturnValue:
    page = helper().run("report", study(), simulated_view())
    inner = page.parent != study().report_folder
    return redirect(url_for("admin.report", simulated=1 if inner else None), 303)


@blueprint.get("/report")
def report() -> Response:
    page = study().report_folder / (SIMULATED_FOLDER if simulated_view() else "") / "report.html"
    if not page.exists():
        raise EarmapError("There is no report yet.")
    return Response(page.read_bytes(), headers={"Content-Security-Policy": _REPORT_POLICY})


@blueprint.post("/backups")
def back_up() -> ResponseReturnValue:
    path = helper().run("back_up", study())
    return back_to_overview(f"Wrote backups/{path.name}. Keep a copy on another disk too.")


@blueprint.get("/backups/<name>")
def backup(name: str) -> Response:
    path = next((path for path in list_backups(study()) if path.name == name), None) or abort(404)
    return _uncached(send_file(path, "application/vnd.sqlite3", as_attachment=True))


def _uncached(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response

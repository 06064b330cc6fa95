"""The Flask app: the listener's pages and the dashboard, on one study's database."""

import mimetypes
from contextlib import suppress

from flask import Flask, Response, current_app, jsonify, request
from werkzeug.exceptions import HTTPException

from earmap_core.study import StudyLike, open_study
from experiment import admin, engines, listener, security
from experiment.database import close_database, open_database
from experiment.models import db
from experiment.protocol import load_protocol


def create_app(study: StudyLike = None) -> Flask:
    """The study's WSGI app, with its database created or migrated."""
    study = open_study(study)
    load_protocol(study)  # a study that cannot run is refused before anything is written
    # Windows takes these from its registry, where they are often wrong, and browsers then refuse.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__, static_folder=None)
    app.config["STUDY"] = study
    security.init_app(app, study)
    app.register_error_handler(HTTPException, _refused)
    for failure in engines.FAILURES:
        app.register_error_handler(failure, _not_stored)
    with engines.explaining_failures(engines.place_of(study)):
        open_database(app, study)
        try:
            with app.app_context():
                listener.init_app(app)
        except BaseException:
            close_database(app)
            raise
    admin.init_app(app)
    return app


def _refused(error: HTTPException) -> Response:
    name = error.name.lower().replace(" ", "_")
    response = _answer(error.code or 500, name, error.description or error.name)
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


def _not_stored(error: Exception) -> Response:
    """Tell the researcher the cause, and the listener's page to keep the answer and try again."""
    with suppress(*engines.FAILURES):  # the same failure, met again by those who shared the commit
        db.session.rollback()
    failure = engines.explain_failure(error, engines.place_of(current_app.config["STUDY"]))
    current_app.logger.error(failure.message)
    if failure.disk_full:
        return _answer(507, "disk_full", "The server's disk is full. Nothing was stored.")
    return _answer(503, "database_unavailable", "The database cannot be used at the moment.")


def _answer(status: int, name: str, message: str) -> Response:
    if not request.path.startswith("/api/"):
        return Response(message, status, mimetype="text/plain")
    response = jsonify(error=name, message=message)
    response.status_code = status
    return response

"""Logging in with the study's secret, and the token that ties each form to its browser."""

import secrets

from flask import abort, current_app, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from earmap_core.limits import MAX_CODE_LIST_BYTES
from experiment.admin.blueprint import blueprint
from experiment.security import client_address
from experiment.throttle import Throttle

_OPEN_TO_ALL = {"admin.login", "admin.static", "admin.house_style"}


def throttle() -> Throttle:
    return Throttle(10, 300, "Too many wrong secrets. Wait five minutes and try again.")


@blueprint.before_request
def guard() -> ResponseReturnValue | None:
    if request.endpoint not in _OPEN_TO_ALL and not session.get("logged_in"):
        return redirect(url_for("admin.login"), 303)
    if request.endpoint == "admin.set_codes":
        request.max_content_length = request.max_form_memory_size = MAX_CODE_LIST_BYTES
    if request.method == "POST" and not _same(request.form.get("csrf_token", ""), csrf_token()):
        abort(400, "This form has expired, or cookies are blocked. Go back, reload and try again.")
    return None


@blueprint.app_template_global()
def csrf_token() -> str:
    token: str = session.setdefault("csrf_token", secrets.token_urlsafe())
    return token


@blueprint.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("admin/login.html")
    attempts: Throttle = current_app.extensions["logins"]
    attempts.attempt(client_address())
    if not _same(request.form.get("secret", "").strip(), current_app.config["DASHBOARD_SECRET"]):
        flash("That is not this study's secret.", "problem")
        return render_template("admin/login.html"), 403
    attempts.forgive(client_address())
    session.clear()
    session["logged_in"] = True
    return redirect(url_for("admin.overview"), 303)


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for("admin.login"), 303)


def _same(given: str, wanted: str) -> bool:
    return secrets.compare_digest(given.encode(), wanted.encode())

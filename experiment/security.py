"""What holds for every request: the host check, limits, cookie rules and content policy."""

import hmac
from datetime import timedelta
from functools import lru_cache, partial

from flask import Flask, Request, Response, abort, current_app, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface

from earmap_core.limits import MAX_REQUEST_BYTES
from earmap_core.study import Study
from experiment.addresses import host_is_ours
from experiment.secret import dashboard_secret
from experiment.throttle import Throttle

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class _DashboardSessions(SecureCookieSessionInterface):
    """Listeners get no cookie, and their requests are spared the work of looking for one."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return super().open_session(app, request) if request.path.startswith("/admin") else None


def init_app(app: Flask, study: Study) -> None:
    settings, secret = study.settings.server, dashboard_secret(study)
    app.config.update(
        DASHBOARD_SECRET=secret,
        SECRET_KEY=_derived(secret, "cookie key"),
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        # Browsers share cookies between ports, so two studies on one computer need two names.
        SESSION_COOKIE_NAME=f"earmap-{_derived(secret, 'cookie name')[:8]}",
        SESSION_COOKIE_PATH="/admin",
        SESSION_COOKIE_SAMESITE="Strict",
        SESSION_COOKIE_SECURE=settings.public_url.startswith("https:"),
        PERMANENT_SESSION_LIFETIME=timedelta(hours=12),
    )
    app.session_interface = _DashboardSessions()
    is_ours = lru_cache(maxsize=64)(partial(host_is_ours, settings=settings))
    sign_ups = Throttle(
        settings.sign_ups_per_hour, 3600, "Too many sign-ups from your network. Please try later."
    )

    @app.before_request
    def guard() -> None:
        if not is_ours(request.host):
            abort(
                400,
                "This study is not served under that name. Its researcher can add the name to "
                "allowed_hosts under [server] in study.toml.",
            )
        if request.path == "/api/participants" and request.method == "POST":
            sign_ups.attempt(client_address())

    app.after_request(_add_headers)


def client_address() -> str:
    """For counting attempts only. Just our own proxy's word is taken for another address."""
    settings = current_app.config["STUDY"].settings.server
    peer = request.remote_addr or ""
    if settings.public_url and peer in settings.trusted_proxies:
        return request.headers.get("X-Forwarded-For", peer).rpartition(",")[2].strip()
    return peer


def _add_headers(response: Response) -> Response:
    present = set(response.headers.keys())
    for name, value in _HEADERS.items():
        if name not in present:
            response.headers.add(name, value)
    return response


def _derived(secret: str, purpose: str) -> str:
    return hmac.new(secret.encode(), purpose.encode(), "sha256").hexdigest()

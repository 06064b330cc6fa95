"""Safe by default. The attempts here are those of a stranger on the lab's network."""

import pytest

from tests.experiment.people import Listener, form_token, log_in

OPEN_TO_ALL = {"admin.login", "admin.static", "admin.house_style"}


def admin_calls(app):
    values = {"pseudonym": "L001", "name": "ratings.csv"}
    for rule in app.url_map.iter_rules():
        if rule.endpoint.startswith("admin.") and rule.endpoint not in OPEN_TO_ALL:
            yield "POST" if "POST" in rule.methods else "GET", rule.build(values, False)[1]


def test_every_page_and_action_needs_the_login_and_every_action_its_forms_token(app, client):
    Listener(client, "ann")
    calls, token = list(admin_calls(app)), form_token(client.get("/admin/login"))
    assert len(calls) > 15
    logged_in = log_in(app).client
    for method, path in calls:
        reply = client.open(path, method=method, data={"csrf_token": token})
        assert (reply.status_code, reply.location) == (303, "/admin/login"), path
        if method == "POST":
            assert logged_in.post(path, data={"csrf_token": token}).status_code == 400, path


def test_each_study_has_its_own_secret_and_cookie(make_app, make_study):
    first, second = make_app(make_study()), make_app(make_study())
    assert first.config["DASHBOARD_SECRET"] != second.config["DASHBOARD_SECRET"]
    cookie = first.test_client().get("/admin/login").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie and "Path=/admin" in cookie
    assert "Set-Cookie" not in first.test_client().get("/").headers
    session = log_in(first).client.get_cookie(first.config["SESSION_COOKIE_NAME"], path="/admin")
    stranger = second.test_client()
    stranger.set_cookie(second.config["SESSION_COOKIE_NAME"], session.value, path="/admin")
    assert stranger.get("/admin").status_code == 303


def test_guessing_the_secret_is_stopped_for_that_address_only(app, client):
    token = form_token(client.get("/admin/login"))

    def attempt(secret, address, **headers):
        form, peer = {"secret": secret, "csrf_token": token}, {"REMOTE_ADDR": address}
        reply = client.post("/admin/login", data=form, environ_base=peer, headers=headers)
        return reply.status_code

    assert [attempt("guess", "192.0.2.1") for _ in range(11)] == [403] * 10 + [429]
    assert attempt("guess", "192.0.2.1", X_Forwarded_For="192.0.2.9") == 429
    assert attempt(app.config["DASHBOARD_SECRET"], "192.0.2.2") == 303


def test_a_classroom_behind_one_address_gets_in_and_the_address_is_not_stored(app, study):
    client = app.test_client()
    client.environ_base["REMOTE_ADDR"] = "192.0.2.77"
    for number in range(300):
        Listener(client, f"P{number}")
    assert b"192.0.2.77" not in study.database_file.read_bytes()


def test_sign_ups_and_requests_have_limits(make_app, make_study):
    client = make_app(make_study(server="sign_ups_per_hour = 2")).test_client()
    replies = [client.post("/api/participants", json={"code": c}) for c in ("a" * 70_000, "b", "c")]
    assert [reply.status_code for reply in replies] == [413, 201, 429]


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8000", 200), ("192.168.1.5:8000", 200), ("lab.test", 200), ("other.test", 400)],
)
def test_only_our_own_host_names_are_answered(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


def test_nothing_of_the_folder_is_served_but_the_sounds(app, client):
    for name in ["study.toml", "responses.sqlite", "dashboard-secret.txt", "stimuli/manifest.json"]:
        for start in ["/", "/sounds/", "/sounds/../", "/listener/../", "/admin/static/../"]:
            assert client.get(start + name).status_code == 404, start + name
    assert log_in(app).get("/admin/backups/..%2Fresponses.sqlite").status_code == 404


def test_pages_allow_only_their_own_scripts(client):
    for path in ["/", "/admin/login"]:
        policy = client.get(path).headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy

"""The researcher's dashboard at /admin. Everything but the login page needs the study's secret."""

from flask import Flask

from experiment.admin import actions, downloads, login, overview  # noqa: F401 (they add routes)
from experiment.admin.blueprint import blueprint
from experiment.admin.findings import RunningFindings
from experiment.admin.helper import Helper


def init_app(app: Flask) -> None:
    helper = app.extensions["helper"] = Helper()
    app.extensions["findings"] = {
        simulated: RunningFindings(helper, app.config["STUDY"], simulated=simulated)
        for simulated in (False, True)
    }
    app.extensions["logins"] = login.throttle()
    app.register_blueprint(blueprint)

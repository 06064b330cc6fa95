"""The listener's side of the app: one page, the sounds, and the API that the page talks to."""

from flask import Flask

from experiment.listener import api, pages, serving, wording


def init_app(app: Flask) -> None:
    """Call within an app context. Raises an EarmapError if the study cannot be served as it is."""
    wording.init_app(app)
    serving.init_app(app)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(api.blueprint)

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from itertools import count
from uuid import uuid4

import pytest

from experiment.admin.helper import Helper
from experiment.app import create_app
from experiment.database import close_database
from tests.experiment.servers import LiveServer, throwaway_postgresql
from tests.experiment.studies import write_study


@pytest.fixture(scope="session")
def postgresql():
    with throwaway_postgresql() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """Runs a test on both databases. Pass it on: `make_study(database=database)`."""
    if request.param == "sqlite":
        return ""
    import psycopg

    url, name = request.getfixturevalue("postgresql"), f"study_{uuid4().hex}"
    with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{url}/{name}"


@pytest.fixture
def make_study(tmp_path):
    """Make a study of short tones that answers to `lab.test` too. See `write_study`."""
    numbers = count(1)

    def make_study(toml="", stimuli=4, *, database="", server="", **lengths):
        server += f'\nallowed_hosts = ["lab.test"]\ndatabase_url = "{database}"'
        folder = tmp_path / f"study{next(numbers)}"
        return write_study(folder, toml, stimuli, server=server, **lengths)

    return make_study


@pytest.fixture
def study(make_study):
    return make_study()


@pytest.fixture
def make_app():
    apps = []

    def make_app(study):
        apps.append(create_app(study))
        return apps[-1]

    yield make_app
    for app in apps:
        app.extensions["helper"].close()
        close_database(app)


@pytest.fixture
def app(make_app, study):
    return make_app(study)


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def serve():
    """Start `earmap serve` for a study, with further options if any."""
    servers = []

    def serve(study, *options, **popen):
        servers.append(LiveServer(study, *options))
        return servers[-1].start(**popen)

    yield serve
    for server in servers:
        if server.process.poll() is None:
            server.kill()


@pytest.fixture
def inline_helper(monkeypatch):
    """Do the dashboard's heavy work in this process, which saves starting another."""

    def start(_helper, task, *args):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(getattr(import_module("experiment.admin.tasks"), task), *args)

    monkeypatch.setattr(Helper, "start", start)

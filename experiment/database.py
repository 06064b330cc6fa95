"""Binding `db.session` to a study's database: in the app, outside it, or to a snapshot."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import sqlalchemy as sa
from flask import Flask
from sqlalchemy.orm import Session

from earmap_core.stimulus_set import StimulusSet
from earmap_core.study import Study
from experiment import engines, migrations
from experiment.backups import NoResponses, back_up, snapshot
from experiment.group_commit import GroupCommit
from experiment.models import db
from experiment.setup import check_stimuli


def open_database(app: Flask, study: Study) -> None:
    """Bind `db` to the study's database, creating or migrating it first."""
    migrate(study)
    url = engines.postgresql_url(study)
    options: dict[str, Any] = engines.POSTGRESQL_OPTIONS
    if url is None:
        group = app.extensions["sqlite"] = GroupCommit(engines.connect_sqlite(study.database_file))
        url = sa.URL.create("sqlite", database=str(study.database_file))
        options = {"creator": group.connect, "poolclass": sa.QueuePool, "pool_size": 0}
    app.config["SQLALCHEMY_DATABASE_URI"] = url
    # Parameters hold listeners' codes and answers, which have no place in a log.
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = {**options, "hide_parameters": True}
    db.init_app(app)


def close_database(app: Flask) -> None:
    with app.app_context():
        db.engine.dispose()
    if group := app.extensions.pop("sqlite", None):
        engines.close_sqlite(group.connection)


def migrate(study: Study) -> None:
    """Bring the schema up to date. A database that has anything to lose is backed up first."""
    with engines.connected(study) as connection:
        revision = migrations.revision_of(connection, engines.place_of(study))
        if revision == migrations.revisions()[-1]:
            return
        if revision is not None:
            back_up(study=study, label=f"before-migrating-from-{revision}")
        migrations.upgrade(connection)


@contextmanager
def using_database(study: Study) -> Iterator[None]:
    """Make `db.session` work outside the server."""
    app = Flask(__name__)
    app.config["STUDY"] = study
    with engines.explaining_failures(engines.place_of(study)):
        open_database(app, study)
        try:
            with app.app_context():
                yield
        finally:
            close_database(app)


@contextmanager
def reading_database(study: Study) -> Iterator[None]:
    """Make `db.session` read a snapshot, which holds up no listener however long it takes."""
    with snapshot(study) as connection, Flask(__name__).app_context():
        db.session.registry.set(Session(connection))  # type: ignore[arg-type]
        try:
            yield
        finally:
            db.session.remove()


def guard_rebuild(study: Study, stimulus_set: StimulusSet) -> None:
    """Refuse a new set of stimuli if real listeners have rated other sounds."""
    with suppress(NoResponses), reading_database(study):
        check_stimuli(stimulus_set)

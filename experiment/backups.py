"""Consistent copies of a study's database, taken while listeners go on rating."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import cast

import sqlalchemy as sa

from earmap_core.errors import EarmapError
from earmap_core.files import replacing_file
from earmap_core.study import Study, StudyLike, open_study, why_no_study
from experiment import engines, migrations


class NoResponses(EarmapError):
    """The study has no database yet."""

    def __str__(self) -> str:
        return why_no_study(self.args[0]) or (
            f"There are no responses in {self.args[0]} yet. "
            "Run `earmap serve` for listeners, or `earmap simulate` to try the study out."
        )


def backups_folder(study: Study) -> Path:
    return study.folder / "backups"


def list_backups(study: Study) -> list[Path]:
    """Oldest first."""
    return sorted(backups_folder(study).glob("responses-*.sqlite"))


def back_up(*, study: StudyLike = None, label: str = "") -> Path:
    """Copy the database to `backups/responses-<UTC time>.sqlite` and return that path.

    The copy is an SQLite file also for PostgreSQL, and can take the place of responses.sqlite.
    """
    study = open_study(study)
    stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
    path = backups_folder(study) / "-".join(filter(None, ["responses", stamp, label]))
    path = path.with_name(f"{path.name}.sqlite")
    with (
        _frozen(study) as (source, revision),
        replacing_file(path) as staged,
        engines.explaining_failures(str(path)),
        engines.wrapping(engines.connect_sqlite(staged)) as target,
    ):
        if source.dialect.name == "sqlite":
            _driver(source).backup(_driver(target))
        else:
            _copy_rows(source, target, revision)
    return path


@contextmanager
def snapshot(study: Study) -> Iterator[sa.Connection]:
    """The database at one instant, to read at leisure. The database itself is never changed."""
    with _frozen(study) as (source, revision):
        if revision == migrations.revisions()[-1]:
            yield source
            return
        with engines.wrapping(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            _copy_rows(source, copy, revision)
            migrations.upgrade(copy)
            yield copy


@contextmanager
def _frozen(study: Study) -> Iterator[tuple[sa.Connection, str]]:
    place = engines.place_of(study)
    with engines.explaining_failures(place), _reading(study) as connection:
        revision = migrations.revision_of(connection, place)
        if revision is None:
            raise NoResponses(study.folder)
        yield connection, revision


@contextmanager
def _reading(study: Study) -> Iterator[sa.Connection]:
    if engines.postgresql_url(study):
        with engines.connected(study) as connection:
            yield connection.execution_options(isolation_level="REPEATABLE READ")
        return
    if not study.database_file.exists():
        raise NoResponses(study.folder)
    # A reader holds up every commit, so take the pages in one go and read the copy.
    memory = sqlite3.connect(":memory:")
    with engines.wrapping(memory) as copy:
        with closing(sqlite3.connect(study.database_file, timeout=engines.BUSY_TIMEOUT_S)) as file:
            # `backup` would wait for a lock without end; a statement gives up in time.
            file.executescript("BEGIN; SELECT count(*) FROM sqlite_master;")
            file.backup(memory)
        yield copy


def _copy_rows(source: sa.Connection, target: sa.Connection, revision: str) -> None:
    migrations.upgrade(target, revision)
    tables = sa.MetaData()
    tables.reflect(source, only=sa.inspect(target).get_table_names())
    target.exec_driver_sql("BEGIN")
    for table in tables.sorted_tables:
        if table.name == "alembic_version":
            continue
        twin = sa.Table(table.name, sa.MetaData(), autoload_with=target)
        for column in twin.columns:
            if isinstance(column.type, sa.JSON):
                column.type = sa.JSON(none_as_null=True)
        for rows in source.execute(table.select()).mappings().partitions(10_000):
            target.execute(twin.insert(), [dict(row) for row in rows])
    target.commit()


def _driver(connection: sa.Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)

"""Connections to a study's SQLite file or PostgreSQL server, and what their failures mean."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy import exc

from earmap_core.errors import EarmapError
from earmap_core.study import Study

BUSY_TIMEOUT_S = 20
FAILURES = (sqlite3.Error, exc.DBAPIError, exc.TimeoutError)

_PRAGMAS = [
    # Not WAL: that corrupts on network drives, which cannot be told apart reliably, and it keeps
    # committed ratings in a second file. TRUNCATE also leaves no old pages in the journal.
    "journal_mode=TRUNCATE",
    "synchronous=FULL",
    "fullfsync=ON",  # without it macOS does not flush the drive's cache
    "secure_delete=ON",
    "foreign_keys=ON",
    "temp_store=MEMORY",
]
POSTGRESQL_OPTIONS: dict[str, Any] = {
    "pool_size": 8,
    "max_overflow": 0,
    "pool_timeout": BUSY_TIMEOUT_S,
    "connect_args": {"connect_timeout": 5, "options": "-c synchronous_commit=on"},
}


def connect_sqlite(path: Path) -> sqlite3.Connection:
    """A connection that commits durably, and on which transactions are begun by hand."""
    connection = sqlite3.connect(
        path, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False
    )
    try:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def close_sqlite(connection: sqlite3.Connection) -> None:
    """Close, and take the empty journal away so that the database is one file."""
    with closing(connection):
        connection.rollback()
        connection.execute("PRAGMA journal_mode=DELETE")


@contextmanager
def wrapping(connection: sqlite3.Connection) -> Iterator[sa.Connection]:
    """An open SQLite connection as SQLAlchemy's, closed when the block ends."""
    engine = sa.create_engine(
        "sqlite://", creator=lambda: connection, poolclass=sa.StaticPool, hide_parameters=True
    )
    try:
        with engine.connect() as wrapped:
            yield wrapped
    finally:
        close_sqlite(connection)


@contextmanager
def connected(study: Study) -> Iterator[sa.Connection]:
    """A connection of one's own, outside the app."""
    url = postgresql_url(study)
    with explaining_failures(place_of(study)):
        if url is None:
            with wrapping(connect_sqlite(study.database_file)) as connection:
                yield connection
        else:
            arguments = POSTGRESQL_OPTIONS["connect_args"]
            engine = sa.create_engine(
                url, poolclass=sa.NullPool, hide_parameters=True, connect_args=arguments
            )
            with engine.connect() as connection:
                yield connection


def postgresql_url(study: Study) -> sa.URL | None:
    """The study's PostgreSQL database, or None if it uses responses.sqlite."""
    written = study.settings.server.database_url
    if not written:
        return None
    try:
        url = sa.make_url(written)
    except (exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise EarmapError(
            f"server.database_url in {study.folder / 'study.toml'} should look like "
            '"postgresql://user@host/name". Leave it out to use responses.sqlite.'
        )
    if find_spec("psycopg") is None:
        raise EarmapError('PostgreSQL needs its driver. Run: pip install "psycopg[binary]"')
    return url.set(drivername="postgresql+psycopg")


def place_of(study: Study) -> str:
    """The database as a message names it: never with a password."""
    url = postgresql_url(study)
    return str(study.database_file) if url is None else f"the PostgreSQL database '{url.database}'"


@dataclass(frozen=True)
class Failure:
    disk_full: bool
    message: str


def explain_failure(error: Exception, place: str) -> Failure:
    cause = getattr(error, "orig", None) or error
    name = getattr(cause, "sqlite_errorname", "")
    words = str(cause).partition("\n")[0]
    if getattr(cause, "sqlstate", "") == "53100" or "disk is full" in words:
        return Failure(True, f"The disk is full, so {place} could not be written. Free some space.")
    if name.startswith("SQLITE_BUSY"):
        remedy = "Close the program that has it open."
    elif name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        remedy = "Check that it is still there, and that you may write to it and to its folder."
    elif name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
        remedy = "It is damaged. Keep it, and put a copy from the backups folder in its place."
    elif name:
        remedy = "Check that its disk is connected and has free space."
    else:
        remedy = "Check that the database is running and that server.database_url is right."
    return Failure(False, f"Could not use {place}: {words}. {remedy}")


@contextmanager
def explaining_failures(place: str) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        raise EarmapError(explain_failure(error, place).message) from error

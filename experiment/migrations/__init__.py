"""The schema's history. A change to the models is a new file `versions/NNNN_what.py`.

Alembic loads only when there is something to migrate, which keeps a usual start quick.
"""

from pathlib import Path

import sqlalchemy as sa

from earmap_core.errors import EarmapError

FOLDER = Path(__file__).parent


def revisions() -> list[str]:
    """All revisions, oldest first."""
    return sorted(path.name[:4] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def revision_of(connection: sa.Connection, place: str) -> str | None:
    """The database's revision, or None if it is empty. One that we cannot read is refused."""
    tables = sa.inspect(connection).get_table_names()
    if not tables:
        return None
    if "alembic_version" not in tables:
        raise EarmapError(
            f"There are tables in {place} that are not earmap's. Give the study an empty database."
        )
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if revision not in revisions():
        raise EarmapError(
            f"A newer earmap wrote {place} (schema {revision}; this one knows up to "
            f"{revisions()[-1]}). It has not been changed. Upgrade earmap to open it."
        )
    return revision


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    """Migrate all the way or not at all. Processes that start together take turns."""
    from alembic import command, config

    if connection.dialect.name == "sqlite":
        # Altering a table means copying and dropping it, which must not cascade.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('earmap migration'))")
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(settings, revision)
    connection.commit()

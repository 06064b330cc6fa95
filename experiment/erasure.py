"""Erasing a listener who withdraws, from the database, its backups and what was written from it.

Only the pseudonym stays, marked withdrawn, so that it is never given to someone else.
"""

from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import sqlalchemy as sa

from analysis.report import REPORT_ENTRIES
from earmap_core.errors import EarmapError
from earmap_core.files import replacing_in
from earmap_core.study import SIMULATED_FOLDER, Study, StudyLike, open_study
from experiment import engines
from experiment.backups import backups_folder
from experiment.database import reading_database
from experiment.export import EXPORT_FILES
from experiment.models import Participant, db, now


@dataclass(frozen=True)
class Erasure:
    backups: list[Path]
    """The backups that were gone through."""
    removed: list[Path]
    """Exported tables and report files, which have to be made again."""


def erase(participant: str, *, study: StudyLike = None) -> Erasure:
    """Erase the listener with this pseudonym, such as "L007". It cannot be undone.

    The database comes last, so after a failure the listener is still listed, to be erased again.
    """
    study = open_study(study)
    with reading_database(study):
        found = db.session.scalar(sa.select(Participant).filter_by(pseudonym=participant))
    if found is None:
        raise EarmapError(f"There is no participant '{participant}'. Give a pseudonym, like L001.")
    removed = _remove_outputs(study)
    backups = _backups(study)
    for path in backups:
        with (
            engines.explaining_failures(str(path)),
            engines.wrapping(engines.connect_sqlite(path)) as connection,
        ):
            _erase_from(connection, found)
    with engines.connected(study) as connection:
        _erase_from(connection, found)
    return Erasure(backups, removed)


def _remove_outputs(study: Study) -> list[Path]:
    removed = []
    for root, names in [(study.export_folder, EXPORT_FILES), (study.report_folder, REPORT_ENTRIES)]:
        for folder in filter(Path.is_dir, [root, root / SIMULATED_FOLDER]):
            removed += [folder / name for name in names if (folder / name).exists()]
            with replacing_in(folder, stale=names):
                pass
    return removed


def _backups(study: Study) -> list[Path]:
    """Every whole backup. Half of one, left by a killed process, is removed."""
    for unfinished in backups_folder(study).glob(".*.sqlite*"):
        unfinished.unlink()
    return sorted(backups_folder(study).glob("*.sqlite"))


def _erase_from(connection: sa.Connection, participant: Participant) -> None:
    """The tables are read from the database itself, as a backup may have an older schema."""
    schema = sa.MetaData()
    schema.reflect(connection)
    sqlite = connection.dialect.name == "sqlite"
    if sqlite:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    for statement in _statements(schema, participant):
        connection.execute(statement)
    connection.commit()
    # Deleted rows linger in the files until these are written anew.
    connection.execution_options(isolation_level="AUTOCOMMIT")
    connection.exec_driver_sql("VACUUM" if sqlite else "VACUUM (FULL, ANALYZE)")


def _statements(schema: sa.MetaData, participant: Participant) -> list[sa.Executable]:
    people, codes = schema.tables["participants"], schema.tables["allowed_codes"]
    # After a restore, a backup may hold another person under the same pseudonym.
    same = (people.c.pseudonym == participant.pseudonym) & (people.c.secret == participant.secret)
    owner = sa.select(people.c.id).where(same).scalar_subquery()
    owned = [table for table in reversed(schema.sorted_tables) if "participant_id" in table.c]
    blank = {column.name: None for column in people.c if column.nullable}
    traces = {"language": "", "secret": "", "started_at": now(), "withdrawn_at": now()}
    listed = codes.c.code_key == (participant.code_key if participant.kind == "real" else None)
    return [
        *(table.delete().where(table.c.participant_id == owner) for table in owned),
        people.update().where(same).values(blank | traces),
        # The row stays, since an empty list of codes would let anyone in.
        codes.update().where(listed).values(code_key=uuid4().hex, code=""),
    ]

"""Erasing a listener who withdraws, from the database, its backups and what was written from it.

Only the pseudonym stays, marked withdrawn, so that it is never given to someone else.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from analysis.report import REPORT_ENTRIES
from earmap_core.errors import EarmapError
from earmap_core.files import replacing_in
from earmap_core.study import SIMULATED_FOLDER, Study, StudyLike, open_study
from experiment import engines
from experiment.backups import backups_folder
from experiment.database import reading_database
from experiment.enrolment import code_key
from experiment.export import EXPORT_FILES
from experiment.models import Participant, now
from experiment.status import participant_states


@dataclass(frozen=True)
class Erasure:
    backups: list[Path]
    """The backups that were gone through."""
    removed: list[Path]
    """Exported tables and report files, which have to be made again."""


@dataclass(frozen=True)
class _Person:
    """Runs are told apart by their secrets: after a restore, a pseudonym may be given out again."""

    secret: str
    code_key: str | None
    others: dict[str, str | None]
    """The code of each other run that has ratings or may yet get some, by its secret."""

    def had(self, run: sa.Row[Any]) -> bool:
        """The same code is the same person, who began again after a rebuild or a restore."""
        same_code = self.code_key is not None and _key_of(run) == self.code_key
        return run.secret == self.secret or (same_code and run.secret not in self.others)


def erase(participant: str, *, study: StudyLike = None) -> Erasure:
    """Erase the listener with this pseudonym, such as "L007". It cannot be undone.

    The database comes last, so after a failure the listener is still listed, to be erased again.
    """
    study = open_study(study)
    with reading_database(study):
        found = _find(participant)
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


def _find(pseudonym: str) -> _Person:
    states = {state.participant.pseudonym: state for state in participant_states()}
    if pseudonym not in states:
        raise EarmapError(f"There is no participant '{pseudonym}'. Give a pseudonym, like L001.")
    own = states.pop(pseudonym).participant
    living = [s.participant for s in states.values() if s.rated or s.participant.code_key]
    return _Person(own.secret, _key_of(own), {run.secret: _key_of(run) for run in living})


def _key_of(run: Participant | sa.Row[Any]) -> str | None:
    return code_key(run.code) if run.kind == "real" and run.code else None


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


def _erase_from(connection: sa.Connection, person: _Person) -> None:
    """The tables are read from the database itself, as a backup may have an older schema."""
    schema = sa.MetaData()
    schema.reflect(connection)
    sqlite = connection.dialect.name == "sqlite"
    if sqlite:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    for statement in _statements(schema, connection, person):
        connection.execute(statement)
    connection.commit()
    # Deleted rows linger in the files until these are written anew.
    connection.execution_options(isolation_level="AUTOCOMMIT")
    connection.exec_driver_sql("VACUUM" if sqlite else "VACUUM (FULL, ANALYZE)")


def _statements(
    schema: sa.MetaData, connection: sa.Connection, person: _Person
) -> list[sa.Executable]:
    people, codes = schema.tables["participants"], schema.tables["allowed_codes"]
    runs = [run.id for run in connection.execute(people.select()) if person.had(run)]
    owned = [table for table in reversed(schema.sorted_tables) if "participant_id" in table.c]
    blank = {column.name: None for column in people.c if column.nullable}
    traces = {"language": "", "secret": "", "started_at": now(), "withdrawn_at": now()}
    listed = codes.c.code_key == (
        None if person.code_key in person.others.values() else person.code_key
    )
    return [
        *(table.delete().where(table.c.participant_id.in_(runs)) for table in owned),
        people.update().where(people.c.id.in_(runs)).values(blank | traces),
        # The row stays, since an empty list of codes would let anyone in.
        codes.update().where(listed).values(code_key=uuid4().hex, code=""),
    ]

"""last.fm's answers, saved one by one, so that no track is asked for twice."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from earmap_core.errors import EarmapError
from stimuli_builder.lastfm.client import Tags

_TABLE = """CREATE TABLE IF NOT EXISTS answers (
    artist TEXT, title TEXT, tags_json TEXT, fetched_utc TEXT DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (artist, title))"""


class Answers:
    """Tags by (artist, title); None for a track that last.fm does not know."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute(_TABLE)
        rows = database.execute("SELECT artist, title, tags_json FROM answers")
        self.known: dict[tuple[str, str], Tags | None] = {
            (artist, title): json.loads(tags) for artist, title, tags in rows
        }

    def save(self, name: tuple[str, str], tags: Tags | None) -> None:
        insert = "INSERT OR REPLACE INTO answers (artist, title, tags_json) VALUES (?, ?, ?)"
        self._database.execute(insert, (*name, json.dumps(tags)))
        self.known[name] = tags


@contextmanager
def open_cache(path: Path) -> Iterator[Answers]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            yield Answers(database)
    except sqlite3.Error as error:
        raise EarmapError(
            f"Could not use the cache {path}: {error}. Check that the disk has room and may be "
            "written to. If the file is damaged, delete it to fetch everything again."
        ) from None

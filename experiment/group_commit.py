"""Many threads' transactions on one SQLite connection, synced to disk together.

SQLite's rollback journal is safe on network drives, but costs several syncs a commit. So here
transactions take turns, each in a savepoint, and the last in the queue commits for all of them.
Nobody's `commit()` returns before that, and if it fails it fails for everybody.
"""

import sqlite3
from concurrent.futures import Future
from contextlib import suppress
from threading import Lock, get_ident


class GroupCommit:
    """The one real connection. `connect` hands out the stand-ins that SQLAlchemy pools."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._turn = Lock()
        self._holder: int | None = None
        self._waiting: set[int] = set()
        self._synced: Future[None] = Future()

    def connect(self) -> "Member":
        return Member(self)

    def begin(self) -> None:
        thread = get_ident()
        if self._holder == thread:
            raise RuntimeError("This thread has a transaction open and would wait for itself.")
        self._waiting.add(thread)
        self._turn.acquire()
        self._waiting.remove(thread)
        self._holder = thread
        try:
            if not self.connection.in_transaction:
                self.connection.execute("BEGIN IMMEDIATE")
            self.connection.execute("SAVEPOINT turn")
        except BaseException as error:
            self._fail(error)
            self._pass_on()
            raise

    def end(self, *, keep: bool) -> None:
        """Even a reader waits for the sync, since it may have seen what is not yet on disk."""
        synced = self._synced
        try:
            if not self.connection.in_transaction:
                # On a full disk SQLite rolls back the whole group by itself.
                raise sqlite3.OperationalError("database or disk is full, or cannot be written")
            if not keep:
                self.connection.execute("ROLLBACK TO turn")
            self.connection.execute("RELEASE turn")
            if not self._waiting:
                self.connection.execute("COMMIT")
                self._synced = Future()
                synced.set_result(None)
        except BaseException as error:
            self._fail(error)
        finally:
            self._pass_on()
        synced.result()

    def _fail(self, error: BaseException) -> None:
        with suppress(sqlite3.Error):
            self.connection.rollback()
        self._synced.set_exception(error)
        self._synced = Future()

    def _pass_on(self) -> None:
        self._holder = None
        self._turn.release()


class Member:
    """As much of a DB-API connection as SQLAlchemy uses. Its first statement waits for the turn."""

    def __init__(self, group: GroupCommit) -> None:
        self._group = group
        self._has_turn = False

    def cursor(self) -> sqlite3.Cursor:
        if not self._has_turn:
            self._group.begin()
            self._has_turn = True
        elif not self._group.connection.in_transaction:
            # Outside the lost transaction, a statement would be committed on its own.
            self._end(keep=False)
        return self._group.connection.cursor()

    def commit(self) -> None:
        self._end(keep=True)

    def rollback(self) -> None:
        self._end(keep=False)

    def close(self) -> None:
        self._end(keep=False)

    def create_function(self, *_args: object, **_options: object) -> None:
        """SQLAlchemy offers REGEXP to each connection; earmap has no use for it."""

    def _end(self, *, keep: bool) -> None:
        if self._has_turn:
            self._has_turn = False
            self._group.end(keep=keep)

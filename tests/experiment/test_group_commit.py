import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from experiment.engines import connect_sqlite
from experiment.group_commit import GroupCommit
from tests.experiment.servers import wait_until


@pytest.fixture
def group(tmp_path):
    with closing(connect_sqlite(tmp_path / "test.sqlite")) as connection:
        connection.executescript(
            "CREATE TABLE allowed (n INTEGER PRIMARY KEY);"
            "INSERT INTO allowed VALUES (0), (1), (2), (3);"
            "CREATE TABLE numbers (n UNIQUE REFERENCES allowed DEFERRABLE INITIALLY DEFERRED);"
        )
        yield GroupCommit(connection)


@pytest.fixture
def on_disk(tmp_path):
    def on_disk():
        with closing(sqlite3.connect(tmp_path / "test.sqlite")) as other:
            return sorted(n for (n,) in other.execute("SELECT n FROM numbers"))

    return on_disk


def together(group, *works):
    """Run the works as one group, in order. Each gives its result or its error."""

    def take_turn(number, work):
        member = group.connect()
        try:
            cursor = member.cursor()
            begun.append(number)
            if number + 1 < len(works):
                wait_until(lambda: group._waiting, "the next in the queue")
            return work(member, cursor)
        except sqlite3.Error as error:
            return error
        finally:
            member.close()

    begun, futures = [], []
    with ThreadPoolExecutor(len(works)) as pool:
        for number, work in enumerate(works):
            futures.append(pool.submit(take_turn, number, work))
            wait_until(lambda: len(begun) == len(futures), "a turn")
    return [future.exception() or future.result() for future in futures]


def insert(number, then=lambda: "stored", *, end="commit"):
    def work(member, cursor):
        cursor.execute("INSERT INTO numbers VALUES (?)", [number])
        getattr(member, end)()
        return then()

    return work


def test_one_sync_serves_all_and_nobody_returns_before_it(group, on_disk):
    statements = []
    group.connection.set_trace_callback(statements.append)
    assert together(group, *(insert(n, on_disk) for n in range(3))) == [[0, 1, 2]] * 3
    assert statements.count("COMMIT") == 1


def test_a_reader_waits_for_what_it_may_have_seen(group, on_disk):
    def read(member, cursor):
        seen = cursor.execute("SELECT n FROM numbers").fetchall()
        member.rollback()
        return seen, on_disk()

    assert together(group, insert(0), read, insert(1))[1] == ([(0,)], [0, 1])


def test_a_rollback_or_an_error_takes_back_only_its_own(group, on_disk):
    results = together(group, insert(0), insert(1, end="rollback"), insert(0), insert(2))
    assert isinstance(results[2], sqlite3.IntegrityError)
    assert on_disk() == [0, 2]


def test_a_failed_commit_fails_for_all(group, on_disk):
    results = together(group, insert(0), insert(99), insert(1))
    assert all(isinstance(result, sqlite3.IntegrityError) for result in results)
    assert together(group, insert(2)) == ["stored"]
    assert on_disk() == [2]


def test_a_transaction_that_sqlite_gives_up_fails_for_those_in_it(group, on_disk):
    def goes_on_regardless(member, cursor):
        with pytest.raises(sqlite3.IntegrityError):
            cursor.execute("INSERT OR ROLLBACK INTO numbers VALUES (0)")
        return insert(3)(member, member.cursor())

    first, second, third = together(group, insert(0), goes_on_regardless, insert(1))
    assert isinstance(first, sqlite3.Error) and isinstance(second, sqlite3.Error)
    assert (third, on_disk()) == ("stored", [1])


def test_a_thread_cannot_wait_for_itself(group):
    with closing(group.connect()) as member:
        member.cursor()
        with pytest.raises(RuntimeError, match="wait for itself"):
            group.connect().cursor()

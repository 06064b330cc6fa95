import errno
import subprocess
import sys
from pathlib import Path

import pytest

from earmap_core.errors import EarmapError
from earmap_core.files import replacing_file, replacing_in, restore_interrupted

EARLIER = {"a.csv": "old", "figures/b.svg": "old", "stale.csv": "old", "mine.txt": "the user's"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "figures").mkdir()
    for name, text in EARLIER.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def contents(folder):
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.read_text() for name, path in files.items() if path.is_file() and name[0] != "."
    }


def write_results(folder, then=lambda: None):
    with replacing_in(folder, stale=["stale.csv"]) as staging:
        (staging / "figures").mkdir()
        for name in ("a.csv", "added.csv", "figures/c.svg"):
            (staging / name).write_text("new")
        then()


def test_results_are_replaced_and_the_users_files_stay(folder):
    write_results(folder)
    fresh = dict.fromkeys(["a.csv", "added.csv", "figures/c.svg"], "new")
    assert contents(folder) == fresh | {"mine.txt": "the user's"}


@pytest.mark.parametrize(
    ("failure", "raised", "message"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt, None),
        (OSError(errno.ENOSPC, "No space left"), EarmapError, "disk is full"),
        (OSError(errno.EROFS, "Read-only"), EarmapError, "read-only"),
    ],
)
def test_a_failure_while_writing_leaves_earlier_results(folder, failure, raised, message):
    def fail():
        raise failure

    with pytest.raises(raised, match=message):
        write_results(folder, then=fail)
    with pytest.raises(raised, match=message), replacing_file(folder / "a.csv") as staged:
        staged.write_text("half")
        fail()
    assert contents(folder) == EARLIER


@pytest.mark.parametrize("failing_rename", range(7))
def test_a_file_held_open_by_excel_leaves_earlier_results(folder, monkeypatch, failing_rename):
    rename, calls = Path.rename, iter(range(100))

    def as_on_windows(path, target):
        if next(calls) == failing_rename:
            raise PermissionError(errno.EACCES, "In use", str(path))
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    with pytest.raises(EarmapError, match="open in Excel"):
        write_results(folder)
    assert contents(folder) == EARLIER


@pytest.mark.parametrize("fatal_rename", [1, 5])
def test_a_kill_in_the_middle_of_the_swap_is_undone(folder, fatal_rename):
    script = f"""
import os, pathlib, sys
from earmap_core.files import replacing_in
rename, calls = pathlib.Path.rename, iter(range(100))
pathlib.Path.rename = lambda *to: os._exit(9) if next(calls) == {fatal_rename} else rename(*to)
with replacing_in(pathlib.Path(sys.argv[1]), stale=["stale.csv"]) as staging:
    for name in ("a.csv", "added.csv", "figures"):
        (staging / name).write_text("new")
"""
    assert subprocess.run([sys.executable, "-c", script, folder]).returncode == 9
    assert contents(folder) != EARLIER
    restore_interrupted(folder)
    assert contents(folder) == EARLIER

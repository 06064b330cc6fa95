"""Writing results so that a failure or an interruption leaves the earlier ones whole."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from earmap_core.errors import EarmapError, explain_os_error

_STAGING = ".earmap-staging"
_PREVIOUS = ".earmap-previous"
_LOCK = ".earmap-lock"


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which becomes `path` if the block ends without an error."""
    staged = path.with_name(f".{uuid4().hex[:8]}{path.suffix}")
    with _blaming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield staged
            staged.replace(path)
        finally:
            staged.unlink(missing_ok=True)


@contextmanager
def replacing_in(folder: Path, *, stale: Iterable[str] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose entries replace their namesakes in `folder`, all or none.

    Entries named in `stale` are removed in the same step. All others are left alone, since the
    user may keep files of their own beside ours.
    """
    with _blaming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        staging = folder / _STAGING
        with _blaming(folder):
            _roll_back(folder)
            _remove(staging)
            staging.mkdir()
        try:
            yield staging
            _swap_in(staging, folder, stale)
        except OSError as error:
            place = str(error.filename or folder).replace(str(staging), str(folder))
            raise _refusal(error, place) from error
        finally:
            _roll_back(folder)
            shutil.rmtree(staging, ignore_errors=True)


def restore_interrupted(folder: Path) -> None:
    """Bring back the earlier results if a process was killed while it replaced them."""
    if (folder / _PREVIOUS).exists():
        with locked(folder):
            _roll_back(folder)


def _swap_in(staging: Path, folder: Path, stale: Iterable[str]) -> None:
    fresh = sorted(entry.name for entry in staging.iterdir())
    present = {entry.name for entry in folder.iterdir()}
    previous = folder / _PREVIOUS
    (previous / "replaced").mkdir(parents=True)
    (previous / "added").mkdir()
    for name in sorted({*fresh, *(present & set(stale))}):
        if (folder / name).exists():
            (folder / name).rename(previous / "replaced" / name)
    for name in fresh:
        (previous / "added" / name).touch()
        (staging / name).rename(folder / name)
    # This rename is the point of no return: from here on nothing is rolled back.
    previous.rename(staging / _PREVIOUS)


def _roll_back(folder: Path) -> None:
    previous = folder / _PREVIOUS
    for mark in list(previous.glob("added/*")):
        _remove(folder / mark.name)
        mark.unlink()
    for entry in list(previous.glob("replaced/*")):
        entry.rename(folder / entry.name)
    _remove(previous)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other earmap processes from writing to a folder meanwhile."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / _LOCK, timeout=2)
    with _blaming(folder):
        try:
            lock.acquire()
        except Timeout:
            raise EarmapError(
                f"Another earmap command is writing to {folder}. Let it finish and try again."
            ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Name the path that the user knows, not our temporary one."""
    try:
        yield
    except OSError as error:
        raise _refusal(error, str(path)) from error


def _refusal(error: OSError, place: str) -> EarmapError:
    return EarmapError(explain_os_error(OSError(error.errno, error.strerror or str(error), place)))

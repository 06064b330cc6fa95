"""Keeping the MP3 decoder's remarks off the terminal.

libsndfile's MP3 decoder prints errors about sound files that are fine, from C, and has no switch.
So the process's error stream is closed to it for a while, and Python gets a copy to write to.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from functools import cache
from threading import Lock
from typing import TextIO

_STDERR = 2
_lock = Lock()
_undo = ExitStack()
_users = 0


@contextmanager
def quiet_decoders() -> Iterator[None]:
    """May be nested and used by many threads. Put it around a progress bar, not inside one."""
    global _users
    with _lock:
        if not _users and sys.__stderr__:
            _undo.enter_context(_diverted())
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _undo.close()


@contextmanager
def _diverted() -> Iterator[None]:
    copy = _spare_stream()
    os.dup2(_STDERR, copy.fileno(), inheritable=False)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, _STDERR)
        with redirect_stderr(copy if sys.stderr is sys.__stderr__ else sys.stderr):
            yield
    finally:
        os.dup2(copy.fileno(), _STDERR)
        os.close(nowhere)


@cache
def _spare_stream() -> TextIO:
    # Never closed, since another thread may be about to write to it.
    encoding = getattr(sys.__stderr__, "encoding", None)
    return open(os.dup(_STDERR), "w", 1, encoding, "backslashreplace", closefd=False)

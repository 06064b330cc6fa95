"""Progress bars, shown only when the command line asks for them and a terminal is watching."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_wanted: ContextVar[bool] = ContextVar("progress_wanted", default=False)


@contextmanager
def showing_progress(wanted: bool = True) -> Iterator[None]:
    """Let `track` draw within this block."""
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Pass the items through, advancing a bar for each."""
    if not (_wanted.get() and sys.stderr.isatty()):
        return items
    from rich import console, progress

    return progress.track(
        items, description, total=total, transient=True, console=console.Console(stderr=True)
    )

"""Child processes that neither outlive their parent nor run the user's script again."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread
from types import ModuleType

from earmap_core.garbage import collect_garbage_rarely


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def one_more_process(*, niceness: int = 0) -> ProcessPoolExecutor:
    """A fresh interpreter, started at once, whose numerical libraries keep to one core."""
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare, (niceness,))
    with main_script_hidden():
        pool.submit(int)
    return pool


def follow_parent() -> None:
    """In a child: leave Ctrl-C to the parent, and end at once if the parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def wait() -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()


@contextmanager
def main_script_hidden() -> Iterator[None]:
    """A spawned child first imports the main script, which may be one that has no main guard."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _prepare(niceness: int) -> None:
    follow_parent()
    collect_garbage_rarely()
    for library in ["OMP", "OPENBLAS", "MKL"]:
        os.environ[f"{library}_NUM_THREADS"] = "1"
    if sys.platform != "win32":
        os.nice(niceness)

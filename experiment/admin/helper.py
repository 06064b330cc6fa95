"""A process for the dashboard's heavy work, which in the server's own would hold up ratings."""

from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from importlib import import_module
from threading import Lock
from typing import Any

from earmap_core.errors import EarmapError
from earmap_core.processes import one_more_process


class Helper:
    """Runs the functions of `admin.tasks` one at a time, so no erasure overlaps a report.

    They are called by name, to keep pandas out of the server. The process starts on first use.
    """

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._lock = Lock()

    def start(self, task: str, *args: object) -> Future[Any]:
        with self._lock:
            try:
                return self._running_pool().submit(_call, task, *args)
            except BrokenProcessPool:
                self._pool = None
                return self._running_pool().submit(_call, task, *args)

    def run(self, task: str, *args: object) -> Any:
        try:
            return self.start(task, *args).result()
        except BrokenProcessPool:
            raise EarmapError("That did not finish, perhaps for lack of memory.") from None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def _running_pool(self) -> ProcessPoolExecutor:
        if self._pool is None:
            self._pool = one_more_process(niceness=5)
        return self._pool


def _call(task: str, *args: object) -> Any:
    return getattr(import_module("experiment.admin.tasks"), task)(*args)

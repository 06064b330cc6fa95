"""A second process, since a report's time goes on imports and drawing, which threads cannot share.

It is a fresh interpreter that never runs the caller's script, so that needs no `__main__` guard.
"""

import multiprocessing
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from pkgutil import resolve_name
from typing import Any, TypeVar

from earmap_core.processes import one_more_process, usable_cores
from earmap_core.progress import track

Result = TypeVar("Result")


class SecondProcess:
    """Runs picklable jobs. Without a pool, or if its process dies, they run here instead."""

    def __init__(self, pool: Executor | None = None) -> None:
        self._pool = pool

    def start(self, job: Callable[[], Result]) -> Callable[[], Result]:
        """Queue a job. Calling what this returns waits for the result."""
        try:
            future = self._pool.submit(job) if self._pool else None
        except BrokenExecutor:
            future = None

        def result() -> Result:
            with suppress(BrokenExecutor):
                if future:
                    return future.result()
            return job()

        return cache(result)

    def preload(self, *modules: str) -> None:
        """Import over there what later jobs will need."""
        for module in modules:
            self.start(partial(_load, module))

    def share(self, jobs: Sequence[Callable[[], Result]], description: str) -> list[Result]:
        """Work through the jobs here, and there too once its queue is done."""
        waiting, results = deque(enumerate(jobs)), {}

        def remaining() -> Iterator[tuple[int, Callable[[], Result]]]:
            with suppress(IndexError):
                while True:
                    yield waiting.popleft()

        def feed(pool: Executor) -> None:
            with suppress(BrokenExecutor):
                pool.submit(int).result()
                for index, job in remaining():
                    results[index] = pool.submit(job).result()

        feeder = ThreadPoolExecutor(1)
        try:
            feeding = feeder.submit(feed, self._pool) if self._pool else None
            for index, job in track(remaining(), description, len(jobs)):
                results[index] = job()
            if feeding and len(results) < len(jobs):
                feeding.result()
        finally:
            waiting.clear()
            feeder.shutdown(wait=False)
        return [results[index] if index in results else job() for index, job in enumerate(jobs)]


@contextmanager
def second_process() -> Iterator[SecondProcess]:
    """Start one, unless there is no core for it or the slow imports have been paid for here."""
    if "pingouin" in sys.modules or multiprocessing.current_process().daemon or usable_cores() < 2:
        yield SecondProcess()
        return
    others = set(multiprocessing.active_children())
    try:
        pool = one_more_process()
    except (OSError, NotImplementedError):  # Some systems allow no semaphores or new processes.
        yield SecondProcess()
        return
    started = set(multiprocessing.active_children()) - others
    try:
        helper = SecondProcess(pool)
        helper.preload("pandas")
        yield helper
    finally:
        for process in started:
            process.kill()  # It may be in the middle of an import that nobody waits for.
        pool.shutdown()


def call_by_name(name: str, /, *args: Any, **kwargs: Any) -> Any:
    """Call `module:function`, which only the process that runs the job has to import."""
    return resolve_name(name)(*args, **kwargs)


def _load(module: str) -> None:
    import_module(module)

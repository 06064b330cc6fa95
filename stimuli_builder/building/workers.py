"""Using all cores. Threads are enough, since decoders and NumPy work outside Python's lock."""

import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from threading import Thread

from threadpoolctl import threadpool_limits

from earmap_core.errors import EarmapError
from earmap_core.processes import usable_cores

# Beyond this, threads mostly wait for Python's lock and for the disk.
_MOST_USEFUL = 8


@contextmanager
def worker_pool(workers: int | None) -> Iterator[Executor]:
    """A pool that drops its waiting jobs on an error or Ctrl-C. BLAS has one thread meanwhile."""
    if workers is not None and workers < 1:
        raise EarmapError(f"workers must be at least 1, not {workers}.")
    pool = ThreadPoolExecutor(workers or min(usable_cores(), _MOST_USEFUL))
    with threadpool_limits(1):
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def loading_meter() -> Iterator[None]:
    """Import pyloudnorm, which takes over a second, while the block decodes."""
    loader = Thread(target=import_module, args=["pyloudnorm"])
    interval_s = sys.getswitchinterval()
    # An import holds Python's lock, for which a worker would wait 5 ms after every NumPy call.
    sys.setswitchinterval(1e-4)
    try:
        loader.start()
        yield
    finally:
        sys.setswitchinterval(interval_s)
    loader.join()

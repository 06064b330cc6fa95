"""Python's garbage collector, in the processes that earmap owns."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Imports make a million lasting objects, and looking through them takes a fifth of a run."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)

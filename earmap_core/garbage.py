"""Python's garbage collector, in the processes that earmap owns."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Imports make many lasting objects, which every full collection would look through again."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)

"""A pause for Python's garbage collector, around work that makes millions of small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """A run has no cycles, and looking for them costs a fifth of the time to train, or more."""
    if not gc.isenabled():  # whoever turned it off will turn it on
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()

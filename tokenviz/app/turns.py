"""Count the pages that users are waiting for, so that less urgent work can wait its turn."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT = 2.0  # seconds, so that a page is finished even if the server is never idle

_changed = threading.Condition()
_busy: set[int] = set()  # the threads that are drawing a page


@contextmanager
def busy() -> Iterator[None]:
    _mark(is_busy=True)
    try:
        yield
    finally:
        _mark(is_busy=False)


def wait_until_idle(timeout: float | None = None) -> None:
    with _changed:
        _changed.wait_for(lambda: not _busy, timeout)


def let_others_finish() -> None:
    """Call this before drawing a costly part of a page that its user doesn't need yet."""
    was_busy = threading.get_ident() in _busy
    _mark(is_busy=False)
    wait_until_idle(_LONGEST_WAIT)
    _mark(was_busy)


def _mark(is_busy: bool) -> None:
    with _changed:
        if is_busy:
            _busy.add(threading.get_ident())
        else:
            _busy.discard(threading.get_ident())
        _changed.notify_all()

"""The time limit for a pattern from a user or a file, which may backtrack forever.

A corpus is searched one document, passage or word at a time. Searches that follow each other
therefore share one limit: whatever a search takes beyond its fair share is owed by the next one.
"""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from tokenviz.core import limits
from tokenviz.core.errors import LimitError

T = TypeVar("T")

_START_UP = 50  # starting a search may take as long as searching this many characters
_PAUSE = 1.0  # seconds with no search, after which the next one counts as new work
# Other users' threads must not count against this one. Pyodide has no clock for one thread.
_cpu_time = getattr(time, "thread_time", time.process_time)


class _Debt(threading.local):
    seconds = 0.0
    expires = 0.0


_debt = _Debt()


def within_time_limit(search: Callable[[float], T], characters: int) -> T:
    """Call `search` with the number of seconds after which it must raise a `TimeoutError`."""
    share = limits.PATTERN_SECONDS * (characters + _START_UP) / 1e6
    limit = limits.PATTERN_SECONDS + share
    owed = _debt.seconds if time.monotonic() < _debt.expires else 0.0
    started = _cpu_time()
    try:
        result = search(max(limit - owed, 1e-6))
    except (TimeoutError, MemoryError):
        _debt.seconds = 0.0
        raise LimitError(
            f"The pattern was stopped after {limit:.0f} seconds; "
            "a repeat inside a repeat, such as (a+)+, can take extremely long."
        ) from None
    _debt.seconds = max(owed + _cpu_time() - started - share, 0.0)
    _debt.expires = time.monotonic() + _PAUSE
    return result

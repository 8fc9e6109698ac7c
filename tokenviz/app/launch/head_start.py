"""Count the tokens of Languages' opening chart on another core, while the server is starting.

It is the slowest opening example, and a whole class may ask for it as soon as a server restarts.
The server never waits for this work. If the counts are late, it does the counting itself.
"""

import os
import pickle
import threading
from collections.abc import Generator

from tokenviz.app.jobs.job import Job
from tokenviz.core import limits
from tokenviz.pages.shared import early_counts


def begin() -> threading.Thread | None:
    if limits.is_public() or (os.cpu_count() or 1) < 2:  # there is no memory or core to spare
        return None
    waiting = threading.Thread(target=_receive, daemon=True, name="tokenviz-head-start")
    waiting.start()
    return waiting


def _receive() -> None:
    job = Job(pickle.dumps((_count, ())))
    found, _ = job.follow(job.start())
    early_counts.RECEIVED.update(found or {})


def _count() -> Generator[float, None, early_counts.EarlyCounts]:
    """This runs in the worker, so the server doesn't import the page yet."""
    from tokenviz.pages.languages.opening import count_opening_chart

    yield 0.0
    return count_opening_chart()

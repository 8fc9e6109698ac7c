"""The host of a screen's pages. Long work runs in short slices, between the user's actions."""

import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeVar

from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.pages.shared.blocks import Change, NoResultError, Note, Progress, Row
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.shared.host import Host, Work

T = TypeVar("T")

_SLICE = 0.05  # seconds of work between two looks at the user's newest action


@dataclass
class _Job:
    digest: str
    steps: Generator[float, None, Any] | None  # None once it has ended
    progress: float = 0.0
    result: Any = None
    error: TokenvizError | None = None


class ScreenHost(Host):
    def __init__(self) -> None:
        super().__init__()
        self.titles: dict[str, str] = {}  # tokenizers to list with the catalogue's, by name
        self.jobs: dict[str, _Job] = {}  # by slot
        self.cancelled: dict[str, str] = {}  # the digest of the cancelled job in each slot

    def work(
        self, slot: str, digest: str, doing: str, work: Work[T], *arguments: Any, quick: bool
    ) -> T:
        if quick:
            self.forget(slot)
            return super().work(slot, digest, doing, work, *arguments, quick=True)
        if self.cancelled.get(slot) == digest:
            again = Button(f"again-{slot}", "Try again", Change(retry=slot))
            raise NoResultError("Cancelled.", Row([Note(f"{doing} was cancelled."), again]))
        if slot not in self.jobs or self.jobs[slot].digest != digest:
            self.jobs[slot] = _Job(digest, work(*arguments))
        job = self.jobs[slot]
        if job.steps:
            raise NoResultError(f"{doing} hasn't finished.", Progress(slot, doing))
        if job.error:
            raise job.error
        result: T = job.result
        return result

    def forget(self, slot: str) -> None:
        super().forget(slot)
        self.jobs.pop(slot, None)
        self.cancelled.pop(slot, None)

    def cancel(self) -> None:
        for slot, job in self.unfinished.items():
            self.cancelled[slot] = job.digest
            del self.jobs[slot]

    @property
    def unfinished(self) -> dict[str, _Job]:
        return {slot: job for slot, job in self.jobs.items() if job.steps}

    def advance(self) -> bool:
        """Work for a moment on the first unfinished job. Returns whether that job has ended."""
        job = next(iter(self.unfinished.values()), None)
        if job is None or job.steps is None:
            return True
        deadline = time.monotonic() + _SLICE
        try:
            while time.monotonic() < deadline:
                job.progress = next(job.steps)
            return False
        except StopIteration as end:
            job.result = end.value
        except TokenvizError as error:
            job.error = error
        except MemoryError:
            job.error = InputError("Python ran out of memory. Try again with less text.")
        job.steps = None
        return True

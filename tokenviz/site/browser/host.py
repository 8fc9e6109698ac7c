"""The site as a page's host: tokenizers come from the site's own files, and work runs in steps."""

import time
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from tokenviz.api.read import parse_tokenizer
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError, TokenvizError, UnavailableError
from tokenviz.core.prose import listed
from tokenviz.pages.shared.blocks import Change, NoResultError, Note, Progress, Row
from tokenviz.pages.shared.cache import loaded
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.shared.host import Host, Work

T = TypeVar("T")

# Reads one of the site's files by its path, or raises UnavailableError.
Fetch = Callable[[str], bytes]

_SLICE = 0.05  # seconds of work between two looks at the user's newest action


@dataclass(frozen=True)
class Included:
    """A real tokenizer that the build put in the site."""

    title: str
    folder: str
    files: Sequence[str]


@dataclass
class _Job:
    digest: str
    steps: Generator[float, None, Any] | None  # None once it has ended
    progress: float = 0.0
    result: Any = None
    error: TokenvizError | None = None


class SiteHost(Host):
    has_downloads = False

    def __init__(self, fetch: Fetch, included: Mapping[str, Included]) -> None:
        super().__init__()
        self._fetch, self.included = fetch, included
        self.jobs: dict[str, _Job] = {}  # by slot
        self.cancelled: dict[str, str] = {}  # the digest of the cancelled job in each slot

    def offers(self, name: str) -> bool:
        return name in self.included

    def is_downloaded(self, name: str) -> bool:
        return name in self.included and name not in self.failures

    def load(self, name: str) -> Tokenizer:
        if name not in self.included:
            titles = listed((one.title for one in self.included.values()), most=None)
            raise InputError(f"This site doesn't include {name}. It has {titles}.")
        one = self.included[name]

        def read() -> Tokenizer:
            try:
                files = {file: self._fetch(f"{one.folder}/{file}") for file in one.files}
            except UnavailableError as error:
                raise UnavailableError(f"{one.title} can't be loaded. {error}") from error
            return replace(parse_tokenizer(files), name=one.title)

        return loaded(("tokenizer", name), read)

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
            job.error = InputError("The browser ran out of memory. Try again with less text.")
        job.steps = None
        return True

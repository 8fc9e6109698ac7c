"""What a page may ask of the program that shows it: real tokenizers, uploads and long work."""

import secrets
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from tokenviz import pretrained
from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.core.prose import listed
from tokenviz.core.work import finish
from tokenviz.pages.shared.cache import cached, digest_of, loaded
from tokenviz.pretrained.loading import Found

T = TypeVar("T")

# A module-level generator function, which yields fractions from 0 to 1 and returns its result.
Work = Callable[..., Generator[float, None, T]]


@dataclass(frozen=True)
class UserFile:
    name: str
    data: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.name, self.data)


Files = tuple[UserFile, ...]


class Host:
    """One user's host. This one does all work at once; the app's and the site's build on it."""

    has_downloads = True  # whether a model's weights can be downloaded and run; not on the site
    has_extras = True  # whether optional packages, such as Excel's reader, can be installed

    def __init__(self) -> None:
        self.files: dict[str, Files] = {}  # by the key of their Upload
        self.runs: dict[str, Run] = {}  # a notebook's own, each in place of the Upload of its key
        self.run_names: tuple[str, str] | None = None  # if it has two
        self.failures: dict[str, str] = {}  # why each download failed, until it is tried again
        self.versions: dict[str, Found] = {}  # of Hub tokenizers, which one visit keeps using
        self.frames_in_browser: list[str] = []  # by digest; these needn't be made to draw the page
        self.visit_id = secrets.token_hex(4)  # tells this user's own click apart from a link
        if limits.is_public():
            self.has_downloads = False

    def offers(self, name: str) -> bool:
        """Whether a user may choose this real tokenizer, which may need a download."""
        return is_offered(name)

    def is_downloaded(self, name: str) -> bool:
        """Whether this real tokenizer loads with no network."""
        return is_offered(name) and pretrained.at_hand(name)

    def load(self, name: str) -> Tokenizer:
        """A real tokenizer by its catalogue name or Hub name, never by a path."""
        if not is_offered(name):
            raise not_offered(name)
        entry = pretrained.CATALOGUE.get(name)
        if entry and not entry.gated:
            return loaded(("tokenizer", name), lambda: pretrained.load_named(name))
        # Each visit asks for itself: the tokenizer may have changed, or be another user's own.
        if name not in self.versions:
            self.versions[name] = pretrained.find_named(name)
        return loaded(self.versions[name], self.versions[name].load)

    def work(
        self, slot: str, digest: str, doing: str, work: Work[T], *arguments: Any, quick: bool
    ) -> T:
        """The result of `work(*arguments)`, which `digest` identifies.

        Unless the work is `quick`, a host may run it in the background, and raise NoResultError
        with its progress until it ends. New work in the same `slot` cancels the old.
        """
        return cached(("work", digest), lambda: finish(work(*arguments)))

    def forget(self, slot: str) -> None:
        """Cancel the work in this slot, or forget that a download of this name failed."""
        self.failures.pop(slot, None)


def is_offered(name: str) -> bool:
    """A public server has only the checked catalogue tokenizers, which fit in memory together."""
    entry = pretrained.CATALOGUE.get(name)
    return not limits.is_public() or (entry is not None and entry.checked)


def not_offered(what: str) -> InputError:
    titles = (entry.title for key, entry in pretrained.CATALOGUE.items() if is_offered(key))
    return InputError(
        f"This public server doesn't load {what}. It has {listed(titles, most=None)}. "
        "To use any other tokenizer, run tokenviz on your own computer."
    )

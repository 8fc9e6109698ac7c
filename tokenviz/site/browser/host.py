"""The site as a page's host: its tokenizers come from the site's own files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from tokenviz.api.read import parse_tokenizer
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError, UnavailableError
from tokenviz.core.prose import listed
from tokenviz.pages.shared.cache import loaded
from tokenviz.screen.host import ScreenHost

# Reads one of the site's files by its path, or raises UnavailableError.
Fetch = Callable[[str], bytes]


@dataclass(frozen=True)
class Included:
    """A real tokenizer that the build put in the site."""

    title: str
    folder: str
    files: Sequence[str]


class SiteHost(ScreenHost):
    has_downloads = False
    has_extras = False

    def __init__(self, fetch: Fetch, included: Mapping[str, Included]) -> None:
        super().__init__()
        self._fetch, self.included = fetch, included
        self.titles = {name: one.title for name, one in included.items()}

    def offers(self, name: str) -> bool:
        return name in self.included

    def is_downloaded(self, name: str) -> bool:
        return name in self.included and name not in self.failures

    def load(self, name: str) -> Tokenizer:
        if name not in self.included:
            titles = listed(self.titles.values(), most=None)
            raise InputError(f"This site doesn't include {name}. It has {titles}.")
        one = self.included[name]

        def read() -> Tokenizer:
            try:
                files = {file: self._fetch(f"{one.folder}/{file}") for file in one.files}
            except UnavailableError as error:
                raise UnavailableError(f"{one.title} can't be loaded. {error}") from error
            return replace(parse_tokenizer(files), name=one.title)

        return loaded(("tokenizer", name), read)

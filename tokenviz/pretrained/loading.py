"""Turns what a user names into a tokenizer: a catalogue entry, a path or a Hub model."""

import json
import os
import re
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tokenviz.api.read import parse_tokenizer, read_tokenizer, warn_about
from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.core import limits
from tokenviz.core.errors import InputError, UnavailableError
from tokenviz.files import extras
from tokenviz.files.text import read_bytes
from tokenviz.formats import objects
from tokenviz.formats.huggingface.settings import CONFIG
from tokenviz.pretrained.catalogue import CATALOGUE, Entry, find_entry, similar_name
from tokenviz.pretrained.downloads import Ask, Files, tokenizer_files
from tokenviz.pretrained.names import Location, is_url, locate

_FILE_ENDING = re.compile(r"\.(json|txt|model|tiktoken|bpe|codes|vocab|gguf)$", re.IGNORECASE)
_BY_REPO = {entry.repo: entry for entry in CATALOGUE.values() if entry.repo}


def load(
    source: str | os.PathLike[str] | object,
    *,
    pattern: str | None = None,
    subfolder: str | None = None,
    revision: str | None = None,
) -> Tokenizer:
    """A tokenizer from a catalogue name, a file or folder, or a Hub name or URL, in that order.

    `source` can also be an object from transformers, tokenizers, tiktoken or SentencePiece.
    `pattern` is for a format that doesn't say how to split text into words: a name such as "gpt2",
    or a regular expression. `subfolder` and `revision` choose a Hub folder and version.
    Anything to know about the result is in its `notes`, and is also given as a TokenizerWarning.
    """
    if isinstance(source, Tokenizer) or objects.is_foreign(source):
        if pattern or subfolder or revision:
            raise InputError("A tokenizer object takes no pattern, subfolder or revision.")
        return source if isinstance(source, Tokenizer) else warn_about(as_tokenizer(source))
    if not isinstance(source, str | os.PathLike) or source == "":
        raise InputError(
            f"Name a tokenizer, such as 'gpt2', or a file; not {source!r:.60}. You can also give "
            f"{objects.KINDS}."
        )
    if isinstance(source, str) and ("\n" in source.strip() or source.lstrip().startswith('{"')):
        raise InputError(
            "Give a tokenizer's name or its file's path. This looks like a file's contents: "
            f"{source[:30]!r}…"
        )
    if not isinstance(source, str) or (not find_entry(source) and _means_path(source)):
        if revision:
            raise InputError(f"Only a Hub model has a revision, and {source} is a path.")
        path = os.path.expanduser(source)  # noqa: PTH111 (never raises)
        return read_tokenizer(Path(path, subfolder) if subfolder else path, pattern=pattern)
    could_be_path = not is_url(source) and not find_entry(source) and source not in _BY_REPO
    tried = f"There is no file or folder at {source!r}, so it was looked up on the Hub."
    try:
        tokenizer = load_named(source, pattern=pattern, subfolder=subfolder, revision=revision)
    except UnavailableError as error:
        if could_be_path:
            raise UnavailableError(f"{tried} {error}") from error
        raise
    if could_be_path and os.path.isdir(os.path.dirname(source)):  # noqa: PTH112, PTH120
        tokenizer = replace(tokenizer, notes=(tried, *tokenizer.notes))
    return warn_about(tokenizer)


def load_named(
    name: str,
    *,
    download: bool = True,
    pattern: str | None = None,
    subfolder: str | None = None,
    revision: str | None = None,
) -> Tokenizer:
    """A tokenizer from the catalogue or the Hub. The name is never taken as a path.

    It gives no Python warning, so the caller should show the tokenizer's `notes`.
    """
    return find_named(name, download=download, subfolder=subfolder, revision=revision).load(pattern)


class NamedFiles(NamedTuple):
    title: str
    repo: str  # empty if the files don't come from the Hub
    files: dict[str, bytes]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Found:
    """One version of a named tokenizer, whose files are on this computer."""

    location: Entry | Location
    commit: str
    notes: tuple[str, ...]
    paths: dict[str, Path] = field(compare=False)

    def read(self) -> NamedFiles:
        location = self.location
        files = {name: read_bytes(path, limits.FILE) for name, path in self.paths.items()}
        if isinstance(location, Entry) and location.family:
            files[CONFIG] = json.dumps({"tokenizer_class": location.family}).encode()
        title = location.title if isinstance(location, Entry) else str(location)
        return NamedFiles(title, location.repo, files, self.notes)

    def load(self, pattern: str | None = None) -> Tokenizer:
        named = self.read()
        tokenizer = parse_tokenizer(named.files, pattern=pattern)
        return replace(tokenizer, name=named.title, notes=(*self.notes, *tokenizer.notes))


def find_named(
    name: str, *, download: bool = True, subfolder: str | None = None, revision: str | None = None
) -> Found:
    """A Hub name gives the current version. A catalogue name gives its cached copy, if any."""
    is_catalogue_name = find_entry(name.strip()) and not subfolder and not revision
    ask: Ask = "if not cached" if is_catalogue_name else "if quick"
    location = _location(name, subfolder, revision)
    files = _files(location, ask if download else "never")
    return Found(location, files.commit, files.notes, files.paths)


def read_named(name: str) -> NamedFiles:
    """The files that `load_named` would parse."""
    return find_named(name).read()


def at_hand(name: str) -> bool:
    """Whether `load_named` would work with no network. It is fast enough to call on every page."""
    try:
        return bool(find_named(name, download=False).paths)
    except (UnavailableError, InputError):
        return False


def fetch(name: str) -> tuple[str, ...]:
    """Download a tokenizer's current files, so that it loads later with no network.

    If only an earlier download is available, the result has a note that says so.
    """
    return _files(_location(name), "always").notes


def _means_path(source: str) -> bool:
    if os.path.lexists(source):
        return True
    if is_url(source):
        return False
    location = locate(source)
    return not location or (not location.revision and bool(_FILE_ENDING.search(source)))


def _location(
    name: str, subfolder: str | None = None, revision: str | None = None
) -> Entry | Location:
    name = name.strip()
    entry = find_entry(name)
    if entry and not subfolder and not revision:
        return entry
    location = locate(entry.repo if entry else name)
    if not location:
        raise InputError(
            f"{name!r:.80} isn't in the catalogue, and isn't a Hub name such as "
            "openai-community/gpt2 or the URL of a model on huggingface.co."
        )
    location = replace(
        location,
        subfolder=str(subfolder).strip("/") if subfolder else location.subfolder,
        revision=revision or location.revision,
    )
    return _BY_REPO.get(str(location), location)


def _files(location: Entry | Location, ask: Ask) -> Files:
    if isinstance(location, Location):
        return _hub_files(location, ask)
    if location.bundled:
        return Files({location.bundled: _bundled_file(location)})
    on_hub = Location(location.repo)
    return tokenizer_files(on_hub, ask, location.settings, known_public=not location.gated)


def _hub_files(location: Location, ask: Ask) -> Files:
    try:
        return tokenizer_files(location, ask)
    except UnavailableError as error:
        # A name with no owner, such as "mistral", was probably meant for the catalogue.
        if "/" not in location.repo and (similar := similar_name(location.repo)):
            raise UnavailableError(f"{error} Did you mean {similar}?") from error
        raise


def _bundled_file(entry: Entry) -> Path:
    package = find_spec("mistral_common")  # finds it without the cost of importing it
    if package and package.origin:
        path = Path(package.origin).parent / "data" / entry.bundled
        if path.is_file():
            return path
    raise extras.missing(entry.title, "mistral_common")

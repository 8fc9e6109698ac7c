"""Real tokenizers by name: from the catalogue, the Hugging Face Hub, or a file."""

import json
import os
import re
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tokenviz.api.read import parse_tokenizer, read_tokenizer, warn_about
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core import limits
from tokenviz.core.errors import InputError, UnavailableError
from tokenviz.files import extras
from tokenviz.files.text import read_bytes
from tokenviz.formats.huggingface.settings import CONFIG
from tokenviz.pretrained.catalogue import CATALOGUE, Entry, find_entry, similar_name
from tokenviz.pretrained.downloads import Files, tokenizer_files
from tokenviz.pretrained.hub import hub_file
from tokenviz.pretrained.names import Location, is_url, locate

__all__ = ["CATALOGUE", "Entry", "at_hand", "fetch", "hub_file", "load", "load_named"]

_FILE_ENDING = re.compile(r"\.(json|txt|model|tiktoken|bpe|codes|vocab|gguf)$", re.IGNORECASE)
_BY_REPO = {entry.repo: entry for entry in CATALOGUE.values() if entry.repo}


def load(
    source: str | os.PathLike[str],
    *,
    pattern: str | None = None,
    subfolder: str | None = None,
    revision: str | None = None,
) -> Tokenizer:
    """A tokenizer from a catalogue name, a file or folder, or a Hub name or URL, in that order.

    `pattern` is for a format that doesn't say how to split text into words: a name such as "gpt2",
    or a regular expression. `subfolder` and `revision` choose a Hub folder and version.
    Anything to know about the result is in its `notes`, and is also given as a TokenizerWarning.
    """
    if not isinstance(source, str | os.PathLike) or source == "":
        raise InputError(f"Name a tokenizer, such as 'gpt2', or a file; not {source!r:.60}.")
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
    found = read_named(name, download=download, subfolder=subfolder, revision=revision)
    tokenizer = parse_tokenizer(found.files, pattern=pattern)
    return replace(tokenizer, name=found.title, notes=(*found.notes, *tokenizer.notes))


class NamedFiles(NamedTuple):
    title: str
    repo: str  # empty if the files don't come from the Hub
    files: dict[str, bytes]
    notes: tuple[str, ...]


def read_named(
    name: str, *, download: bool = True, subfolder: str | None = None, revision: str | None = None
) -> NamedFiles:
    """The files that `load_named` would parse."""
    location = _location(name, subfolder, revision)
    paths, notes = _files(location, download)
    files = {path.name: read_bytes(path, limits.FILE) for path in paths}
    if isinstance(location, Entry) and location.family:
        files[CONFIG] = json.dumps({"tokenizer_class": location.family}).encode()
    title = location.title if isinstance(location, Entry) else str(location)
    return NamedFiles(title, location.repo, files, notes)


def at_hand(name: str) -> bool:
    """Whether `load_named` would work with no network. It is fast enough to call on every page."""
    try:
        return bool(_files(_location(name), download=False).paths)
    except (UnavailableError, InputError):
        return False


def fetch(name: str) -> None:
    """Download a tokenizer's files, so that it loads later with no network."""
    _files(_location(name), download=True)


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


def _files(location: Entry | Location, download: bool) -> Files:
    if isinstance(location, Location):
        return _hub_files(location, download)
    if location.bundled:
        return Files([_bundled_file(location)])
    return tokenizer_files(Location(location.repo), download=download, settings=location.settings)


def _hub_files(location: Location, download: bool) -> Files:
    try:
        return tokenizer_files(location, download=download)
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

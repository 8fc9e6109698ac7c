"""Chooses which of a Hub repository's files make up its tokenizer, and gets them."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tokenviz.core import limits
from tokenviz.core.errors import UnavailableError
from tokenviz.formats.huggingface.settings import CONFIG, SETTINGS_FILES
from tokenviz.formats.readers import READERS
from tokenviz.pretrained.hub import NoSuchFileError, hub_file
from tokenviz.pretrained.hub_cache import cached
from tokenviz.pretrained.names import Location

_PAIR = ("vocab.json", "merges.txt")
_FILE_SETS: list[tuple[str, ...]] = [
    _PAIR if name in _PAIR else (name,) for reader in READERS for name in reader.names
]


class Files(NamedTuple):
    paths: list[Path]
    notes: tuple[str, ...] = ()


def tokenizer_files(
    location: Location, *, download: bool, settings: tuple[str, ...] = SETTINGS_FILES
) -> Files:
    paths = _main_files(location, download)
    # tokenizer_config.json is fetched last, so if it is cached, the others have been asked for.
    # The older formats depend on the others for their ids, and so always make sure.
    is_complete = paths[0].name == "tokenizer.json" and _cached(location, CONFIG)
    missing = []
    for name in settings:
        try:
            paths.append(_get(location, name, download and not is_complete))
        except NoSuchFileError:
            pass
        except UnavailableError:
            download = False  # or each remaining file would wait for the network again
            missing += [] if is_complete else [name]
    if not missing:
        return Files(paths)
    note = (
        f"The settings files of {location} could not be downloaded ({', '.join(missing)}), so any "
        "chat template or added tokens in them are missing. Load it once with a network connection."
    )
    return Files(paths, (note,))


def _main_files(location: Location, download: bool) -> list[Path]:
    if location.file in _PAIR:
        choices: list[tuple[str, ...]] = [_PAIR]
    elif location.file and location.file not in SETTINGS_FILES:
        return [_get(location, location.file, download)]
    else:
        choices = _FILE_SETS
    try:
        for names in choices:
            with suppress(NoSuchFileError):
                return [_get(location, name, download) for name in names]
    except UnavailableError:
        # We can't ask whether there are better files, so use any that are cached.
        for names in choices:
            if all(_cached(location, name) for name in names):
                return [_get(location, name, download=False) for name in names]
        raise
    if _cached(location, "vocab.json"):
        raise UnavailableError(
            f"{location} has a vocab.json but no merges.txt, as a speech model's list of "
            "characters does. tokenviz can't read that kind of tokenizer; use transformers."
        )
    raise UnavailableError(
        f"No tokenizer was found on the Hub under {location}. Check the spelling. If its tokenizer "
        "is in a subfolder or has an unusual name, give the URL of that subfolder or file."
    )


def _cached(location: Location, name: str) -> Path | None:
    return cached(location.repo, location.path_of(name), location.revision)


def _get(location: Location, name: str, download: bool) -> Path:
    path = location.path_of(name)
    return hub_file(
        location.repo, path, revision=location.revision, download=download, limit=limits.FILE
    )

"""Chooses which of a Hub repository's files make up its tokenizer, and gets them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from tokenviz.core import limits
from tokenviz.core.errors import UnavailableError
from tokenviz.formats.huggingface.settings import (
    CHAT_TEMPLATE,
    CONFIG,
    MORE_TEMPLATES,
    SETTINGS_FILES,
)
from tokenviz.formats.readers import READERS
from tokenviz.pretrained import hub, visitors
from tokenviz.pretrained.names import Location

# When to ask the Hub for the current version. "if quick" uses a cached copy if the Hub is slow.
Ask = Literal["never", "if not cached", "if quick", "always"]

_PAIR = ("vocab.json", "merges.txt")
_FILE_SETS: list[tuple[str, ...]] = [
    _PAIR if name in _PAIR else (name,) for reader in READERS for name in reader.names
]
_MOST_TEMPLATES = 20


class Files(NamedTuple):
    paths: dict[str, Path]  # by name within the tokenizer's folder
    commit: str = ""
    notes: tuple[str, ...] = ()


def tokenizer_files(
    location: Location,
    ask: Ask,
    settings: tuple[str, ...] = SETTINGS_FILES,
    *,
    known_public: bool = False,
) -> Files:
    """The files of the current version. If the Hub can't give them, the cached ones and a note."""
    copy = _cached_copy(location, settings)
    if copy and visitors.has_visitors() and not (known_public or visitors.is_public(copy.commit)):
        copy = None
    if copy and not copy.notes and (ask == "if not cached" or copy.commit == location.revision):
        return copy
    if copy and (ask == "never" or hub.client().is_offline_mode()):
        return copy
    if ask == "never":
        raise UnavailableError(f"{location.repo} hasn't been downloaded yet.")
    try:
        hurry = copy is not None and ask != "always"
        version = hub.current_version(location.repo, location.revision, hurry=hurry)
        return _download(location, version, settings)
    except UnavailableError as error:
        is_refusal = not isinstance(error, hub.NoAnswerError)
        if not copy or (is_refusal and visitors.has_visitors()):
            raise
        note = f"This is a cached copy, which may be out of date. {error}"
        return copy._replace(notes=(note, *copy.notes))


def _download(location: Location, version: hub.Version, settings: tuple[str, ...]) -> Files:
    def is_there(name: str) -> bool:
        return location.path_of(name) in version.sizes

    main = _main_files(location, is_there)
    if not main:
        raise _no_tokenizer(location, is_there)
    folder = PurePosixPath(location.path_of(MORE_TEMPLATES))
    listed = [path for path in map(PurePosixPath, version.sizes) if path.parent == folder]
    more = [f"{MORE_TEMPLATES}/{path.name}" for path in listed if path.suffix == ".jinja"]
    if len(more) > _MOST_TEMPLATES:
        raise UnavailableError(f"{location} has more than {_MOST_TEMPLATES} chat templates.")
    names = list(filter(is_there, [*main, *_with_templates(settings, more)]))
    for name in names:
        limits.FILE.check(version.sizes[location.path_of(name)])
    paths = {name: version.download(location.path_of(name)) for name in names}
    # Asking for an absent file records that in the cache, which shows offline that a copy is whole.
    for name in settings:
        if not is_there(name) and _look_up(location, name, version.commit) == "unknown":
            with suppress(UnavailableError):
                version.download(location.path_of(name))
    # The cache's branch moves last, so an interrupted download leaves the old version in use.
    if _look_up(location, main[0]) != _look_up(location, main[0], version.commit):
        version.download(location.path_of(main[0]), revision=location.revision or "main")
    return Files(paths, version.commit)


def _cached_copy(location: Location, settings: tuple[str, ...]) -> Files | None:
    main = _main_files(location, lambda name: isinstance(_look_up(location, name), Path))
    if not main:
        return None
    folder = Path(_look_up(location, main[0])).parent
    snapshot = folder.parents[location.subfolder.count("/")] if location.subfolder else folder
    more = [f"{MORE_TEMPLATES}/{path.name}" for path in (folder / MORE_TEMPLATES).glob("*.jinja")]
    names = [*main, *_with_templates(settings, more)]
    paths = {name: folder / name for name in names if (folder / name).is_file()}
    unknown = [name for name in settings if _look_up(location, name) == "unknown"]
    note = (
        f"The cache doesn't show whether {location} has {', '.join(unknown)}, so any chat template "
        "or added tokens in them are missing. Load it once with a network connection."
    )
    return Files(paths, snapshot.name, (note,) if unknown else ())


def _look_up(location: Location, name: str, commit: str = "") -> Path | str:
    return hub.look_up(location.repo, location.path_of(name), commit or location.revision or "main")


def _main_files(location: Location, is_there: Callable[[str], bool]) -> tuple[str, ...]:
    if location.file in _PAIR:
        choices: list[tuple[str, ...]] = [_PAIR]
    elif location.file and location.file not in SETTINGS_FILES:
        choices = [(location.file,)]
    else:
        choices = _FILE_SETS
    return next((names for names in choices if all(map(is_there, names))), ())


def _with_templates(settings: tuple[str, ...], more: list[str]) -> list[str]:
    """A model's owner may move its chat template out of tokenizer_config.json at any time."""
    templates = [CHAT_TEMPLATE, *sorted(more)] if CONFIG in settings else []
    return list(dict.fromkeys([*settings, *templates]))


def _no_tokenizer(location: Location, is_there: Callable[[str], bool]) -> UnavailableError:
    if is_there("vocab.json") and location.file in ("", "vocab.json"):
        return UnavailableError(
            f"{location} has a vocab.json but no merges.txt, as a speech model's list of "
            "characters does. tokenviz can't read that kind of tokenizer; use transformers."
        )
    return UnavailableError(
        f"No tokenizer was found on the Hub under {location}. Check the spelling. If its tokenizer "
        "is in a subfolder or has an unusual name, give the URL of that subfolder or file."
    )

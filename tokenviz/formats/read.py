"""Reads a tokenizer from a path or from uploaded files, with the reader for its format."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePath

from tokenviz.core import limits
from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import FormatError, InputError, TokenvizError
from tokenviz.formats import folders, gguf_header
from tokenviz.formats.checks import BytePair, part
from tokenviz.formats.file import ReaderInput, TokenizerFile
from tokenviz.formats.huggingface import apply_settings, classes, settings
from tokenviz.formats.identify import MERGES, Identified, NotATokenizerError, identify
from tokenviz.formats.merge_lists import byte_merges
from tokenviz.formats.readers import CODES, READERS, TOKENIZER_JSON, WHAT_WE_READ, Reader
from tokenviz.formats.split_patterns import PatternNotNeededError
from tokenviz.models.encoder import Encoder


@collector_paused()
def read_tokenizer(path: str | PathLike[str], *, pattern: str | None = None) -> Encoder:
    """The tokenizer in a file or folder. `pattern` is for a format that doesn't hold one."""
    location = Path(path)
    return replace(_assemble(folders.files_at(location), pattern), name=location.absolute().name)


@collector_paused()
def parse_tokenizer(files: Mapping[str, bytes], *, pattern: str | None = None) -> Encoder:
    """The tokenizer in these files, given by name: its main file, merges and settings."""
    return _assemble(_identify_all(files), pattern)


def belong_together(kept: Mapping[str, bytes], new: Mapping[str, bytes]) -> bool:
    """Whether newly uploaded files complete the ones kept so far. If not, they replace them.

    Settings go with any tokenizer, and a vocabulary goes with merges.
    """
    try:
        before, after = (
            [found.kind for found in _identify_all(files) if not _is_settings(found)]
            for files in (kept, new)
        )
    except TokenvizError:
        return False
    if not before or not after:
        return bool(kept)
    kinds = [*before, *after]
    has_vocabulary = any(isinstance(kind, Reader) and kind.needs_merges for kind in kinds)
    return len(kinds) == 2 and has_vocabulary and (MERGES in kinds or CODES in kinds)


def parse_merges(data: bytes, name: str = "merges.txt") -> list[BytePair]:
    """A bare list of merges, in order, as pairs of bytes. A word's end stays written as </w>.

    >>> parse_merges("#version: 0.2\\nĠ t\\nĠt o\\n".encode())
    [(b' ', b't'), (b' t', b'o')]
    """
    limits.FILE.check(len(data))
    file = TokenizerFile(PurePath(name).name, data)
    try:
        kind = identify(file).kind
    except NotATokenizerError:
        if not file.start:
            raise
        kind = MERGES  # a list of merges may have any name, and no header
    if isinstance(kind, Reader) and kind.pairs:
        return kind.pairs(file)
    if kind != MERGES:
        what = kind.title if isinstance(kind, Reader) else kind
        raise FormatError(f"{file.name!r} isn't a bare list of merges; its format is {what}.")
    return byte_merges.pairs(file)


@collector_paused()
def _identify_all(files: Mapping[str, bytes]) -> list[Identified]:
    found, problems = [], []
    for name, data in files.items():
        file = TokenizerFile(settings.file_name(PurePath(name)), data)
        if gguf_header.looks_like(file):
            file = TokenizerFile(file.name, data[: limits.FILE.most])
        limits.FILE.check(len(file.data))
        try:
            found.append(identify(file))
        except NotATokenizerError as problem:  # such as a model's README, chosen with the rest
            problems.append(problem)
    if problems and all(map(_is_settings, found)):
        raise problems[0]
    return found


def _is_settings(found: Identified) -> bool:
    return found.kind in settings.SETTINGS_FILES


def _assemble(found: list[Identified], pattern: str | None) -> Encoder:
    by_kind = {kind: file for file, kind in found}
    reader = next((reader for reader in READERS if reader in by_kind), None)
    if reader is None:
        if MERGES in by_kind:
            raise FormatError("These merges need the vocab.json that goes with them. Give both.")
        raise FormatError(f"There is no vocabulary here. {WHAT_WE_READ}")
    kinds = [kind for _, kind in found]
    if kinds.count(reader) > 1 or (reader.needs_merges and kinds.count(MERGES) > 1):
        raise InputError("These files hold more than one tokenizer, so choose one at a time.")
    main, merges = by_kind[reader], by_kind.get(MERGES) or by_kind.get(CODES)
    if reader.needs_merges and not merges:
        raise FormatError(f"{main.name!r} needs the merges.txt that goes with it. Give both.")
    if pattern and not reader.takes_pattern:
        raise PatternNotNeededError(main.name)
    beside = list(filter(_is_settings, found))
    options = settings.gather(beside)
    encoder = reader.read(ReaderInput(main, merges, options, pattern or None))
    if beside and reader.recognises is not gguf_header.looks_like:  # GGUF holds its own settings
        with part("settings file"):
            classes.refuse_unfollowed(options, has_rules=reader.has_rules)
            notes = classes.class_notes(options, has_rules=reader.has_rules)
        encoder = apply_settings.apply(encoder, options, has_template=reader is TOKENIZER_JSON)
        encoder = replace(encoder, notes=(*notes, *encoder.notes))
    return replace(encoder, name=main.name)

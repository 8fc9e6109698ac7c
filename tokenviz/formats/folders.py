"""Finds the files of one tokenizer on disk, given its folder or any one of them."""

import os
import re
from contextlib import nullcontext, suppress
from itertools import product
from pathlib import Path

from tokenviz.core import limits
from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.files.text import read_bytes
from tokenviz.formats import gguf_header
from tokenviz.formats.file import TokenizerFile
from tokenviz.formats.huggingface.settings import (
    MODEL_CONFIG,
    MORE_TEMPLATES,
    SETTINGS_FILES,
    file_name,
)
from tokenviz.formats.identify import MERGES, Identified, NotATokenizerError, identify
from tokenviz.formats.readers import CODES, READERS, WHAT_WE_READ, Reader

_USUAL_NAMES = [name for reader in READERS for name in reader.names]
_WILDCARDS = [wildcard for reader in READERS for wildcard in reader.wildcards]
# The two halves of a pair. Both may have the same text around them, as in otter-vocab.json.
_PAIRS = list(product(("vocab.json", "encoder.json"), ("merges.txt", "vocab.bpe")))


def files_at(path: Path) -> list[Identified]:
    """The main file, its other half if it has one, and the settings beside it."""
    is_folder = os.path.isdir(path)  # noqa: PTH112 (never raises; reading will give the reason)
    path, main = _main_file(path) if is_folder else (path, _identify_path(path))
    found = [main]
    if main.kind in (MERGES, CODES) or (isinstance(main.kind, Reader) and main.kind.needs_merges):
        found += [_identify_path(other) for other in _other_halves(path) if _exists(other)][:1]
    # A file with a name of its own may share a folder, such as Downloads, with other models' files.
    has_usual_name = path.name in (*_USUAL_NAMES, "merges.txt", "encoder.json", "vocab.bpe")
    prefix = re.sub(r"(vocab\.json|merges\.txt|vocab\.txt)$", "", path.name)
    prefixes = [prefix, ""] if is_folder or has_usual_name or prefix != path.name else []
    for name in SETTINGS_FILES:
        beside = [path.with_name(start + name) for start in prefixes]
        # Any program may have a config.json, so one that can't be read is not an error.
        with suppress(TokenvizError) if name == MODEL_CONFIG else nullcontext():
            found += [_identify_path(other) for other in beside if _exists(other)][:1]
    if prefixes:
        found += map(_identify_path, sorted(path.with_name(MORE_TEMPLATES).glob("*.jinja")))
    return found


def _identify_path(path: Path) -> Identified:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as stream:
                start = TokenizerFile(path.name, stream.read(8), path)
            if gguf_header.looks_like(start):
                return identify(start)
    return identify(TokenizerFile(file_name(path), read_bytes(path, limits.FILE)))


def _exists(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (never raises)


def _other_halves(path: Path) -> list[Path]:
    """vocab_10k.json goes with merges_10k.txt, and otter-merges.txt with otter-vocab.json."""
    names = []
    for pair in _PAIRS:
        for ours, theirs in (map(Path, pair), map(Path, reversed(pair))):
            if ours.stem in path.stem and ours.suffix == path.suffix:
                before, _, after = path.stem.rpartition(ours.stem)
                names.append(before + theirs.stem + after + theirs.suffix)
    names += ["vocab.json", "encoder.json"] if path.suffix != ".json" else ["merges.txt"]
    return [path.with_name(name) for name in names if name != path.name]


def _main_file(folder: Path) -> tuple[Path, Identified]:
    for path in filter(_exists, (folder / name for name in _USUAL_NAMES)):
        if path.name == "vocab.json" and not any(map(_exists, _other_halves(path))):
            continue
        with suppress(NotATokenizerError):  # fastBPE's vocab.txt is a list of counts
            return path, _identify_path(path)
    candidates: dict[Path, Identified] = {}
    problems = []
    for path in sorted({path for wildcard in _WILDCARDS for path in folder.glob(wildcard)}):
        try:
            if isinstance((found := _identify_path(path)).kind, Reader):
                candidates[path] = found
        except TokenvizError as problem:
            problems.append(problem)
    for reader in READERS:
        paths = [path for path, found in candidates.items() if found.kind is reader]
        if len(paths) == 1:
            return paths[0], candidates[paths[0]]
        if paths:
            raise InputError(
                f"Can't tell which file in {str(folder)!r} is the tokenizer, so name one, such as "
                f"{paths[0].name!r} or {paths[1].name!r}."
            )
    for path in sorted(folder.glob("*.vocab"))[:1]:
        _identify_path(path)  # raises, and says that the .model file is needed
    if len(problems) == 1:
        raise problems[0]
    raise InputError(
        f"Can't tell which file in {str(folder)!r} is the tokenizer, so name one. {WHAT_WE_READ}"
    )

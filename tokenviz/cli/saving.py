"""Checks each output file before the work starts, so that a typing mistake never loses a file."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.files.text import as_path, is_read_only, reason_for, replacing_read_only_files


def _apply_force(context: typer.Context, force: bool) -> bool:
    if force:
        context.with_resource(replacing_read_only_files())  # until the command ends
    return force


Force = Annotated[
    bool,
    typer.Option(
        "--force",
        callback=_apply_force,
        help="Overwrite an output file that is read-only or of another kind.",
    ),
]


@dataclass(frozen=True)
class OutputKind:
    title: str
    patterns: tuple[bytes, ...]  # A file of this kind contains all of these.


RUN = OutputKind("a saved run", (rb"\A\W*\{", rb'"format"\s*:\s*"tokenviz-run"'))
TOKENIZER = OutputKind("a tokenizer.json", (rb"\A\W*\{", rb'"model"\s*:\s*\{', rb'"vocab"\s*:'))
PAGE = OutputKind("a page saved by tokenviz", (rb"\A<!doctype html>", rb'class="tv[ "]'))
STEPS = OutputKind("a table of training steps", (rb'\A\W*step"?,"?(left|token)"?,',))
LANGUAGES = OutputKind("a table of token counts by language", (rb'\A\W*tokenizer"?,.*premium',))


def check_outputs(
    inputs: Iterable[Path], outputs: Iterable[tuple[Path | None, OutputKind]], force: bool = False
) -> None:
    """An output replaces only an empty file or one of its own kind, and never an input."""
    inputs = list(inputs)
    taken: set[str] = set()
    for typed, kind in outputs:
        if typed is None:
            continue
        path = Path(os.path.realpath(as_path(typed)))
        if str(path) in taken:
            raise InputError(f"{typed} is named for two outputs, so one would overwrite the other.")
        taken.add(str(path))
        try:
            _check_one(typed, path, inputs, kind, force)
        except OSError as error:
            raise InputError(f"Can't save to {typed}: {reason_for(error)}.") from None


def _check_one(typed: Path, path: Path, inputs: list[Path], kind: OutputKind, force: bool) -> None:
    if path.is_dir():
        raise InputError(f"Can't save to {typed}, because it is a folder.")
    if typed.exists() and not typed.is_file():
        return  # A pipe or a device, such as /dev/null, has nothing to lose.
    if not path.parent.is_dir():
        raise InputError(f"Can't save to {typed}, because its folder doesn't exist.")
    if path.exists():
        if any(_is_read_by(path, source) for source in inputs):
            raise InputError(
                f"{typed} is also an input, and saving would overwrite it. Choose another name "
                "for the output."
            )
        if not force:
            _check_replaceable(typed, path, kind)
    tempfile.TemporaryFile(dir=path.parent).close()  # Saving starts with a new file in that folder.


def _is_read_by(path: Path, source: Path) -> bool:
    with suppress(OSError, ValueError):
        if str(source) == "-":  # The shell may have connected standard input to this very file.
            return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
        source = as_path(source)
        return path.is_relative_to(source.resolve()) if source.is_dir() else path.samefile(source)
    return False


def _check_replaceable(typed: Path, path: Path, kind: OutputKind) -> None:
    advice = "Choose another name for the output, or add --force to overwrite it."
    if is_read_only(path):
        raise InputError(f"{typed} is read-only. {advice}")
    with path.open("rb") as stream:
        data = stream.read(limits.FILE.most)
    if data and not all(re.search(pattern, data) for pattern in kind.patterns):
        raise InputError(f"{typed} already exists and is not {kind.title}. {advice}")

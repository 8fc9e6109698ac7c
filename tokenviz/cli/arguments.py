"""Arguments that several commands share."""

import glob
import os
import platform
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from tokenviz import pretrained
from tokenviz.api.read import TokenizerWarning, load_run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.cli.output import complain
from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.files.text import as_path, decode_text, read_bytes
from tokenviz.formats.split_patterns import (
    NAMED_PATTERNS,
    PatternNeededError,
    PatternNotNeededError,
)
from tokenviz.training import run_file

FileName = TypeVar("FileName", str, Path)


def expand_wildcards(names: Iterable[FileName] | None) -> list[FileName]:
    """Shells on Windows leave `*.txt` to the program. Only lists of files are expanded."""
    expanded: list[FileName] = []
    for name in names or ():
        is_pattern = platform.system() == "Windows" and not os.path.exists(name)  # noqa: PTH110
        matches = glob.glob(str(as_path(name)), recursive=True) if is_pattern else []  # noqa: PTH207
        expanded += [type(name)(match) for match in sorted(matches)] or [name]
    return expanded


TOKENIZER_HELP = (
    "A catalogue name, a Hub name or URL, a tokenizer's file or folder, or a saved run."
)
ENCODING_ADVICE = "Use --encoding to change it."
TokenizerName = Annotated[str, typer.Argument(metavar="TOKENIZER", help=TOKENIZER_HELP)]
Pattern = Annotated[
    str | None,
    typer.Option(
        help="How to split text into words, if the tokenizer's file doesn't say: "
        f"{', '.join(NAMED_PATTERNS)} or a regular expression."
    ),
]
TOKENIZERS = typer.Argument(metavar="TOKENIZER...", help=TOKENIZER_HELP, callback=expand_wildcards)
EncodingName = Annotated[
    str | None, typer.Option(help="The files' encoding, if the guess is wrong.")
]


def open_tokenizer(source: str, step: int | None = None, pattern: str | None = None) -> Tokenizer:
    """Each of the tokenizer's notes is printed to standard error."""
    with warnings.catch_warnings(action="ignore", category=TokenizerWarning):
        tokenizer = _tokenizer(source, step, pattern)
    for note in tokenizer.notes:
        complain(f"Note on {source}: {note}")
    return tokenizer


def _tokenizer(source: str, step: int | None, pattern: str | None) -> Tokenizer:
    if source not in pretrained.CATALOGUE and run_file.is_run_file(source):
        if pattern:
            raise PatternNotNeededError(source)
        run = load_run(source)
        return run.tokenizer if step is None else run.at(step)
    if step is not None:
        raise InputError(f"--step needs a saved run, and {source} isn't one.")
    try:
        return pretrained.load(source, pattern=pattern)
    except PatternNeededError as error:
        error.args = (f"{error} For example, add --pattern gpt2.",)
        raise


def printable_name(source: str) -> str:
    """A file's name may have bytes that are not UTF-8, which a table or a CSV can't hold."""
    return source.encode(errors="backslashreplace").decode()


def open_among_several(source: str, pattern: str | None) -> Tokenizer:
    """In a command with several tokenizers, --pattern is only for those that have none."""
    try:
        return open_tokenizer(source, pattern=pattern)
    except PatternNotNeededError:
        return open_tokenizer(source)


def file_bytes(path: Path) -> tuple[bytes, str]:
    """A file's bytes and its name, or for "-" those of standard input."""
    if str(path) != "-":
        return read_bytes(path, limits.CORPUS), path.name
    data = sys.stdin.buffer.read(limits.CORPUS.most + 1)
    limits.CORPUS.check(len(data))
    return data, "The input"


def file_text(path: Path, encoding: str | None = None, *, advice: str = ENCODING_ADVICE) -> str:
    """A file's text. If its encoding had to be guessed, the user is told, and given `advice`."""
    file = decode_text(*file_bytes(path), encoding)
    if file.note:
        complain(f"{file.note} {advice}")
    return file.text

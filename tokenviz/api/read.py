"""Open saved runs and tokenizer files, from a path or from uploaded bytes."""

import warnings
from collections.abc import Mapping
from os import PathLike

from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.formats import read
from tokenviz.formats.read import parse_merges as parse_merges
from tokenviz.training import run_file
from tokenviz.training.events import StopReason


class TokenizerWarning(UserWarning):
    """One of a loaded tokenizer's `notes`, such as a setting that tokenviz doesn't follow."""


def load_run(path: str | PathLike[str]) -> Run:
    """Open a run that `Run.save` wrote. If its last steps are missing, a warning says so."""
    run = Run.of(run_file.read(path))
    if run.stop_reason is StopReason.INCOMPLETE:
        warn_about(run.tokenizer)
    return run


def parse_run(data: bytes, name: str = "The file") -> Run:
    return Run.of(run_file.from_json(data, name))


def read_tokenizer(path: str | PathLike[str], *, pattern: str | None = None) -> Tokenizer:
    """The tokenizer in a file or folder. Each of its `notes` is also given as a warning."""
    return warn_about(Tokenizer.of(read.read_tokenizer(path, pattern=pattern)))


def parse_tokenizer(files: Mapping[str, bytes], *, pattern: str | None = None) -> Tokenizer:
    """`files` maps each file's name to its content. The caller should show the result's `notes`."""
    return Tokenizer.of(read.parse_tokenizer(files, pattern=pattern))


def warn_about(tokenizer: Tokenizer) -> Tokenizer:
    for note in tokenizer.notes:
        warnings.warn(note, TokenizerWarning, stacklevel=3)
    return tokenizer

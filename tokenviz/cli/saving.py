"""Checks each output file before the work starts, so that a typing mistake never loses a file."""

import os
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from tokenviz.core.errors import InputError
from tokenviz.files.saving import OutputKind, check_replaceable, replacing_any_file, table_kind
from tokenviz.files.text import as_path, reason_for


def _apply_force(context: typer.Context, force: bool) -> bool:
    if force:
        context.with_resource(replacing_any_file())  # until the command ends
    return force


Force = Annotated[
    bool,
    typer.Option(
        "--force",
        callback=_apply_force,
        help="Overwrite an output file that is read-only or of another kind.",
    ),
]


STEPS = table_kind(
    "a table of training steps",
    "step,left,right,token,count,replaced,tied,corpus_tokens,id(,score)?(,language)?"
    "|step,token,reason,loss,replacement,uses",
)
LANGUAGES = table_kind(
    "a table of token counts by language",
    "tokenizer,language,language_name,tokens,.*,gini(,note)?(,daily_bill,documents_in_context)?",
)
_ADVICE = "Choose another name for the output, or add --force to overwrite it."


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
            check_replaceable(typed, kind, _ADVICE)
    tempfile.TemporaryFile(dir=path.parent).close()  # Saving starts with a new file in that folder.


def _is_read_by(path: Path, source: Path) -> bool:
    with suppress(OSError, ValueError):
        if str(source) == "-":  # The shell may have connected standard input to this very file.
            return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
        source = as_path(source)
        return path.is_relative_to(source.resolve()) if source.is_dir() else path.samefile(source)
    return False

"""Arguments that several commands share."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tokenviz import limits, pretrained
from tokenviz.cli.output import complain
from tokenviz.errors import InputError
from tokenviz.text.files import decode_text, read_text
from tokenviz.tokenizer import Tokenizer
from tokenviz.training import run_file

TOKENIZER_HELP = "A catalogue or Hub name, a tokenizer's file or folder, or a saved run."
TokenizerName = Annotated[str, typer.Argument(metavar="TOKENIZER", help=TOKENIZER_HELP)]
Encoding = Annotated[str | None, typer.Option(help="The files' encoding, if the guess is wrong.")]


def open_tokenizer(source: str, step: int | None = None) -> Tokenizer:
    if source not in pretrained.CATALOGUE and run_file.is_run_file(source):
        run = run_file.load_run(source)
        return run.tokenizer if step is None else run.at(step)
    if step is not None:
        raise InputError(f"--step needs a saved run, and {source} isn't one.")
    return pretrained.load(source)


def file_text(path: Path, encoding: str | None) -> str:
    """A file's text, or for "-" that of standard input. A guessed encoding is reported."""
    if str(path) == "-":
        data = sys.stdin.buffer.read(limits.CORPUS.most + 1)
        limits.CORPUS.check(len(data))
        file = decode_text(data, "The input", encoding)
    else:
        file = read_text(path, encoding)
    if file.note:
        complain(f"{file.note} Use --encoding to change it.")
    return file.text


def check_outputs(inputs: list[Path], outputs: list[Path]) -> None:
    """Before the work, so that a slip costs neither the wait nor a file."""
    taken = {path.resolve() for path in inputs}
    for path in outputs:
        if path.resolve() in taken:
            raise InputError(f"{path} is named twice; saving there would overwrite it.")
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise InputError(f"Can't save to {path}: it is a folder, or its folder doesn't exist.")
        taken.add(path.resolve())

"""Read the corpus that a command was given."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tokenviz.cli.arguments import ENCODING_ADVICE, file_bytes
from tokenviz.cli.output import complain
from tokenviz.core.errors import InputError
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.documents import DocumentReader
from tokenviz.corpora.word_counts import parse_count_files

Counts = Annotated[bool, typer.Option("--counts", help="Read the files as tables of word counts.")]


def read_corpus(
    files: list[Path], *, counts: bool, field: list[str] | None, raw: bool, encoding: str | None
) -> dict[str, int] | Iterator[str]:
    """Word counts, or a stream of documents. The keywords are the flags of the same names."""
    if not counts:
        return _documents(files, DocumentReader(field or None, raw, encoding))
    if field or raw:
        raise InputError("--counts reads word counts, so it can't be used with --field or --raw.")
    named = ((name, data) for data, name in map(file_bytes, files))
    table = parse_count_files(named, encoding=encoding)
    for note in table.notes:
        complain(note)
    return table.counts


def _documents(files: list[Path], reader: DocumentReader) -> Iterator[str]:
    """Streams the documents, and then prints the notes on how they were read."""
    try:
        for path in files:
            yield from _documents_in(path, reader)
    except ChoiceError as error:
        raise InputError(f"{error} Use --field NAME, or --raw to keep the whole file.") from None
    reader.check_field_was_used()
    for note in reader.notes:
        is_encoding = note in reader.encoding_notes
        complain(f"{note} {ENCODING_ADVICE}" if is_encoding else note)


def _documents_in(path: Path, reader: DocumentReader) -> Iterator[str]:
    if str(path) != "-":
        return reader.read_path(path)
    data, name = file_bytes(path)
    return reader.read_bytes(name, data)

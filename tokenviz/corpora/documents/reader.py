"""Reads a corpus from files, folders and iterables, and notes what it chose along the way."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import cast

from tokenviz.core.errors import InputError, LimitError
from tokenviz.core.limits import CORPUS, Limit
from tokenviz.core.prose import counted, listed
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.documents.fields import FieldReader
from tokenviz.corpora.documents.table import table_records
from tokenviz.files.binaries import NotTextError, binary_kind
from tokenviz.files.input_file import InputFile, files_in
from tokenviz.files.readers import PLAIN_TEXT, TextReader, reader_for, resembled_by
from tokenviz.files.readers.bilingual import Bilingual
from tokenviz.files.readers.records import Records
from tokenviz.files.readers.subtitles import Subtitles
from tokenviz.files.tables import CellTable, quoted_list
from tokenviz.files.text import as_path, check_text, checked_texts

Field = str | Sequence[str] | None
Document = str | os.PathLike[str] | Mapping[str, object]  # A text, a file or a record.

_MOST_NOTES = 12


@dataclass(frozen=True)
class Documents:
    texts: tuple[str, ...]  # Pass these to `train`.
    notes: tuple[str, ...] = ()  # Sentences that say what was chosen, guessed or skipped.
    fields: tuple[str, ...] = ()  # The fields that the user can choose from.
    chosen: tuple[str, ...] = ()  # The fields that were read.
    has_syntax: bool = False  # Whether `raw=True` would read the files differently.


def parse_documents(
    files: Iterable[tuple[str, bytes]],
    *,
    field: Field = None,
    raw: bool = False,
    encoding: str | None = None,
    limit: Limit = CORPUS,
) -> Documents:
    """The documents in (name, bytes) pairs. If a field has to be chosen, raises `ChoiceError`.

    >>> parse_documents([("cats.jsonl", b'{"id": "a1", "text": "Cats nap."}')]).texts
    ('Cats nap.',)
    """
    reader = DocumentReader(field, raw, encoding, limit)
    texts = tuple(text for name, data in files for text in reader.read_bytes(name, data))
    reader.check_field_was_used()
    return Documents(
        texts, reader.notes, tuple(reader.fields), tuple(reader.chosen), reader.has_syntax
    )


class DocumentReader:
    """Streams the documents of one corpus, and keeps notes on what it chose along the way."""

    def __init__(
        self,
        field: Field = None,
        raw: bool = False,
        encoding: str | None = None,
        limit: Limit = CORPUS,
    ) -> None:
        self._wanted = () if field is None else tuple(checked_texts(field, "A field's name"))
        if raw and self._wanted:
            raise InputError(
                "A field can't be chosen when files are read raw, because raw reading keeps the "
                "whole file. Use one of the two."
            )
        self._raw, self._encoding, self._limit = raw, encoding, limit
        self._file_bytes = self._text_bytes = 0
        self._notes: list[str] = []
        self._formats: Counter[str] = Counter()
        self.encoding_notes: list[str] = []
        self.fields: dict[str, None] = {}  # Used as an ordered set, like `chosen`.
        self.chosen: dict[str, None] = {}

    @property
    def has_syntax(self) -> bool:
        return any(title != PLAIN_TEXT.title for title in self._formats)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(dict.fromkeys([*self.encoding_notes, *self._notes]))
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"Other files have {len(notes) - _MOST_NOTES:,} more notes."]
        return tuple(notes)

    def read_corpus(self, corpus: object) -> Iterator[str]:
        """The documents of whatever was passed in Python: a text, a path or an iterable."""
        if isinstance(corpus, str):
            check_text(corpus, "The corpus")
            yield corpus
        elif isinstance(corpus, os.PathLike):
            yield from self.read_path(corpus)
        elif hasattr(corpus, "columns"):  # Iterating over a DataFrame would give only its headings.
            raise InputError('To use a DataFrame, pass its column of text, as in frame["text"].')
        elif isinstance(corpus, Iterable) and not isinstance(corpus, bytes | bytearray):
            # A set is sorted, so that the hash seed decides nothing.
            items = sorted(corpus, key=str) if isinstance(corpus, set | frozenset) else corpus
            yield from self.read_items(items)
        else:
            raise InputError(
                "A corpus is a str of text, an iterable of strings, a pathlib.Path, a "
                f"{{word: count}} mapping or a LanguageMix, not a {type(corpus).__name__}."
            )

    def read_path(self, path: str | os.PathLike[str]) -> Iterator[str]:
        """The documents of a file, or of every file in a folder."""
        location = as_path(path)
        if os.path.isdir(location):  # noqa: PTH112 (never raises)
            return self._read_folder(location)
        return self._read(InputFile.from_path(location, self._encoding, self._limit))

    def read_bytes(self, name: str, data: bytes) -> Iterator[str]:
        return self._read(InputFile.from_bytes(name, data, self._encoding, self._limit))

    def read_items(self, items: Iterable[object]) -> Iterator[str]:
        """The documents of an iterable of texts, paths or records. A str is never a path."""
        for are_records, group in groupby(items, key=lambda item: isinstance(item, Mapping)):
            if are_records:
                group = self._read_records(Records(group), "the corpus")
            for item in group:
                if isinstance(item, os.PathLike):
                    yield from self.read_path(item)
                else:
                    check_text(cast(str, item), "Each document of the corpus")
                    yield cast(str, item)

    def _read_records(self, records: Records, name: str) -> Iterator[str]:
        fields = FieldReader(records, name, self._wanted)
        self.fields |= dict.fromkeys(fields.fields)
        yield from fields
        self.chosen |= dict.fromkeys(fields.chosen)
        self._notes += fields.notes

    def check_field_was_used(self) -> None:
        """Call this after the last file, so that a chosen field is never silently ignored."""
        if self._wanted and not self.chosen:
            raise InputError(
                f"The field {quoted_list(self._wanted)} was chosen, but this corpus has no fields. "
                "Fields belong to datasets, such as .jsonl, .csv and .parquet files."
            )

    def _read_folder(self, folder: Path) -> Iterator[str]:
        formats_before = self._formats.copy()
        skipped, without_field = [], []
        for path in files_in(folder):
            name = path.relative_to(folder).as_posix()
            try:
                file = InputFile.from_path(path, self._encoding, self._limit, name)
            except LimitError as error:
                raise LimitError(f"The folder's file {name!r} is too large. {error}") from None
            try:
                yield from self._read(file)
            except NotTextError:
                skipped.append(name)
            except ChoiceError:
                if len(self._wanted) != 1:
                    raise
                without_field.append(name)  # Such as the description that comes with a dataset.
        if without_field:
            field = quoted_list(self._wanted)
            if not self.chosen:
                raise ChoiceError(
                    f"No file in {str(folder)!r} has text in a field named {field}. The fields "
                    f"are {quoted_list(self.fields)}.",
                    self.fields,
                )
            names = quoted_list(without_field, 4)
            self._notes.insert(0, f"Skipped files without the field {field}: {names}.")
        formats = self._formats - formats_before
        kinds = listed((counted(n, f"{title} file") for title, n in formats.items()), len(formats))
        if formats:
            self._notes.insert(0, f"Read {kinds} from the folder {str(folder)!r}.")
        if skipped:
            self._notes.insert(1, f"Skipped files that are not text: {quoted_list(skipped, 4)}.")

    def _read(self, file: InputFile) -> Iterator[str]:
        reader = self._reader_for(file)
        for text in self._texts(file, reader):
            check_text(text, f"A text in {file.name!r}")
            self._text_bytes += len(text.encode())
            self._limit.check(self._text_bytes)
            yield text
        self._file_bytes += file.size
        self._limit.check(self._file_bytes)
        self._formats[reader.title] += 1
        self._notes += file.notes
        if file.encoding_note:
            self.encoding_notes.append(file.encoding_note)

    def _reader_for(self, file: InputFile) -> TextReader:
        if self._raw:
            return PLAIN_TEXT
        reader = reader_for(file)
        if reader is not PLAIN_TEXT or not (other := resembled_by(file)):
            return reader
        if not file.unpacked_name.suffix:  # Standard input, for example.
            return other
        if kind := binary_kind(file.head()):
            raise NotTextError(
                f"{file.name!r} is {kind[0]}, not plain text. To read its text, rename it to end "
                f"in {other.suffixes[0]}."
            )
        file.notes.append(
            f"{file.name!r} looks like {other.title}, but its name doesn't say so, and it was read "
            f"as plain text. To leave out the syntax, rename it to end in {other.suffixes[0]}."
        )
        return reader

    def _texts(self, file: InputFile, reader: TextReader) -> Iterable[str]:
        contents = reader.read(file)
        match contents:
            case str():
                if reader is not PLAIN_TEXT:
                    file.notes.insert(0, f"Read the text of {file.name!r}, without its formatting.")
                return [contents]
            case Subtitles():
                file.notes.append(f"Read the subtitles in {file.name!r}, without their times.")
                return [cue.text for cue in contents.cues]
            case CellTable():
                return self._read_records(table_records(contents, file, self._wanted), file.name)
            case Bilingual():
                by_language = {name: list(own.values()) for name, own in contents.texts.items()}
                return self._read_records(Records([by_language]), file.name)
            case Records():
                return self._read_records(contents, file.name)

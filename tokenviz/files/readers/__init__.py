"""The table of file formats that hold corpora and translations, and how one is recognised.

To add a format, write a function that turns an `InputFile` into one kind of `Contents`, and add a
row to `READERS` and to the table in docs/files.md.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from tokenviz.files.input_file import InputFile
from tokenviz.files.readers import bilingual, pdf, prose, records, subtitles
from tokenviz.files.readers.bilingual import Bilingual
from tokenviz.files.readers.records import Records
from tokenviz.files.readers.subtitles import Subtitles
from tokenviz.files.tables import CellTable, read_table

Contents = str | Records | CellTable | Subtitles | Bilingual


@dataclass(frozen=True)
class TextReader:
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[InputFile], Contents]
    package: str = ""  # What it needs beyond the standard library, by its name for pip.
    signature: bytes = b""  # A pattern for the first bytes, for a file whose name doesn't tell.


PLAIN_TEXT = TextReader("plain text", (".txt",), InputFile.text)
READERS = (
    PLAIN_TEXT,
    TextReader(
        "JSON Lines",
        (".jsonl", ".ndjson"),
        records.read_json_lines,
        signature=rb'\{ ?"[^"\n]+": ?[^\n]*(\}\s*\n\s*\{|\}\s*\Z|[^\n]{4000})',
    ),
    TextReader("JSON", (".json", ".arb"), records.read_json),
    TextReader("CSV", (".csv", ".tsv"), read_table),
    TextReader("Excel", (".xlsx",), read_table, "openpyxl"),
    TextReader("Parquet", (".parquet",), records.read_parquet, "pyarrow", rb"PAR1\x15"),
    TextReader("SRT", (".srt",), subtitles.read_srt, "pysubs2", rb"\d+\s+[\d:]{8},\d+ --> "),
    TextReader("WebVTT", (".vtt",), subtitles.read_webvtt, "pysubs2", rb"WEBVTT\s"),
    TextReader("SubStation Alpha", (".ass", ".ssa"), subtitles.read_substation, "pysubs2"),
    TextReader(
        "HTML", (".html", ".htm", ".xhtml"), prose.read_html, signature=rb"(?i)<!doctype html"
    ),
    TextReader("Word", (".docx",), prose.read_word, "python-docx"),
    TextReader("PDF", (".pdf",), pdf.read_pdf, "pypdf", rb"%PDF-\d"),
    TextReader("gettext", (".po", ".pot"), bilingual.read_gettext, "polib"),
    TextReader("XLIFF", (".xlf", ".xliff"), bilingual.read_xliff),
    TextReader("TMX", (".tmx",), bilingual.read_tmx),
)


def reader_for(file: InputFile) -> TextReader:
    return reader_named(file.name)


def reader_named(file_name: str) -> TextReader:
    """The name decides, so a .txt file or source code is never taken for another format."""
    suffix = PurePath(file_name.lower().removesuffix(".gz")).suffix
    return next((reader for reader in READERS if suffix in reader.suffixes), PLAIN_TEXT)


def resembled_by(file: InputFile) -> TextReader | None:
    """The format that the file's first bytes suggest, whatever its name says."""
    head = file.head().removeprefix(b"\xef\xbb\xbf").lstrip()
    with_signature = (reader for reader in READERS if reader.signature)
    return next((reader for reader in with_signature if re.match(reader.signature, head)), None)


def format_titles() -> str:
    """Every format in one phrase, for a help text."""
    *titles, last = (reader.title for reader in READERS)
    return f"{', '.join(titles)} or {last}"

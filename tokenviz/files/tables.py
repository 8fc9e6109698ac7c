"""Rows of cells from a CSV, a TSV or a workbook. Every cell stays text, so `null` stays a word."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from tokenviz.core.errors import InputError
from tokenviz.core.limits import CORPUS, TABLE_COLUMNS
from tokenviz.core.prose import clipped, listed
from tokenviz.files.input_file import InputFile
from tokenviz.files.workbooks import read_sheets

SEPARATORS = ("\t", ";", ",", "|")  # The first wins a tie, so those rare in prose come first.
SPACES = " "
MOST_TITLE_ROWS = 12

_SAMPLE_ROWS = 200
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\n"])"?\n')
_QUOTED_TSV_CELL = re.compile(r'(?:^|(?<=[\t\n]))"(?:[^"]|"")*+"(?=[\t\n]|$)')
_MARKDOWN_RULE = re.compile(r"```[a-z]*|\|?:?-{2,}:?(\|:?-{2,}:?)+")
_BLANKS_AFTER_QUOTE = re.compile(r'(?<!")("(?:"")*+) +$', re.MULTILINE)
_SPACED_CELL = re.compile(r"[^ \t\u3000]+")
_GROUPED_COUNT_LINE = re.compile(r"[^\s,]+ +\d{1,3}(,\d{3})+ *|\s*\d{1,3}(,\d{3})+ +[^\s,]+ *")


@dataclass(frozen=True)
class CellRow:
    number: int  # The row number that an editor or a spreadsheet shows.
    cells: tuple[str, ...]  # Trimmed; the last is never empty.
    after_gap: bool  # Whether an empty row comes just before.

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class CellTable:
    name: str
    rows: tuple[CellRow, ...]  # Without the empty ones.
    separator: str = ""  # Empty for a workbook's sheet.
    sheet: str = ""

    def fault(self, row: CellRow, problem: str) -> InputError:
        return InputError(f"Row {row.number:,} of {self.name!r} {problem}.")

    def check_width(self, header: CellRow, rows: Iterable[CellRow]) -> None:
        for row in rows:
            if len(row.cells) > len(header.cells):
                advice = "Name every column"
                if self.separator not in ("", "\t"):
                    advice += f", and put quotation marks around text that has {self.separator!r}"
                raise self.fault(row, f"has more cells than the header. {advice}")


def read_tables(file: InputFile, separators: Sequence[str] = SEPARATORS) -> list[CellTable]:
    """The table in a text file, or each sheet of a workbook that has rows, longest first."""
    name = file.name
    if file.head().startswith(b"PK\3\4") and b"xl/workbook" in file.data():
        sheets = read_sheets(file).items()
        tables = [
            CellTable(name, _rows(enumerate(cells, 1)), sheet=title) for title, cells in sheets
        ]
    else:
        text = file.text()
        if declared := _DECLARED_SEPARATOR.match(text):  # Excel's own hint.
            separator, text = declared[1], "\n" + text[declared.end() :]
        else:
            separator = _find_separator(text, separators)
        tables = [CellTable(name, _rows(_split(text, separator, name)), separator)]
    tables = [table for table in tables if table.rows]
    if not tables:
        raise InputError(f"{name!r} is empty.")
    return sorted(tables, key=lambda table: -sum(row.filled > 1 for row in table.rows))


def read_table(file: InputFile) -> CellTable:
    """The file's only table, or its longest sheet."""
    table, *other_sheets = read_tables(file)
    if other_sheets:
        file.notes.append(f"Read only the longest sheet, {table.sheet!r}.")
    return table


def excerpt(cell: str) -> str:
    """A cell in quotation marks, shortened and with control characters escaped, for a message."""
    return repr(clipped(cell, 40))


def quoted_list(names: Iterable[str], most: int = 8) -> str:
    """Names for a message: ["a", "b"] gives "'a' and 'b'"."""
    return str(listed(map(excerpt, names), most))


def _rows(records: Iterable[tuple[int, Sequence[str]]]) -> tuple[CellRow, ...]:
    rows = []
    after_gap = False
    for number, record in records:
        cells = [cell.rstrip("\0").strip() for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        TABLE_COLUMNS.check(len(cells))
        if cells and not _MARKDOWN_RULE.fullmatch("|".join(cells)):
            rows.append(CellRow(number, tuple(cells), after_gap))
        after_gap = not cells
    return tuple(rows)


def _find_separator(text: str, separators: Sequence[str]) -> str:
    """The separator that gives the largest share of rows the same number of cells."""
    sample = text[:1_000_000]
    lines = [line for line in sample.split("\n") if line.strip()][:_SAMPLE_ROWS]
    if SPACES in separators and all(map(_GROUPED_COUNT_LINE.fullmatch, lines)):
        return SPACES  # The comma of "hug 1,000" separates nothing.

    def regularity(separator: str) -> float:
        widths: list[int] = []
        with suppress(InputError):
            records = islice(_split(sample, separator, "", strict=False), _SAMPLE_ROWS)
            widths.extend(len(cells) for _, cells in records if any(cells))
        regular = Counter(width for width in widths if width > 1)
        share = max(regular.values(), default=0) / max(len(widths), 1)
        if separator == SPACES:
            # Titles and cells hold spaces too, so any other likely separator comes first.
            return min(share, 0.5)
        if separator == "\t" and regular.total() > len(widths) / 2:
            return 1.0  # Prose has no tabs, so rows of unequal width are enough.
        return share

    return max(separators, key=regularity)


def _split(
    text: str, separator: str, name: str, strict: bool = True
) -> Iterator[tuple[int, Sequence[str]]]:
    if separator == SPACES:
        yield from enumerate(map(_SPACED_CELL.findall, text.split("\n")), 1)
    elif separator == "\t" and not _uses_quoting(text):
        yield from enumerate((line.split("\t") for line in text.split("\n")), 1)
    else:
        yield from _split_quoted(text, separator, name, strict)


def _split_quoted(
    text: str, separator: str, name: str, strict: bool
) -> Iterator[tuple[int, Sequence[str]]]:
    # The csv module's own limit is too low for a dataset that has a whole article in one cell.
    csv.field_size_limit(max(csv.field_size_limit(), CORPUS.most))
    lines = io.StringIO(_BLANKS_AFTER_QUOTE.sub(r"\1", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error:
        raise InputError(
            f"Row {number + 1:,} of {name!r} has a cell whose quotation mark isn't closed where "
            'the cell ends. Inside a quoted cell, write each quotation mark twice: "".'
        ) from None


def _uses_quoting(tsv: str) -> bool:
    """Spreadsheets quote a TSV's cells; in a script's TSV, quotation marks are part of the text."""
    swallows_rows = any("\t" in cell and "\n" in cell for cell in _QUOTED_TSV_CELL.findall(tsv))
    return '"' in tsv and not swallows_rows and '"' not in _QUOTED_TSV_CELL.sub("", tsv)

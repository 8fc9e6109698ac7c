"""A table of words and how often each occurs, typed by hand or saved from a spreadsheet."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral

from tokenviz.core.errors import InputError
from tokenviz.core.limits import CORPUS, Limit
from tokenviz.core.prose import listed
from tokenviz.files.input_file import InputFile
from tokenviz.files.tables import (
    MOST_TITLE_ROWS,
    SEPARATORS,
    SPACES,
    CellRow,
    CellTable,
    excerpt,
    read_tables,
)
from tokenviz.files.text import check_text

_WORD_HEADING = re.compile(
    r"(words?|tokens?|terms?|types?|lemma|wort|mot|palabra|parola|palavra|слово|単語|词|단어)\W*",
    re.IGNORECASE,
)
COUNT_HEADING = re.compile(
    r"(\w+[ _])?(counts?|n|freq|frequency|occurrences|anzahl|häufigkeit|fréquence|frecuencia)\W*",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(grand )?(total|sum)s?:?", re.IGNORECASE)
# 1234, 1,234, 1.234, 1 234, 1'234 or 1,23,456, and perhaps decimals that are all zero.
_COUNT = re.compile(
    r"\+?(?P<digits>(?!0)\d{1,3}(?P<mark>[,.'’ _\xa0\u202f\u2009])(?:\d{2,3}(?P=mark)){0,3}\d{3}"
    r"|\d{1,15})(?:(?!(?P=mark))[.,]0+)?"
)
_SCIENTIFIC = re.compile(r"\d(\.\d+)?[eE]\+(0?\d|1[0-4])")
_HOW = "Write a word and a whole number on each line, such as: hug 10"


@dataclass(frozen=True)
class WordCounts:
    counts: dict[str, int]  # In the files' order. A word that is listed twice gets the sum.
    notes: tuple[str, ...] = ()  # Sentences that say what was guessed or skipped.


def parse_count_files(
    files: Iterable[tuple[str, bytes]], *, encoding: str | None = None, limit: Limit = CORPUS
) -> WordCounts:
    """The word counts in (name, bytes) pairs, added together."""
    counts: Counter[str] = Counter()
    notes: list[str] = []
    size = 0
    for name, data in files:
        file = InputFile.from_bytes(name, data, encoding, limit)
        size += file.size
        limit.check(size)
        counts.update(_read_file(file))
        notes += file.all_notes
    return WordCounts(dict(counts), tuple(notes))


def checked_counts(table: Mapping[str, int]) -> dict[str, int]:
    """A table that was passed in Python, without the words whose count is 0."""
    for word, times in table.items():
        check_text(word, "Each word of the corpus")
        if isinstance(times, bool) or not isinstance(times, Integral) or int(times) < 0:
            raise InputError(f"The count of {word!r} must be a whole number from 0, not {times!r}.")
    return {word: int(times) for word, times in table.items() if times}


def _read_file(file: InputFile) -> dict[str, int]:
    table, *other_sheets = read_tables(file, (*SEPARATORS, ":", "=", SPACES))
    counts = _read_counts(table, file.notes)
    if rival := next(filter(_holds_counts, other_sheets), None):
        raise InputError(
            f"{file.name!r} has word counts on both {table.sheet!r} and {rival.sheet!r}. Save the "
            "sheet that you want as a file of its own."
        )
    return counts


def _holds_counts(table: CellTable) -> bool:
    with suppress(InputError):
        return len(_read_counts(table, [])) > 1
    return False


def _read_counts(table: CellTable, notes: list[str]) -> dict[str, int]:
    header, rows = _header_and_body(table)
    word_column, count_column = _find_columns(table, header, rows)
    width = max(word_column + 1, count_column + 1, len(header))
    _refuse_doubtful_decimals(table, rows, count_column)
    counts: dict[str, int] = {}
    without_word = []
    for row in rows:
        word, count = row.cell(word_column), _count(row.cell(count_column))
        if len(row.cells) > width:
            raise table.fault(row, f"has more cells than a word and its count. {_HOW}")
        if not word and count is not None:  # `uniq -c` counts empty lines too.
            without_word.append(row.number)
            continue
        if not word:
            raise table.fault(row, "has no word")
        if count is None:
            written = row.cell(count_column)
            problem = f"has the count {excerpt(written)}" if written else "has no count"
            advice = (
                _HOW
                if counts or header
                else f"{_HOW} (if this row is a header, it should be: word, count)"
            )
            raise table.fault(row, f"{problem} for {excerpt(word)}. {advice}")
        is_total = row is rows[-1] and _TOTAL.fullmatch(word) and count == sum(counts.values())
        if count and not (is_total and len(counts) > 1):
            counts[word] = counts.get(word, 0) + count
    if not counts:
        raise InputError(f"Every count in {table.name!r} is 0, so there is nothing to learn from.")
    if without_word:
        label = "row" if len(without_word) == 1 else "rows"
        notes.append(
            f"Skipped {label} {listed(without_word)} of {table.name!r}, where there is a count but "
            "no word."
        )
    return counts


def _header_and_body(table: CellTable) -> tuple[tuple[str, ...], list[CellRow]]:
    """The headings, if any, and the rows of counts, without titles, comments or footnotes."""
    rows = [row for row in table.rows if _has_count(row) or not row.cells[0].startswith("# ")]
    start = _find_body(rows, table)
    if start == len(rows):
        raise InputError(f"{table.name!r} holds no word counts. {_HOW}.")
    above = rows[start - 1]
    header = above.cells if start and above.filled > 1 and _headings(above) else ()
    body = [row for row in rows[start:] if row.cells != header]
    while len(body) > 1 and _is_footnote(body[-1], table):
        body.pop()
    return header, body


def _find_body(rows: Sequence[CellRow], table: CellTable) -> int:
    """Where the counts start, or the number of rows if they don't."""
    top = rows[:MOST_TITLE_ROWS]
    for index, row in enumerate(top):
        if _headings(row) == 2:
            return index + 1
    start = next((index for index, row in enumerate(top) if _starts_body(row, table)), len(rows))
    # A first word whose count is missing or mistyped must be refused, not lost as a title.
    while 0 < start < len(rows) and not rows[start].after_gap:
        if _is_title_or_header(rows[start - 1], table):
            break
        start -= 1
    return start


def _headings(row: CellRow) -> int:
    """How many of the two headings, for words and for counts, the row has."""
    return sum(any(map(kind.fullmatch, row.cells)) for kind in (_WORD_HEADING, COUNT_HEADING))


def _is_title_or_header(row: CellRow, table: CellTable) -> bool:
    if _headings(row) or row.cells[-1].endswith(":"):
        return True
    if table.separator == SPACES:
        return row.filled > 2
    return row.filled == 1 and " " in row.cells[-1] and not row.cells[-1][-1].isdigit()


def _starts_body(row: CellRow, table: CellTable) -> bool:
    if table.separator == SPACES and row.filled > 2:
        return sum(_count(cell) is None for cell in row.cells) < 2
    return row.filled > 1 and any(re.match(r"[-+−]?\.?\d", cell) for cell in row.cells)


def _is_footnote(row: CellRow, table: CellTable) -> bool:
    if table.separator == SPACES:
        return row.after_gap and row.filled > 2 and not _starts_body(row, table)
    return row.after_gap and row.filled == 1 and " " in row.cells[-1]


def _find_columns(
    table: CellTable, header: Sequence[str], rows: Sequence[CellRow]
) -> tuple[int, int]:
    """The column of words and the column of counts, by their headings or else their contents."""
    words = [index for index, cell in enumerate(header) if _WORD_HEADING.fullmatch(cell)]
    counts = [index for index, cell in enumerate(header) if COUNT_HEADING.fullmatch(cell)]
    if len(words) == len(counts) == 1:
        return words[0], counts[0]
    sample = rows[:200]
    columns = [
        column
        for column in range(max((len(row.cells) for row in sample), default=0))
        if 2 * sum(bool(row.cell(column)) for row in sample) >= len(sample)
    ]
    if len(columns) > 2 and _numbers_the_rows(columns[0], sample):
        del columns[0]
    if len(columns) != 2:
        raise InputError(
            f"Can't tell which columns of {table.name!r} hold the words and their counts. Give "
            "those two columns the headings 'word' and 'count'."
        )
    first, second = columns
    numbers = [sum(_count(row.cell(column)) is not None for row in sample) for column in columns]
    return (second, first) if numbers[0] > numbers[1] or counts == [first] else (first, second)


def _numbers_the_rows(column: int, rows: Sequence[CellRow]) -> bool:
    numbers = [_count(row.cell(column)) for row in rows]
    return numbers in (list(range(len(rows))), list(range(1, len(rows) + 1)))


def _refuse_doubtful_decimals(table: CellTable, rows: Sequence[CellRow], column: int) -> None:
    """If other counts are plain, such as 12, then 1.234 means 1,234. Otherwise it is ambiguous."""
    marks = ".," if table.separator == ";" else "."
    doubtful = [
        row for row in rows if re.fullmatch(rf"\d{{1,3}}[{marks}]\d{{3}}", row.cell(column))
    ]
    # A workbook's numbers reach us with a decimal point and no grouping.
    if doubtful and (len(doubtful) == len(rows) or table.sheet):
        raise table.fault(
            doubtful[0],
            f"has the count {excerpt(doubtful[0].cell(column))}, which could be thousands or a "
            "fraction. Write each count with digits only",
        )


def _has_count(row: CellRow) -> bool:
    return any(_count(cell) is not None for cell in row.cells)


def _count(cell: str) -> int | None:
    if _SCIENTIFIC.fullmatch(cell):
        return int(float(cell)) if float(cell).is_integer() else None
    match = _COUNT.fullmatch(cell)
    return int(re.sub(r"\D", "", match["digits"])) if match else None

"""Turns the rows of a CSV file or a sheet into records."""

from collections import Counter
from collections.abc import Sequence

from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.headings import (
    TEXT_HEADING,
    is_known_heading,
    numbered_heading,
    reads_as_header,
    skip_titles,
    skipped_row_notes,
    unique_headings,
)
from tokenviz.corpora.word_counts import COUNT_HEADING
from tokenviz.files.input_file import InputFile
from tokenviz.files.readers.records import Records
from tokenviz.files.tables import MOST_TITLE_ROWS, CellRow, CellTable, quoted_list, read_tables

_NO_SEPARATOR = "\x1f"  # A control character that no text contains.


def table_records(table: CellTable, file: InputFile, wanted: Sequence[str]) -> Records:
    rows, skipped = skip_titles(table)
    if _has_one_column(table, wanted):
        if any(len(row.cells) > 1 for row in table.rows) and not table.sheet:
            table = read_tables(file, [_NO_SEPARATOR])[0]  # The commas belong to the text.
        start = _lone_heading(table, wanted) or 0
        rows, skipped = list(table.rows[start:]), list(table.rows[:start])
    file.notes += skipped_row_notes(skipped)
    if _is_header(rows, wanted):
        header, *rows = rows
        rows = [row for row in rows if row.cells != header.cells]
        table.check_width(header, rows)
        # A field can't be named by a number, which would be taken for an index in a list.
        names = unique_headings(["" if cell.isdecimal() else cell for cell in header.cells])
        has_counts = len(names) == 2 and any(map(COUNT_HEADING.fullmatch, names))
        if has_counts and not wanted and not any(" " in "".join(row.cells) for row in rows):
            raise ChoiceError(
                f"{file.name!r} looks like a table of word counts. Read it as word counts or, to "
                "count each word only once, choose the field that holds the words.",
                names,
            )
        if not any(cell in wanted or is_known_heading(cell) for cell in header.cells):
            file.notes.append(f"Took {quoted_list(names, 4)} to be the header of {file.name!r}.")
    else:
        names = [numbered_heading(n) for n in range(max(len(row.cells) for row in rows))]
    return Records(dict(zip(names, row.cells, strict=False)) for row in rows)


def _lone_heading(table: CellTable, wanted: Sequence[str]) -> int | None:
    """The index of a row that holds only a heading such as "text", below any titles."""
    for index, row in enumerate(table.rows[:MOST_TITLE_ROWS]):
        if len(row.cells) == 1 and (row.cells[0] in wanted or TEXT_HEADING.fullmatch(row.cells[0])):
            above = table.rows[:index]
            if row.after_gap or all(title.cells[0].startswith("#") for title in above):
                return index
    return None


def _has_one_column(table: CellTable, wanted: Sequence[str]) -> bool:
    first = table.rows[0]
    widths = Counter(len(row.cells) for row in table.rows)
    if len(widths) == 1:
        return len(first.cells) == 1
    if _lone_heading(table, wanted) is not None:
        return True
    # Prose that is cut at its commas gives rows of many widths, and no row that names them.
    has_header = any(
        row.filled > 1 and reads_as_header(row) for row in table.rows[:MOST_TITLE_ROWS]
    )
    return 1 in widths and not has_header and max(widths.values()) < 0.8 * len(table.rows)


def _is_header(rows: Sequence[CellRow], wanted: Sequence[str]) -> bool:
    first = rows[0]
    if any(cell in wanted for cell in first.cells):
        return True
    # Choosing "Column 2" when that column has a first cell says that the cell is not a heading.
    if any(cell and numbered_heading(n) in wanted for n, cell in enumerate(first.cells)):
        return False
    if not reads_as_header(first):
        return False
    return any(map(is_known_heading, first.cells)) or not all(map(reads_as_header, rows[:50]))

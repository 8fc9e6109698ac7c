"""Finds the languages in a table of parallel text, among its titles, ids and comments."""

import re
from collections.abc import Mapping, Sequence

from tokenviz.core.errors import InputError
from tokenviz.corpora import headings
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.parallel.columns import choose_columns, holds_ids
from tokenviz.corpora.parallel.text import ParallelText
from tokenviz.files.tables import CellRow, CellTable, excerpt, quoted_list

_LONGEST_CELL = 131_072  # A longer "passage" usually means that a quotation mark is missing.


def read_columns(table: CellTable, wanted: Sequence[str], header: bool | None) -> ParallelText:
    """If `header` is None, the first row's contents decide whether it is a header."""
    rows, skipped = headings.skip_titles(table)
    if all(row.filled < 2 for row in rows):
        raise InputError(
            f"{table.name!r} holds fewer than two languages. Give it a column for each language, "
            "or choose one file for each language."
        )
    notes = headings.skipped_row_notes(skipped)
    if header is None:
        header = _guess_header(table, rows, notes)
    if header:
        first, *rows = rows
        rows = [row for row in rows if row.cells != first.cells]  # Headers repeated on each page.
        if not rows:
            raise InputError(f"{table.name!r} has a header but no text under it.")
        table.check_width(first, rows)
        titles = first.cells
    else:
        _check_equal_widths(table, rows)
        titles = ("",) * max(len(row.cells) for row in rows)

    names = headings.unique_headings(titles)
    cells = {name: [row.cell(column) for row in rows] for column, name in enumerate(names)}
    cells = {name: own for name, own in cells.items() if any(own) or name in titles}
    languages = choose_columns(cells, wanted, table.name, notes, all_names=names)
    try:
        if header and not wanted:
            _check_titles(table, first, [names.index(language) for language in languages])
        _check_cells(table, rows, {language: cells[language] for language in languages})
    except InputError as error:
        raise ChoiceError(str(error), cells) from None
    texts = {language: tuple(cells[language]) for language in languages}
    return ParallelText(texts, tuple(notes), tuple(cells), header)


def _guess_header(table: CellTable, rows: Sequence[CellRow], notes: list[str]) -> bool:
    first = rows[0]
    shown = f"row {first.number:,}, {quoted_list(filter(None, first.cells), 3)},"
    known = sum(map(headings.is_known_heading, first.cells))
    if known >= 2 and 2 * known >= first.filled:
        return True
    # Short phrases can look like headings, but not when the row has an id like those below it.
    ids = [row.cell(0) for row in rows[:50]]
    has_id = not known and holds_ids(ids) and (holds_ids(ids[:1]) or " " in ids[0])
    if headings.reads_as_header(first) and not has_id:
        notes.append(f"Took {shown} to be a header that names the languages, not text.")
        return True
    # Prose in one language can have a comma on every line, but it has no tabs.
    is_table = table.sheet or table.separator == "\t" or re.search(r"(?i)\.csv(\.gz)?$", table.name)
    if not is_table:
        raise InputError(
            f"{table.name!r} has no header. Add a first row that names each column's language, "
            "or, if the file holds one language, choose a file for each of the others too."
        )
    notes.append(f"Took {shown} to be text, not a header, so the columns are named by number.")
    return False


def _check_equal_widths(table: CellTable, rows: Sequence[CellRow]) -> None:
    """With no header, an extra cell is the only sign that a text was cut at a comma."""
    if table.separator not in ("", "\t"):
        for row in rows:
            if len(row.cells) > len(rows[0].cells):
                raise table.fault(
                    row,
                    "has more cells than the first row. Put quotation marks around any text that "
                    f"contains {table.separator!r}",
                )


def _check_titles(table: CellTable, header: CellRow, columns: Sequence[int]) -> None:
    for column in columns:
        title = header.cells[column]
        if not title:
            raise table.fault(header, f"doesn't name the language of column {column + 1}")
        if header.cells.count(title) > 1:
            raise table.fault(header, f"names two columns {excerpt(title)}. Rename one of them")


def _check_cells(
    table: CellTable, rows: Sequence[CellRow], cells: Mapping[str, Sequence[str]]
) -> None:
    for index, row in enumerate(rows):
        for language, own in cells.items():
            if not own[index]:
                raise table.fault(
                    row,
                    f"has no text under {excerpt(language)}. Fill in the translation, remove the "
                    "row, or leave that column out",
                )
            if len(own[index]) > _LONGEST_CELL:
                raise table.fault(
                    row,
                    f"has a cell of over {_LONGEST_CELL:,} characters. Split the cell, or close "
                    "its quotation mark",
                )

"""The cells of an Excel workbook as text. Only this module uses openpyxl."""

import io
import warnings
from contextlib import closing
from datetime import datetime, time
from typing import Any

from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.files.binaries import WORKBOOK
from tokenviz.files.extras import optional
from tokenviz.files.input_file import InputFile


def read_sheets(file: InputFile) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, by the sheet's title."""
    # openpyxl's warnings are about styles, which we don't read.
    with file.parsing(WORKBOOK), warnings.catch_warnings(action="ignore"):
        file.check_office_archive(limits.WORKBOOK)
        return _read_sheets(file.data(), file.name)


def _read_sheets(data: bytes, name: str) -> dict[str, list[list[str]]]:
    load_workbook = optional("openpyxl", "Reading an Excel workbook").load_workbook
    sheets: dict[str, list[list[str]]] = {}
    cells = characters = 0
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as workbook:
        visible: list[Any] = [s for s in workbook.worksheets if s.sheet_state == "visible"]
        for sheet in visible:
            sheet.reset_dimensions()  # Some writers declare too small a range.
            rows = sheets[sheet.title] = []
            for row in sheet.iter_rows():
                rows.append([_cell_text(cell, name) for cell in row])
                cells += len(row) + 1
                characters += sum(map(len, rows[-1]))
                limits.WORKBOOK_CELLS.check(cells)
                limits.WORKBOOK.check(characters)
    return sheets


def _cell_text(cell: Any, name: str) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        raise InputError(
            f"Cell {cell.coordinate} of {name!r} holds the Excel error {value!r}. Format the cell "
            "as text and type its contents again."
        )
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).replace("_x000D_", "\r").replace("\r\n", "\n").replace("\r", "\n")

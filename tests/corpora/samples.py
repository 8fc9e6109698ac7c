"""Tables as programs save them, and as accidents leave them."""

import csv
import io

from hypothesis import strategies as st
from openpyxl import Workbook


def as_xlsx(rows, **more_sheets):
    workbook = Workbook()
    for sheet, sheet_rows in [
        (workbook.active, rows),
        *((workbook.create_sheet(title), extra) for title, extra in more_sheets.items()),
    ]:
        for row in sheet_rows:
            sheet.append(row)
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def as_csv(rows, separator=",", encoding="utf-8"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue().encode(encoding)


def damaged(data):
    """The bytes, with a stretch replaced."""
    return st.builds(
        lambda at, cut, patch: data[:at] + patch + data[at + cut :],
        st.integers(0, len(data)),
        st.integers(0, 20),
        st.binary(max_size=8),
    )


_PIECES = [*'\n\n\n,,;\t|:" #.-0', "word", "count", "hug", "12", "1,000", "é", "²", "sep=", "Total"]
scrambled_tables = st.lists(st.sampled_from(_PIECES), max_size=40).map("".join).map(str.encode)

"""Tables as CSV that a spreadsheet shows, and doesn't run."""

import csv
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the first screen imports this, and shouldn't wait for pandas
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def to_csv(frame: "pd.DataFrame") -> bytes:
    """Text that would be read as a formula gets a leading apostrophe, as does one that has one.

    The byte-order mark is how Excel knows UTF-8.
    """
    guarded = frame.astype(object).map(_guard).rename(columns=_guard)
    return guarded.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")


def _guard(cell: object) -> object:
    if isinstance(cell, str) and (cell[:1] in ("\t", "\r") or cell.lstrip()[:1] in _FORMULA_STARTS):
        return "'" + cell
    return cell

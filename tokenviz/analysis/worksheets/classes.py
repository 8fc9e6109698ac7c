"""A numbered sheet for each student of a class, and the record from which they are marked."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import msgspec

from tokenviz.analysis.worksheets.sheet import Answer, Worksheet, worksheet
from tokenviz.core.errors import InputError
from tokenviz.files.text import reason_for

RECORD = Path("keys", "class.json")  # within a class's folder


def class_sheets(algorithm: str, class_seed: int) -> Iterator[Worksheet]:
    """Sheets 1, 2, 3 and so on, of which no two have the same answers.

    Each sheet's seed is a hash, so a student who is given their own key can't find another's.
    """
    taken: set[tuple[Answer, ...]] = set()
    for attempt in count():
        digest = hashlib.sha256(f"{class_seed} {attempt}".encode()).digest()
        sheet = worksheet(algorithm, int.from_bytes(digest[:8], "big"))
        if sheet.answers not in taken:
            taken.add(sheet.answers)
            yield replace(sheet, number=len(taken))


def record_of(sheets: list[Worksheet], class_seed: int) -> bytes:
    """It holds the questions themselves, so marking doesn't depend on how they were drawn."""
    return msgspec.json.format(msgspec.json.encode(_Record(class_seed, sheets)))


def read_class(folder: Path) -> dict[int | None, Worksheet]:
    """The sheets that `tokenviz worksheet` wrote to this folder, by number."""
    file = folder / RECORD
    try:
        record = msgspec.json.decode(file.read_bytes(), type=_Record)
    except OSError as error:
        advice = "Name the folder that `tokenviz worksheet` wrote."
        raise InputError(f"Can't read {str(file)!r}: {reason_for(error)}. {advice}") from None
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{str(file)!r} is damaged: {error}.") from None
    return {sheet.number: sheet for sheet in record.sheets}


class _Record(msgspec.Struct):
    seed: int
    sheets: list[Worksheet]

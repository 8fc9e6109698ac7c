"""Formats that hold a series of records with named fields: JSON, JSON Lines and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from tokenviz.core.errors import InputError
from tokenviz.core.prose import clipped, listed
from tokenviz.files.binaries import NotTextError
from tokenviz.files.extras import optional
from tokenviz.files.input_file import InputFile

_DECODER = json.JSONDecoder(strict=False)  # It allows a real tab or line break inside a string.
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_ROWS_PER_BATCH = 512


@dataclass(frozen=True)
class Records:
    """Values as `json.loads` gives them. They may be streamed, so iterate over them only once."""

    values: Iterable[Any]
    is_one_object: bool = False  # True for a file that is a single {...}, as a locale file is.


def read_json(file: InputFile) -> Records:
    """Datasets are often JSON Lines under the name .json, so several values may follow in a row."""
    text = file.text()
    values = []
    position = 0
    while start := _NOT_SPACE.search(text, position):
        value, position = _decode(file, text, start.start())
        values.append(value)
    if len(values) == 1 and isinstance(values[0], list):
        return Records(values[0])
    return Records(values, is_one_object=len(values) == 1 and isinstance(values[0], dict))


def read_json_lines(file: InputFile) -> Records:
    return Records(_json_lines(file))


def _json_lines(file: InputFile) -> Iterator[Any]:
    is_first = True
    for number, line in enumerate(file.lines(), 1):
        if is_first and line.strip() in ("{", "["):  # Indented JSON, under the wrong name.
            yield from read_json(file).values
            return
        line, position = line.rstrip(), 0
        while start := _NOT_SPACE.search(line, position):
            value, position = _decode(file, line, start.start(), number)
            is_first = False
            yield value


def _decode(file: InputFile, text: str, start: int, first_line: int = 1) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        problem = re.sub(r"( starting)? at$", "", error.msg)
        raise InputError(
            f"Line {first_line + error.lineno - 1:,} of {file.name!r} is not valid JSON at column "
            f"{error.colno:,}: {problem[0].lower()}{problem[1:]}."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{file.name!r} has JSON that is nested too deeply, or a number that is too long."
        ) from None


def read_parquet(file: InputFile) -> Records:
    return Records(_parquet_rows(file))


def _parquet_rows(file: InputFile) -> Iterator[dict[str, Any]]:
    parquet = optional("pyarrow.parquet", "Reading a Parquet file")
    with file.stream() as stream, file.parsing("a Parquet file"):
        table = parquet.ParquetFile(stream)
        # Columns of numbers, pictures and sound are never unpacked.
        columns = [field.name for field in table.schema_arrow if "string" in str(field.type)]
        if not columns:
            kinds = (clipped(f"{field.name!r} ({field.type})", 60) for field in table.schema_arrow)
            raise NotTextError(
                f"{file.name!r} has no column of strings. Its columns are {listed(kinds)}. Save "
                "the text in a column whose type is string."
            )
        file.limit.check(_unpacked_size(table.metadata, columns))
        # Parquet stores a repeated value once. Reading it that way keeps it from filling memory.
        flat = [field.name for field in table.schema_arrow if str(field.type).endswith("string")]
        table = parquet.ParquetFile(stream, read_dictionary=flat)
        for group in range(table.num_row_groups):
            for batch in table.iter_batches(_ROWS_PER_BATCH, [group], columns, use_threads=False):
                for row in batch.to_struct_array():
                    yield _with_dictionaries(row.as_py())


def _with_dictionaries(value: Any) -> Any:
    """pyarrow gives a map as a list of (key, value) pairs, whose keys would count as text."""
    if isinstance(value, list) and value and isinstance(value[0], tuple):
        value = dict(value)
    if isinstance(value, dict):
        return {key: _with_dictionaries(inner) for key, inner in value.items()}
    return list(map(_with_dictionaries, value)) if isinstance(value, list) else value


def _unpacked_size(metadata: Any, columns: list[str]) -> int:
    size = 0
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for chunk in map(group.column, range(group.num_columns)):
            path = chunk.path_in_schema
            if path in columns or path.partition(".")[0] in columns:
                size += chunk.total_uncompressed_size
    return size


def strings_in(value: Any) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Each string inside a JSON value, in order, with the keys and list indexes that lead to it.

    >>> list(strings_in({"menu": {"open": "Open"}, "size": 3, "tips": ["Save often"]}))
    [(('menu', 'open'), 'Open'), (('tips', 0), 'Save often')]
    """
    waiting: list[tuple[tuple[str | int, ...], Any]] = [((), value)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, str):
            yield path, value
        elif isinstance(value, dict):
            waiting += [((*path, str(key)), inner) for key, inner in reversed(value.items())]
        elif isinstance(value, list | tuple):
            waiting += [((*path, index), value[index]) for index in reversed(range(len(value)))]

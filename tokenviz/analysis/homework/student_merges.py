"""A student's merges, from any of the forms in which programs hold or save them."""

import ast
import json
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from numbers import Integral
from os import PathLike
from typing import Any, NamedTuple

from tokenviz.analysis.homework.numbering import from_ids
from tokenviz.analysis.homework.readings import MergesReading
from tokenviz.core import limits
from tokenviz.core.errors import FormatError, InputError
from tokenviz.files.text import as_path, check_text, read_bytes
from tokenviz.formats.file import TokenizerFile
from tokenviz.formats.merge_lists.byte_merges import TOKEN_SPELLINGS, gpt2_token
from tokenviz.formats.read import parse_merges

_WHITESPACE_MARKS = str.maketrans("Ġ▁Ċ", "  \n")
_TEXT = (str, bytes, bytearray)  # any other token is an id
_LONGEST_LITERAL = 5_000_000  # characters; Python's parser needs far more memory than the text


class MergesFile(NamedTuple):
    name: str
    data: bytes


def readings_of(merges: object, special_count: int) -> Iterator[MergesReading]:
    """Each way to read the merges as pairs of bytes, with the likeliest first."""
    if isinstance(merges, str | PathLike):
        path = as_path(merges)
        merges = MergesFile(path.name, read_bytes(path, limits.FILE))
    if isinstance(merges, MergesFile):
        written = _written_value(merges)
        if written is None:
            yield from _from_lines(merges)
            return
        merges = written
    vocabulary: Mapping[int, bytes] = {}
    if isinstance(merges, tuple | list) and len(merges) == 2:
        if isinstance(merges[0], Mapping):  # (vocab, merges), as CS336 returns them
            vocabulary, merges = merges if _is_vocabulary(merges[0]) else merges[::-1]
        elif isinstance(merges[1], Mapping):
            merges, vocabulary = merges
    pairs, new_ids = _pairs_and_ids(merges)
    if any(not isinstance(token, _TEXT) for pair in pairs for token in pair):
        yield from from_ids(pairs, new_ids, vocabulary, special_count)
    else:
        yield from _from_text(pairs)


def _from_lines(merges: MergesFile) -> Iterator[MergesReading]:
    """A file with one merge on each line."""
    try:
        pairs = parse_merges(merges.data, merges.name)
    except FormatError:
        # A tokenizer's file can't repeat a merge or have one out of order, but homework can.
        if not (readings := _with_any_order(merges)):
            raise
        yield from readings
        return
    _refuse_empty(pairs)
    yield MergesReading(pairs)
    # A file of plain characters, such as "é t", also looks like one byte per character.
    for encoding in ("latin-1", "utf-8"):
        with suppress(UnicodeDecodeError):
            yield from _from_text([(a.decode(encoding), b.decode(encoding)) for a, b in pairs])


def _with_any_order(merges: MergesFile) -> list[MergesReading]:
    """The readings in which every token is one symbol, or is made by some line of the file."""
    lines = TokenizerFile(merges.name, merges.data).text.split("\n")
    pairs = [line.split() for line in lines if line.strip() and not line.startswith("#version")]
    if not pairs or any(len(pair) != 2 for pair in pairs):
        return []
    made = {left + right for left, right in pairs}
    tokens = {token for pair in pairs for token in pair}
    if all(len(token.removesuffix("</w>")) <= 1 or token in made for token in tokens):
        return list(_from_text([(left, right) for left, right in pairs]))
    return []


def _refuse_empty(pairs: Sequence[object]) -> None:
    if not pairs:
        raise InputError("There are no merges to check: the list is empty.")


def _is_vocabulary(mapping: Mapping[Any, Any]) -> bool:
    return not any(isinstance(key, tuple) for key in mapping)


def _written_value(merges: MergesFile) -> object:
    """What a file holds, if it is JSON or a printed Python list or dictionary. No code is run."""
    limits.FILE.check(len(merges.data))
    file = TokenizerFile(merges.name, merges.data)
    if not file.start.startswith(("[", "{")):
        return None
    try:
        value = json.loads(file.text)
    except (ValueError, RecursionError):
        return _python_literal(file.text)
    if isinstance(value, dict):
        holder = value["model"] if isinstance(value.get("model"), dict) else value
        value = holder.get("merges")
    if not isinstance(value, list):
        raise FormatError(f"{merges.name!r} has no list of merges. Choose the merges file.")
    return value


def _python_literal(text: str) -> object:
    problems = ValueError, TypeError, SyntaxError, RecursionError, MemoryError
    with suppress(*problems), warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text.strip()) if len(text) <= _LONGEST_LITERAL else None
    return None


def _pairs_and_ids(merges: object) -> tuple[list[tuple[Any, Any]], list[int] | None]:
    """The pairs in order, and the id that each one makes, if a dictionary gives those."""
    if not isinstance(merges, Iterable) or isinstance(merges, bytes | bytearray | set | frozenset):
        raise InputError(
            "The merges must be a list of pairs in order, a dictionary such as {(101, 32): 256}, "
            f"or the path of a merges file, not {type(merges).__name__}."
        )
    items, new_ids = list(merges), None
    if isinstance(merges, Mapping) and all(isinstance(v, Integral) for v in merges.values()):
        items.sort(key=merges.__getitem__)
        new_ids = [int(merges[pair]) for pair in items]
    limits.VOCABULARY.check(len(items))
    _refuse_empty(items)
    # An older tokenizer.json writes each merge as one string, "Ġ t".
    items = [item.split(" ") if isinstance(item, str) and " " in item else item for item in items]
    for number, item in enumerate(items, 1):
        if not isinstance(item, tuple | list) or len(item) != 2 or not all(map(_is_token, item)):
            raise InputError(
                f"Merge {number:,} is {item!r:.60}, but a merge is a pair of bytes, strings or "
                "ids, such as (b't', b'h')."
            )
    return [(left, right) for left, right in items], new_ids


def _is_token(token: object) -> bool:
    if isinstance(token, str):
        check_text(token, "A token in the merges")
    if isinstance(token, _TEXT):
        return bool(token)
    return isinstance(token, Integral) and not isinstance(token, bool)


def _from_text(pairs: Sequence[tuple[Any, Any]]) -> Iterator[MergesReading]:
    """One reading for each way of spelling bytes that fits every token."""
    tokens = [half if isinstance(half, str) else bytes(half) for pair in pairs for half in pair]
    distinct, seen = set(tokens), []
    for spelling in (str.encode, *TOKEN_SPELLINGS, _partly_gpt2, _with_marked_spaces):
        with suppress(ValueError):
            data = {one: spelling(one) if isinstance(one, str) else one for one in distinct}
            whole = [token for token in map(data.get, tokens) if token]
            if len(whole) == len(tokens) and whole not in seen:
                seen.append(whole)
                yield MergesReading(list(zip(whole[::2], whole[1::2], strict=True)))


def _partly_gpt2(text: str) -> bytes:
    """GPT-2's spelling, with raw line breaks or other characters left in."""
    return b"".join(gpt2_token(character) or character.encode() for character in text)


def _with_marked_spaces(text: str) -> bytes:
    """Plain characters, with only the whitespace made visible."""
    return text.translate(_WHITESPACE_MARKS).encode()

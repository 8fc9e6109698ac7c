"""A student's merges, from any of the forms in which programs hold or save them."""

import ast
import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from numbers import Integral
from os import PathLike
from typing import Any, NamedTuple

from tokenviz.analysis.homework.conventions import END_OF_WORD, Documents
from tokenviz.analysis.homework.segmentation import Pair
from tokenviz.core import limits
from tokenviz.core.errors import FormatError, InputError, LimitError
from tokenviz.files.text import as_path, check_text, read_bytes
from tokenviz.formats.file import TokenizerFile
from tokenviz.formats.merge_lists.byte_merges import TOKEN_SPELLINGS
from tokenviz.formats.read import parse_merges

_SAMPLED_MERGES = 300  # these are enough to tell two readings apart
_SAMPLED_CHARACTERS = 1_000_000
_LONGEST_LITERAL = 5_000_000  # characters; Python's parser needs far more memory than the text


class MergesFile(NamedTuple):
    name: str
    data: bytes


def read_merges(merges: object, documents: Documents, special_count: int) -> list[Pair]:
    """The merges as pairs of bytes.

    Some forms can be read in several ways: "é" may be a character or GPT-2's spelling of one byte,
    and id 256 may be the first merge or a special token. The corpus shows which reading is meant.
    """
    readings = list(_readings(merges, special_count))
    if not readings[0]:
        raise InputError("There are no merges to check: the list is empty.")
    if all(reading == readings[0] for reading in readings):
        return readings[0]
    sample = "\n".join(text for text, _ in documents)[:_SAMPLED_CHARACTERS].encode()

    def tokens_in_corpus(reading: list[Pair]) -> int:
        tokens = (b"".join(pair).removesuffix(END_OF_WORD) for pair in reading[:_SAMPLED_MERGES])
        return sum(token in sample for token in tokens)

    return max(readings, key=tokens_in_corpus)


def _readings(merges: object, special_count: int) -> Iterator[list[Pair]]:
    if isinstance(merges, str | PathLike):
        path = as_path(merges)
        merges = MergesFile(path.name, read_bytes(path, limits.FILE))
    if isinstance(merges, MergesFile):
        written = _written_value(merges)
        if written is None:
            pairs = parse_merges(merges.data, merges.name)
            yield pairs
            # A file of plain characters, such as "é t", also looks like one byte per character.
            yield [(a.decode("latin-1").encode(), b.decode("latin-1").encode()) for a, b in pairs]
            return
        merges = written
    vocabulary: Mapping[int, bytes] = {}
    if isinstance(merges, tuple | list) and len(merges) == 2:
        if isinstance(merges[0], Mapping):  # (vocab, merges), as CS336 returns them
            vocabulary, merges = merges if _is_vocabulary(merges[0]) else merges[::-1]
        elif isinstance(merges[1], Mapping):
            merges, vocabulary = merges
    pairs, new_ids = _pairs_and_ids(merges)
    if any(isinstance(token, Integral) for pair in pairs for token in pair):
        yield from _from_ids(pairs, new_ids, vocabulary, special_count)
    else:
        yield from _from_text(pairs)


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
    # An older tokenizer.json writes each merge as one string, "Ġ t".
    return [merge.split(" ") if isinstance(merge, str) else merge for merge in value]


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
    if isinstance(token, str | bytes | bytearray):
        return bool(token)
    return isinstance(token, Integral) and not isinstance(token, bool)


def _from_text(pairs: Sequence[tuple[Any, Any]]) -> Iterator[list[Pair]]:
    """One reading for each way of spelling bytes that fits every token."""
    spellings: tuple[Callable[[str], bytes | None], ...] = (str.encode, *TOKEN_SPELLINGS)
    for spelling in spellings:
        with suppress(ValueError):
            tokens = [spelling(t) if isinstance(t, str) else bytes(t) for p in pairs for t in p]
            if len(whole := [token for token in tokens if token]) == len(tokens):
                yield list(zip(whole[::2], whole[1::2], strict=True))


def _from_ids(
    pairs: Sequence[tuple[Any, Any]],
    new_ids: list[int] | None,
    vocabulary: Mapping[int, bytes],
    special_count: int,
) -> Iterator[list[Pair]]:
    """Special tokens may be numbered last, between the bytes and the merges, or first."""
    layouts = [(0, 256), (0, 256 + special_count), (special_count, 256 + special_count)]
    problems = []
    for first_byte, first_merge in layouts:
        tokens = {first_byte + byte: bytes([byte]) for byte in range(256)}
        tokens |= {i: token for i, token in vocabulary.items() if isinstance(token, bytes)}
        has_ids = new_ids is not None and new_ids[0] >= 256  # smaller values are only ranks
        ids = new_ids if new_ids and has_ids else range(first_merge, first_merge + len(pairs))
        try:
            yield _spell_ids(pairs, ids, tokens)
        except LimitError:
            raise
        except InputError as problem:
            problems.append(problem)
    if len(problems) == len(layouts):
        raise problems[0]


def _spell_ids(
    pairs: Sequence[tuple[Any, Any]], new_ids: Sequence[int], tokens: dict[int, bytes]
) -> list[Pair]:
    spelled: list[Pair] = []
    size = 0
    for pair, new_id in zip(pairs, new_ids, strict=True):
        halves = [
            bytes(half) if isinstance(half, bytes | bytearray) else tokens.get(half, b"")
            for half in pair
        ]
        if not all(halves):
            raise InputError(
                f"Merge {len(spelled) + 1:,} uses the id {pair[halves.index(b'')]!r:.40}, which is "
                "neither a byte (0 to 255) nor the result of an earlier merge."
            )
        size += len(halves[0]) + len(halves[1])
        limits.FILE.check(size)  # each merge can double a token's length
        tokens.setdefault(new_id, halves[0] + halves[1])
        spelled.append((halves[0], halves[1]))
    return spelled

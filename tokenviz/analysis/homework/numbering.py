"""Turn merges of ids into merges of bytes, under each numbering that students use."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from tokenviz.analysis.homework.conventions import END_OF_WORD
from tokenviz.analysis.homework.readings import MergesReading
from tokenviz.analysis.homework.segmentation import Pair
from tokenviz.core import limits
from tokenviz.core.errors import InputError, LimitError
from tokenviz.text.byte_alphabet import BYTE_ORDER

_BYTES = 256
_MOST_RESERVED = 4  # ids for a student's own special tokens, beyond the convention's
_MARKERS = {b" ": "a space", END_OF_WORD: "the end of a word"}


def from_ids(
    pairs: Sequence[tuple[Any, Any]],
    new_ids: list[int] | None,
    vocabulary: Mapping[int, bytes],
    special_count: int,
) -> Iterator[MergesReading]:
    """`new_ids` are the ids that a dictionary gives to the merges. Below 256, they are ranks."""
    starts = range(_BYTES, _BYTES + special_count + _MOST_RESERVED + 1)
    if new_ids and new_ids[0] >= _BYTES:
        _refuse_gaps(new_ids)
        if len(pairs) == 1 and new_ids[0] > starts[-1]:  # one key was overwritten at every step
            limits.VOCABULARY.check(new_ids[0] - _BYTES)
            pairs = [pairs[0]] * (new_ids[0] - _BYTES + 1)
        else:
            starts = range(new_ids[0], new_ids[0] + 1)
    known = {i: token for i, token in vocabulary.items() if isinstance(token, bytes)}
    if all(half in known for pair in pairs for half in pair if isinstance(half, int)):
        yield MergesReading(_spell(pairs, starts[0], known))
        return
    problems: list[InputError] = []
    found = 0
    for first_merge in starts:
        for tokens, meaning, is_usual in _alphabets(first_merge):
            try:
                merges = _spell(pairs, first_merge, tokens | known)
            except InputError as problem:
                if isinstance(problem, LimitError) and not (found or problems):
                    raise
                problems.append(problem)
                continue
            found += 1
            numbering = f"The ids were read as {meaning}, and merges from {first_merge}."
            yield MergesReading(merges, numbering, is_usual and first_merge == starts[0])
    if not found:
        raise problems[0]


def _alphabets(first_merge: int) -> Iterator[tuple[dict[int, bytes], str, bool]]:
    """What the ids below the first merge may mean, in words too, and whether that is usual."""
    reserved = first_merge - _BYTES
    for order, how in ((range(_BYTES), ""), (BYTE_ORDER, " in GPT-2's order")):
        for first in dict.fromkeys([0, reserved]):  # special tokens come after the bytes, or before
            tokens = {i: bytes([byte]) for i, byte in enumerate(order, first)}
            yield tokens, f"bytes from {first}{how}", not first and not how
    for marker_id in range(_BYTES, _BYTES + min(reserved, _MOST_RESERVED)):
        for marker, name in _MARKERS.items():
            tokens = {byte: bytes([byte]) for byte in range(_BYTES)} | {marker_id: marker}
            yield tokens, f"bytes from 0, {marker_id} for {name}", False


def _refuse_gaps(new_ids: list[int]) -> None:
    for earlier, later in pairwise(new_ids):
        if later > earlier + 1:
            raise InputError(
                f"No merge has the id {earlier + 1}. A dictionary keeps one id for each pair, so a "
                "pair was probably merged twice. Check that a merge replaces every occurrence."
            )


def _spell(
    pairs: Sequence[tuple[Any, Any]], first_merge: int, tokens: dict[int, bytes]
) -> list[Pair]:
    spelled: list[Pair] = []
    size = 0
    for new_id, pair in enumerate(pairs, first_merge):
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

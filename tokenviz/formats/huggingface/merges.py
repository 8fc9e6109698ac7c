"""Reads the merges of a tokenizer.json. Each one is written as "a b" or as ["a", "b"]."""

import operator
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from tokenviz.core.errors import FormatError
from tokenviz.models.merge_table import Ints, MergeTable

# Merges are read in blocks, so that each block's temporary strings reuse the same memory.
_BLOCK = 1000
_NOT_SEPARATORS = bytes(byte for byte in range(256) if byte not in b" \n")


def merge_table(merges: list[Any], ids: Mapping[str, int], continuation: str) -> MergeTable:
    """This works on whole columns, which is much faster than one merge at a time."""
    texts, text_ids = list(ids), np.fromiter(ids.values(), np.int64, len(ids))
    pairs, tokens = np.zeros((len(merges), 2), np.int64), np.zeros(len(merges), np.int64)
    skip = len(continuation)  # "o" + "##t" makes "ot"
    for first in range(0, len(merges), _BLOCK):
        block = slice(first, first + _BLOCK)
        halves = _halves(merges[block])
        pairs[block] = _ids_of(halves, ids).reshape(-1, 2)
        lefts, rights = halves[::2], halves[1::2]
        endings = [right[skip:] for right in rights] if skip else rights
        made = list(map(operator.add, lefts, endings))
        # Most files list the tokens in the order of their merges, which saves looking each one up.
        (start,) = _ids_of(made[:1], ids).tolist()
        listed = slice(start, start + len(made))
        tokens[block] = text_ids[listed] if texts[listed] == made else _ids_of(made, ids)
    return MergeTable(pairs[:, 0], pairs[:, 1], np.arange(len(merges), dtype=np.int64), tokens)


def _halves(merges: list[Any]) -> list[str]:
    """The left and the right half of each merge, in turn."""
    if set(map(type, merges)) == {str}:
        lines = "\n".join(merges)
        separators = lines.encode().translate(None, _NOT_SEPARATORS)
        if separators + b"\n" == b" \n" * len(merges):  # one space in each merge
            return lines.replace("\n", " ").split(" ")
    pairs = [merge.split(" ") if isinstance(merge, str) else merge for merge in merges]
    if set(map(len, pairs)) != {2}:
        raise FormatError("The tokenizer has a merge that isn't a pair of two tokens.")
    return list(chain.from_iterable(pairs))


def _ids_of(texts: Sequence[str], ids: Mapping[str, int]) -> Ints:
    try:
        return np.fromiter(map(ids.__getitem__, texts), np.int64, len(texts))
    except KeyError as error:
        raise FormatError(
            f"A merge needs {error.args[0]!r:.40}, which isn't in the vocabulary."
        ) from None

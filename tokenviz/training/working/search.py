"""Find every piece of a vocabulary in many words at once, with a trie that is kept in arrays."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from tokenviz.training.unigram.arrays import PackedWords
from tokenviz.training.unigram.seeds import Occurrences

_NO_PIECE = -1


class PieceSearch:
    """Level n of the trie holds the pieces' distinct prefixes of n + 1 characters, in order."""

    def __init__(self, index_of: Mapping[str, int]) -> None:
        characters = np.frombuffer("".join(index_of).encode("utf-32-le"), "<u4")
        left = np.fromiter(map(len, index_of), np.int32)  # characters still to read
        indexes = np.fromiter(index_of.values(), np.int32)
        at, nodes = np.cumsum(left, dtype=np.int32) - left, np.zeros(len(left), np.intp)
        self._levels: list[tuple[NDArray[np.int64], NDArray[np.int32]]] = []
        while len(at):
            keys, nodes = np.unique(_keys(nodes, characters[at]), return_inverse=True)
            pieces, goes_on = np.full(len(keys), _NO_PIECE, np.int32), left > 1
            pieces[nodes[~goes_on]] = indexes[~goes_on]
            self._levels.append((keys, pieces))
            at, left = at[goes_on] + 1, left[goes_on] - 1
            nodes, indexes = nodes[goes_on], indexes[goes_on]

    def occurrences(self, words: PackedWords, no_piece: int) -> Occurrences:
        """Start at every character, and read on for as long as some piece begins that way."""
        characters = words.code_points()
        is_last = np.zeros(len(characters), bool)
        is_last[words.ends - 1] = True
        positions = np.arange(len(characters), dtype=np.int32)
        ending = np.full((len(self._levels), len(characters)), no_piece, np.int32)
        at = _in_order_of_text(characters)  # a binary search is faster for keys that come in order
        nodes = np.zeros(len(at), np.intp)
        for row, (keys, pieces) in zip(ending, self._levels, strict=True):
            wanted = _keys(nodes, characters[at])
            nodes = np.searchsorted(keys[:-1], wanted)
            matches = keys[nodes] == wanted
            found = np.where(pieces == _NO_PIECE, no_piece, pieces)[nodes]
            row[at] = np.where(matches, found, no_piece)
            goes_on = np.flatnonzero(matches & ~is_last[at])
            at, nodes = at[goes_on] + 1, nodes[goes_on]
        return Occurrences(no_piece, positions, ending)


def _in_order_of_text(characters: NDArray[np.uint32]) -> NDArray[np.intp]:
    """Every position, sorted by the three characters that start there."""
    pairs = _keys(characters, np.roll(characters, -1))
    return _keys(pairs, np.roll(characters, -2)).argsort()


def _keys(nodes: NDArray[np.integer], characters: NDArray[np.uint32]) -> NDArray[np.int64]:
    return nodes.astype(np.int64) << 21 | characters  # a code point has up to 21 bits

"""Find every piece of a vocabulary in many words at once, with a trie that is kept in arrays."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from tokenviz.training.unigram.arrays import Ints, PackedWords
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
        at: Ints = positions
        nodes = np.zeros(len(at), np.intp)
        for row, (keys, pieces) in zip(ending, self._levels, strict=True):
            wanted = _keys(nodes, characters[at])
            nodes = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            matches = keys[nodes] == wanted
            at, nodes = at[matches], nodes[matches]
            row[at] = np.where(pieces == _NO_PIECE, no_piece, pieces)[nodes]
            goes_on = ~is_last[at]
            at, nodes = at[goes_on] + 1, nodes[goes_on]
        return Occurrences(no_piece, positions, ending)


def _keys(nodes: Ints, characters: NDArray[np.uint32]) -> NDArray[np.int64]:
    return nodes.astype(np.int64) << 21 | characters  # a code point has up to 21 bits

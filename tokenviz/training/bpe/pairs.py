"""The corpus during merge training, indexed so that a merge touches only what it changes.

The textbook trainer counts every pair again after each merge. This index makes three changes.

1. The distinct words lie end to end, and each gap between two symbols holds the token before it
   and the token after it. A merge closes a gap, so nothing has to be shifted or copied:

       gap                   1     2      3        4     5
       in "hugs"             |h    h|u    u|g      g|s   s|
       after merging u + g   |h    h|ug   closed   ug|s  s|

2. Each pair has a list of its gaps, so a merge visits only those. A gap that no longer holds the
   pair stays in the list, and is skipped when the list is used.
3. Only the neighbours' counts change: here h+u becomes h+ug, and g+s becomes ug+s. A new pair is
   never more frequent than the one that it came from, so pairs below a `floor` can be forgotten.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, MutableSequence, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tokenviz.core.tokens import Piece
from tokenviz.training.bpe import layout
from tokenviz.training.bpe.layout import BOUNDARY

# A pair is one int, left << SHIFT | right: quick to hash, and it sorts as (left, right) does.
SHIFT = 21
RIGHT = (1 << SHIFT) - 1
_CLOSED = -2  # in place of an id, at a gap that is now inside a token

Totals = NDArray[np.int64]  # the count of every pair
_GapsByNeighbour = Mapping[int, list[int]]


class PairIndex:
    """`counts` says how often each pair occurs, with each word weighted by its count."""

    def __init__(self, words: Mapping[str, int], start: Sequence[Piece], by_bytes: bool) -> None:
        self._index(*layout.in_symbols(words, start, by_bytes), len(start))

    @classmethod
    def of_encoded(
        cls, words: Mapping[str, int], encoded: Mapping[str, Sequence[int]], vocab_size: int
    ) -> Self:
        """For words that are already tokens. Each of those tokens counts as one symbol."""
        index = cls.__new__(cls)
        index._index(*layout.in_tokens(words, encoded), vocab_size)
        return index

    def _index(self, ids: NDArray[np.int32], weights: NDArray[np.int64], vocab_size: int) -> None:
        self.length = int(weights[ids != BOUNDARY].sum(dtype=np.int64))
        self.symbol_counts = np.bincount(ids + 1, weights.astype(np.float64), vocab_size + 1)[1:]
        # Python's arrays are quick to read one item at a time, and NumPy can read them in place.
        self._after = array("i", ids.tobytes())  # the token after each gap
        self._before = array("i", [BOUNDARY]) + self._after  # the token before each gap
        self._weights = array("q", weights.tobytes())  # the count of each gap's word
        self._widths: defaultdict[int, int] = defaultdict(lambda: 1)  # of each token, in symbols
        self._vocab_size = vocab_size
        self.floor = 1
        self.counts: dict[int, int] = {}
        self._gaps: dict[int, MutableSequence[int]] = {}  # of each pair, in corpus order
        self.recount()

    def merge(self, pair: int, token: int) -> tuple[int, list[int]]:
        """Replace a pair from left to right. Return how often, and which pairs' counts changed.

        Unless the floor is 1, the pair must be in `counts`.
        """
        left, right = pair >> SHIFT, pair & RIGHT
        if token >= self._vocab_size:
            self._vocab_size = token + 1
        elif self.floor > 1:  # the token's rare pairs may grow, so their counts are needed
            self.recount()
        self._widths[token] = self._widths[left] + self._widths[right]
        replaced = self.replacements(pair) if pair in self.counts else 0
        followed_by, preceded_by = self._close_gaps(pair, token)

        # Counts change once for each distinct neighbour, not once for each gap. An old pair that
        # isn't counted is below the floor or at the edge of a word, and so is the new pair.
        changed = [pair]
        for neighbour, gaps in followed_by.items():
            if (old := right << SHIFT | neighbour) in self.counts:
                changed += self._move(gaps, old, token << SHIFT | neighbour)
        for neighbour, gaps in preceded_by.items():
            if (old := neighbour << SHIFT | left) in self.counts:
                changed += self._move(gaps, old, neighbour << SHIFT | token)
        self.counts.pop(pair, None)
        self.length -= replaced
        return replaced, changed

    def _close_gaps(self, pair: int, token: int) -> tuple[_GapsByNeighbour, _GapsByNeighbour]:
        """Write the token over the pair. Return the gaps after it, and those before it."""
        left, right = pair >> SHIFT, pair & RIGHT
        left_width, right_width = self._widths[left], self._widths[right]
        before, after = self._before, self._after
        followed_by, preceded_by = defaultdict(list), defaultdict(list)
        for gap in self._gaps.pop(pair, ()):
            if after[gap] == right and before[gap] == left:
                start, end = gap - left_width, gap + right_width
                after[gap] = _CLOSED
                after[start] = before[end] = token
                followed_by[after[end]].append(end)
                preceded_by[before[start]].append(start)
        return followed_by, preceded_by

    def _move(self, gaps: list[int], old: int, new: int) -> tuple[int, ...]:
        """These gaps held the old pair and now hold the new one. Return the pairs that changed."""
        counts, weights = self.counts, self._weights
        moved = 0
        for gap in gaps:
            moved += weights[gap]
        counts[old] -= moved
        if counts[old] < self.floor:
            del counts[old]
            self._gaps.pop(old, None)
        if moved < self.floor:
            return (old,)
        if new in counts:  # the merge spelled a token that was there already
            counts[new] += moved
            self._gaps[new] = sorted([*self._gaps[new], *gaps])
        else:
            counts[new], self._gaps[new] = moved, gaps
        return old, new

    def set_floor(self, choose_floor: Callable[[Totals], int]) -> None:
        """Keep the pairs that reach the floor which `choose_floor` picks, given all the counts."""
        if self.floor > 1:
            self.recount(choose_floor)
            return
        self.floor = choose_floor(np.fromiter(self.counts.values(), np.int64, len(self.counts)))
        for pair in [pair for pair, count in self.counts.items() if count < self.floor]:
            del self.counts[pair], self._gaps[pair]

    def recount(self, choose_floor: Callable[[Totals], int] = lambda _: 1) -> None:
        """Count every pair afresh, including those that were below the floor."""
        # 1. Sort the open gaps by their pairs. NumPy sorts small integer types in linear time.
        before, after = np.asarray(self._before)[:-1], np.asarray(self._after)
        gaps = np.flatnonzero((before >= 0) & (after >= 0)).astype(np.int32)
        narrow = np.min_scalar_type(self._vocab_size)
        gaps = gaps[np.lexsort((after[gaps].astype(narrow), before[gaps].astype(narrow)))]
        pairs = before[gaps].astype(np.int64) << SHIFT | after[gaps]  # a pair needs 42 bits

        # 2. Each pair now has one run of gaps, and the sum of their weights is its count.
        bounds = np.flatnonzero(np.diff(pairs, prepend=-1, append=-1))
        starts, ends = bounds[:-1], bounds[1:]
        totals = np.add.reduceat(np.asarray(self._weights)[gaps], starts)

        # 3. Only the frequent pairs are turned into Python objects, which is the slow part.
        self.floor = choose_floor(totals)
        self.counts.clear()
        self._gaps.clear()
        sorted_gaps, kept = array("i", gaps.tobytes()), totals >= self.floor
        columns = (column[kept].tolist() for column in (pairs[starts], totals, starts, ends))
        for pair, total, start, end in zip(*columns, strict=True):
            self.counts[pair], self._gaps[pair] = total, sorted_gaps[start:end]

    def remember(self, pair: int) -> int:
        """The pair's count. If it is below the floor it is counted again, so that it can merge."""
        if pair not in self.counts:
            before, after = np.asarray(self._before)[:-1], np.asarray(self._after)
            gaps = np.flatnonzero((before == pair >> SHIFT) & (after == pair & RIGHT))
            if len(gaps):
                self.counts[pair] = int(np.asarray(self._weights)[gaps].sum())
                self._gaps[pair] = gaps.tolist()
        return self.counts.get(pair, 0)

    def tokens(self) -> NDArray[np.int32]:
        """The ids of the corpus as it is now, with BOUNDARY before and after every word."""
        after = np.asarray(self._after)
        ids: NDArray[np.int32] = after[after != _CLOSED]
        return ids

    def first_position(self, pair: int) -> int:
        """Where the pair first occurs in the corpus as it is now."""
        gaps = self._gaps[pair]
        stale = next(i for i, gap in enumerate(gaps) if self._holds(gap, pair))
        del gaps[:stale]
        return gaps[0]

    def replacements(self, pair: int) -> int:
        """How often a merge would replace the pair: "aaa" holds a+a twice, but has room for one."""
        if pair >> SHIFT != pair & RIGHT:
            return self.counts[pair]
        self._gaps[pair] = live = [gap for gap in self._gaps[pair] if self._holds(gap, pair)]
        total, overlapping = 0, None
        for gap in live:
            if gap != overlapping:
                total, overlapping = total + self._weights[gap], gap + self._widths[pair & RIGHT]
        return total

    def _holds(self, gap: int, pair: int) -> bool:
        return self._before[gap] == pair >> SHIFT and self._after[gap] == pair & RIGHT

"""The corpus during merge training, indexed so that a merge touches only what it changes."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tokenviz.core.tokens import Piece
from tokenviz.training.bpe import layout
from tokenviz.training.bpe.groups import GapGroups, Gaps, Group, Totals
from tokenviz.training.bpe.layout import BOUNDARY

# A pair is one int, left << SHIFT | right: quick to hash, and it sorts as (left, right) does.
SHIFT = 21
RIGHT = (1 << SHIFT) - 1
_CLOSED = -2
_MANY_GAPS = 250  # from this many, NumPy is faster than a loop

_Groups = Iterable[Sequence[Any]]  # each is a Group, or the same three things in a list
# How often a pair was replaced, and the gaps after and before the new tokens, by neighbour.
_Closed = tuple[int, _Groups, _Groups]


class PairIndex:
    """Each distinct word once, end to end. Every gap between symbols knows the token on each side.

    `counts` says how often each pair occurs, with each word weighted by its count. `_gaps` says
    where, in corpus order; gaps go stale as merges close them, and are checked when used.

    Only the pairs that occur at least `floor` times are kept. A merge makes each new pair from
    an old one, so a rare pair can only turn into rare pairs, and most changes can be skipped.
    """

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
        # Python's arrays are quick to read one item at a time, and NumPy can work on them in place.
        self._after = array("i", ids.tobytes())
        self._before = array("i", [BOUNDARY]) + self._after
        self._weights = array("q", weights.tobytes())
        self._widths: defaultdict[int, int] = defaultdict(lambda: 1)  # of each token, in symbols
        self._vocab_size = vocab_size
        self.floor = 1
        self.counts: dict[int, int] = {}
        self._gaps: dict[int, Gaps] = {}
        self.recount()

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
        before, after = np.asarray(self._before)[:-1], np.asarray(self._after)
        gaps = np.flatnonzero((before >= 0) & (after >= 0)).astype(np.int32)
        narrow = np.min_scalar_type(self._vocab_size)  # small types sort in linear time
        gaps = gaps[np.lexsort((after[gaps].astype(narrow), before[gaps].astype(narrow)))]
        pairs = before[gaps].astype(np.int64) << SHIFT | after[gaps]  # a pair needs 42 bits
        groups = GapGroups(pairs, gaps, self._weights)
        self.floor = choose_floor(groups.totals)
        self.counts.clear()
        self._gaps.clear()
        for pair, group, total in groups.where(groups.totals >= self.floor):
            self.counts[pair], self._gaps[pair] = total, group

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
        gaps = self._gaps.pop(pair, ())
        # A pair such as a+a can overlap itself, so its gaps must be closed one after another.
        close = self._close_each if len(gaps) < _MANY_GAPS or left == right else self._close_all
        replaced, followed_by, preceded_by = close(gaps, left, right, token)

        # Counts change once for each distinct neighbour, not once for each gap.
        changed = [pair]
        self._move(followed_by, 0, right << SHIFT, token << SHIFT, changed)
        self._move(preceded_by, SHIFT, left, token, changed)
        self.counts.pop(pair, None)
        self.length -= replaced
        return replaced, changed

    def _close_each(self, gaps: Sequence[int], left: int, right: int, token: int) -> _Closed:
        before, after, weights = self._before, self._after, self._weights
        left_width, right_width = self._widths[left], self._widths[right]
        followed_by: dict[int, list[Any]] = {}
        preceded_by: dict[int, list[Any]] = {}
        counts, right_half, replaced = self.counts, right << SHIFT, 0
        for gap in gaps:
            if after[gap] == right and before[gap] == left:
                start, end, weight = gap - left_width, gap + right_width, weights[gap]
                after[gap] = _CLOSED
                after[start] = before[end] = token
                replaced += weight
                if (neighbour := after[end]) in followed_by:
                    group = followed_by[neighbour]
                    group[1].append(end)
                    group[2] += weight
                elif right_half | neighbour in counts:
                    followed_by[neighbour] = [neighbour, [end], weight]
                if (neighbour := before[start]) in preceded_by:
                    group = preceded_by[neighbour]
                    group[1].append(start)
                    group[2] += weight
                # In "abab", the first merge makes the pair ab+a, which isn't counted yet.
                elif neighbour << SHIFT | left in counts or neighbour == token:
                    preceded_by[neighbour] = [neighbour, [start], weight]
        return replaced, followed_by.values(), preceded_by.values()

    def _close_all(self, gaps: Sequence[int], left: int, right: int, token: int) -> _Closed:
        """The same as `_close_each`, in NumPy."""
        before, after = np.asarray(self._before), np.asarray(self._after)
        live = np.asarray(gaps, np.int32)
        live = live[(before[live] == left) & (after[live] == right)]
        starts, ends = live - self._widths[left], live + self._widths[right]
        followed_by = self._by_neighbour(after[ends], ends)
        after[live] = _CLOSED
        after[starts] = before[ends] = token
        replaced = int(np.asarray(self._weights)[live].sum())
        return replaced, followed_by, self._by_neighbour(before[starts], starts)

    def _by_neighbour(self, neighbours: NDArray[np.int32], gaps: NDArray[np.int32]) -> list[Group]:
        order = neighbours.argsort(kind="stable")
        groups = GapGroups(neighbours[order], gaps[order], self._weights)
        return sorted(
            groups.where(groups.keys != BOUNDARY), key=lambda group: group[1][0]
        )  # in corpus order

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

    def _move(
        self, groups: _Groups, shift: int, old_half: int, new_half: int, changed: list[int]
    ) -> None:
        """Each group's gaps held a neighbour and the old half, and now hold it and the new half.

        `shift` puts the neighbour on its side of the pair. Changed pairs are added to `changed`.
        """
        counts, gaps_of, floor = self.counts, self._gaps, self.floor
        for neighbour, gaps, weight in groups:
            old = neighbour << shift | old_half
            if old not in counts:  # it is below the floor, so the new pair is too
                continue
            changed.append(old)
            if (rest := counts[old] - weight) >= floor:
                counts[old] = rest
            else:
                del counts[old]
                gaps_of.pop(old, None)
            if weight < floor:
                continue
            new = neighbour << shift | new_half
            changed.append(new)
            if new in counts:  # the merge spelled a token that was there already
                counts[new] += weight
                gaps_of[new] = sorted([*gaps_of[new], *gaps])
            else:
                counts[new] = weight
                gaps_of[new] = gaps

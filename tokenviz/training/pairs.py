"""The corpus during merge training, indexed so that a merge touches only what it changes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tokenviz.tokens import Kind, Piece

# A pair is one int, left << SHIFT | right: quick to hash, and it sorts as (left, right) does.
SHIFT = 21
RIGHT = (1 << SHIFT) - 1
_BOUNDARY = -1
_GONE = -2


class PairIndex:
    """Each distinct word once, end to end, as a linked list of symbols.

    `counts` says how often each pair occurs, with each word weighted by its count. `_places` says
    where, in corpus order; places go stale as merges happen, and are checked when used.
    """

    def __init__(self, words: Mapping[str, int], start: Sequence[Piece], by_bytes: bool) -> None:
        ids, weights = _spell(words, start, by_bytes)
        self.length = int(weights[ids != _BOUNDARY].sum())
        self.symbol_counts = np.bincount(ids + 1, weights, len(start) + 1)[1:]
        self._ids: list[int] = ids.tolist()
        self._weights: list[int] = weights.tolist()
        places = list(range(-1, len(ids) + 1))
        self._before, self._after = places[:-2], places[2:]

        inside = np.flatnonzero((ids[:-1] != _BOUNDARY) & (ids[1:] != _BOUNDARY))
        pairs = ids[inside] << SHIFT | ids[inside + 1]
        order = np.argsort(pairs, kind="stable")
        pairs, inside = pairs[order], inside[order]
        firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
        distinct, where = pairs[firsts].tolist(), inside.tolist()
        totals = np.add.reduceat(weights[inside], firsts).tolist()
        groups = (where[a:b] for a, b in pairwise([*firsts.tolist(), len(where)]))
        self.counts: dict[int, int] = dict(zip(distinct, totals, strict=True))
        self._places: dict[int, list[int]] = dict(zip(distinct, groups, strict=True))

    def merge(self, pair: int, token: int) -> tuple[int, list[int]]:
        """Replace a pair from left to right. Returns how often, and the pairs whose count moved."""
        left, right = pair >> SHIFT, pair & RIGHT
        ids, before, after, weights = self._ids, self._before, self._after, self._weights
        preceded_by: defaultdict[int, list[int]] = defaultdict(list)
        followed_by: defaultdict[int, list[int]] = defaultdict(list)
        for at in self._places.pop(pair, ()):
            if ids[at] == left and ids[partner := after[at]] == right:
                previous, following = before[at], after[partner]
                ids[at], ids[partner] = token, _GONE
                after[at], before[following] = following, at
                preceded_by[ids[previous]].append(previous)
                followed_by[ids[following]].append(at)

        # Counts move once for each distinct neighbour, not once for each place.
        replaced = sum(map(weights.__getitem__, followed_by.pop(_BOUNDARY, ())))
        preceded_by.pop(_BOUNDARY, None)
        changed = [pair]
        for neighbour, places in followed_by.items():
            old, new = right << SHIFT | neighbour, token << SHIFT | neighbour
            replaced += self._move(places, old, new)
            changed += old, new
        for neighbour, places in preceded_by.items():
            old, new = neighbour << SHIFT | left, neighbour << SHIFT | token
            self._move(places, old, new)
            changed += old, new
        self.counts.pop(pair, None)
        self.length -= replaced
        return replaced, changed

    def first_place(self, pair: int) -> int:
        """Where the pair first occurs in the corpus as it is now."""
        places = self._places[pair]
        stale = next(i for i, at in enumerate(places) if self._holds(at, pair))
        del places[:stale]
        return places[0]

    def replacements(self, pair: int) -> int:
        """How often a merge would replace the pair: "aaa" holds a+a twice, but has room for one."""
        if pair >> SHIFT != pair & RIGHT:
            return self.counts[pair]
        self._places[pair] = live = [at for at in self._places[pair] if self._holds(at, pair)]
        total, taken = 0, None
        for at in live:
            if at != taken:
                total, taken = total + self._weights[at], self._after[at]
        return total

    def _holds(self, at: int, pair: int) -> bool:
        return self._ids[at] == pair >> SHIFT and self._ids[self._after[at]] == pair & RIGHT

    def _move(self, places: list[int], old: int, new: int) -> int:
        """These places held the old pair and now hold the new one. Returns their weight."""
        counts, weights = self.counts, self._weights
        weight = weights[places[0]] if len(places) == 1 else sum(map(weights.__getitem__, places))
        if counts[old] == weight:
            del counts[old]
            self._places.pop(old, None)
        else:
            counts[old] -= weight
        if new in counts:  # the merge spelled a token that was there already
            counts[new] += weight
            self._places[new] = sorted(self._places[new] + places)
        else:
            counts[new], self._places[new] = weight, places
        return weight


def _spell(
    words: Mapping[str, int], start: Sequence[Piece], by_bytes: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The id and the weight at each place, with a boundary before and after every word."""
    text = "".join(words)
    if by_bytes:
        units = np.frombuffer(text.encode(), np.uint8)
        sizes = np.array([len(word.encode()) for word in words], np.int64)
    else:
        units = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        sizes = np.array([len(word) for word in words], np.int64)

    def ids_of(kind: Kind) -> NDArray[np.int64]:
        symbols = {
            piece.data[0] if by_bytes else ord(piece.data.decode()): i
            for i, piece in enumerate(start)
            if piece.kind is kind
        }
        table = np.full(max(int(units.max(initial=0)), *symbols, 0) + 1, _BOUNDARY)
        table[list(symbols)] = list(symbols.values())
        return table[units]

    ids, ends = ids_of(Kind.PLAIN), np.cumsum(sizes)
    if start[-1].kind is Kind.CONTINUATION:
        openings, ids = ids[ends - sizes], ids_of(Kind.CONTINUATION)
        ids[ends - sizes] = openings
    closing = [len(start) - 1, _BOUNDARY] if start[-1].kind is Kind.WORD_END else [_BOUNDARY]
    ids = np.insert(ids, np.repeat(ends, len(closing)), np.tile(closing, len(ends)))
    weights = np.repeat(np.array(list(words.values()), np.int64), sizes + len(closing))
    return np.insert(ids, 0, _BOUNDARY), np.insert(weights, 0, 0)

"""Which pair merges next: the most frequent, with a rule for ties."""

from bisect import bisect_left, insort
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, Protocol

import numpy as np

from tokenviz.core.tokens import Kind, Piece
from tokenviz.training.bpe.pairs import RIGHT, SHIFT, PairIndex, Totals
from tokenviz.training.events import RUNNERS_UP, Candidate
from tokenviz.training.settings import Options

_FEWEST_SORTED = 200


# The winner, the runners-up, the number of ties, and the most frequent pair if that one lost.
Choice = tuple[Candidate, tuple[Candidate, ...], int, Candidate | None]
_COUNT, _CANDIDATE = itemgetter(0), itemgetter(2)


class Ranking(Protocol):
    def choose(self) -> Choice | None:
        """The best pair now, or None if none is allowed."""

    def candidate(self, pair: int) -> Candidate:
        """The count and score of any pair that the index holds."""

    def update(self, pair: int, token: int, replaced: int, changed: list[int]) -> None:
        """Update the ranking after a merge that the index has just made."""


def tie_key(options: Options, index: PairIndex, pieces: Sequence[Piece]) -> Callable[[int], Any]:
    """Of two pairs with the same score, the one with the greater key wins."""
    match options.tie_break:
        case "lowest_id":
            return int.__neg__
        case "first_seen":
            return lambda pair: -index.first_position(pair)
        case "greatest_pair" if options.end_of_word == "attached":
            return lambda pair: (_written(pieces[pair >> SHIFT]), _written(pieces[pair & RIGHT]))
        case "greatest_pair":
            # The kind comes last, and only tells apart pairs such as a+##b and ##a+##b.
            return lambda pair: tuple(zip(pieces[pair >> SHIFT], pieces[pair & RIGHT], strict=True))


def _written(piece: Piece) -> tuple[bytes, Kind]:
    """subword-nmt compares pieces as it writes them, so "e</w>" comes between "e," and "ea"."""
    return piece.data + b"</w>" if piece.kind is Kind.WORD_END else piece.data, piece.kind


class CountRanking:
    """Only the pairs at or above a floor are kept sorted; when too few are left, it is lowered.

    The sorted list gives the runners-up and the exact number of ties at no extra cost, which a
    heap would not. The index forgets the pairs below the floor, unless `keeps_rare_pairs` is set.
    """

    def __init__(
        self,
        index: PairIndex,
        tie_key: Callable[[int], Any],
        least: int,
        may_merge: Callable[[int], bool] | None = None,
        keeps_rare_pairs: bool = False,
    ) -> None:
        self._index, self._may_merge, self._keeps_rare_pairs = index, may_merge, keeps_rare_pairs
        self._counts, self._tie_key, self._least = index.counts, tie_key, max(least, 1)
        self._entries: dict[int, tuple[int, Any, Candidate]] = {}
        self._sorted: list[tuple[int, Any, Candidate]] = []  # the best is last
        self._floor = self._least
        self._set_floor(_FEWEST_SORTED)

    def choose(self) -> Choice | None:
        wanted = _FEWEST_SORTED
        if len(self._sorted) > self._most_sorted:  # new pairs have piled up, as they do in DNA
            self._set_floor(wanted)
        while len(self._sorted) <= RUNNERS_UP and self._floor > self._least:
            self._set_floor(wanted)
            wanted *= 2  # in case most of those pairs may not merge
        if not (ordered := self._sorted):
            if self._index.floor > 1:
                self._index.recount()  # the reason for stopping depends on the rare pairs
            return None
        count, _, winner = ordered[-1]
        runners_up = tuple(map(_CANDIDATE, ordered[-2 : -RUNNERS_UP - 2 : -1]))
        tied = len(ordered) - bisect_left(ordered, count, key=_COUNT) - 1
        return winner, runners_up, tied, None

    def candidate(self, pair: int) -> Candidate:
        return Candidate(pair >> SHIFT, pair & RIGHT, self._counts.get(pair, 0))

    def update(self, pair: int, token: int, replaced: int, changed: list[int]) -> None:
        counts, entries, ordered, floor = self._counts, self._entries, self._sorted, self._floor
        may_merge = self._may_merge
        for moved in changed:
            if moved in entries:
                del ordered[bisect_left(ordered, entries.pop(moved))]
            if counts.get(moved, 0) >= floor and (not may_merge or may_merge(moved)):
                entries[moved] = entry = self._entry(moved)
                insort(ordered, entry)

    def _set_floor(self, fewest: int) -> None:
        def choose_floor(counts: Totals) -> int:
            # A share of all pairs, so that counting them is paid for by the merges that it allows.
            wanted = max(fewest, len(counts) // 20)
            lowest = int(np.partition(counts, -wanted)[-wanted]) if len(counts) >= wanted else 0
            self._floor = max(self._least, lowest)
            return 1 if self._keeps_rare_pairs else self._floor

        self._index.set_floor(choose_floor)
        frequent = [pair for pair, count in self._counts.items() if count >= self._floor]
        allowed = filter(self._may_merge, frequent) if self._may_merge else frequent
        self._entries = {pair: self._entry(pair) for pair in allowed}
        self._sorted = sorted(self._entries.values())
        self._most_sorted = 4 * max(fewest, len(frequent))

    def _entry(self, pair: int) -> tuple[int, Any, Candidate]:
        count = self._counts[pair]
        fields = pair >> SHIFT, pair & RIGHT, count, None, None, None
        return count, self._tie_key(pair), tuple.__new__(Candidate, fields)  # twice as fast

"""WordPiece's two scores, which depend on how frequent the pair's halves are too.

A merge makes its halves rarer, which raises the score of every other pair that holds one. So a
lazy heap would be wrong; all those pairs are scored again, together, in NumPy.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tokenviz.training.bpe.pairs import RIGHT, SHIFT, PairIndex
from tokenviz.training.bpe.ranking import Choice
from tokenviz.training.events import RUNNERS_UP, Candidate

Floats = NDArray[np.float64]
Slots = NDArray[np.intp]  # indexes alone, so 32 bits are enough; pairs and counts are wider

# Likelihoods this close are equal but for rounding, such as 2 log 2 and log 4.
_SAME_NATS = 1e-9
_SHORTLIST = 48
_LOWEST = float(np.finfo(np.float64).min)


def likelihood_gain(uses: Floats, left: Floats, right: Floats, same: Any, total: float) -> Floats:
    """The rise in the corpus's log likelihood, Σ c·log(c) − N·log(N), if a pair is merged.

    The new token gets `uses`; each half loses as many, and so does the corpus's length N.
    """
    halves = np.where(same, _fall(left, 2 * uses), _fall(left, uses) + _fall(right, uses))
    gain: Floats = uses * np.log(uses) + _fall(total, uses) - halves
    return gain


def _fall(count: Floats | float, lost: Floats) -> Floats:
    """How far c·log(c) falls when c loses some, without subtracting two large numbers."""
    rest = count - lost
    fall: Floats = lost * np.log(count) + rest * np.log1p(lost / np.maximum(rest, 1))
    return fall


class ScoreRanking:
    """Each pair has a slot in a set of arrays. A pair that may not merge scores −∞."""

    def __init__(
        self, index: PairIndex, tie_key: Callable[[int], Any], least: int, by_ratio: bool
    ) -> None:
        self._index, self._tie_key = index, tie_key
        self._least, self._by_ratio = max(least, 1), by_ratio
        self._symbol_counts = index.symbol_counts.astype(np.float64)
        self._slots: dict[int, int] = {}
        self._slots_with: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))
        self._pairs = np.zeros(1, np.int64)
        self._counts, self._uses, self._scores = np.zeros(1), np.zeros(1), np.full(1, -np.inf)
        self._bar = np.inf
        self._rescore(self._copy_counts(index.counts))

    def choose(self) -> Choice | None:
        slots = self._shortlist()
        if not len(slots):
            return None
        candidates = self._candidates(slots)
        merits = self._merits(candidates)
        keys = (self._tie_key(c.left << SHIFT | c.right) for c in candidates)
        ranked = sorted(zip(merits, keys, candidates, strict=True), reverse=True)
        winner, *others = [entry[2] for entry in ranked[: RUNNERS_UP + 1]]
        commonest = self._counts[: len(self._slots)].argmax(0, keepdims=True)
        most_frequent = None
        if self._counts[commonest[0]] > winner.count:
            self._rescore(commonest)
            most_frequent = self._candidates(commonest)[0]
        return winner, tuple(others), merits.count(ranked[0][0]) - 1, most_frequent

    def candidate(self, pair: int) -> Candidate:
        slots = np.array([self._slots[pair]], np.intp)
        self._score(slots)  # even if it is too rare for the rule to choose
        (candidate,) = self._candidates(slots)
        self._rescore(slots)
        return candidate

    def update(self, pair: int, token: int, replaced: int, changed: list[int]) -> None:
        left, right = pair >> SHIFT, pair & RIGHT
        self._symbol_counts = _with_room(self._symbol_counts, token, 0)
        for symbol, change in ((left, -replaced), (right, -replaced), (token, replaced)):
            self._symbol_counts[symbol] += change
        self._copy_counts(changed)
        holders = self._slots_with
        self._rescore(np.array(holders[left] + holders[right] + holders[token], np.intp))

    def _copy_counts(self, pairs: Iterable[int]) -> Slots:
        index, known = self._index, self._slots
        pairs = list(pairs)
        for pair in pairs:
            if pair not in known:
                slot = known[pair] = len(known)
                self._slots_with[pair >> SHIFT].append(slot)
                self._slots_with[pair & RIGHT].append(slot)
        self._pairs = _with_room(self._pairs, len(known), 0)
        self._counts = _with_room(self._counts, len(known), 0)
        self._uses = _with_room(self._uses, len(known), 0)
        self._scores = _with_room(self._scores, len(known), -np.inf)
        slots = np.array([known[pair] for pair in pairs], np.intp)
        self._pairs[slots] = pairs
        self._counts[slots] = [index.counts.get(pair, 0) for pair in pairs]
        if not self._by_ratio:
            self._uses[slots] = [index.replacements(p) if p in index.counts else 0 for p in pairs]
        return slots

    def _rescore(self, slots: Slots) -> None:
        self._scores[slots] = -np.inf
        self._score(slots[self._counts[slots] >= self._least])

    def _score(self, slots: Slots) -> None:
        lefts, rights = self._pairs[slots] >> SHIFT, self._pairs[slots] & RIGHT
        left, right = self._symbol_counts[lefts], self._symbol_counts[rights]
        if self._by_ratio:
            self._scores[slots] = self._counts[slots] / (left * right)
        else:
            uses, total = self._uses[slots], self._index.length
            self._scores[slots] = likelihood_gain(uses, left, right, lefts == rights, total)

    def _shortlist(self) -> Slots:
        """The best pairs, and all that tie with them.

        A shorter corpus lowers every gain, so a stored score is never too low: only those over the
        bar need bringing up to date.
        """
        scores = self._scores[: len(self._slots)]
        while True:
            slots = np.flatnonzero(scores >= self._just_under(self._bar))
            self._rescore(slots)
            if np.count_nonzero(scores[slots] >= self._bar) > RUNNERS_UP or self._bar == _LOWEST:
                break
            self._bar = _nth_best(scores, _SHORTLIST)
        if len(slots) > 4 * _SHORTLIST:
            self._bar = _nth_best(scores[slots], _SHORTLIST)
        return slots[scores[slots] >= self._just_under(_nth_best(scores[slots], RUNNERS_UP + 1))]

    def _just_under(self, score: float) -> float:
        if score == _LOWEST:
            return score
        return score * (1 - 1e-14) if self._by_ratio else score - _SAME_NATS

    def _candidates(self, slots: Slots) -> list[Candidate]:
        lefts, rights = self._pairs[slots] >> SHIFT, self._pairs[slots] & RIGHT
        counts = (self._counts[slots], self._symbol_counts[lefts], self._symbol_counts[rights])
        count, left, right = (column.astype(np.int64).tolist() for column in counts)
        scores = self._scores[slots].tolist()
        return list(map(Candidate, lefts.tolist(), rights.tolist(), count, scores, left, right))

    def _merits(self, candidates: list[Any]) -> list[Any]:
        """The scores in a form that is equal exactly when the true scores are equal."""
        if self._by_ratio:  # in whole numbers, with more binary places than two ratios can share
            return [(c.count << 256) // (c.left_count * c.right_count) for c in candidates]
        best = max(c.score for c in candidates)
        return [best if c.score >= best - _SAME_NATS else c.score for c in candidates]


def _nth_best(scores: Floats, n: int) -> float:
    return max(float(np.partition(scores, -n)[-n]), _LOWEST) if len(scores) >= n else _LOWEST


def _with_room(values: NDArray[Any], index: int, fill: float) -> NDArray[Any]:
    if index < len(values):
        return values
    return np.pad(values, (0, 2 * index + 1 - len(values)), constant_values=fill)

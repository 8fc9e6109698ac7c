"""The exact rule: fixed probabilities, and each step removes the piece with the lowest loss.

It decides as `tokenviz.textbook.unigram` does, but caches every split that it has computed, and
computes a split again only when one of its pieces is removed.
"""

import math
from collections import Counter
from collections.abc import Mapping
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from tokenviz.core import limits
from tokenviz.core.tokens import Piece
from tokenviz.models.unigram import Edge, Unigram
from tokenviz.training.choices import Chooser
from tokenviz.training.events import (
    RUNNERS_UP,
    Events,
    Finding,
    Findings,
    Prune,
    RemovalReason,
    StopReason,
)
from tokenviz.training.unigram.chosen import reordered
from tokenviz.training.unigram.seeds import Seeds

_TIE_DIGITS = 9  # losses that agree this far differ only by rounding


def check_size(words: Mapping[str, int]) -> None:
    limits.EXACT_CORPUS.check(sum(map(len, words)))
    limits.EXACT_WORD.check(max(map(len, words)))


class _Split(NamedTuple):
    pieces: tuple[int, ...]
    score: float


class _Rank(NamedTuple):
    """The lowest is removed first. Ties go to the rarer piece, then to alphabetical order."""

    loss: float
    score: float
    text: str
    piece: int


class _Word:
    """A word's best split, and its best split without each piece of that one."""

    def __init__(self, text: str, count: int, model: Unigram) -> None:
        self.count, self._model = count, model
        self.edges = list(model.lattice(text))
        self.best = _best_split(model, self.edges)
        self.without: dict[int, _Split] = {}

    def remove(self, piece: int) -> None:
        self.edges = [edge for edge in self.edges if edge[0] != piece]
        self.best = self.without.get(piece, self.best)
        self.without = {
            other: split
            for other, split in self.without.items()
            if other in self.best.pieces and piece not in split.pieces
        }

    def loss_without(self, piece: int) -> float:
        if piece not in self.without:
            self.without[piece] = _best_split(self._model, self.edges, without=piece)
        return self.count * (self.best.score - self.without[piece].score)


def _best_split(model: Unigram, edges: list[Edge], without: int | None = None) -> _Split:
    path = model.best_path(edge for edge in edges if edge[0] != without)
    score = 0.0
    for edge in path:  # in Viterbi's own order, so that equal splits get equal scores
        score += edge[3]
    return _Split(tuple(edge[0] for edge in path), score)


class ExactTrainer:
    def __init__(self, seeds: Seeds, first_id: int) -> None:
        limits.EXACT_SEEDS.check(len(seeds.texts))
        self._texts, self._first_id = seeds.texts, first_id
        total = float(seeds.counts.sum())
        self.scores = tuple(math.log(count / total) for count in seeds.counts.tolist())
        self._model = Unigram(tuple(Piece(text.encode()) for text in seeds.texts), self.scores)
        counted = zip(seeds.corpus.words, seeds.corpus.counts.tolist(), strict=True)
        words = [_Word(text, int(count), self._model) for text, count in counted]
        self.loss = math.fsum(-word.count * word.best.score for word in words)
        self.corpus_tokens = sum(word.count * len(word.best.pieces) for word in words)

        self._found_in: list[list[_Word]] = [[] for _ in seeds.texts]
        self._used_by: list[dict[_Word, float]] = [{} for _ in seeds.texts]  # with each one's loss
        self._uses: Counter[int] = Counter()
        for word in words:
            for piece in {edge[0] for edge in word.edges}:
                self._found_in[piece].append(word)
            self._enter(word)
        # Characters have no rank: they always stay. The heap may hold ranks that are out of date.
        self._ranks = {i: self._rank(i) for i, text in enumerate(seeds.texts) if len(text) > 1}
        self._heap = list(self._ranks.values())
        heapify(self._heap)
        self._own_splits: dict[int, _Split] = {}
        self._gone: set[int] = set()

    def train(self, target: int, chooser: Chooser) -> Events:
        for _ in range(len(self._texts) - target):
            ranking, chosen = self._lowest(1 + RUNNERS_UP), None
            if chooser.now:
                everything = [rank.piece for rank in sorted(self._ranks.values())]
                ranking, chosen = reordered(everything, 1, chooser, self._first_id)
            piece, *nearest = ranking[: 1 + RUNNERS_UP]
            reason = RemovalReason.LOW_LOSS if self._uses[piece] else RemovalReason.UNUSED
            reason = RemovalReason.CHOSEN if piece == chosen else reason
            removed = _columns([self._finding(piece, reason)])
            spared = _columns([self._finding(other, None) for other in nearest])
            self._remove(piece)
            yield Prune(removed, spared, self.loss, self.corpus_tokens)
        return StopReason.FULL if len(self._texts) >= target else StopReason.FEW_PIECES

    def _lowest(self, count: int) -> list[int]:
        lowest: dict[int, _Rank] = {}
        while self._heap and len(lowest) < count:
            rank = heappop(self._heap)
            if self._ranks.get(rank.piece) == rank:
                lowest[rank.piece] = rank
        for rank in lowest.values():
            heappush(self._heap, rank)
        return list(lowest)

    def _remove(self, piece: int) -> None:
        self.loss += self._loss_without(piece)
        self._gone.add(piece)
        del self._ranks[piece]
        changed: set[int] = set()
        for word in self._found_in[piece]:
            before = word.best.pieces
            self._withdraw(word)
            word.remove(piece)
            self._enter(word)
            self.corpus_tokens += word.count * (len(word.best.pieces) - len(before))
            changed.update(before, word.best.pieces)
        for other in changed:
            if other in self._ranks and (rank := self._rank(other)) != self._ranks[other]:
                self._ranks[other] = rank
                heappush(self._heap, rank)

    def _enter(self, word: _Word) -> None:
        for piece in word.best.pieces:
            self._uses[piece] += word.count
            if len(self._texts[piece]) > 1:
                self._used_by[piece][word] = word.loss_without(piece)

    def _withdraw(self, word: _Word) -> None:
        for piece in word.best.pieces:
            self._uses[piece] -= word.count
            self._used_by[piece].pop(word, None)

    def _loss_without(self, piece: int) -> float:
        return math.fsum(self._used_by[piece].values())

    def _rank(self, piece: int) -> _Rank:
        loss = round(self._loss_without(piece), _TIE_DIGITS)
        return _Rank(loss, self.scores[piece], self._texts[piece], piece)

    def _finding(self, piece: int, reason: RemovalReason | None) -> Finding:
        split = self._own_splits.get(piece)
        if split is None or not self._gone.isdisjoint(split.pieces):
            edges = [e for e in self._model.lattice(self._texts[piece]) if e[0] not in self._gone]
            split = self._own_splits[piece] = _best_split(self._model, edges, without=piece)
        replacement = tuple(self._first_id + part for part in split.pieces)
        loss, uses = self._loss_without(piece), float(self._uses[piece])
        return Finding(self._first_id + piece, reason, loss, uses, replacement)


def _columns(findings: list[Finding]) -> Findings:
    return Findings(*zip(*findings, strict=True))

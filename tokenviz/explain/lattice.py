"""Unigram's evidence: every piece that fits in a word, and the paths that they form."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from tokenviz.core.tokens import Piece
from tokenviz.explain.evidence import Evidence, Symbol, symbols_of
from tokenviz.models.base import DROPPED
from tokenviz.models.unigram import Edge, Unigram

SAME_SCORE = 1e-9  # nats: closer than this, two sums differ by rounding alone
_NEARLY_ALL = math.nextafter(1, 0)  # a path that has rivals never rounds up to certainty


class Path(NamedTuple):
    edges: tuple[Edge, ...]
    symbols: tuple[Symbol, ...]
    score: float  # the log probability: the sum of its pieces' scores
    share: float  # of the probability of all paths together


class _Trail(NamedTuple):
    """A path so far, as its last edge and a link to the rest."""

    score: float
    last: Edge | None
    before: "_Trail | None"

    def edges(self) -> tuple[Edge, ...]:
        edges, trail = [], self
        while trail.last and trail.before:
            edges.append(trail.last)
            trail = trail.before
        return tuple(reversed(edges))


@dataclass(frozen=True)
class Lattice(Evidence):
    model: Unigram
    edges: tuple[Edge, ...]
    best_edges: tuple[Edge, ...]

    @classmethod
    def record(cls, model: Unigram, word: str) -> Self:
        data, edges = word.encode(), tuple(model.lattice(word))
        best = tuple(model.best_path(edges))
        result = symbols_of(model, data, model.spell(word, best))
        return cls(data, 0, len(data), result, model, edges, best)

    @property
    def best(self) -> Path:
        return self.path(self.best_edges)

    def symbol(self, edge: Edge) -> Symbol:
        token, start, end, _ = edge
        return Symbol(None if token == DROPPED else token, Piece(self.word[start:end]), start, end)

    def path(self, edges: Sequence[Edge]) -> Path:
        score = math.fsum(edge[3] for edge in edges)
        symbols = symbols_of(self.model, self.word, self.model.spell(self.word.decode(), edges))
        is_only_path = len(edges) == len(self.edges)
        share = 1.0 if is_only_path else min(math.exp(score - self._log_total), _NEARLY_ALL)
        return Path(tuple(edges), symbols, score, share)

    def paths(self, most: int = 5) -> list[Path]:
        """The path that was taken, then the next best: Viterbi with several paths per position."""
        best_to = {self.start: [_Trail(0.0, None, None)]}
        for end, edges in self.arriving.items():
            extended = (
                _Trail(trail.score + edge[3], edge, trail)
                for edge in edges
                for trail in best_to[edge[1]]
            )
            best_to[end] = heapq.nlargest(most, extended, key=lambda trail: trail.score)
        others = (trail.edges() for trail in best_to[self.end])
        ranked = [self.best_edges, *(edges for edges in others if edges != self.best_edges)]
        return [self.path(edges) for edges in ranked[:most]]

    @cached_property
    def path_count(self) -> int:
        ways = {self.start: 1}
        for end, edges in self.arriving.items():
            ways[end] = sum(ways[edge[1]] for edge in edges)
        return ways[self.end]

    @cached_property
    def arriving(self) -> dict[int, list[Edge]]:
        """The edges that end at each position, from left to right."""
        by_end = defaultdict(list)
        for edge in self.edges:
            by_end[edge[2]].append(edge)
        return dict(sorted(by_end.items()))

    def forward(self, alpha: float = 1.0) -> dict[int, float]:
        """For each position, the log of the sum of probability ** alpha over all paths up to it."""
        totals = {self.start: 0.0}
        for end, edges in self.arriving.items():
            totals[end] = _log_sum([totals[edge[1]] + alpha * edge[3] for edge in edges])
        return totals

    @cached_property
    def _log_total(self) -> float:
        return self.forward()[self.end]

    def excerpt(self, start: int, end: int) -> Self:
        def within(edges: Iterable[Edge]) -> tuple[Edge, ...]:
            return tuple(edge for edge in edges if start <= edge[1] and edge[2] <= end)

        whole = super().excerpt(start, end)
        return replace(whole, edges=within(self.edges), best_edges=within(self.best_edges))


def edge_shares(edges: Sequence[Edge]) -> list[float]:
    """The forward-backward algorithm: for each edge, the share of the paths that go through it.

    The edges are those of a whole word, in the order of their starts.
    """
    end = edges[-1][2]
    forward, backward = {0: 0.0}, {end: 0.0}
    for _, start, stop, score in edges:
        forward[stop] = _log_sum([forward.get(stop, -math.inf), forward[start] + score])
    for _, start, stop, score in reversed(edges):
        backward[start] = _log_sum([backward.get(start, -math.inf), score + backward[stop]])
    return [
        math.exp(forward[start] + score + backward[stop] - forward[end])
        for _, start, stop, score in edges
    ]


def _log_sum(logs: list[float]) -> float:
    top = max(logs)
    return top + math.log(sum(math.exp(value - top) for value in logs))

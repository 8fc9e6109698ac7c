"""Unigram's vocabulary after one step, and how it splits words."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from tokenviz.models.unigram import Edge, Unigram
from tokenviz.training.trace import Trace
from tokenviz.training.unigram.arrays import Floats, PackedWords
from tokenviz.training.unigram.lattice import CorpusLattice
from tokenviz.training.unigram.seeds import Occurrences
from tokenviz.training.working.base import Split
from tokenviz.training.working.search import PieceSearch

_viterbi = Unigram(()).best_path


class ScoredSplit(NamedTuple):
    pieces: Split
    scores: tuple[float, ...]  # each piece's log probability

    @property
    def score(self) -> float:
        return math.fsum(self.scores)


class ScoredPieces:
    """Pieces are named by their index in `Run.pieces`."""

    def __init__(self, run: Trace, step: int) -> None:
        self.scores, self._pieces = run.scores_at(step), run.pieces
        self._index_of = {self._pieces[i].data.decode(): i for i in self.scores}
        self._longest = max(map(len, self._index_of))

    def text(self, piece: int) -> str:
        return self._pieces[piece].data.decode()

    def edges(self, word: str) -> Iterator[Edge]:
        """Every piece in the word, ordered by start and then by end. These count characters."""
        for start in range(len(word)):
            for end in range(start + 1, min(start + self._longest, len(word)) + 1):
                if (piece := self._index_of.get(word[start:end])) is not None:
                    yield piece, start, end, self.scores[piece]

    def best_split(self, word: str, without: int | None = None) -> ScoredSplit:
        path = _viterbi(edge for edge in self.edges(word) if edge[0] != without)
        return self._scored(tuple(edge[0] for edge in path))

    def best_splits(self, word: str, most: int, using: int | None = None) -> list[ScoredSplit]:
        """The most probable splits, or the most probable of those that use one piece."""
        # The paths to each position, kept apart by whether they have used that piece yet.
        paths: dict[tuple[int, bool], list[tuple[float, Split]]] = {(0, using is None): [(0.0, ())]}
        for piece, start, end, score in self.edges(word):
            for has_used in (False, True):
                arrivals = paths.setdefault((end, has_used or piece == using), [])
                for so_far, split in nlargest(most, paths.get((start, has_used), [])):
                    arrivals.append((so_far + score, (*split, piece)))
        return [self._scored(split) for _, split in nlargest(most, paths[len(word), True])]

    def all_splits(self, word: str) -> tuple[int, float]:
        """How many splits a word has, and the logarithm of the sum of their probabilities."""
        ways, forward = [1] + [0] * len(word), [0.0] + [-math.inf] * len(word)
        for _, start, end, score in self.edges(word):
            ways[end] += ways[start]
            forward[end] = float(np.logaddexp(forward[end], forward[start] + score))
        return ways[-1], forward[-1]

    def _scored(self, split: Split) -> ScoredSplit:
        return ScoredSplit(split, tuple(self.scores[piece] for piece in split))

    def expected_uses(self, counts: Mapping[str, int], piece: int) -> dict[str, float]:
        """The trainer's E step, in which each word has its own copy of the piece to count."""
        words = PackedWords(counts)
        found, scores = self._occurrences(words, spare=len(counts))
        owners = np.repeat(np.arange(len(counts), dtype=np.int32), words.lengths)
        row, first_copy = found.suffixes[len(self.text(piece)) - 1], len(self._pieces)
        is_piece = row == piece
        row[is_piece] = first_copy + owners[is_piece]
        scores[first_copy:-1] = self.scores[piece]
        lattice = CorpusLattice(found, words.starts, words.lengths)
        _, expected = lattice.forward_backward(scores, words.counts)
        return dict(zip(words.words, expected[first_copy:-1].tolist(), strict=True))

    def expected_counts(self, counts: Mapping[str, int], pieces: list[int]) -> dict[int, float]:
        words = PackedWords(counts)
        found, scores = self._occurrences(words)
        lattice = CorpusLattice(found, words.starts, words.lengths)
        _, expected = lattice.forward_backward(scores, words.counts)
        return dict(zip(pieces, expected[pieces].tolist(), strict=True))

    def losses(self, counts: Mapping[str, int]) -> dict[str, float]:
        """Each word's part of the corpus's loss, with its probability summed over its splits."""
        words = PackedWords(counts)
        found, scores = self._occurrences(words)
        losses = np.zeros(len(words.words))
        lattice = CorpusLattice(found, words.starts, words.lengths)
        lattice.forward_backward(scores, words.counts, losses)
        return dict(zip(words.words, losses.tolist(), strict=True))

    def uses(self, counts: Mapping[str, int], pieces: Sequence[int]) -> list[dict[str, int]]:
        """For each of these pieces, how often the best splits of each word use it."""
        words = PackedWords(counts)
        found, scores = self._occurrences(words)
        splits = CorpusLattice(found, words.starts, words.lengths).viterbi(scores)
        owners = np.repeat(np.arange(len(counts)), splits.sizes)
        uses = []
        for piece in pieces:
            numbers, repeats = np.unique(owners[splits.pieces == piece], return_counts=True)
            users = map(words.words.__getitem__, numbers.tolist())
            uses.append({w: n * counts[w] for w, n in zip(users, repeats.tolist(), strict=True)})
        return uses

    def _occurrences(self, words: PackedWords, spare: int = 0) -> tuple[Occurrences, Floats]:
        """The pieces that end at each position, and their scores, with some numbers to spare."""
        no_piece = len(self._pieces) + spare
        scores = np.full(no_piece + 1, -np.inf)
        scores[list(self.scores)] = list(self.scores.values())
        return self._search.occurrences(words, no_piece), scores

    @cached_property
    def _search(self) -> PieceSearch:
        return PieceSearch(self._index_of)

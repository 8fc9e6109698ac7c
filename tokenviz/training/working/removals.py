"""Unigram: how much the corpus's loss rises without a piece, by each of the two rules."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from tokenviz.training.trace import Trace
from tokenviz.training.working.base import WordTerm, Working, biggest, ranked_terms
from tokenviz.training.working.scored import ScoredPieces, ScoredSplit


@dataclass(frozen=True, repr=False)
class RemovalWorking(Working):
    """The exact rule. A word contributes its count × ln(best with the piece / best without it)."""

    splits: Mapping[str, tuple[ScoredSplit, ScoredSplit]]  # of each word shown: with, and without
    # If no word uses the piece: the best splits of a few words that hold its text.
    passed_over: Mapping[str, ScoredSplit]


@dataclass(frozen=True, repr=False)
class EstimateWorking(Working):
    """The approximate rule. Each use of the piece contributes the same estimated loss."""

    splits: Mapping[str, ScoredSplit]  # the best split of each word that is shown
    passed_over: Mapping[str, ScoredSplit]
    uses: int  # in the best splits of the corpus
    use_terms: tuple[WordTerm, ...]
    replacement: ScoredSplit  # the best split of the piece's own text without it
    part_uses: tuple[int, ...]  # of each piece of the replacement; none if the piece is unused
    corpus_tokens: int

    @property
    def tokens_after(self) -> int:
        return self.corpus_tokens + self.uses * (len(self.replacement.pieces) - 1)

    @property
    def uses_by_word(self) -> Working:
        """The first stage by itself: a sum whose contributions are uses, and not losses."""
        return replace(self, total=self.uses, terms=self.use_terms)


def removal_working(run: Trace, step: int, piece: int) -> RemovalWorking:
    known = ScoredPieces(run, step - 1)
    text = known.text(piece)
    best = {word: known.best_split(word) for word in run.words if text in word}
    both = {
        word: (split, known.best_split(word, without=piece))
        for word, split in best.items()
        if piece in split.pieces
    }
    # Where two splits tie, rounding could leave a loss just below 0.
    rises = {w: run.words[w] * max(old.score - new.score, 0.0) for w, (old, new) in both.items()}
    terms = ranked_terms(run.words, rises.items())
    splits = {term.word: both[term.word] for term in biggest(terms)}
    others = {} if terms else _passed_over(run, known, text)
    return RemovalWorking(run, step, (piece,), math.fsum(rises.values()), terms, splits, others)


def estimate_working(run: Trace, step: int, piece: int) -> EstimateWorking:
    known, tokens = ScoredPieces(run, step - 1), run.corpus_tokens[step - 1]
    text = known.text(piece)
    replacement = known.best_split(text, without=piece)
    (by_word,) = known.uses(_holding(run, [text]), [piece])
    uses, per_use, part_uses = sum(by_word.values()), 0.0, list[int]()
    if uses:
        holders = _holding(run, [known.text(part) for part in replacement.pieces])
        part_uses = [sum(found.values()) for found in known.uses(holders, replacement.pieces)]
        tokens_after = tokens + uses * (len(part_uses) - 1)
        without = math.fsum(math.log((part + uses) / tokens_after) for part in part_uses)
        per_use = math.log(uses / tokens) - without
    # The words are ranked by their uses, because an estimate can be negative.
    by_uses = ranked_terms(run.words, by_word.items())
    terms = tuple(term._replace(contribution=term.contribution * per_use) for term in by_uses)
    splits = {term.word: known.best_split(term.word) for term in biggest(terms)}
    others = {} if terms else _passed_over(run, known, text)
    details = splits, others, uses, by_uses, replacement, tuple(part_uses), tokens
    return EstimateWorking(run, step, (piece,), uses * per_use, terms, *details)


def _holding(run: Trace, texts: list[str]) -> dict[str, int]:
    return {word: run.words[word] for text in set(texts) for word in run.words if text in word}


def _passed_over(run: Trace, known: ScoredPieces, text: str) -> dict[str, ScoredSplit]:
    holders = biggest(ranked_terms(run.words, _holding(run, [text]).items()))
    return {term.word: known.best_split(term.word) for term in holders}

"""Unigram: where a piece's probability comes from, at the start and in an EM pass."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tokenviz.training.trace import Trace
from tokenviz.training.unigram import em
from tokenviz.training.working.base import MOST_SHOWN, Working, biggest, ranked_terms
from tokenviz.training.working.scored import ScoredPieces, ScoredSplit

LONGEST_DIVIDED = 40  # characters of a word whose splits are listed
_ALL_SPLITS = 8  # a word with more splits lists only the best ones
_BEST_SPLITS = 3
_FEW_PIECES = 40
_NEGLIGIBLE = 1e-15  # a probability that plain EM may have raised to its floor


class SplitShare(NamedTuple):
    split: ScoredSplit
    share: float  # of the word's count


class Division(NamedTuple):
    """A word's count, divided among its splits in proportion to their probabilities."""

    shares: tuple[SplitShare, ...]  # the most probable first
    splits: int  # how many the word has, listed or not
    score: float  # the logarithm of the sum of all their probabilities


@dataclass(frozen=True, repr=False)
class SeedWorking(Working):
    """The contributions add up to the piece's count. `total` is its first probability."""

    weight: int  # the piece's length; but 1 under the exact rule, or if the user chose the seeds
    all_weighted: int  # the same product, added up over all pieces


@dataclass(frozen=True, repr=False)
class EmWorking(Working):
    """`total` is the piece's expected count, from which the pass makes its new probability."""

    divisions: Mapping[str, Division]  # of the words that are shown, unless they are very long
    before: float
    after: float | None  # None if the pass removed the piece
    all_counts: float | None  # what the M step divides by; None if that didn't decide `after`
    expected: Mapping[int, float]  # of every piece that stays, if there are only a few


@dataclass(frozen=True, repr=False)
class LossWorking(Working):
    """`total` is the corpus's loss. A word contributes its count × −ln(its probability)."""

    splits: Mapping[str, ScoredSplit]  # the best split of each word that is shown


def seed_working(run: Trace, piece: int) -> SeedWorking:
    found, chance_of = _occurrences(run, piece), run.scoring_at(0).probabilities
    # The first seed is a character, whose weight is 1 under either rule. That gives the sum.
    character = int(run.scoring_at(0).pieces[0])
    all_weighted = round(sum(_occurrences(run, character).values()) / chance_of(character).item())
    probability = chance_of(piece).item()
    weight = round(probability * all_weighted / sum(found.values()))
    terms = ranked_terms(run.words, found.items())
    return SeedWorking(run, 0, (piece,), probability, terms, weight, all_weighted)


def _occurrences(run: Trace, piece: int) -> dict[str, int]:
    text = run.pieces[piece].data.decode()
    starts = re.compile(f"(?={re.escape(text)})")  # occurrences may overlap
    return {w: count * len(starts.findall(w)) for w, count in run.words.items() if text in w}


def em_working(run: Trace, step: int, piece: int) -> EmWorking:
    known = ScoredPieces(run, step - 1)
    text = known.text(piece)
    expected = known.expected_uses({w: n for w, n in run.words.items() if text in w}, piece)
    terms, total = ranked_terms(run.words, expected.items()), math.fsum(expected.values())
    divisions = {
        term.word: divide(known, term.word, term.count, piece)
        for term in biggest(terms)
        if len(term.word) <= LONGEST_DIVIDED
    }
    after = all_counts = None
    if run.removed_at.get(piece) != step:
        after = float(run.scoring_at(step).probabilities(piece))
        all_counts = _all_counts(run, total, after)
    before = math.exp(known.scores[piece])
    staying = run.scoring_at(step).pieces
    is_few = len(staying) <= _FEW_PIECES and len(run.words) <= MOST_SHOWN
    every = known.expected_counts(run.words, staying.tolist()) if is_few else {}
    details = divisions, before, after, all_counts, every
    return EmWorking(run, step, (piece,), total, terms, *details)


def loss_working(run: Trace, step: int) -> LossWorking:
    known = ScoredPieces(run, step)
    if run.options.prune == "exact":  # this rule counts only each word's best split
        losses = {word: -count * known.best_split(word).score for word, count in run.words.items()}
    else:
        losses = known.losses(run.words)
    terms = ranked_terms(run.words, losses.items())
    splits = {term.word: known.best_split(term.word) for term in biggest(terms)}
    return LossWorking(run, step, (), math.fsum(losses.values()), terms, splits)


def divide(known: ScoredPieces, word: str, count: int, piece: int | None = None) -> Division:
    """Of many splits, list the best ones that use the piece, and the best one of all."""
    ways, score = known.all_splits(word)
    if ways <= _ALL_SPLITS:
        splits = known.best_splits(word, ways)
    else:
        wanted = [*known.best_splits(word, 1), *known.best_splits(word, _BEST_SPLITS, piece)]
        splits = list(dict.fromkeys(wanted))
    shares = (SplitShare(split, count * math.exp(split.score - score)) for split in splits)
    return Division(tuple(shares), ways, score)


def _all_counts(run: Trace, expected: float, probability: float) -> float | None:
    """Solve the M step's formula for its total. Adding that up again would need every word."""
    if run.options.em == "plain":
        return expected / probability if probability > _NEGLIGIBLE else None
    wanted = discounted(max(expected, em.RARE_BELOW)) / probability
    total = wanted + 0.5
    for _ in range(20):  # discounted(x) is nearly x − 0.5, so each correction is nearly exact
        total += wanted - discounted(total)
    return total


def discounted(count: float) -> float:
    """What Bayesian EM makes of a count: exp(digamma(count)), or about count − 0.5."""
    return float(np.exp(em.digamma(np.array(count))))

"""BPE and WordPiece: a pair's count and score, and the corpus's length."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tokenviz.training.bpe.layout import BOUNDARY
from tokenviz.training.bpe.pairs import SHIFT
from tokenviz.training.events import Candidate, Merge
from tokenviz.training.follow import first_pairs
from tokenviz.training.trace import Trace
from tokenviz.training.unigram.arrays import Ints
from tokenviz.training.wordpiece.ranking import likelihood_gain
from tokenviz.training.working.base import Split, WordTerm, Working, biggest, ranked_terms


@dataclass(frozen=True, repr=False)
class PairWorking(Working):
    """The contributions add up to the pair's count. `total` is that count, or else the score."""

    splits: Mapping[str, Split]  # of the words that are shown
    score: str  # "frequency", "ratio" or "likelihood"
    replaceable: int  # less than the count where the pair overlaps itself, as in "aaa"
    part_counts: tuple[int, int] | None  # how often each half occurs, if the score needs that
    corpus_tokens: int
    language: str | None  # parity-aware BPE counts the words of one language


@dataclass(frozen=True, repr=False)
class LengthWorking(Working):
    """For a step that merges nothing: `total` is the corpus's length in tokens."""

    splits: Mapping[str, Split]


class _SplitWords:
    """Some words as the trainer held them after a step, end to end."""

    def __init__(self, run: Trace, step: int, counts: Mapping[str, int]) -> None:
        self.counts, self.words = counts, list(counts)
        self.ids: Ints = np.array([BOUNDARY])
        if counts:
            index = first_pairs(run, counts)
            for merge in run.events[:step]:
                if isinstance(merge, Merge):
                    pair = merge.winner.left << SHIFT | merge.winner.right
                    if pair in index.counts:
                        index.merge(pair, merge.token)
            self.ids = index.tokens()
        self._boundaries = np.flatnonzero(self.ids == BOUNDARY)

    def terms(self, positions: Ints) -> tuple[WordTerm, ...]:
        """Each of these positions contributes the count of the word that it is in."""
        owners = np.searchsorted(self._boundaries, positions) - 1
        numbers, repeats = np.unique(owners, return_counts=True)
        found = zip(map(self.words.__getitem__, numbers.tolist()), repeats.tolist(), strict=True)
        return ranked_terms(self.counts, ((w, times * self.counts[w]) for w, times in found))

    def weight(self, positions: Ints) -> int:
        owners = np.searchsorted(self._boundaries, positions) - 1
        return int(np.array(list(self.counts.values()), np.int64)[owners].sum())

    def splits(self, terms: tuple[WordTerm, ...]) -> dict[str, Split]:
        splits = {}
        for term in biggest(terms):
            number = self.words.index(term.word)
            before, after = self._boundaries[number : number + 2]
            splits[term.word] = tuple(self.ids[before + 1 : after].tolist())
        return splits


def listed_pairs(run: Trace, step: int) -> list[Candidate]:
    """The candidates that the replay lists at a step, the winner first."""
    if (merge := _deciding_merge(run, step)) is None:
        return []
    return [merge.winner, *merge.runners_up, *filter(None, [merge.most_frequent])]


def state_of(run: Trace, step: int) -> int:
    """A merge's pairs are counted before it. Any other step shows the pairs that it leaves."""
    return step - 1 if step and isinstance(run.events[step - 1], Merge) else step


def pair_working(run: Trace, step: int, left: int, right: int) -> PairWorking:
    state, merge = state_of(run, step), _deciding_merge(run, step)
    language = merge.language if merge else None
    counts = _counted_words(run, state, language)
    data = run.pieces[left].data + run.pieces[right].data
    held = _SplitWords(run, state, {w: n for w, n in counts.items() if data in w.encode()})
    positions = np.flatnonzero((held.ids[:-1] == left) & (held.ids[1:] == right))
    terms, count = held.terms(positions), held.weight(positions)
    replaceable = held.weight(_without_overlaps(positions)) if left == right else count

    score = run.options.score if run.algorithm.uses("score") else "frequency"
    total: float = count
    parts, length = None, run.corpus_tokens[state]
    if score != "frequency" and count:
        parts = _part_counts(run, step, left, right)
        if score == "ratio":
            total = count / (parts[0] * parts[1])
        else:
            uses, left_count, right_count = np.array([[replaceable], parts[:1], parts[1:]], float)
            total = likelihood_gain(uses, left_count, right_count, left == right, length).item()
    details = held.splits(terms), score, replaceable, parts, length, language
    return PairWorking(run, step, (left, right), total, terms, *details)


def length_working(run: Trace, step: int) -> LengthWorking:
    held = _SplitWords(run, step, run.words_at(step))
    positions = np.flatnonzero(held.ids != BOUNDARY)
    terms = held.terms(positions)
    return LengthWorking(run, step, (), held.weight(positions), terms, held.splits(terms))


def _deciding_merge(run: Trace, step: int) -> Merge | None:
    state = state_of(run, step)
    event = run.events[state] if state < run.steps else None
    return event if isinstance(event, Merge) else None


def _counted_words(run: Trace, state: int, language: str | None) -> Mapping[str, int]:
    for one in run.languages:
        if one.name == language:
            return {word: count * one.weight for word, count in one.words.items()}
    return run.words_at(state)


def _without_overlaps(positions: Ints) -> Ints:
    """A merge works from left to right, so of the two pairs in "aaa" it replaces the first."""
    kept: list[int] = []
    for position in positions.tolist():
        if not kept or position > kept[-1] + 1:
            kept.append(position)
    return np.array(kept, np.intp)


def _part_counts(run: Trace, step: int, left: int, right: int) -> tuple[int, int]:
    for pair in listed_pairs(run, step):
        if pair[:2] == (left, right) and pair.left_count and pair.right_count:
            return pair.left_count, pair.right_count
    state = state_of(run, step)
    held = _SplitWords(run, state, run.words_at(state))
    first, second = (held.weight(np.flatnonzero(held.ids == half)) for half in (left, right))
    return first, second

"""Draw words at random until they make a fair question.

A seed must give the same question everywhere. So every decision here uses whole numbers or
fractions, and the only source of chance is `Random.random`, which Python promises never to change.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import prod
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from tokenviz.core.errors import InputError
from tokenviz.textbook import bpe, wordpiece

MERGES = {"bpe": 4, "wordpiece": 3}
_PIECES = 4  # that Unigram has besides its letters
_COUNTS = range(2, 10)
_CLEAR_LEAD = Fraction(21, 20)  # so that rounding on a calculator can't change a winner

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Question:
    algorithm: str
    counts: dict[str, int]
    unseen: str  # the word to encode at the end
    pieces: tuple[str, ...] = ()  # Unigram's seed vocabulary, besides the letters
    to_split: str = ""  # the corpus word whose Viterbi path is asked for

    def options(self, algorithm: str) -> dict[str, Any]:
        """Keywords for `train`, which need not be for the question's own algorithm."""
        shared = {"pre_tokenizer": "whitespace"}
        if algorithm in MERGES:
            score = {"score": "ratio"} if algorithm == "wordpiece" else {}
            merging = {"base": "chars", "min_frequency": 1, "merges": MERGES[algorithm]}
            return shared | merging | score
        letters = sorted(set("".join(self.counts)))
        seeds = {"seed_pieces": [*letters, *self.pieces]} if self.pieces else {}
        size = len(letters) + _PIECES  # one piece is removed, and the unknown token is added
        return shared | seeds | {"prune": "exact", "byte_fallback": False, "vocab_size": size}


def draw_question(algorithm: str, seed: int) -> Question:
    if not isinstance(algorithm, str) or algorithm not in _ATTEMPTS:
        raise InputError(f"algorithm must be one of {', '.join(_ATTEMPTS)}, not {algorithm!r:.60}.")
    chance = Random(f"{algorithm} {seed}")
    while (question := _ATTEMPTS[algorithm](chance)) is None:
        pass
    return question


def _try_bpe(chance: Random) -> Question | None:
    counts = _corpus(chance, words=5)
    words = {tuple(word): count for word, count in counts.items()}
    if len("".join(counts)) not in (19, 20) or len(bpe.count_pairs(words)) not in (8, 9, 10):
        return None
    merges = []
    for _ in range(MERGES["bpe"]):
        if (best := _clear_winner(bpe.count_pairs(words))) is None:
            return None
        words = {bpe.merge(word, best): count for word, count in words.items()}
        merges.append(best)
    tokens = [left + right for left, right in merges]
    needs_adding = sum(sum(token in word for word in counts) > 1 for token in tokens)
    if needs_adding < 3 or all(len(token) == 2 for token in tokens):
        return None
    unseen = [w for w in _spelled_from(counts) if 1 < len(bpe.encode(w, merges)) <= len(w) - 2]
    return Question("bpe", counts, _pick(chance, unseen)) if unseen else None


def _try_wordpiece(chance: Random) -> Question | None:
    counts = _corpus(chance, words=4)
    words = wordpiece.spell(counts)
    if len("".join(counts)) not in (15, 16) or len(bpe.count_pairs(words)) not in (7, 8):
        return None
    merges = []
    for _ in range(MERGES["wordpiece"]):
        if (best := _clear_winner(wordpiece.score_pairs(words, "ratio"))) is None:
            return None
        words = wordpiece.merge(words, best)
        merges.append(best)
    vocabulary = wordpiece.vocabulary_of(counts, merges)
    unseen = [w for w in _spelled_from(counts) if 1 < len(wordpiece.encode(w, vocabulary)) < len(w)]
    return Question("wordpiece", counts, _pick(chance, unseen)) if unseen else None


def _try_unigram(chance: Random) -> Question | None:
    counts = _corpus(chance, words=4)
    if len("".join(counts)) not in (15, 16):
        return None
    pairs = sorted({word[at : at + 2] for word in counts for at in range(len(word) - 1)})
    pieces = tuple(sorted(_several(chance, pairs, _PIECES)))
    seen = Counter[str]()
    for word, count in counts.items():
        seen.update({piece: count for piece in (*word, *pieces) if piece in word})
    chances = {piece: Fraction(count, seen.total()) for piece, count in seen.items()}
    splits = {word: _splits(word, chances) for word in counts}
    best = {word: max(ways, key=ways.__getitem__) for word, ways in splits.items()}
    # Every piece is in use, so that no removal is free and each one has to be worked out.
    uses = [piece for split in best.values() for piece in split if piece in pieces]
    to_split = [word for word, ways in splits.items() if len(ways) in (5, 6)]
    if set(uses) != set(pieces) or len(uses) > _PIECES + 2 or not to_split:
        return None
    if not all(_all_differ(ways.values()) for ways in splits.values()):
        return None

    def likelihood_without(piece: str) -> Fraction:
        """The corpus's probability. The loss is minus its logarithm."""
        each = (
            max(p for split, p in ways.items() if piece not in split) ** counts[word]
            for word, ways in splits.items()
        )
        return prod(each, start=Fraction(1))

    removed = _clear_winner({piece: likelihood_without(piece) for piece in pieces}, lead=2)
    if removed is None:
        return None
    del chances[removed]
    others = {word: _splits(word, chances).values() for word in _spelled_from(counts)}
    unseen = [word for word, ways in others.items() if len(ways) == 3 and _all_differ(ways)]
    if not unseen:
        return None
    return Question("unigram", counts, _pick(chance, unseen), pieces, _pick(chance, to_split))


_ATTEMPTS: dict[str, Callable[[Random], Question | None]] = {
    "bpe": _try_bpe,
    "unigram": _try_unigram,
    "wordpiece": _try_wordpiece,
}


def _corpus(chance: Random, words: int) -> dict[str, int]:
    """Words with different counts. Each word shares a pair of letters with an earlier one."""
    chosen = [_pick(chance, _words())]
    while len(chosen) < words:
        word = _pick(chance, _neighbours(_pick(chance, chosen)) or _words())
        if word in chosen:  # a few words are each other's only neighbours
            word = _pick(chance, _words())
        chosen += [] if word in chosen else [word]
    return dict(zip(sorted(chosen), _several(chance, _COUNTS, words), strict=True))


@cache
def _words() -> list[str]:
    """No word repeats a letter, so no pair can overlap itself or occur twice in one word."""
    return Path(__file__).with_name("words.txt").read_text("utf-8").split()


@cache
def _neighbours(word: str) -> list[str]:
    pairs = [left + right for left, right in pairwise(word)]
    return [other for pair in pairs for other in _words() if pair in other and other != word]


def _spelled_from(counts: Collection[str]) -> Iterator[str]:
    """The other words of four or five letters that need no unknown token."""
    letters = set("".join(counts))
    return (w for w in _words() if len(w) > 3 and letters.issuperset(w) and w not in counts)


def _splits(word: str, chances: Mapping[str, Fraction]) -> dict[tuple[str, ...], Fraction]:
    """Every split of a word, with its probability."""
    if not word:
        return {(): Fraction(1)}
    return {
        (piece, *rest): chances[piece] * chance
        for piece in (word[:end] for end in range(1, len(word) + 1))
        if piece in chances
        for rest, chance in _splits(word[len(piece) :], chances).items()
    }


def _clear_winner(scores: Mapping[_Item, Any], lead: Fraction | int = _CLEAR_LEAD) -> _Item | None:
    first, second, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
    return first if scores[first] >= lead * scores[second] else None


def _all_differ(scores: Collection[Fraction]) -> bool:
    return all(higher >= _CLEAR_LEAD * lower for lower, higher in pairwise(sorted(scores)))


def _pick(chance: Random, items: Sequence[_Item]) -> _Item:
    return items[int(chance.random() * len(items))]


def _several(chance: Random, items: Sequence[_Item], how_many: int) -> list[_Item]:
    return sorted(items, key=lambda _: chance.random())[:how_many]

"""Unigram training by the exact rule: start big, and keep removing the least useful piece."""

from collections import Counter
from collections.abc import Collection, Mapping
from math import fsum, inf, log


def train(
    word_counts: Mapping[str, int], vocab_size: int, seeds: Collection[str] | None = None
) -> list[tuple[str, float]]:
    """Each removed piece with its loss, in order. The seeds that remain are the vocabulary."""
    scores = seed_scores(word_counts, seeds)
    removed = []
    while len(scores) > vocab_size:
        # Characters stay, so that every word can still be spelled.
        losses = {p: loss_without(p, word_counts, scores) for p in scores if len(p) > 1}
        if not losses:
            break
        # If losses are equal, remove the rarer piece, and then the first in alphabetical order.
        piece = min(losses, key=lambda p: (round(losses[p], 9), scores[p], p))
        removed.append((piece, losses[piece]))
        del scores[piece]
    return removed


def encode(word: str, scores: Mapping[str, float]) -> tuple[str, ...]:
    """Viterbi: encode("hug", {"h": -2, "u": -2, "g": -2, "ug": -3}) == ("h", "ug")"""
    # best[end] is the most probable split of word[:end], with its log probability.
    best: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
    for end in range(1, len(word) + 1):
        splits = [
            (score + scores.get(word[start:end], -inf), (*pieces, word[start:end]))
            for start, (score, pieces) in enumerate(best)
        ]
        best.append(max(splits, key=lambda split: split[0]))
    return best[-1][1]


def seed_scores(
    word_counts: Mapping[str, int], seeds: Collection[str] | None = None
) -> dict[str, float]:
    """Each seed's log probability. Without `seeds`, every substring is a seed."""
    counts: Counter[str] = Counter()
    for word, count in word_counts.items():
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1):
                if seeds is None or end - start == 1 or word[start:end] in seeds:
                    counts[word[start:end]] += count
    return {piece: log(count / counts.total()) for piece, count in counts.items()}


def loss_without(piece: str, word_counts: Mapping[str, int], scores: Mapping[str, float]) -> float:
    """How much log probability the corpus loses when its words must do without this piece."""
    others = {other: score for other, score in scores.items() if other != piece}
    return fsum(
        count * (best_score(word, scores) - best_score(word, others))
        for word, count in word_counts.items()
    )


def best_score(word: str, scores: Mapping[str, float]) -> float:
    """The log probability of the word's most probable split."""
    return sum(scores.get(piece, -inf) for piece in encode(word, scores))

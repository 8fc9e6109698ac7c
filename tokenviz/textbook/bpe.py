"""BPE: merge the most frequent pair of neighbours, again and again."""

from collections import Counter
from itertools import pairwise

Word = tuple[str, ...]
Pair = tuple[str, str]


def train(word_counts: dict[str, int], merges: int, tie_break: str = "lowest_id") -> list[Pair]:
    """train({"hug": 10, "pug": 5}, 2) == [("u", "g"), ("h", "ug")]"""
    words = {tuple(word): count for word, count in word_counts.items()}
    vocabulary = sorted({symbol for word in words for symbol in word})
    learned: list[Pair] = []
    while len(learned) < merges and (pairs := count_pairs(words)):
        most = max(pairs.values())
        tied = [pair for pair, count in pairs.items() if count == most]  # in the order first seen
        best = break_tie(tied, tie_break, vocabulary)
        words = {merge(word, best): count for word, count in words.items()}
        vocabulary.append(best[0] + best[1])
        learned.append(best)
    return learned


def encode(word: str, merges: list[Pair]) -> Word:
    """Repeat the merges in order: encode("bug", [("u", "g"), ("h", "ug")]) == ("b", "ug")"""
    symbols = tuple(word)
    for pair in merges:
        symbols = merge(symbols, pair)
    return symbols


def count_pairs(words: dict[Word, int]) -> Counter[Pair]:
    """Every neighbouring pair counts, so "aaa" holds a+a twice."""
    pairs: Counter[Pair] = Counter()
    for word, count in words.items():
        for pair in pairwise(word):
            pairs[pair] += count
    return pairs


def merge(word: Word, pair: Pair) -> Word:
    """From left to right: merge(("a", "a", "a"), ("a", "a")) == ("aa", "a")"""
    merged: list[str] = []
    for symbol in word:
        if merged and (merged[-1], symbol) == pair:
            merged[-1] += symbol
        else:
            merged.append(symbol)
    return tuple(merged)


def break_tie(tied: list[Pair], rule: str, vocabulary: list[str]) -> Pair:
    """Any of the tied pairs is a valid choice, and libraries choose differently."""
    return {
        "lowest_id": min(tied, key=lambda pair: [vocabulary.index(half) for half in pair]),
        "first_seen": tied[0],
        "greatest_pair": max(tied),
    }[rule]

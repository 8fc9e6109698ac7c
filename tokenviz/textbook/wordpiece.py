"""WordPiece: BPE's loop, but the pair with the best score merges. "##" marks a word's inside."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise
from math import log

Words = dict[tuple[str, ...], int]
Pair = tuple[str, str]


def train(
    counts: dict[str, int], merges: int, score: str = "likelihood", tie_break: str = "lowest_id"
) -> list[Pair]:
    """train({"to": 4, "ta": 1, "qi": 1}, 1, "ratio") == [("q", "##i")]"""
    words = spell(counts)
    learned: list[Pair] = []
    while len(learned) < merges and (scores := score_pairs(words, score)):
        top = max(scores.values())
        tied = [pair for pair in scores if scores[pair] == top]  # in the order first seen
        best = break_tie(tied, tie_break, vocabulary_of(counts, learned))
        words = merge(words, best)
        learned.append(best)
    return learned


def encode(word: str, vocabulary: list[str]) -> tuple[str, ...]:
    """Longest match first: encode("tot", ["t", "##o", "##t", "to"]) == ("to", "##t")"""
    tokens: list[str] = []
    while word:
        mark = "##" if tokens else ""
        ends = [end for end in range(1, len(word) + 1) if mark + word[:end] in vocabulary]
        if not ends:
            return ("[UNK]",)
        tokens.append(mark + word[: max(ends)])
        word = word[max(ends) :]
    return tuple(tokens)


def spell(counts: dict[str, int]) -> Words:
    return {(word[0], *("##" + c for c in word[1:])): count for word, count in counts.items()}


def vocabulary_of(counts: dict[str, int], merges: list[Pair]) -> list[str]:
    """The single characters, and then one token for each merge."""
    alphabet = sorted(count_symbols(spell(counts)), key=lambda symbol: (len(symbol), symbol))
    return alphabet + [left + right[2:] for left, right in merges]


def score_pairs(words: Words, score: str) -> dict[Pair, float | Fraction]:
    pairs = Counter[Pair]()
    for word, count in words.items():
        for pair in pairwise(word):
            pairs[pair] += count
    if score == "frequency":  # what Hugging Face's trainer does
        return dict(pairs)
    if score == "ratio":  # what the Hugging Face course teaches
        symbols = count_symbols(words)
        return {(a, b): Fraction(n, symbols[a] * symbols[b]) for (a, b), n in pairs.items()}
    # Schuster and Nakajima's idea: try each merge, and see how much the likelihood rises.
    return {pair: round(likelihood(merge(words, pair)) - likelihood(words), 9) for pair in pairs}


def likelihood(words: Words) -> float:
    """The corpus's log probability, if each symbol is as probable as it is frequent."""
    symbols = count_symbols(words)
    return sum(count * log(count / symbols.total()) for count in symbols.values())


def count_symbols(words: Words) -> Counter[str]:
    symbols = Counter[str]()
    for word, count in words.items():
        for symbol in word:
            symbols[symbol] += count
    return symbols


def merge(words: Words, pair: Pair) -> Words:
    merged: Words = {}
    for word, count in words.items():
        symbols: list[str] = []
        for symbol in word:
            if symbols and (symbols[-1], symbol) == pair:
                symbols[-1] += symbol[2:]
            else:
                symbols.append(symbol)
        merged[tuple(symbols)] = count
    return merged


def break_tie(tied: list[Pair], rule: str, vocabulary: list[str]) -> Pair:
    return {
        "lowest_id": min(tied, key=lambda pair: [vocabulary.index(half) for half in pair]),
        "first_seen": tied[0],
        "greatest_pair": max(tied, key=lambda p: (p[0].lstrip("#"), p[1], p[0][0] != "#")),
    }[rule]

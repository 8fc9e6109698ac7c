"""Faster BPE: an index finds the words that a merge changes, and a heap finds the next merge."""

from collections import Counter, defaultdict
from heapq import heappop, heappush
from itertools import pairwise

from tokenviz.textbook.bpe import Pair, Word, encode, merge

__all__ = ["encode", "train"]  # the merges are the same, so encoding is the same too


def train(word_counts: dict[str, int], merges: int) -> list[Pair]:
    """train({"hug": 10, "pug": 5}, 2) == [("u", "g"), ("h", "ug")]"""
    ids = {symbol: i for i, symbol in enumerate(sorted(set("".join(word_counts))))}
    splits: dict[str, Word] = {}
    counts: Counter[Pair] = Counter()
    words_with: defaultdict[Pair, set[str]] = defaultdict(set)  # the pair index
    heap: list[tuple[int, int, int, Pair]] = []  # the highest count first, then the lowest ids

    def update(new_splits: dict[str, Word]) -> None:
        """Count only these words again: subtract their old pairs, and add their new ones."""
        changes: Counter[Pair] = Counter()
        for word, split in new_splits.items():
            for pair in pairwise(splits.get(word, ())):
                changes[pair] -= word_counts[word]
            for pair in pairwise(split):
                changes[pair] += word_counts[word]
                words_with[pair].add(word)
            splits[word] = split
        for pair, change in changes.items():
            counts[pair] += change
            if change and counts[pair]:
                heappush(heap, (-counts[pair], ids[pair[0]], ids[pair[1]], pair))

    update({word: tuple(word) for word in word_counts})
    learned: list[Pair] = []
    while len(learned) < merges and heap:
        negative_count, _, _, best = heappop(heap)
        if -negative_count != counts[best]:
            continue  # A heap can't change an entry, so outdated entries are skipped here.
        ids[best[0] + best[1]] = len(ids)
        update({word: merge(splits[word], best) for word in words_with.pop(best)})
        learned.append(best)
    return learned

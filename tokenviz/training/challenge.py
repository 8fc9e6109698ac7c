"""“Beat BPE”: every pair that could be merged next, and the best merges that there are.

BPE is greedy. It takes the pair that looks best now, which may spoil better merges later.
"""

from typing import NamedTuple

from tokenviz.textbook.bpe import Word, count_pairs, merge
from tokenviz.training.follow import word_histories
from tokenviz.training.trace import Trace

_MOST_WORK = 300_000  # symbols that the search may rewrite, which takes about 0.1 seconds

Indexes = tuple[int, ...]  # in `Run.pieces`


class BestMerges(NamedTuple):
    corpus_tokens: int
    pairs: tuple[Indexes, ...]  # each merge makes a piece that takes the next index


def splits_at(run: Trace, step: int) -> dict[str, Indexes]:
    """How each word of a BPE run's corpus is split after this step."""
    return {
        word: tuple(cut[0] for cut in [cuts for at, cuts in history if at <= step][-1])
        for word, history in word_histories(run, run.words).items()
    }


def pairs_at(run: Trace, step: int) -> list[tuple[Indexes, int]]:
    """Every pair that occurs after this step, with its count. The most frequent is first."""
    counts = count_pairs(_as_symbols(run, step))
    return [(tuple(map(ord, pair)), count) for pair, count in counts.most_common()]


def best_merges(run: Trace, merges: int) -> BestMerges | None:
    """Try every sequence of this many merges. It is None if there are too many to try."""
    first = _as_symbols(run, 0)
    counts, size, work = list(first.values()), sum(map(len, first)), 0
    # Each way to split the corpus that these merges can reach, and one sequence that reaches it.
    reached: dict[tuple[Word, ...], tuple[tuple[str, str], ...]] = {tuple(first): ()}
    for _ in range(merges):
        following = {}
        for words, made in reached.items():
            pairs = count_pairs(dict.fromkeys(words, 1))
            if (work := work + size * len(pairs)) > _MOST_WORK:
                return None
            if not pairs:  # every word is one token already
                following[words] = made
            for pair in pairs:
                following.setdefault(tuple(merge(word, pair) for word in words), (*made, pair))
        reached = following

    def length(words: tuple[Word, ...]) -> int:
        return sum(len(word) * count for word, count in zip(words, counts, strict=True))

    best = min(reached, key=length)
    index_of = {chr(index): index for index in range(len(run.start.pieces))}
    for left, right in reached[best]:
        index_of[left + right] = len(index_of)
    return BestMerges(length(best), tuple((index_of[a], index_of[b]) for a, b in reached[best]))


def _as_symbols(run: Trace, step: int) -> dict[Word, int]:
    """The textbook's functions take strings, so each index is written as one character."""
    return {tuple(map(chr, split)): run.words[word] for word, split in splits_at(run, step).items()}

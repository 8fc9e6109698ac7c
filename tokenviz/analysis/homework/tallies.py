"""The pair counts that a trainer believes in: the correct ones, and several mistaken ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from tokenviz.analysis.homework.conventions import Method
from tokenviz.analysis.homework.segmentation import MERGINGS, Pair, Segmentation


class Tally:
    """Correct counts. Each subclass changes `count` to make one mistake."""

    def __init__(self, corpus: Segmentation) -> None:
        self.corpus = corpus
        self.counts: dict[Pair, int] = {}
        self._by_count: defaultdict[int, set[Pair]] = defaultdict(set)
        self._recount(corpus.counts)

    def count(self, pair: Pair) -> int:
        return self.corpus.counts[pair]

    def first_seen(self, pair: Pair) -> tuple[int, int]:
        """Sorts the pairs as the trainer's dictionary of counts holds them."""
        return 0, min(self.corpus.positions[pair])

    def most_frequent(self) -> tuple[int, set[Pair]]:
        """The highest count, and every pair that has it."""
        highest = max(self._by_count, default=0)
        return highest, self._by_count.get(highest, set())

    def merge(self, pair: Pair) -> None:
        changed = self.corpus.merge(pair)
        self._recount(changed - {pair})
        self._set(pair, self.corpus.counts[pair])  # 0, unless the merge step has a mistake

    def _recount(self, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            self._set(pair, self.count(pair))

    def _set(self, pair: Pair, count: int) -> None:
        if old := self.counts.pop(pair, 0):
            self._by_count[old].remove(pair)
            if not self._by_count[old]:
                del self._by_count[old]
        if count:
            self.counts[pair] = count
            self._by_count[count].add(pair)


class WithoutOverlaps(Tally):
    """Counts a + a once in "aaa", as `str.count` does."""

    def count(self, pair: Pair) -> int:
        if pair[0] != pair[1]:
            return super().count(pair)
        total, overlapping = 0, None
        for position in sorted(self.corpus.positions[pair]):
            if position != overlapping:
                total += self.corpus.weights[position]
                overlapping = self.corpus.following[position]
        return total


class OncePerWord(Tally):
    """Counts a + n once in "banana", as a set of the word's pairs does."""

    def count(self, pair: Pair) -> int:
        corpus = self.corpus
        weights = {corpus.word_at(at): corpus.weights[at] for at in corpus.positions[pair]}
        return sum(weights.values())


class _Stale(Tally):
    """One dictionary of counts lasts the whole training, so its pairs stay in the order added."""

    def __init__(self, corpus: Segmentation) -> None:
        self._added: dict[Pair, tuple[int, int]] = {}  # (step, position)
        super().__init__(corpus)

    def first_seen(self, pair: Pair) -> tuple[int, int]:
        return self._added[pair]

    def _set(self, pair: Pair, count: int) -> None:
        if count and pair not in self._added:
            self._added[pair] = len(self.corpus.made), min(self.corpus.positions[pair])
        super()._set(pair, count)


class NeverRecounted(_Stale):
    """Counts the pairs once, before the first merge."""

    def count(self, pair: Pair) -> int:
        return self.counts.get(pair, 0) if self.corpus.made else super().count(pair)


class NeverLowered(_Stale):
    """Adds the pairs that a merge creates, but keeps the counts of those that it breaks up."""

    def count(self, pair: Pair) -> int:
        return max(self.counts.get(pair, 0), super().count(pair))


class NeverAdded(_Stale):
    """Lowers the counts of the pairs that a merge breaks up, but adds no new pair."""

    def count(self, pair: Pair) -> int:
        return super().count(pair) if pair in self.counts or not self.corpus.made else 0


TALLIES: dict[str, type[Tally]] = {
    "correct": Tally,
    "without_overlaps": WithoutOverlaps,
    "once_per_word": OncePerWord,
    "never_recounted": NeverRecounted,
    "never_lowered": NeverLowered,
    "never_added": NeverAdded,
}


def start(words: Mapping[str, int], method: Method) -> Tally:
    """The method's counts before the first merge."""
    return TALLIES[method.tally](MERGINGS[method.merging](words, method))

"""The merges that a convention expects. They are learned only as far as a submission needs."""

from collections.abc import Mapping, Sequence

from tokenviz.analysis.homework.conventions import Method
from tokenviz.analysis.homework.corpus import words_with
from tokenviz.analysis.homework.evidence import CountedPair, count_pair
from tokenviz.analysis.homework.segmentation import Pair, Segmentation
from tokenviz.analysis.homework.tallies import Tally, start
from tokenviz.analysis.homework.ties import TIE_RULES


class Reference:
    def __init__(self, words: Mapping[str, int], method: Method) -> None:
        self.words, self.method = words, method
        self._tally = start(words, method)
        self._merges: list[Pair] = []
        self._applied = 0  # the last merge waits, so that its step's counts can still be read

    def merge_at(self, step: int) -> Pair | None:
        """The merge at this step, counting from 1, or None if the training ends before it."""
        while len(self._merges) < step:
            if self._applied < len(self._merges):
                self._tally.merge(self._merges[-1])
                self._applied += 1
            if not (pair := self._choice(self._tally)):
                return None
            self._merges.append(pair)
        return self._merges[step - 1]

    def _choice(self, tally: Tally) -> Pair | None:
        count, tied = tally.most_frequent()
        if count < max(self.method.min_frequency, 1):
            return None
        return TIE_RULES[self.method.tie_break].choose(tied, tally, self.method)

    def agreement(self, merges: Sequence[Pair]) -> int:
        """How many of these merges are right before the first wrong one."""
        if merges == self._merges[: len(merges)]:  # most of a class, once one has been checked
            return len(merges)
        wrong = (done for done, pair in enumerate(merges) if pair != self.merge_at(done + 1))
        return next(wrong, len(merges))

    def right_in_turn(self, merges: Sequence[Pair]) -> int:
        """How many of these merges the convention would choose, after the ones before them."""
        tally, right = start(self.words, self.method), 0
        for pair in merges:
            right += pair == self._choice(tally)
            tally.merge(pair)
        return right

    @property
    def why_it_ends(self) -> str:
        if self._tally.counts:
            return f"no pair occurs {self.method.min_frequency:,} times or more"
        return "no pair is left"

    def counted(self, pairs: Sequence[Pair], step: int) -> dict[Pair, CountedPair]:
        """These pairs' true counts at a step that the training has reached."""
        corpus = self._tally.corpus
        if self._applied != step - 1:
            corpus = Segmentation(words_with(pairs, self.words), self.method)
            for merge in self._merges[: step - 1]:
                corpus.merge(merge)
        return {pair: count_pair(pair, corpus) for pair in pairs}

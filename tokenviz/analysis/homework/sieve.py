"""Discard hopeless experiments cheaply, so that only a few are run on a large corpus.

A pair's count comes only from the words that hold its text. So a small excerpt of the corpus gives
the exact counts of a few chosen pairs, and those counts show that most methods can't be the one.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from tokenviz.analysis.homework.conventions import Documents, Method
from tokenviz.analysis.homework.corpus import AssignedCorpus, text_of, words_with
from tokenviz.analysis.homework.segmentation import Pair
from tokenviz.analysis.homework.tallies import Tally, start
from tokenviz.analysis.homework.ties import TIE_RULES

_SMALL_CORPUS = 50_000  # characters; up to here, every experiment is run
_LARGEST_UNSPLIT = 1_000_000  # characters; a text that isn't split takes 120 bytes per character
_LAST_MERGES = 12
_FIRST_MERGES = 200
_CROSSING_SHARE = 0.05


class _Excerpt:
    """The part of the corpus that holds some pairs."""

    def __init__(self, corpus: AssignedCorpus, pairs: Sequence[Pair]) -> None:
        self._corpus, self._pairs = corpus, pairs
        self._words: dict[object, dict[str, int]] = {}

    @cached_property
    def _documents(self) -> Documents:
        return self._corpus.excerpt(self._pairs)

    def after(self, merges: Sequence[Pair], method: Method) -> Tally:
        """The method's counts after these merges. Only those of the chosen pairs are complete."""
        if method.word_rules not in self._words:
            words = method.count_words(self._documents)
            self._words[method.word_rules] = words_with(self._pairs, words)
        tally = start(self._words[method.word_rules], method)
        for pair in merges:
            tally.merge(pair)
        return tally


class Sieve:
    """After `done` of the student's merges, the convention prefers `rival` to their next one."""

    def __init__(
        self,
        corpus: AssignedCorpus,
        convention: Method,
        merges: Sequence[Pair],
        done: int,
        rival: Pair | None,
    ) -> None:
        self._corpus, self._convention = corpus, convention
        self._merges, self._done = merges, done
        self._contest = [merges[done], rival] if rival else [merges[done]]
        self._at_contest = _Excerpt(corpus, self._contest)
        self._at_end = _Excerpt(corpus, merges[-_LAST_MERGES:])

    def allows(self, method: Method, any_tie_rule: bool) -> bool:
        """False if training with this method can't give all of the student's merges."""
        if self._corpus.size <= _SMALL_CORPUS:
            return True
        if self._convention.pipeline.pre_tokenizers and not method.pipeline.pre_tokenizers:
            return self._corpus.size <= _LARGEST_UNSPLIT and self._crosses_words
        # An excerpt can't find the tokens of "keeps_second", which aren't in the text.
        if method.merging == "keeps_second" or not self._corpus.has_stretches_for(method):
            return True
        return self._counts_never_rise(method) and self._wins_contest(method, any_tie_rule)

    @property
    def shows_unsplit_text(self) -> bool:
        """Whether the merges cross words, in a corpus that is too large to train on unsplit."""
        return self._corpus.size > _LARGEST_UNSPLIT and self._crosses_words

    def _counts_never_rise(self, method: Method) -> bool:
        """Each of BPE's merges is at most as frequent as the one before. Check the last few."""
        if method.merging == "first_only":  # merging a pair again adds to its neighbours' counts
            return True
        tally = self._at_end.after(self._merges[:-_LAST_MERGES], method)
        counts = []
        for pair in self._merges[-_LAST_MERGES:]:
            counts.append(tally.counts.get(pair, 0))
            tally.merge(pair)
        return counts[-1] > 0 and all(earlier >= later for earlier, later in pairwise(counts))

    def _wins_contest(self, method: Method, any_tie_rule: bool) -> bool:
        """Whether the method could prefer the student's merge where the convention doesn't."""
        tally = self._at_contest.after(self._merges[: self._done], method)
        counts = {pair: tally.counts.get(pair, 0) for pair in self._contest}
        tied = [pair for pair, count in counts.items() if count == max(counts.values())]
        yours = self._contest[0]
        if yours not in tied or counts[yours] < max(method.min_frequency, 1):
            return False
        return any_tie_rule or TIE_RULES[method.tie_break].choose(tied, tally, method) == yours

    @cached_property
    def _crosses_words(self) -> bool:
        """Whether many of the student's tokens are in the text, but in none of its words."""
        words = "\0".join(self._corpus.words(self._convention)).encode()
        texts = list(map(text_of, self._merges[:_FIRST_MERGES]))
        crossing = [text for text in texts if text not in words and text in self._corpus.sample]
        return len(crossing) >= _CROSSING_SHARE * len(texts)

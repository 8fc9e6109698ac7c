"""Parity-aware BPE (arXiv 2508.04796): the language that needs the most tokens picks each merge."""

from collections.abc import Mapping
from functools import partial

from tokenviz.training.bpe.model import build_model
from tokenviz.training.bpe.ranking import Choice, CountRanking
from tokenviz.training.bpe.trainer import RankedCorpus, Vocabulary, overrule, stop_reason
from tokenviz.training.events import Events, Merge
from tokenviz.training.log import Language, Start
from tokenviz.training.task import Task


class _LanguageCorpus(RankedCorpus):
    """One language's words, and its yardstick: a text with the same content in every language."""

    def __init__(
        self, language: Language, yardstick: Mapping[str, int], vocabulary: Vocabulary
    ) -> None:
        weighted = {word: count * language.weight for word, count in language.words.items()}
        # Another language may choose a pair that is rare in this one.
        super().__init__(weighted, vocabulary, partial(CountRanking, keeps_rare_pairs=True))
        self.language = language
        self._yardstick = vocabulary.index(yardstick) if yardstick else None
        # The index leaves out characters that the alphabet lacks, but they need tokens too.
        self._unspelled = 0
        if self._yardstick:
            spell = build_model(vocabulary.options, vocabulary.start, ()).symbols
            length = sum(len(spell(word)) * count for word, count in yardstick.items())
            self._unspelled = length - self._yardstick.length

    def tokens_needed(self) -> float:
        """The token count of the yardstick, or without one, of the language's own text."""
        if self._yardstick:
            return self._yardstick.length + self._unspelled
        return self.index.length / self.language.weight

    def merge(self, pair: int, token: int) -> int:
        if self._yardstick:
            self._yardstick.merge(pair, token)
        return super().merge(pair, token)


def begin(task: Task) -> tuple[Start, Events]:
    vocabulary = Vocabulary(task)
    corpora = [
        _LanguageCorpus(language, task.yardsticks.get(language.name, {}), vocabulary)
        for language in task.languages
    ]
    return Start(vocabulary.start, _length(corpora)), _events(vocabulary, corpora)


def _events(vocabulary: Vocabulary, corpora: list[_LanguageCorpus]) -> Events:
    while not vocabulary.is_full and (turn := _next_turn(corpora)):
        worst_off, choice = turn
        if vocabulary.chooser.now:
            choice = overrule(choice, vocabulary, worst_off, *corpora)
        language, (winner, runners_up, tied, _) = worst_off.language.name, choice
        pair, token = vocabulary.learn(winner)
        replaced = sum([corpus.merge(pair, token) for corpus in corpora])
        yield Merge(winner, token, replaced, _length(corpora), runners_up, tied, language=language)
    return stop_reason(vocabulary, *corpora)


def _next_turn(corpora: list[_LanguageCorpus]) -> tuple[_LanguageCorpus, Choice] | None:
    """The worst-off language chooses. A language that has no pairs left passes its turn."""
    for corpus in sorted(corpora, key=_LanguageCorpus.tokens_needed, reverse=True):
        if choice := corpus.ranking.choose():
            return corpus, choice
    return None


def _length(corpora: list[_LanguageCorpus]) -> int:
    return sum(corpus.index.length for corpus in corpora)

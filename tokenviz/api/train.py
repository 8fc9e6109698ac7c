"""Train a tokenizer, in one call or one event at a time."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Unpack

from tokenviz.api.run import Run
from tokenviz.core.collector import collector_paused
from tokenviz.corpora.documents import Field
from tokenviz.models.encoder import Encoder
from tokenviz.training.algorithms import algorithm_named
from tokenviz.training.continued.start import checked_start
from tokenviz.training.corpus import Corpus, Counted, count
from tokenviz.training.events import Event, StopReason
from tokenviz.training.options import Keywords, Options, resolve
from tokenviz.training.start import task_for
from tokenviz.training.task import Task
from tokenviz.training.trial import trial_words


def train(
    corpus: Corpus,
    algorithm: str = "bpe",
    *,
    start: Encoder | None = None,
    field: Field = None,
    raw: bool = False,
    **options: Unpack[Keywords],
) -> Run:
    """Learn a "bpe", "unigram" or "wordpiece" tokenizer, recording every step.

    With `start`, BPE continues that tokenizer: it keeps every old id, and `merges` counts only the
    new merges.

    For a dataset, `field` names the field that holds the text. `raw=True` trains on a file as it
    is, including any JSON or HTML syntax.

    >>> train({"hug": 10, "pug": 5, "pun": 12}, merges=2).tokenizer.encode("pug").labels
    ['pu', 'g']
    """
    with collector_paused():
        return Training(corpus, algorithm, start=start, field=field, raw=raw, **options).finish()


class Training:
    """A training in progress. Iterate over it for its events; to cancel it, stop iterating.

    After an interruption such as Ctrl-C, iterating or calling `finish` continues the training.
    """

    def __init__(
        self,
        corpus: Corpus,
        algorithm: str = "bpe",
        *,
        start: Encoder | None = None,
        field: Field = None,
        raw: bool = False,
        **options: Unpack[Keywords],
    ) -> None:
        start = None if start is None else checked_start(start)
        self._options = resolve(algorithm, options, start)
        self._algorithm = algorithm_named(algorithm)
        self._corpus = count(corpus, self._options, field, raw, start)
        self._task = _task(self._options, self._corpus, start)
        self._task.check_room()
        self._begin = self._algorithm.begin
        if start is not None and self._algorithm.begin_from_start:
            self._begin = self._algorithm.begin_from_start
        self._start, self._source = self._begin(self._task)
        if start is not None:
            words = trial_words(start, self._corpus, len(self._start.words_to_add))
            self._start = replace(self._start, trial_words=words)
        self._events: list[Event] = []
        self._removed = 0
        self._stop_reason: StopReason | None = None
        self._is_mid_step = False

    def __iter__(self) -> Iterator[Event]:
        while self._stop_reason is None:
            if self._is_mid_step:
                self._recover()
            self._is_mid_step = True
            try:
                event = next(self._source)
            except StopIteration as end:
                self._stop_reason = end.value
                return
            self._events.append(event)
            self._removed += len(event.removed_pieces())
            self._is_mid_step = False
            yield event

    def _recover(self) -> None:
        """An exception left a step half done. Training is deterministic, so repeat it this far."""
        _, self._source = self._begin(self._task)
        for _ in self._events:
            next(self._source)
        self._removed = sum(len(event.removed_pieces()) for event in self._events)

    @property
    def progress(self) -> float:
        """How much of the training is done, from 0 to 1."""
        first = len(self._start.pieces)
        last = self._options.vocab_size or first + (self._options.merges or 0)
        if self._stop_reason is not None or first == last:
            return 1.0
        if self._algorithm.merges_pairs:
            return min(len(self._events) / (last - first), 1.0)
        # Each round removes a fixed share of the pieces, so progress is on a logarithmic scale.
        done, needed = math.log(first / (first - self._removed)), math.log(first / last)
        return min(abs(done / needed), 1.0)

    def finish(self) -> Run:
        """Take whatever steps remain, and return the whole run."""
        for _ in self:
            pass
        assert self._stop_reason is not None
        words, excerpt, languages = self._corpus.words, self._corpus.excerpt, self._corpus.languages
        events = tuple(self._events)
        run = Run(self._options, words, self._start, events, self._stop_reason, excerpt, languages)
        return replace(run, yardsticks=self._corpus.yardsticks) if self._options.parity else run


def _task(options: Options, corpus: Counted, start: Encoder | None) -> Task:
    task, yardsticks = task_for(options, corpus.words, start), corpus.yardsticks
    return replace(task, languages=corpus.languages, yardsticks=yardsticks, phrases=corpus.phrases)

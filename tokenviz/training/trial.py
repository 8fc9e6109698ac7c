"""A continued training, repeated without some lines so that its gain can be measured on them.

A run keeps only its corpus's word counts and its opening. The held-out lines therefore come from
the opening, and their words are subtracted from the counts.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import islice

from tokenviz.corpora.held_out import hold_out_documents
from tokenviz.models.encoder import Encoder
from tokenviz.training.continued.start import trainable_words, whole_word_pipeline, words_to_add
from tokenviz.training.continued.trainer import begin
from tokenviz.training.corpus import Counted
from tokenviz.training.start import task_for
from tokenviz.training.trace import Trace

_LEAST_HELD_OUT = 40  # characters


def trial_words(start: Encoder, corpus: Counted, most: int) -> tuple[str, ...] | None:
    """The words for `add_tokens`, chosen without the held-out lines. None if there are no lines."""
    (rest,), held_out = hold_out_documents([corpus.excerpt])
    if corpus.languages or len(held_out) < _LEAST_HELD_OUT:  # a mix brings its own held-out text
        return None
    count = whole_word_pipeline(start).count_words
    return words_to_add(start, _recounted(corpus.phrases or {}, count, corpus.excerpt, rest), most)


def second_training(run: Trace) -> tuple[Trace, str]:
    """The same training on the corpus without its held-out lines, and those lines."""
    start, words_for_adding = run.start.tokenizer, run.start.trial_words
    assert start is not None and words_for_adding is not None

    def count(text: str) -> Mapping[str, int]:
        return trainable_words(start, start.pipeline.count_words(text))

    (rest,), held_out = hold_out_documents([run.excerpt])
    words = _recounted(run.words, count, run.excerpt, rest)
    first, steps = begin(task_for(run.options, words, start))
    first = replace(first, words_to_add=words_for_adding)
    events = tuple(islice(steps, run.steps))
    return Trace(run.options, words, first, events, run.stop_reason), held_out


def _recounted(
    counts: Mapping[str, int], count: Callable[[str], Mapping[str, int]], old: str, new: str
) -> dict[str, int]:
    """The corpus's counts, if its opening were `new` instead of `old`."""
    total = Counter(counts)
    total.update(count(new))
    for word, times in count(old).items():
        total[word] -= times
        if total[word] <= 0:
            del total[word]
    return dict(total)

"""Whatever a user trains on, checked and reduced to weighted words."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from operator import mul
from os import PathLike
from typing import NamedTuple

from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.documents import Document, DocumentReader, Field
from tokenviz.corpora.mix import LanguageMix, joined
from tokenviz.corpora.word_counts import checked_counts
from tokenviz.models.encoder import Encoder
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import Split
from tokenviz.training.continued.start import trainable_words, whole_word_pipeline
from tokenviz.training.options import Options
from tokenviz.training.start import build_pipeline
from tokenviz.training.trace import Language

Corpus = str | PathLike[str] | Mapping[str, int] | LanguageMix | Iterable[Document]

_EXCERPT = 60_000  # characters of running text that a run keeps
_BATCH = 4_000_000  # bytes of documents that are counted together


@dataclass(frozen=True)
class Counted:
    words: Mapping[str, int]
    excerpt: str = ""
    languages: tuple[Language, ...] = ()
    yardsticks: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    # The corpus cut a second way: for SuperBPE into runs of words, and for continued training
    # into whole words, which its starting pattern may not keep together.
    phrases: Mapping[str, int] | None = None


class _Cutters(NamedTuple):
    """The pipelines that make `Counted.words` and `Counted.phrases`."""

    words: Pipeline
    phrases: Pipeline | None

    @classmethod
    def of(cls, options: Options, start: Encoder | None) -> "_Cutters":
        if start is not None:
            return cls(start.pipeline, whole_word_pipeline(start))
        has_phrases = options.superbpe_after is not None
        wide = build_pipeline(options, phrases=True) if has_phrases else None
        return cls(build_pipeline(options), wide)


def count(
    corpus: Corpus,
    options: Options,
    field: Field = None,
    raw: bool = False,
    start: Encoder | None = None,
) -> Counted:
    """`field` and `raw` say how files are read: see `tokenviz.corpora.documents`."""
    if options.parity and not isinstance(corpus, LanguageMix):
        raise InputError("Parity-aware BPE needs a LanguageMix, so that it knows the languages.")
    reader, cutters = DocumentReader(field, raw), _Cutters.of(options, start)
    if isinstance(corpus, LanguageMix):
        counted = _count_mix(replace(corpus), options, cutters)  # The copy is checked again.
    elif isinstance(corpus, Mapping):
        counted = _count_table(corpus, options, cutters)
    else:
        try:
            counted = _count_documents(reader.read_corpus(corpus), options, cutters)
        except ChoiceError as error:
            raise ChoiceError(f"{error} Pass your choice as field=.", error.choices) from None
    reader.check_field_was_used()
    for note in reader.notes:
        if note in reader.encoding_notes:
            advice = "If that is wrong, read the file yourself and train on its text."
            warnings.warn(f"{note} {advice}", UnicodeWarning, stacklevel=4)
        else:
            warnings.warn(note, stacklevel=4)
    if not any(word.strip() for word in counted.words):
        raise InputError("The corpus is empty: there is no text in it to learn from.")
    limits.WEIGHTED_CORPUS.check(sum(map(mul, map(len, counted.words), counted.words.values())))
    return counted if start is None else _for_continuing(counted, start)


def _for_continuing(counted: Counted, start: Encoder) -> Counted:
    languages = (replace(one, words=trainable_words(start, one.words)) for one in counted.languages)
    return replace(counted, words=trainable_words(start, counted.words), languages=tuple(languages))


def _count_documents(documents: Iterable[str], options: Options, cutters: _Cutters) -> Counted:
    """Only one batch of documents is in memory at a time."""
    pipeline, wide = cutters
    words: Counter[str] = Counter()
    phrases: Counter[str] = Counter()
    excerpt = ""
    for batch in _batches(documents):
        _check_pattern(options, pipeline, batch)
        stretches = pipeline.count_stretches(batch)
        words.update(pipeline.words_in(stretches))
        if wide:
            is_same = wide.has_same_stretches(pipeline)
            phrases.update(wide.words_in(stretches if is_same else wide.count_stretches(batch)))
        if len(excerpt) < _EXCERPT:
            excerpt = "\n".join([excerpt, *batch] if excerpt else batch)[:_EXCERPT]
    return Counted(dict(words), excerpt, phrases=dict(phrases) if wide else None)


def _batches(documents: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    batch_size = corpus_size = 0
    for document in documents:
        size = len(document.encode())
        corpus_size += size
        limits.CORPUS.check(corpus_size)
        if batch and batch_size + size > _BATCH:
            yield batch
            batch, batch_size = [], 0
        if document:
            batch.append(document)
            batch_size += size
    if batch:
        yield batch


def _count_table(table: Mapping[str, int], options: Options, cutters: _Cutters) -> Counted:
    weights = checked_counts(table)
    if options.superbpe_after is not None:
        raise InputError("SuperBPE needs running text, because it merges across words.")
    texts, counts = list(weights), list(weights.values())
    words = _total(_count_each(texts, options, cutters.words), counts)
    return Counted(words, phrases=_phrases(texts, counts, cutters))


def _count_mix(mix: LanguageMix, options: Options, cutters: _Cutters) -> Counted:
    texts, weights = list(joined(mix.texts).values()), list(mix.repeats.values())
    counts = _count_each(texts, options, cutters.words)
    phrases = _phrases(texts, weights, cutters)
    excerpt = "\n".join(text[: _EXCERPT // len(texts)] for text in texts)
    held_out = joined(mix.held_out)
    languages = tuple(
        Language(name, weight, own, held_out.get(name, ""))
        for name, weight, own in zip(mix.texts, weights, counts, strict=True)
    )
    pipeline = cutters.words
    yardsticks = {name: pipeline.count_words(text) for name, text in joined(mix.yardstick).items()}
    return Counted(_total(counts, weights), excerpt, languages, yardsticks, phrases)


def _phrases(texts: list[str], weights: list[int], cutters: _Cutters) -> dict[str, int] | None:
    if cutters.phrases is None:
        return None
    return _total(list(map(cutters.phrases.count_words, texts)), weights)


def _count_each(texts: list[str], options: Options, pipeline: Pipeline) -> list[dict[str, int]]:
    limits.CORPUS.check(sum(len(text.encode()) for text in texts))
    _check_pattern(options, pipeline, texts)
    return [pipeline.count_words(text) for text in texts]


def _check_pattern(options: Options, pipeline: Pipeline, texts: Iterable[str]) -> None:
    """A user's own pattern must match all of the text, or some would be lost."""
    if not options.pattern:
        return
    rule = next(rule for rule in pipeline.pre_tokenizers if isinstance(rule, Split))
    for text in texts:
        for passage in pipeline.passages(text):
            if isinstance(passage, str):
                rule.check_covers(passage)


def _total(counts: list[dict[str, int]], weights: list[int]) -> dict[str, int]:
    if weights == [1]:
        return counts[0]
    total: Counter[str] = Counter()
    for words, weight in zip(counts, weights, strict=True):
        for word, times in words.items():
            total[word] += times * weight
    return dict(total)

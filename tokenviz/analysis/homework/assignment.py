"""Check a student's BPE merges against a convention, and find why they differ."""

import os
from collections.abc import Generator, Iterable, Mapping
from dataclasses import replace
from typing import Any

from tokenviz.analysis.homework.conventions import OPTIONS, PRESETS, Documents, Method, method_of
from tokenviz.analysis.homework.evidence import count_pair
from tokenviz.analysis.homework.experiment import Diagnosis, Experiment, diagnose, next_merge, start
from tokenviz.analysis.homework.mistakes import UNCOUNTED_SPECIAL_TOKENS
from tokenviz.analysis.homework.result import MergeCheck
from tokenviz.analysis.homework.segmentation import Pair
from tokenviz.analysis.homework.student_merges import MergesFile, read_merges
from tokenviz.core import limits
from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import InputError
from tokenviz.core.work import finish
from tokenviz.corpora.documents import DocumentReader
from tokenviz.corpora.mix import LanguageMix
from tokenviz.files.text import refuse_file_name
from tokenviz.training.corpus import Corpus, count
from tokenviz.training.options import resolve

_BY_LINE = "They match when the corpus is read one line at a time, as this library reads a file."


def check_merges(corpus: Corpus, merges: object, like: str = "cs336", **options: Any) -> MergeCheck:
    """Compare your BPE merges with those that a convention learns from the same corpus.

    `merges` holds pairs of bytes, strings or ids, or is a minbpe dictionary or a file's path.
    `like` is "cs336", "minbpe", "minbpe-basic", "huggingface" or "subword-nmt". Options of `train`,
    such as `tie_break`, override it. With `vocab_size`, the number of merges is checked too.

    >>> result = check_merges("low low lower", [(b"l", b"o"), (b"lo", b"w")], like="cs336")
    >>> result.ok, result.step, result.cause
    (False, 1, 'tie_break')
    """
    refuse_file_name(corpus)
    with collector_paused():
        return finish(checking(corpus, merges, like, **options))


def checking(
    corpus: Corpus,
    merges: object,
    like: str,
    *,
    vocab_size: int | None = None,
    by_line: bool | None = None,
    **options: Any,
) -> Generator[float, None, MergeCheck]:
    """`check_merges`, yielding the share of the work that is done."""
    method = replace(method_of(like, options), by_line=bool(by_line))
    documents, notes = _documents(corpus)
    given = read_merges(merges, documents, len(method.special_tokens))
    overridden = [name for name in OPTIONS if options.get(name) is not None]
    overridden += ["by_line"] if by_line else []
    passed = MergeCheck(like, len(given), overridden=tuple(overridden), notes=notes)
    yield 0.0

    result = _compare(documents, method, given, vocab_size, passed)
    if result.step is None:
        return result
    may_be_by_line = by_line is None and PRESETS[like].reads_files_by_line
    if may_be_by_line and _compare(
        documents, replace(method, by_line=True), given, vocab_size, passed
    ):
        return replace(passed, notes=(*notes, _BY_LINE))
    if result.yours is None:
        return result
    if result.is_too_long:
        extra = len(given) - result.step + 1
        forgot = extra == len(method.special_tokens) and _compare(
            documents, method, given, None, passed
        )
        experiment = Experiment((UNCOUNTED_SPECIAL_TOKENS,), len(given))
        return replace(result, diagnosis=Diagnosis((experiment,))) if forgot else result
    diagnosis = yield from diagnose(documents, method, given, result.step)
    if result.expected is None and _compare(
        documents, replace(method, min_frequency=1), given, vocab_size, passed
    ):  # the only mistake was to merge pairs that are too rare
        diagnosis = diagnosis._replace(explanations=(), closest=None)
    return replace(result, diagnosis=diagnosis)


def _compare(
    documents: Documents,
    method: Method,
    given: list[Pair],
    vocab_size: int | None,
    passed: MergeCheck,
) -> MergeCheck:
    """Train beside the student. Return `passed`, with the first difference if there is one."""
    words = method.count_words(documents)
    if not any(word.strip() for word in words):
        raise InputError("The corpus is empty: there is no text in it to learn from.")
    wanted = len(given) if vocab_size is None else _merges_for(vocab_size, method, words)
    tally = start(words, method)
    for step, yours in enumerate([*given, None], 1):
        expected = next_merge(tally, method) if step <= wanted else None
        if yours != expected:
            if step > wanted:
                why_it_ends = f"a vocabulary of {vocab_size:,} is full"
            elif tally.counts:
                why_it_ends = f"no pair occurs {method.min_frequency:,} times or more"
            else:
                why_it_ends = "no pair is left"
            return replace(
                passed,
                step=step,
                yours=yours and count_pair(yours, tally.corpus),
                expected=expected and count_pair(expected, tally.corpus),
                is_too_long=step > wanted,
                why_it_ends="" if expected else why_it_ends,
            )
        if expected:
            tally.merge(expected)
    return passed


def _documents(corpus: Corpus) -> tuple[Documents, tuple[str, ...]]:
    """The corpus as weighted documents, and the notes on how its files were read."""
    if isinstance(corpus, Mapping):
        count(corpus, resolve("bpe", {}))  # this refuses whatever isn't a table of word counts
        return [(word, int(times)) for word, times in corpus.items() if times], ()
    items = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    if not isinstance(items, Iterable) or isinstance(items, bytes | set | LanguageMix):
        raise InputError(
            "The corpus for a check must be a str of text, a list of strings, a pathlib.Path or a "
            f"{{word: count}} mapping, not {type(corpus).__name__}."
        )
    reader = DocumentReader(raw=True)  # as a student's program reads a file
    documents = [(text, 1) for text in reader.read_items(items)]
    limits.CORPUS.check(sum(len(text.encode()) for text, _ in documents))
    return documents, reader.notes


def _merges_for(vocab_size: int, method: Method, words: Iterable[str]) -> int:
    """The vocabulary holds the single symbols, the special tokens and one token per merge."""
    resolve("bpe", {"vocab_size": vocab_size})
    symbols = {symbol for word in words for symbol in method.spell(word)}
    if method.base == "bytes":
        symbols |= {bytes([byte]) for byte in range(256)}
    fixed = len(symbols) + len(method.special_tokens)
    if vocab_size < fixed:
        raise InputError(
            f"A vocabulary of {vocab_size:,} is too small: training starts with {fixed:,} tokens."
        )
    return vocab_size - fixed

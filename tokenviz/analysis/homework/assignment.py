"""An assignment is a corpus and a convention. Any number of submissions can be checked on it."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from typing import Any

from tokenviz.analysis.homework.conventions import OPTIONS, PRESETS, Method, method_of
from tokenviz.analysis.homework.corpus import AssignedCorpus
from tokenviz.analysis.homework.experiment import Diagnosis, Experiment, diagnose
from tokenviz.analysis.homework.mistakes import UNCOUNTED_SPECIAL_TOKENS, with_windows_line_endings
from tokenviz.analysis.homework.readings import best_reading
from tokenviz.analysis.homework.reference import Reference
from tokenviz.analysis.homework.result import MergeCheck
from tokenviz.analysis.homework.segmentation import Pair
from tokenviz.analysis.homework.student_merges import readings_of
from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import InputError
from tokenviz.core.work import finish
from tokenviz.files.text import refuse_file_name
from tokenviz.training.corpus import Corpus
from tokenviz.training.options import resolve

_BY_LINE = "The corpus was read one line at a time, as this library reads a file."
_BINARY = r"The corpus's Windows line endings (\r\n) were kept, as they are in binary mode."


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
    corpus: Corpus, merges: object, like: str, **options: Any
) -> Generator[float, None, MergeCheck]:
    """`check_merges`, yielding the share of the work that is done."""
    yield 0.0
    assignment = Assignment(corpus, like, **options)
    return (yield from assignment.diagnosing(assignment.compare(merges)))


def comparing(
    corpus: Corpus, merges: object, like: str, **options: Any
) -> Generator[float, None, MergeCheck]:
    """The quick first half of `checking`: the first difference, without its cause."""
    yield 0.0
    return Assignment(corpus, like, **options).compare(merges)


class Assignment:
    """The words are counted and the expected merges are learned once, for all submissions.

    >>> assignment = Assignment("low low lower", like="cs336")
    >>> [assignment.compare([pair]).ok for pair in ("o w", "l o")]
    [True, False]
    """

    def __init__(
        self,
        corpus: Corpus,
        like: str = "cs336",
        *,
        vocab_size: int | None = None,
        by_line: bool | None = None,
        had_windows_line_endings: bool = False,
        **options: Any,
    ) -> None:
        method = replace(method_of(like, options), by_line=bool(by_line))
        self._like, self._vocab_size = like, vocab_size
        self._overridden = [name for name in OPTIONS if options.get(name) is not None]
        self._overridden += ["by_line"] if by_line else []
        self._corpus = AssignedCorpus(corpus, method)
        words = self._corpus.words(method)
        if not any(word.strip() for word in words):
            raise InputError("The corpus is empty: there is no text in it to learn from.")
        self._wanted = None if vocab_size is None else _merges_for(vocab_size, method, words)

        # Correct programs may read the same file in different ways. Each has a note for the user.
        self._ways_to_read = {method: ""}
        if by_line is None and PRESETS[like].reads_files_by_line:
            self._ways_to_read[replace(method, by_line=True)] = _BY_LINE
        if had_windows_line_endings or self._corpus.had_windows_line_endings:
            for way, note in list(self._ways_to_read.items()):
                binary = replace(way, rewrite=with_windows_line_endings)
                self._ways_to_read[binary] = f"{note} {_BINARY}".strip()
        self._method = method
        self._trained: dict[Method, Reference] = {}

    def compare(self, merges: object) -> MergeCheck:
        """Find the first difference. `diagnosing` then finds its cause, which takes longer."""
        readings = readings_of(merges, len(self._method.special_tokens))
        given, how_read = best_reading(readings, self._agreement, self._corpus)
        reference = self._closest_reference(given)
        notes = (*self._corpus.notes, self._ways_to_read[reference.method], how_read)
        result = MergeCheck(
            self._like,
            len(given),
            overridden=tuple(self._overridden),
            notes=tuple(filter(None, notes)),
        )
        wanted = len(given) if self._wanted is None else self._wanted
        step = reference.agreement(given[:wanted]) + 1
        yours = given[step - 1] if step <= len(given) else None
        expected = reference.merge_at(step) if step <= wanted else None
        if yours == expected:
            return result
        why_it_ends = reference.why_it_ends
        if step > wanted:
            why_it_ends = f"a vocabulary of {self._vocab_size:,} is full"
        counted = reference.counted([pair for pair in (yours, expected) if pair], step)
        return replace(
            result,
            step=step,
            yours=yours and counted[yours],
            expected=expected and counted[expected],
            is_too_long=step > wanted,
            why_it_ends="" if expected else why_it_ends,
            merges=tuple(given) if yours else (),
        )

    def diagnosing(self, result: MergeCheck) -> Generator[float, None, MergeCheck]:
        """Add the cause to a result of `compare`, yielding the share of the work that is done."""
        given, step = list(result.merges), result.step
        if step is None or not given:
            return result
        reference = self._closest_reference(given)
        method, diagnosis = reference.method, Diagnosis()
        if not result.is_too_long:
            diagnosis = yield from diagnose(self._corpus, reference, given, step)
        elif len(given) - step + 1 == len(method.special_tokens) and _all_match(reference, given):
            diagnosis = Diagnosis((Experiment((UNCOUNTED_SPECIAL_TOKENS,), len(given)),))
        may_be_too_rare = not result.expected and not result.is_too_long
        if may_be_too_rare and _all_match(self._reference(replace(method, min_frequency=1)), given):
            diagnosis = diagnosis._replace(explanations=(), closest=None)
        return replace(result, diagnosis=diagnosis, merges=())

    def right_merges(self, compared: MergeCheck) -> int:
        """Judge each merge after the student's own earlier ones, so one slip costs one mark."""
        if compared.step is None:
            return compared.checked
        if not compared.yours or compared.is_too_long:
            return compared.step - 1
        given = list(compared.merges)
        return self._closest_reference(given).right_in_turn(given[: self._wanted])

    def _agreement(self, merges: list[Pair]) -> int:
        return self._closest_reference(merges).agreement(merges)

    def _closest_reference(self, merges: list[Pair]) -> Reference:
        """The way of reading the corpus with which the merges stay right for longest."""

        def until_one_matches() -> Iterator[Reference]:
            for reference in map(self._reference, self._ways_to_read):
                yield reference
                if _all_match(reference, merges):
                    return

        return max(until_one_matches(), key=lambda reference: reference.agreement(merges))

    def _reference(self, method: Method) -> Reference:
        if method not in self._trained:
            self._trained[method] = Reference(self._corpus.words(method), method)
        return self._trained[method]


def _all_match(reference: Reference, merges: list[Pair]) -> bool:
    return reference.agreement(merges) == len(merges)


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

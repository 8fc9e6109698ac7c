"""The vocabulary size trade-off: fewer tokens on unseen text, but more embedding parameters."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import regex

from tokenviz.analysis.baselines import Baseline, baseline
from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Kind
from tokenviz.corpora.held_out import hold_out_documents
from tokenviz.corpora.mix import LanguageMix, joined
from tokenviz.files.text import check_text
from tokenviz.training.follow import token_counts

Unit = Literal["word", "character"]


_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_LONGEST_WORDS = 20  # characters on average; above this, spaces don't separate the words


@dataclass(frozen=True)
class Measure:
    """One tokenizer on one text."""

    name: str
    size: int
    tokens: int
    # One unknown token can hide any amount of text, so `cost` counts one token per lost byte.
    cost: int
    lost: int  # characters that became the unknown token, or were dropped
    unknown: int  # tokens
    words: int
    characters: int
    drops_layout: bool  # line breaks are removed, which also saves tokens

    @property
    def lost_share(self) -> float:
        return self.lost / self.characters

    def units(self, unit: Unit) -> int:
        return self.words if unit == "word" else self.characters

    def per(self, unit: Unit) -> float:
        return self.cost / self.units(unit)


class Point(NamedTuple):
    """The held-out text at one step of a run. `cost` is as in `Measure`."""

    step: int
    size: int
    tokens: int
    cost: int


@dataclass(frozen=True)
class SizeCurve:
    algorithm: str
    points: tuple[Point, ...]  # one for each step, from 0
    final: Measure
    baselines: tuple[Measure, ...]
    unit: Unit  # the one that suits the text
    seen: Mapping[Unit, tuple[float, ...]]  # the same rate on the training text, if known

    @cached_property
    def by_size(self) -> tuple[Point, ...]:
        """From small to large. Of steps that share a size, the last one stands for it."""
        last = {point.size: point for point in self.points}
        return tuple(last[size] for size in sorted(last))

    def nearest(self, size: float | None = None) -> Point:
        """The point nearest to a size; with none, the finished tokenizer."""
        if size is None:
            return self.points[-1]
        position = bisect_left(self.by_size, size, key=lambda point: point.size)
        around = self.by_size[max(position - 1, 0) : position + 1]
        return min(around, key=lambda point: abs(point.size - size))

    def measure_at(self, point: Point) -> Measure:
        return replace(self.final, size=point.size, tokens=point.tokens, cost=point.cost)

    def per(self, point: Point, unit: Unit) -> float:
        return point.cost / self.final.units(unit)


def measure(tokenizer: Tokenizer, text: str, name: str | None = None) -> Measure:
    check_text(text, "The text to measure on")
    if not text.strip():
        raise InputError("There is no text to measure on. Type or paste some.")
    tokenizer = as_tokenizer(tokenizer)
    encoding = tokenizer.encode(text)
    decoded, unknown_id = tokenizer.decode(encoding.ids), tokenizer.model.unknown_id
    lost: set[int] = set()
    unknown = 0
    # Spans are slow to find, and needed only if something may have been lost.
    if decoded != text and (unknown_id is None or unknown_id in encoding.ids):
        spans = [(token.start, token.end) for token in encoding if token.piece.kind is Kind.UNKNOWN]
        unknown = len(spans)
        lost = {at for start, end in (*spans, *encoding.dropped) for at in range(start, end)}
    return Measure(
        name=name or tokenizer.name,
        size=tokenizer.vocab_size,
        tokens=len(encoding),
        cost=len(encoding) - unknown + sum(len(text[at].encode()) for at in lost),
        lost=len(lost),
        unknown=unknown,
        words=len(text.split()),
        characters=len(text),
        drops_layout="\n" in text and "\n" not in decoded and all(text[i] != "\n" for i in lost),
    )


def size_curve(
    run: Run,
    held_out: str,
    corpus: str | tuple[str, ...] | Mapping[str, int] | LanguageMix | None = None,
) -> SizeCurve:
    """The token count of `held_out` at every step of one run.

    The word and character baselines learn from `corpus`, or else from the words that the run kept.
    """
    if not isinstance(corpus, Iterable | LanguageMix | None):
        raise InputError(f"Give the corpus as its text, not as a {type(corpus).__name__}.")
    final = measure(run.tokenizer, held_out)
    if not final.cost:
        raise InputError("The tokenizer's rules remove all of this text. Give a different text.")
    # What is lost depends on the alphabet alone, which no step changes.
    cost_of_losses = final.cost - final.tokens
    counts = zip(run.vocab_sizes, token_counts(run, held_out), strict=True)
    points = tuple(Point(k, size, n, n + cost_of_losses) for k, (size, n) in enumerate(counts))

    seen: dict[Unit, tuple[float, ...]] = {}
    # These are the trainer's counts, and WordPiece's trainer splits words unlike its tokenizer.
    if isinstance(corpus, str | tuple) and run.algorithm.encodes_as_trained:
        documents = [corpus] if isinstance(corpus, str) else corpus
        words = sum(len(document.split()) for document in documents)
        if not words:
            raise InputError("The corpus is empty. Give the text that the run was trained on.")
        totals: dict[Unit, int] = {"word": words, "character": sum(map(len, documents))}
        seen = {unit: tuple(n / total for n in run.corpus_tokens) for unit, total in totals.items()}
    if isinstance(corpus, LanguageMix):
        corpus = "\n".join(joined(corpus.texts).values())
    text = corpus if isinstance(corpus, str) else " ".join(corpus or run.words)
    baselines = tuple(measure(baseline(kind, text), held_out) for kind in get_args(Baseline))
    return SizeCurve(run.options.algorithm, points, final, baselines, suited_unit(held_out), seen)


def suited_unit(text: str) -> Unit:
    """Words are found by splitting at spaces, which doesn't work for Thai or Chinese."""
    is_unspaced = len(_UNSPACED.findall(text)) > len(text) / 20
    is_unbroken = len("".join(words := text.split())) > _LONGEST_WORDS * len(words)
    return "character" if is_unspaced or is_unbroken else "word"


def embedding_parameters(size: int, width: int) -> int:
    """For one matrix. A model with a separate (untied) output matrix has twice as many."""
    return size * width


def relative_attention(tokens: int, reference: int) -> float:
    """Attention compares every token with every other. The rest of a model's work is linear."""
    return (tokens / reference) ** 2


def hold_out(text: str) -> tuple[str, str]:
    """(text to train on, text to measure on): about a tenth, taken evenly from all through it.

    No held-out passage occurs in the rest, so a text that only repeats itself gives none.
    """
    (training,), unseen = hold_out_documents([text])
    return training, unseen

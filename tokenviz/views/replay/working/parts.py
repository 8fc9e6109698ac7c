"""What a written working is made of, and the parts that every kind shares."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from tokenviz.core.prose import Sentence, counted, quote_text, say
from tokenviz.core.tokens import Piece
from tokenviz.training.working.base import MOST_SHOWN, CorpusPassage, Split, WordTerm, Working
from tokenviz.training.working.scored import ScoredSplit
from tokenviz.views.replay.labels import decimal

_MOST_TOKENS = 12  # of one word
_MOST_FACTORS = 6
_SMALLEST_DECIMAL = 1e-6
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Tokens(NamedTuple):
    """A split. `ringed` holds positions, and "…" stands for the tokens cut off at either end."""

    pieces: tuple[Piece, ...]
    ringed: Collection[int] = ()
    cut_before: bool = False
    cut_after: bool = False


Cell = str | Sentence | Tokens | CorpusPassage


class TableRow(NamedTuple):
    cells: Sequence[Cell]
    opens_group: bool = True  # false for a word's second and later rows
    is_faint: bool = False
    is_total: bool = False


class SumTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[TableRow]
    figures: int  # the column that is added up, which is aligned to the right


class Equation(NamedTuple):
    """A line of arithmetic, and its result."""

    left: Sentence
    result: str


class WorkingStage(NamedTuple):
    """One stage of the calculation: what to do, and then doing it."""

    instruction: Sentence
    content: Sequence[SumTable | Equation | Sentence] = ()


class WrittenWorking(NamedTuple):
    title: Sentence
    stages: Sequence[WorkingStage]


def tokens(working: Working, split: Split, ringed: Collection[int] | None = None) -> Tokens:
    """By default the working's own piece is ringed. A long split is cut down around its ring."""
    if ringed is None:
        ringed = [at for at, piece in enumerate(split) if piece in working.indexes]
    first = max(min(min(ringed, default=0) - 3, len(split) - _MOST_TOKENS), 0)
    last = first + _MOST_TOKENS
    pieces = tuple(working.run.pieces[index] for index in split[first:last])
    return Tokens(pieces, {at - first for at in ringed}, first > 0, last < len(split))


def counted_word(word: str, count: int) -> Sentence:
    return say("{} × {}", count, quote_text(word))


def sum_table(
    working: Working,
    headings: Sequence[str],
    rows_of: Callable[[WordTerm], list[list[Cell]]],
    figure: Callable[[float], str],
) -> SumTable:
    """The words that are shown, a row for the rest, and the sum. Contributions come last."""
    shown, rest = working.shown, working.terms[len(working.shown) :]
    is_large = len(working.run.words) > MOST_SHOWN  # a small corpus is on screen in full
    passages = [working.passage(term.word) if is_large else None for term in shown]
    extra, blanks = [""] * any(passages), [""] * (len(headings) - 2)
    rows = [
        TableRow([*cells, *([passage] if passage and not at else extra)], opens_group=not at)
        for term, passage in zip(shown, passages, strict=True)
        for at, cells in enumerate(rows_of(term))
    ]
    if rest:
        others = figure(math.fsum(term.contribution for term in rest))
        rows.append(TableRow([counted(len(rest), "other word"), *blanks, others, *extra]))
    rows.append(TableRow(["Total", *blanks, figure(working.added_up), *extra], is_total=True))
    return SumTable([*headings, *["In the corpus"] * len(extra)], rows, len(headings) - 1)


def whole(number: float) -> str:
    return f"{round(number):,}"


def amount(number: float) -> str:
    """As `decimal`, but a small amount is not rounded to 0."""
    return significant(math.log(number)) if 1e-12 < number < 0.01 else decimal(number)


def significant(logarithm: float, digits: int = 3) -> str:
    """A number, from its logarithm: the probability of a long word is too small for a float.

    >>> significant(math.log(15 / 210)), significant(-1000)
    ('0.0714', '5.08 × 10⁻⁴³⁵')
    """
    if abs(logarithm) < -math.log(_SMALLEST_DECIMAL):
        return np.format_float_positional(math.exp(logarithm), digits, fractional=False, trim="-")
    power, rest = divmod(logarithm / math.log(10), 1)
    return f"{10**rest:.{digits}g} × 10{str(int(power)).translate(_RAISED)}"


def product(split: ScoredSplit) -> str:
    """A split's probability: "0.0714 × 0.0952 = 0.0068"."""
    if not 1 < len(split.scores) <= _MOST_FACTORS:
        return significant(split.score)
    return f"{' × '.join(map(significant, split.scores))} = {significant(split.score)}"

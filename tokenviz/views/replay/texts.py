"""The sample text and the blackboard's words at every step.

Each token is sent once, with the steps that it lives through, so that the player can draw any
step without working through the ones before it.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any

import regex

from tokenviz.api.run import Run
from tokenviz.core import labels
from tokenviz.core.tokens import Kind, Span, Token
from tokenviz.files.text import check_text
from tokenviz.models.base import DROPPED, Cut
from tokenviz.training.follow import text_history, training_history, word_histories
from tokenviz.views.replay.labels import alternating, colour
from tokenviz.views.replay.series import series
from tokenviz.views.tokens import hex_text, stretches

_USUAL_SAMPLE = 260  # characters
_LONGEST_SAMPLE = 1000  # bytes: the work grows with the square of this
_BLACKBOARD_WORDS = 10
_BLACKBOARD_BYTES = 16
# What would be invisible on its own. A space or a tab shows by the room that it takes.
_HIDDEN = regex.compile(r"(?:(?![ \t])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}])+")

Key = tuple[Any, ...]


def default_sample(run: Run) -> str:
    """The opening of the corpus, or its commonest words."""
    commonest = (
        sorted(run.words, key=run.words.__getitem__, reverse=True) if not run.excerpt else []
    )
    text = run.excerpt.strip() or " ".join(word.strip() for word in commonest[:_USUAL_SAMPLE])
    if len(text) <= _USUAL_SAMPLE:
        return text
    opening = "\n".join(text[:_USUAL_SAMPLE].split("\n")[:8])
    whole = regex.match(r"(?s).{100,}[.!?。।](?=\s)|.{100,}\S(?=\s)", opening)
    return whole[0] if whole else opening


class _Lives:
    """The steps at which each token is drawn. Sorted keys must be in reading order."""

    def __init__(self, steps: int) -> None:
        self._end = steps + 1
        self._living: dict[Key, list[Any]] = {}
        self._all: list[list[Any]] = []

    def set(self, step: int, changed: dict[Key, bool]) -> None:
        """These are all the keys at this step, each with whether it is to be ringed."""
        for key in self._living.keys() - changed.keys():
            self._living.pop(key)[2] = step
        for key in changed.keys() - self._living.keys():
            self._living[key] = life = [key, step, self._end, int(changed[key] and step > 0)]
            self._all.append(life)

    def __iter__(self) -> Iterator[list[Any]]:
        """[key, first step, first step without it, whether it is ringed when it arrives]"""
        return iter(sorted(self._all))


class Sample:
    """A text as chips and as running text, through a whole run."""

    def __init__(self, run: Run, text: str | None) -> None:
        whole = default_sample(run) if text is None else text
        check_text(whole, "The sample")
        self.text = whole[:_LONGEST_SAMPLE].encode()[:_LONGEST_SAMPLE].decode(errors="ignore")
        part = f"The player shows only the first {len(self.text):,} characters."
        self._note = "" if self.text == whole else part
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]
        *_, stage = run.pipeline_at(0).stages(self.text)
        self._word_spans = [word.source(0, len(word.text)) for word, _ in stage.segments]
        self._spans: dict[tuple[int, int, int, int], int] = {}
        self._pieces = run.pieces
        self._chips, self._cells = _Lives(run.steps), _Lives(run.steps)
        self._counts: list[tuple[int, int]] = []
        # The pieces in use, from each step that changes them.
        self.indices: dict[int, set[int]] = {}
        before: set[Token] = set()
        for step, tokens in text_history(run, self.text):
            self._take(step, tokens, [token not in before for token in tokens])
            before = set(tokens)

    def _take(self, step: int, tokens: Sequence[Token], is_new: list[bool]) -> None:
        indices = tuple([token.id for token in tokens])
        chips: dict[Key, bool] = {}
        shared, last_start = 0, -1  # a character's bytes all start at the same position
        for (index, _, start, end), new in zip(tokens, is_new, strict=True):
            shared, last_start = (shared + 1 if start == last_start else 0), start
            chips[start, shared, end, index] = new
        cells: dict[Key, bool] = {}
        for start, end, members in stretches(self.text, tokens):
            within = slice(members.start, members.stop)
            cells[start, end, indices[within]] = any(is_new[within])
        self._chips.set(step, chips)
        self._cells.set(step, cells)
        self._counts.append((step, len(tokens)))
        self.indices[step] = set(indices)

    def data(self) -> dict[str, Any]:
        chips = [
            [*life, self._line(a), self._span(a, b, [at]), self._colour([at]), ring, at]
            for (a, _, b, at), *life, ring in self._chips
        ]
        cells = [
            [*life, line, self._span(start, end, held), self._colour(held), ring, held, parts]
            for (start, end, held), *life, ring in self._cells
            for line, parts in enumerate(self._lines(start, end, held), self._line(start))
        ]
        used = sorted({index for indices in self.indices.values() for index in indices})
        return {
            "chips": chips,
            "cells": cells,
            "text": self.text,
            "spans": list(self._spans),
            "count": series(self._counts),
            "bytes": {index: hex_text(self._pieces[index].data) for index in used},
            "note": self._note,
        }

    def _line(self, at: int) -> int:
        return bisect_right(self._line_starts, at) - 1

    def _span(self, start: int, end: int, indices: Sequence[int]) -> int:
        """The number of what a click reports: the span of the token's word, and its own span."""
        ends_word = any(self._pieces[index].kind is Kind.WORD_END for index in indices)
        spans = (*self._word_span(start, end, ends_word), start, end)
        return self._spans.setdefault(spans, len(self._spans))

    def _word_span(self, start: int, end: int, ends_word: bool) -> Span:
        """The whole words that a token touches. A SuperBPE token can touch several."""
        if start < end:
            touched = [(a, b) for a, b in self._word_spans if a < end and start < b]
        else:  # An inserted token between two words: </w> closes the first; a space opens the next.
            beside = [(a, b) for a, b in self._word_spans if a <= start <= b]
            touched = beside[:1] if ends_word else beside[-1:]
        if not touched:
            return start, end
        return min(touched[0][0], start), max(touched[-1][1], end)

    def _colour(self, indices: Sequence[int]) -> str:
        pieces = [self._pieces[index] for index in indices]
        pieces.sort(key=lambda piece: piece.kind is not Kind.UNKNOWN)
        return colour(pieces[0]) if pieces else "removed"

    def _lines(self, start: int, end: int, indices: Sequence[int]) -> Iterator[list[str]]:
        """A stretch's text on each line that it reaches. An inserted token shows its label."""
        if start == end:
            yield alternating(part for at in indices for part in self._pieces[at].label_parts)
        for line in regex.findall(r"[^\n]*\n|[^\n]+", self.text[start:end]):
            parts: list[labels.Part] = []
            graphemes = regex.findall(r"\X", line if indices else line.rstrip("\r\n"))
            for hidden, same in groupby(graphemes, lambda text: bool(_HIDDEN.fullmatch(text))):
                text = "".join(same)
                parts += labels.label_parts(text.encode()) if hidden else [labels.Part(text)]
            yield alternating(parts)


def is_tiny(run: Run) -> bool:
    """Whether the whole corpus fits on a blackboard."""
    return (
        len(run.words) <= _BLACKBOARD_WORDS
        and all(len(word.encode()) <= _BLACKBOARD_BYTES for word in run.words)
        and run.transition is None
    )


def blackboard(run: Run) -> dict[str, Any] | None:
    """A tiny corpus's words as the trainer splits them, and the encoder's split if it differs."""
    if not is_tiny(run):
        return None
    chips, encoded = [], []
    for line, (word, history) in enumerate(word_histories(run, run.words).items()):
        trained = training_history(run, word)
        chips += _word_chips(run, line, trained)
        encoded += _word_chips(run, line, _where_different(history, trained))
    return {"counts": list(run.words.values()), "chips": chips, "encoded": encoded}


def _where_different(
    history: list[tuple[int, list[Cut]]], other: list[tuple[int, list[Cut]]]
) -> Iterator[tuple[int, list[Cut]]]:
    changes, other_changes = dict(history), dict(other)
    cuts, other_cuts = changes[0], other_changes[0]
    for step in sorted({*changes, *other_changes}):
        cuts, other_cuts = changes.get(step, cuts), other_changes.get(step, other_cuts)
        yield step, [] if cuts == other_cuts else cuts


def _word_chips(run: Run, line: int, history: Iterable[tuple[int, list[Cut]]]) -> list[list[Any]]:
    lives = _Lives(run.steps)
    before: list[Cut] = []
    for step, split in history:
        cuts = [cut for cut in split if cut[0] != DROPPED]
        lives.set(step, {(cut[1], cut[0]): cut not in before for cut in cuts})
        before = cuts
    return [
        [*life, line, 0, colour(run.pieces[index]), ring, index]
        for (_, index), *life, ring in lives
    ]

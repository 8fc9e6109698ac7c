"""A worksheet and its answer key. Both draw themselves, and can be saved."""

import re
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from os import PathLike

from tokenviz.analysis.worksheets.questions import Question, draw_question
from tokenviz.api.run import Run
from tokenviz.api.train import train
from tokenviz.core.display import Displayable, render
from tokenviz.core.errors import InputError
from tokenviz.files.saving import OutputKind, write_atomically
from tokenviz.files.text import as_path
from tokenviz.training.working.choose import own_choice

Answer = tuple[str, ...]  # the labels of a pair, a piece or a split

_FORMS = {".html": "page", ".md": "markdown"}


class Handout(Displayable):
    def save(self, path: str | PathLike[str]) -> None:
        """Write a page to print (.html) or Markdown for pandoc (.md), by the ending of `path`."""
        if (form := _FORMS.get(as_path(path).suffix.lower())) is None:
            raise InputError(f"The name {str(path)!r} must end in .html or .md.")
        save_new(path, render(self, form).encode())

    def __str__(self) -> str:
        text: str = render(self, "markdown")
        return text


@dataclass(frozen=True, repr=False)
class Worksheet(Handout):
    """Nothing that it shows or saves reveals its seed or its answers."""

    question: Question
    seed: int
    number: int | None = None  # in a class

    @cached_property
    def run(self) -> Run:
        """The training that the student is asked to do by hand."""
        algorithm = self.question.algorithm
        return train(self.question.counts, algorithm, **self.question.options(algorithm))

    @property
    def answers(self) -> tuple[Answer, ...]:
        """The answer to each numbered part."""
        run, question = self.run, self.question
        first = [split_of(run, question.to_split, 0)] if question.to_split else []
        decisions = [decision_at(run, step) for step in range(1, run.steps + 1)]
        return (*first, *decisions, split_of(run, question.unseen, run.steps))

    @property
    def key(self) -> "AnswerKey":
        return AnswerKey(self)

    def __repr__(self) -> str:
        return f"<Worksheet: {self.run.algorithm.title} on {', '.join(self.question.counts)}>"


@dataclass(frozen=True)
class AnswerKey(Handout):
    sheet: Worksheet


def worksheet(algorithm: str = "bpe", seed: int = 0) -> Worksheet:
    """A question on "bpe", "unigram" or "wordpiece" to do by hand. It has no ties.

    The same seed gives the same question on every machine. The answers are in its `key`.
    """
    if isinstance(seed, bool) or not isinstance(seed, Integral):
        raise InputError(f"seed must be a whole number, not {seed!r:.60}.")
    return Worksheet(draw_question(algorithm, int(seed)), int(seed))


def decision_at(run: Run, step: int) -> Answer:
    return tuple(run.pieces[index].label for index in own_choice(run, step))


def split_of(run: Run, word: str, step: int) -> Answer:
    return tuple(run.at(step).encode(word).labels)


def save_new(path: str | PathLike[str], data: bytes) -> None:
    """Teachers edit these files, so one that differs in any way is never replaced."""
    write_atomically(path, data, OutputKind("this same handout", rb"\A%b\Z" % re.escape(data)))

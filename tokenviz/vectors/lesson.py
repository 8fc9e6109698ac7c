"""The text that the tiny model learns from, and the part of it that is held out."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError
from tokenviz.files.text import check_text
from tokenviz.training.trace import Trace
from tokenviz.vectors.network import Ints

_FEWEST_CHARACTERS = 1000
_MOST_CHARACTERS = 200_000
_WORDS_DRAWN = 1500
_PASSAGE = re.compile(r".{1,150}\S{0,40}", re.DOTALL)


@dataclass(frozen=True, repr=False)
class Lesson:
    training: tuple[str, ...]
    held_out: tuple[str, ...]  # every fifth passage
    note: str = ""  # explains how the text was cut or made up, if it was

    @property
    def opening(self) -> str:
        """The first few words of the training text, to use as a prompt."""
        return " ".join(self.training[0].split()[:2])[:24]


def from_text(text: str, note: str = "") -> Lesson:
    check_text(text)
    if len(text) < _FEWEST_CHARACTERS:
        raise InputError(
            f"The tiny model needs at least {_FEWEST_CHARACTERS:,} characters to learn from, "
            f"and this text has {len(text):,}."
        )
    if len(text) > _MOST_CHARACTERS:
        note = f"It was trained on only the first {_MOST_CHARACTERS:,} characters."
    passages = _PASSAGE.findall(text[:_MOST_CHARACTERS])
    training = tuple(passage for i, passage in enumerate(passages) if i % 5 != 2)
    return Lesson(training, tuple(passages[2::5]), note)


def from_run(run: Trace) -> Lesson:
    """The opening of the run's corpus; or, if that is too short, words drawn from it at random."""
    if len(run.excerpt) >= _FEWEST_CHARACTERS:
        return from_text(run.excerpt)
    words = random.Random(0).choices(list(run.words), list(run.words.values()), k=_WORDS_DRAWN)
    text = "".join(word if word.startswith(" ") else f" {word}" for word in words)
    return from_text(
        text[:_MOST_CHARACTERS],
        f"This corpus has too little running text, so the model's text is {_WORDS_DRAWN:,} words "
        "drawn from it at random, with repeats. The model can learn only their spelling, and the "
        "held-out text has the same words.",
    )


def pairs(tokenizer: Tokenizer, passages: Iterable[str]) -> tuple[Ints, Ints]:
    """Each id of these passages, and the id that follows it."""
    found = [pair for passage in passages for pair in pairwise(tokenizer.encode(passage).ids)]
    if not found:
        raise InputError(
            "With this tokenizer no passage has two tokens, so there is no next token."
        )
    ids, following = np.array(found).T
    return ids, following

"""Sentences as the player receives them: the number of a template, then its values.

Thousands of steps share a few templates. In a template, `{}` is a number or a text, `{:token}` is
an index in `Run.pieces`, `{:tokens}` is several of them, and `{:step}` is a step's heading.
"""

import re
from collections.abc import Callable, Sequence
from itertools import count
from operator import attrgetter
from typing import Any

from tokenviz.core.prose import TERM, Quote, Sentence, Slot, TrainingStep
from tokenviz.core.tokens import Piece

FIELD = re.compile(r"\{(?P<index>\d*):?(?P<style>\w*)\}|" + TERM.pattern)
_FIELDS: dict[type, str] = {Piece: "{:token}", Quote: "{:tokens}", TrainingStep: "{:step}"}

_Converter = Callable[[Any], object]
# A template's number, and how to convert each of its values that JSON can't hold.
_Recipe = tuple[int, list[tuple[int, _Converter]]]


class Phrasebook:
    """Packs the sentences about one run, and gives each new template a number."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.templates: list[str] = []
        index_of = {piece: index for index, piece in enumerate(pieces)}
        self._known: dict[tuple[str, tuple[type, ...]], _Recipe] = {}
        self._converters: dict[type, _Converter] = {
            Piece: index_of.__getitem__,
            Quote: lambda quote: [index_of[piece] for piece in quote.pieces],
            TrainingStep: attrgetter("number"),
        }

    def pack(self, sentence: Sentence | None) -> list[Any]:
        """No sentence is an empty list."""
        if sentence is None:
            return []
        kinds = tuple(map(type, sentence.slots))
        known = self._known.get((sentence.template, kinds))
        if known is None and Sentence in kinds:
            return self.pack(_flattened(sentence))
        number, conversions = known or self._learn(sentence, kinds)
        packed: list[Any] = [number, *sentence.slots]
        for position, convert in conversions:
            packed[position] = convert(packed[position])
        return packed

    def _learn(self, sentence: Sentence, kinds: tuple[type, ...]) -> _Recipe:
        conversions = [
            (position, self._converters[kind])
            for position, kind in enumerate(kinds, 1)
            if kind in self._converters
        ]
        recipe = self._known[sentence.template, kinds] = len(self.templates), conversions
        self.templates.append(_typed_template(sentence))
        return recipe


def fill(
    template: str,
    values: Sequence[Any],
    token: Callable[[int], str],
    text: Callable[[str], str] = str,
    term: Callable[[str, str], str] = lambda _, shown: shown,
) -> str:
    """A template written out, as `player/writer.js` does it, with a function for each value."""
    order = count()

    def write(field: re.Match[str]) -> str:
        if field["shown"]:
            return term(field["term"] or field["shown"], field["shown"])
        value = values[int(field["index"] or next(order))]
        match field["style"]:
            case "token":
                return token(value)
            case "tokens":
                return " ".join(map(token, value))
            case "step":
                return f"Step {value:,}:"
        return text(value) if isinstance(value, str) else f"{value:,}"

    return FIELD.sub(write, template)


def written(
    sentence: Sentence,
    token: Callable[[Piece], str],
    text: Callable[[str], str],
    term: Callable[[str, str], str] = lambda _, shown: shown,
) -> str:
    """The sentence as the player shows it, with a function for each kind of value."""
    quotes = (part for part in _flattened(sentence).slots if isinstance(part, Quote | Piece))
    pieces = [p for part in quotes for p in (part.pieces if isinstance(part, Quote) else [part])]
    book = Phrasebook(pieces)
    number, *values = book.pack(sentence)
    return fill(book.templates[number], values, lambda index: token(pieces[index]), text, term)


def _typed_template(sentence: Sentence) -> str:
    """With a piece as its first value, "{} has rank {}" becomes "{:token} has rank {}"."""
    template, *rest = sentence.template.split("{}")
    for slot, words in zip(sentence.slots, rest, strict=True):
        template += _FIELDS.get(type(slot), "{}") + words
    return template


def _flattened(sentence: Sentence) -> Sentence:
    """The same sentence, with each sentence inside it made part of its template."""
    template, *rest = sentence.template.split("{}")
    slots: list[Slot] = []
    for slot, words in zip(sentence.slots, rest, strict=True):
        inner = _flattened(slot) if isinstance(slot, Sentence) else Sentence("{}", (slot,))
        template += inner.template + words
        slots += inner.slots
    return Sentence(template, tuple(slots))

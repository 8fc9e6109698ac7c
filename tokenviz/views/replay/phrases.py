"""Sentences as templates and values, so that thousands of steps can share a few wordings.

In a template `{}` is a number or a text, `{:token}` a place in `Run.pieces`, `{:tokens}` several,
and `{:step}` a step's heading. `[nats|nat]` shows "nats" and explains it by the glossary's "nat".
"""

import re
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple

FIELD = re.compile(r"\{(?P<index>\d*):?(?P<style>\w*)\}|\[(?P<shown>[^]|]+)\|?(?P<term>[^]]*)\]")


class Phrase(NamedTuple):
    template: str
    values: tuple[Any, ...]


def say(template: str, *values: object) -> Phrase:
    return Phrase(template, values)


def join(*phrases: Phrase | None) -> Phrase:
    template, values = "", list[Any]()
    for phrase in phrases:
        if phrase:
            template += phrase.template
            values += phrase.values
    return Phrase(template, tuple(values))


def some(number: int, noun: str) -> str:
    """Part of a template: some(1, "token") == "{} token"; some(2, "token") == "{} tokens" """
    return "{} " + noun if number == 1 else "{} " + noun + "s"


def decimal(number: float) -> str:
    """Fewer places as a number grows: "0.125", "23.514", "169.8", "12,345"."""
    size = abs(number)
    text = f"{number:,.{3 if size < 100 else 1 if size < 10_000 else 0}f}"
    return "0" if size < 0.0005 else text.replace("-", "−")


def fill(
    phrase: Phrase,
    token: Callable[[int], str],
    text: Callable[[str], str] = str,
    term: Callable[[str, str], str] = lambda _, shown: shown,
) -> str:
    """The phrase written out, with a function for each kind of thing that it can hold."""
    order = count()

    def write(field: re.Match[str]) -> str:
        if field["shown"]:
            return term(field["term"] or field["shown"], field["shown"])
        value = phrase.values[int(field["index"] or next(order))]
        match field["style"]:
            case "token":
                return token(value)
            case "tokens":
                return " ".join(map(token, value))
            case "step":
                return f"Step {value:,}:"
        return text(value) if isinstance(value, str) else f"{value:,}"

    return FIELD.sub(write, phrase.template)


class Phrasebook:
    """Numbers the templates as they come up."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def pack(self, phrase: Phrase) -> list[Any]:
        return [self._numbers.setdefault(phrase.template, len(self._numbers)), *phrase.values]

    @property
    def templates(self) -> list[str]:
        return list(self._numbers)


def unpack(templates: Sequence[str], packed: Sequence[Any]) -> Phrase:
    return Phrase(templates[packed[0]], tuple(packed[1:]))

"""How do tokenizers group the digits of a number? This needs no model."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Span, Token
from tokenviz.text import patterns

_MOST_NUMBERS, _MOST_PLACES = 8, 16
_NUMBER = regex.compile(r"(?:(?<![\w.])\.)?[0-9]+(?:[.,][0-9]+)*")
_CLEAR_NUMBER = regex.compile(r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?")


class Grouping(NamedTuple):
    name: str
    rule: str
    numbers: list[list[str]]  # each number, as the characters in each of its tokens


def group_digits(text: str, name: str, tokens: Sequence[Token]) -> list[Grouping]:
    """The numbers in a text, as cut by these real tokens and by two common rules."""
    found = list(_NUMBER.finditer(text))
    if not found:
        raise InputError("This text has no digits. Type some numbers, such as 4827 + 15396.")
    powers = {place for match in found for place in places(match[0]) if place == int(place)}
    if len(found) > _MOST_NUMBERS or len(powers) > _MOST_PLACES:
        raise InputError(
            f"The picture has room for {_MOST_NUMBERS} numbers and {_MOST_PLACES} place values."
        )
    for match in found:
        if not _CLEAR_NUMBER.fullmatch(match[0]):
            raise InputError(
                f"“{match[0]}” can't be lined up by place value. Write numbers like 1250, 1,250 "
                "or 0.5, with a space between them."
            )
    numbers = [match.span() for match in found]

    def cut(spans: list[Span]) -> list[list[str]]:
        return [
            [text[max(a, start) : min(b, end)] for a, b in spans if a < end and start < b]
            for start, end in numbers
        ]

    def cut_by(pattern: str) -> list[list[str]]:
        return cut([match.span() for match in regex.finditer(pattern, text)])

    real = cut([(token.start, token.end) for token in tokens])
    return [
        Grouping(name, "Whichever groups BPE learned", real),
        Grouping("cl100k style", "Up to three digits, from the left", cut_by(patterns.CL100K)),
        Grouping("Single digits", "One token for each digit", cut_by(f"{patterns.DIGIT}|[.,]")),
    ]


def places(number: str) -> list[float]:
    """Each digit's power of ten. A comma or a point lies halfway between two of them.

    >>> places("1,234.5")
    [3, 2.5, 2, 1, 0, -0.5, -1]
    """
    power = len(number.partition(".")[0].replace(",", ""))
    found = []
    for character in number:
        power -= character.isdigit()
        found.append(power if character.isdigit() else power - 0.5)
    return found

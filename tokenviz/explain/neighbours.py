"""Texts worth asking about: a word's near neighbours, and some famous cases."""

from typing import NamedTuple

import regex

from tokenviz.text.files import check_text
from tokenviz.tokenizer import Tokenizer
from tokenviz.tokens import Encoding


class Neighbour(NamedTuple):
    change: str
    encoding: Encoding


class Case(NamedTuple):
    name: str
    text: str
    question: str  # a question, since the answer depends on the tokenizer


FAMOUS_CASES = (
    Case("unhappiness", "unhappiness", "Does it split where its meaning does?"),
    Case("strawberry", "How many r's are in strawberry?", "Does the model ever see the letters?"),
    Case("SolidGoldMagikarp", " SolidGoldMagikarp", "Did a user name earn a token of its own?"),
    Case("Long numbers", "1234567 + 7654321", "Do the digits fall into thousands?"),
    Case("Emoji", "👩🏽‍🚀", "How many tokens make one picture?"),
    Case("Thai", "สวัสดีครับ", "What happens to a script that has no spaces?"),
    Case("Indented code", "if x:\n        return x", "What does indentation cost?"),
)


def neighbours(tokenizer: Tokenizer, word: str) -> list[Neighbour]:
    """The word, then each small change to it that gives a different text."""
    check_text(word, "The word")
    bare = word.removeprefix(" ")
    space = word.removesuffix(bare) if bare else ""
    variants = {word: "as it is"}
    if bare.strip():
        spacing = (bare, "without the space") if space else (" " + bare, "after a space")
        for text, change in (
            spacing,
            (space + bare.lower(), "lower case"),
            (space + bare.capitalize(), "capitalized"),
            (space + bare.upper(), "upper case"),
            (space + _typo(bare), "with a typo"),
        ):
            variants.setdefault(text, change)
    return [Neighbour(change, tokenizer.encode(text)) for text, change in variants.items()]


def _typo(word: str) -> str:
    """Swap the two unlike letters nearest the middle: _typo("word") == "wrod" """
    letters = regex.findall(r"\X", word)
    places = [i for i in range(1, len(letters)) if letters[i - 1] != letters[i]]
    if places:
        at = min(places, key=lambda i: abs(i - len(letters) / 2))
        letters[at - 1], letters[at] = letters[at], letters[at - 1]
    return "".join(letters)

"""A click on a token, on any page, opens Why on that token's own word."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import regex

from tokenviz.core.tokens import Span, Token
from tokenviz.explain.explanation import Explanation
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.text import Switches
from tokenviz.pages.shared.tokenizers import Picked

LONGEST_EXPLAINED = 2000  # characters

_REACH = 40  # characters to look each way for a space


def ask_why(
    picked: Picked,
    text: str,
    start: int,
    end: int,
    switches: Switches | None = None,
    *,
    index: int | None = None,
    **also: Any,
) -> Change:
    """Open Why on the token at `text[start:end]`, with enough of the text to split the same way.

    `index` is the token's position among the text's tokens, which tells apart tokens that share a
    span. `also` holds further choices for Why, such as the training step `at`.
    """
    switches = switches or Switches()
    explanation = picked.tokenizer.explain(
        text[: end + 2 * LONGEST_EXPLAINED],
        add_special_tokens=switches.add_special,
        match_special_tokens=switches.match_special,
    )
    if index is None or index >= len(explanation.tokens):  # or a click on an earlier text
        index = _token_at(explanation.tokens, start, end)
    subject = {"word": text[start:end], "pick": None, "position": None}
    question = subject if index is None else _question(explanation, index)
    view = {"show": "split", "split": None, "match_special": switches.match_special}
    tokenizer = {"tokenizer": picked.key, "changed": None, "changes": None}
    return Change({**tokenizer, **question, **view, **also}, page="why")


def _token_at(tokens: tuple[Token, ...], start: int, end: int) -> int | None:
    exact = [i for i, token in enumerate(tokens) if (token.start, token.end) == (start, end)]
    overlapping = [i for i, token in enumerate(tokens) if token.start < end and start < token.end]
    return next(iter(exact + overlapping), None)


def _question(explanation: Explanation, index: int) -> dict[str, Any]:
    """The shortest excerpt of the text in which this token's word keeps its split."""
    token, word = explanation.tokens[index], explanation.word_of_token[index]
    start, end = (word.start, word.end) if word else (token.start, token.end)
    for left, right in _excerpts(explanation.text, start, end):
        excerpt = replace(explanation, text=explanation.text[left:right])
        if word is None:
            moved = token._replace(start=start - left, end=end - left)
            is_same = moved in excerpt.tokens
        else:
            pieces = explanation.evidence(word).pieces
            is_same = any(
                (other.text, other.start) == (word.text, start - left)
                and excerpt.evidence(other).pieces == pieces
                for other in excerpt.words
            )
        if is_same:
            break
    pick = word.text if word else token.label
    return {"word": excerpt.text, "pick": pick, "position": start - left}


def _excerpts(text: str, start: int, end: int) -> Iterator[Span]:
    """Ever wider spans around this one, which begin and end at a space where one is near."""
    for margin in (0, 1, _REACH, 10 * _REACH):
        left, right = max(start - margin, 0), min(end + margin, len(text))
        if left == right or not text[left].isspace():
            left -= len(regex.findall(r" ?\S*\Z", text[max(left - _REACH, 0) : left])[0])
        if not text[right - 1 : right].isspace():
            right += len(regex.findall(r"\S*", text[right : right + _REACH])[0])
        yield left, right
    # A very long word is cut into stretches from its start, so the excerpt's start matters.
    right = min(end + _REACH, len(text))
    if right <= LONGEST_EXPLAINED:
        yield 0, right
    for left in range(start, max(start - 3 * _REACH, -1), -1):
        yield left, right

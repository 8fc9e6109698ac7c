"""The patterns that cut text into pre-tokens, and a guard for running anyone else's."""

from functools import lru_cache

import regex

from tokenviz import limits
from tokenviz.errors import InputError, LimitError
from tokenviz.tokens import Span

GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"

GPT4 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

# As tiktoken has it now: unlike GPT4, it keeps all the whitespace that ends a text together.
CL100K = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+\Z|\s*[\r\n]|\s+(?!\S)|\s"
)

_CAPITALS, _SMALL = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD, _ENDING = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_NOT_LETTERS = r" ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
O200K = (
    rf"{_LEAD}{_CAPITALS}*{_SMALL}+{_ENDING}|{_LEAD}{_CAPITALS}+{_SMALL}*{_ENDING}"
    rf"|\p{{N}}{{1,3}}|{_NOT_LETTERS}"
)
_TEKKEN = rf"{_LEAD}{_CAPITALS}*{_SMALL}+|{_LEAD}{_CAPITALS}+{_SMALL}*|\p{{N}}|{_NOT_LETTERS}"
_QWEN = GPT4.replace("{1,3}", "")

# GPT-2's, but a combining mark or a joiner stays with its letter: Thai and Hindi words stay whole.
MARKS = (
    r"'s|'t|'re|'ve|'m|'ll|'d| ?[\p{L}\p{M}\u200c\u200d]+| ?\p{N}+"
    r"| ?[^\s\p{L}\p{M}\p{N}]+|\s+(?!\S)|\s+"
)

# Runs of whole words, within which SuperBPE's later merges may cross spaces.
PHRASES = (
    r" ?[\p{L}\p{M}\u200c\u200d]+(?:[ '’][\p{L}\p{M}\u200c\u200d]+)*| ?\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{M}\p{N}]+|\s+(?!\S)|\s+"
)

WHITESPACE = r"\s+"

# No match of these holds a space that follows a visible character.
STOP_AT_SPACES = frozenset({GPT2, GPT4, MARKS, O200K, _TEKKEN, _QWEN})
_OUR_OWN = STOP_AT_SPACES | {CL100K, PHRASES, WHITESPACE}


@lru_cache(maxsize=256)
def compiled(pattern: str) -> "regex.Pattern[str]":
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise InputError(f"The pattern isn't a valid regular expression: {error}.") from None


def match_spans(pattern: str, text: str) -> list[Span]:
    """Where the pattern matches. Any pattern but ours may backtrack for ever, so it is timed."""
    seconds = limits.PATTERN_SECONDS * (1 + len(text) / 1e6)
    timeout = None if pattern in _OUR_OWN else seconds
    try:
        return [match.span() for match in compiled(pattern).finditer(text, timeout=timeout)]
    except TimeoutError:
        raise LimitError(
            f"The pattern was stopped after {seconds:.0f} seconds; "
            "a repeat inside a repeat, such as (a+)+, can take for ever."
        ) from None

"""The patterns that split text into words, and limits for running a user's own pattern."""

import math
import re
import time
from collections.abc import Iterable
from functools import lru_cache, partial

import regex

from tokenviz.core.errors import InputError, LimitError
from tokenviz.core.tokens import Span
from tokenviz.text.pattern_time import within_time_limit
from tokenviz.text.unicode_versions import AFTER_16, PUNCTUATION_AFTER_8, any_of

GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"

GPT4 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

# tiktoken's version. Unlike GPT4, it keeps all the whitespace that ends a text together.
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
TEKKEN = rf"{_LEAD}{_CAPITALS}*{_SMALL}+|{_LEAD}{_CAPITALS}+{_SMALL}*|\p{{N}}|{_NOT_LETTERS}"
QWEN = GPT4.replace("{1,3}", "")
# DeepSeek V3 applies these three in turn.
DEEPSEEK = (
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+",
)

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
DIGIT = r"\p{N}"
PUNCTUATION = rf"[\p{{P}}!-/:-@\[-`{{-~\u166d\U000111c9](?<![{PUNCTUATION_AFTER_8}])"

# No match of these holds a space that follows a visible character.
STOP_AT_SPACES = frozenset({GPT2, GPT4, MARKS, O200K, TEKKEN, QWEN})
_OUR_OWN = STOP_AT_SPACES | {CL100K, PHRASES, WHITESPACE, DIGIT, PUNCTUATION}

# The same patterns for text that has only Latin letters, ASCII, dashes and quotation marks.
_LATIN = "A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f"
_NOT_LATIN = re.compile(f"[^\0-\x7f{_LATIN}\xab\xbb\u2010-\u2027]")
_GPT2_LATIN = rf" ?[{_LATIN}]+|'s|'t|'re|'ve|'m|'ll|'d| ?\d+| ?[^\s{_LATIN}\d]+|\s+(?!\S)|\s+"
_FOR_LATIN = {GPT2: _GPT2_LATIN, MARKS: _GPT2_LATIN}

_TOO_NEW = any_of(AFTER_16)
_UNASSIGNED = "\u0378"
_MOST_REPEATS = 100_000


@lru_cache(maxsize=16)  # one compiled pattern can take 13 MB
def compiled(pattern: str) -> "regex.Pattern[str]":
    # `regex` writes out a counted repeat in full, so a{9999999999} would fill the memory.
    if _unrolled_size(pattern) > _MOST_REPEATS:
        raise LimitError(f"The pattern is too large: it repeats over {_MOST_REPEATS:,} times.")
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise InputError(f"The pattern isn't a valid regular expression: {error}.") from None


def _unrolled_size(pattern: str) -> int:
    """An upper bound: the product of the minimum counts, as if all the repeats were nested."""
    counts = regex.findall(r"(?<!\\[xpPN])\{([0-9]{1,20})[0-9]*,?[0-9]*\}", pattern)
    return math.prod(max(int(count), 1) for count in counts)


def find_words(pattern: str, text: str) -> list[str]:
    """The matches of one of our own patterns."""
    if text.isascii() or not _TOO_NEW.search(text):
        return compiled(pattern).findall(text)
    return [text[start:end] for start, end in match_spans(pattern, text)]


def find_words_in_each(pattern: str, texts: Iterable[str]) -> list[list[str]]:
    """`find_words` for many short texts. On Latin text, Python's own `re` is much quicker."""
    if pattern not in _FOR_LATIN:
        return [find_words(pattern, text) for text in texts]
    quick = re.compile(_FOR_LATIN[pattern], re.ASCII).findall
    has_others = _NOT_LATIN.search
    return [
        quick(text) if text.isascii() or not has_others(text) else find_words(pattern, text)
        for text in texts
    ]


def match_spans(pattern: str, text: str) -> list[Span]:
    """Where the pattern matches. A user's pattern may backtrack forever, so it is timed."""
    if not text.isascii():
        text = _TOO_NEW.sub(_UNASSIGNED, text)
    expression = compiled(pattern)
    if pattern in _OUR_OWN:
        return [match.span() for match in expression.finditer(text)]
    return within_time_limit(partial(_spans_of_any_pattern, expression, text), len(text))


def _spans_of_any_pattern(pattern: "regex.Pattern[str]", text: str, seconds: float) -> list[Span]:
    spans = [match.span() for match in pattern.finditer(text, timeout=seconds)]
    if any(start >= end for start, end in spans):
        return _spans_with_empty_matches(pattern, text, seconds)
    return spans


def _spans_with_empty_matches(
    pattern: "regex.Pattern[str]", text: str, seconds: float
) -> list[Span]:
    """Unlike Python, tokenizers skip an empty match that touches the match before it."""
    spans: list[Span] = []
    at, deadline = 0, time.process_time() + seconds
    while at <= len(text):
        match = pattern.search(text, at, timeout=max(deadline - time.process_time(), 1e-6))
        if not match:
            break
        start, end = max(match.start(), at), max(match.end(), at)
        if start >= end and spans and spans[-1][1] == end:
            at += 1
        else:
            spans.append((min(start, end), end))
            at = end
    return spans

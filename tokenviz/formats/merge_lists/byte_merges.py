"""Reads a list of byte-level merges, in each of the ways that people write bytes as text.

Homework often writes f"{left} {right}\\n" with the tokens' own spaces and line breaks left in, so
the line "  t" means " " + "t". We find the reading in which earlier merges made both tokens.
"""

import ast
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, pairwise

from tokenviz.core.errors import FormatError
from tokenviz.formats.checks import BytePair
from tokenviz.formats.file import TokenizerFile
from tokenviz.formats.spelling import Spelling

# Turns a token's text into its bytes. Gives None, or raises ValueError, if it can't.
ReadToken = Callable[[str], bytes | None]

_LITERAL = r"""b'(?:[^'\\\n]|\\.)*'|b"(?:[^"\\\n]|\\.)*\""""
_LITERAL_PAIR = re.compile(rf"\s*[(\[]?({_LITERAL})[,\s]+({_LITERAL})[)\]]?,?\s*")
_GPT2_SPELLING = Spelling(byte_level=True)
_MOST_LINE_BREAKS = 40  # within the two tokens of one merge
_LONGEST_MERGE = 2000  # characters
_TRIES_PER_LINE = 10  # on average, before we give up on an ambiguous file


def _python_literal(text: str) -> bytes | None:
    if not re.fullmatch(_LITERAL, text):
        return None
    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        return bytes(ast.literal_eval(text))
    return None


def _composed(text: str) -> str:
    """Some editors save Ġ as G and a combining dot (NFD). GPT-2's spelling has no such marks."""
    return unicodedata.normalize("NFC", text)


def gpt2_token(text: str) -> bytes | None:
    return _GPT2_SPELLING.text_bytes(_composed(text))


TOKEN_SPELLINGS: tuple[ReadToken, ...] = (
    gpt2_token,  # Ġt
    lambda text: text.encode("latin-1"),  # one character per byte
    bytes.fromhex,  # 2074
    _python_literal,  # b' t'
    str.encode,  # plain text, which can't hold part of a character
)


def looks_like(file: TokenizerFile) -> bool:
    first_line = _composed(file.start.partition("\n")[0])
    is_marked = first_line.startswith(("#version", "Ġ ")) or _LITERAL_PAIR.fullmatch(first_line)
    return bool(is_marked) or ("merges" in file.name.lower() and bool(file.text))


def pairs(file: TokenizerFile, ids: Mapping[bytes, int] | None = None) -> list[BytePair]:
    """The merges in order. The vocabulary's `ids`, if given, settle a line with two readings."""
    literals = [_LITERAL_PAIR.fullmatch(line) for line in file.text.split("\n") if line.strip()]
    if literals and all(literals):
        found = [(_python_literal(m[1]), _python_literal(m[2])) for m in literals if m]
        if len(whole := [(a, b) for a, b in found if a and b]) == len(found):
            return whole
    if (tidy := _in_gpt2_spelling(file, ids)) is not None:
        return tidy
    text = file.exact_text
    if text.count("\n") == text.count("\r\n"):  # saved on Windows
        text = text.replace("\r\n", "\n")
    if "\n" not in text:  # saved with a carriage return alone
        text = text.replace("\r", "\n")
    start = len(text.partition("\n")[0]) + 1 if text.startswith("#version") else 0
    furthest = 0
    for spelling in TOKEN_SPELLINGS:
        search = _Search(text if text.endswith("\n") else text + "\n", spelling, ids)
        readings = search.readings(start)
        if len(readings) == 1:
            return readings[0]
        if readings or search.gave_up:
            raise FormatError(
                f"The merges in {file.name!r} hold raw spaces and line breaks, and can be read in "
                'more than one way. Write each merge as f"{left!r} {right!r}" instead.'
            )
        furthest = max(furthest, search.furthest)
    number = text.count("\n", 0, furthest) + 1
    known = "are in the vocabulary" if ids else "are single bytes or come from earlier merges"
    raise FormatError(f"Line {number:,} of {file.name!r} should be two tokens that {known}.")


def _in_gpt2_spelling(
    file: TokenizerFile, ids: Mapping[bytes, int] | None
) -> list[BytePair] | None:
    """GPT-2 spells a space as Ġ, so stray spaces and blank lines in its files are never tokens."""
    composed = _composed(file.text)
    if "Ġ" not in composed:
        return None
    lines = (line.strip(" \t") for line in composed.split("\n"))
    text = "".join(f"{line}\n" for line in lines if line and not line.startswith("#version"))
    return next(iter(_Search(text, TOKEN_SPELLINGS[0], ids).readings(0)), None)


class _Search:
    """Looks for ways to read the whole file, with one way of spelling bytes."""

    def __init__(self, text: str, spelling: ReadToken, ids: Mapping[bytes, int] | None) -> None:
        self._text, self._spelling, self._ids = text, spelling, ids
        self._made = Counter(bytes([byte]) for byte in range(256))
        self._ranks: dict[BytePair, int] = {}
        self.furthest = 0
        self.gave_up = False

    def readings(self, at: int) -> list[list[BytePair]]:
        """A depth-first search. With a vocabulary, the first reading found is the right one."""
        last_visible = len(self._text.rstrip("\n"))
        found: dict[int, list[list[BytePair]]] = {}  # by where the reading ends
        untried: list[tuple[int, BytePair, int]] = []  # (merges before it, the merge, its end)
        for _ in range(_TRIES_PER_LINE * (self._text.count("\n") + 100)):
            self.furthest = max(self.furthest, at)
            options = self._likely_options(at)
            if not options and at >= last_visible:
                found.setdefault(at, []).append(list(self._ranks))
            untried += [(len(self._ranks), *option) for option in reversed(options)]
            if not untried or (found and self._ids):
                return found[max(found)] if found else []
            count, pair, at = untried.pop()
            while len(self._ranks) > count:
                undone, _ = self._ranks.popitem()
                self._made[b"".join(undone)] -= 1
            self._ranks[pair] = count
            self._made[b"".join(pair)] += 1
        self.gave_up = True
        return []

    def _likely_options(self, at: int) -> list[tuple[BytePair, int]]:
        options = list(self._options(at))
        if len(options) > 1:
            # Training can only have met a pair that the earlier merges leave as it is.
            possible = [(pair, end) for pair, end in options if self._leaves_apart(pair)]
            options = possible or options
        if ids := self._ids:
            options.sort(key=lambda option: ids[b"".join(option[0])])
        return options

    def _options(self, at: int) -> Iterator[tuple[BytePair, int]]:
        """Each merge that could be written at this position, and the position after it."""
        window = self._text[at : at + _LONGEST_MERGE]
        for line_end in islice(re.finditer("\n", window), _MOST_LINE_BREAKS):
            line = window[: line_end.start()]
            for separator in re.finditer("[ \t]", line):
                left = self._known(line[: separator.start()])
                right = left and self._known(line[separator.end() :])
                is_new = left and right and (left, right) not in self._ranks
                if left and right and is_new and (not self._ids or left + right in self._ids):
                    yield (left, right), at + line_end.end()
            if line.strip() and window[line_end.end() :][:1].strip():
                return  # visible text on both sides of a line break belongs to two merges

    def _known(self, text: str) -> bytes | None:
        try:
            token = self._spelling(text)
        except ValueError:
            return None
        is_character = len(text) == 1 and not self._ids and self._spelling is str.encode
        return token if token and (is_character or self._made[token]) else None

    def _leaves_apart(self, pair: BytePair) -> bool:
        """Whether the merges so far turn the pair's bytes into exactly these two tokens."""
        ranks, parts = self._ranks, [bytes([byte]) for byte in b"".join(pair)]
        while ranked := [(ranks[two], i) for i, two in enumerate(pairwise(parts)) if two in ranks]:
            _, i = min(ranked)
            parts[i : i + 2] = [parts[i] + parts[i + 1]]
        return parts == list(pair)

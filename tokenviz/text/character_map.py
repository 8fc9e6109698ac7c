"""SentencePiece's table of rewrites (mostly NFKC), and the two ways that libraries apply it."""

import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache

import regex

from tokenviz.core.errors import FormatError
from tokenviz.text.aligned import Aligned, Edit
from tokenviz.text.normalizers import Normalizer

_GRAPHEME = regex.compile(r"\X")
# No grapheme holds two printable ASCII characters in a row, so text can be cut between them.
_UNUSUAL = re.compile(r"([^ -~](?:[ -~]?[^ -~])*[ -~]?)")
_PRINTABLE = "".join(map(chr, range(0x20, 0x7F)))
_MOST_CACHED = 50_000
_LONGEST_RULE = 128  # characters; a damaged trie may loop


class CharacterMap:
    """A double-array trie over UTF-8 bytes, then the replacements, each ended by a zero byte."""

    def __init__(self, table: bytes) -> None:
        size = int.from_bytes(table[:4], "little")
        if table and not 4 <= size <= len(table) - 4:
            raise FormatError("The tokenizer's table of character rewrites is cut short.")
        self._units = struct.unpack_from(f"<{size // 4}I", table, 4) if table else (0,)
        self._replacements = table[4 + size :]
        self.look_up = lru_cache(_MOST_CACHED)(self._look_up)

    def _look_up(self, text: str) -> tuple[list[tuple[int, str]], bool]:
        """The (length, replacement) rules that match at the start, and whether longer ones may."""
        units, data = self._units, text.encode()
        rules: list[tuple[int, str]] = []
        node = _offset(units[0])
        for length, byte in enumerate(data, 1):
            node ^= byte
            if not byte or node >= len(units) or units[node] & 0x800000FF != byte:
                return rules, False
            ends_rule = units[node] & 0x100
            node ^= _offset(units[node])
            if ends_rule and node < len(units):
                characters = len(data[:length].decode(errors="replace"))
                rules.append((characters, self._replacement(units[node] & 0x7FFFFFFF)))
        return rules, True

    def _replacement(self, start: int) -> str:
        end = self._replacements.find(0, start)
        return self._replacements[start:end].decode(errors="replace")


def _offset(unit: int) -> int:
    return (unit >> 10) << ((unit & 0x200) >> 6)


@dataclass(frozen=True)
class _Table(Normalizer):
    table: bytes = field(repr=False)

    @property
    def description(self) -> str:
        return "SentencePiece's clean-up (mostly Unicode NFKC)"

    @cached_property
    def rules(self) -> CharacterMap:
        return CharacterMap(self.table)

    def __getstate__(self) -> dict[str, object]:
        """The caches can't be pickled, and are rebuilt when needed."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}


@dataclass(frozen=True)
class Precompiled(_Table):
    """The table as tokenizer.json applies it: to one grapheme at a time."""

    def apply(self, text: str) -> str:
        if not self._keeps_ascii:
            return self._rewrite(text)
        parts = _UNUSUAL.split(text)
        for i in range(1, len(parts), 2):  # a mark may belong to the plain letter before it
            parts[i - 1], parts[i] = parts[i - 1][:-1], parts[i - 1][-1:] + parts[i]
        rewritten = {part: self._rewrite(part) for part in set(parts[1::2])}
        parts[1::2] = map(rewritten.__getitem__, parts[1::2])
        return "".join(parts)

    def _rewrite(self, text: str) -> str:
        return "".join(map(self._rewrite_grapheme, _GRAPHEME.findall(text)))

    @cached_property
    def _keeps_ascii(self) -> bool:
        return self._rewrite(_PRINTABLE) == _PRINTABLE

    @cached_property
    def _rewrite_grapheme(self) -> Callable[[str], str]:
        look_up = self.rules.look_up

        def rewrite(grapheme: str) -> str:
            # As in `tokenizers`, the shortest matching rule replaces a whole short grapheme.
            if len(grapheme.encode()) < 6 and (rules := look_up(grapheme)[0]):
                return rules[0][1]
            return "".join(rules[0][1] if (rules := look_up(c)[0]) else c for c in grapheme)

        return lru_cache(_MOST_CACHED)(rewrite)


@dataclass(frozen=True)
class SentencePieceRules(_Table):
    """The table as SentencePiece applies it, longest rule first, with its rules for spaces."""

    squeeze_spaces: bool = True
    add_space: bool = True
    protected: tuple[str, ...] = ()  # user-defined symbols, which no rule may change

    @property
    def description(self) -> str:
        if self.table:
            return super().description
        steps = ["drop extra spaces"] if self.squeeze_spaces else []
        if self.add_space:
            steps.append("put a space in front")
        return " and ".join(steps) or "read ▁ as a space"

    def apply(self, text: str) -> str:
        if text and not self.table and not self.squeeze_spaces:
            return (" " if self.add_space else "") + text.replace("▁", " ")
        return "".join([new for _, _, new in self._rewrites(text)])

    def apply_to_token(self, text: str) -> str:
        if text.replace(" ", "▁") in self.protected:
            return text
        return "".join(new for _, _, new in self._longest_matches(text)).replace("▁", " ")

    def align(self, text: Aligned) -> Aligned:
        rewrites = self._rewrites(text.text)
        return text.edited(edit for edit in rewrites if edit[2] != text.text[edit[0] : edit[1]])

    def _rewrites(self, text: str) -> list[Edit]:
        """What each stretch of the text becomes, changed or not."""
        rewrites = [(0, 0, " ")] if self.add_space and text else []
        after_space = self.squeeze_spaces
        for start, end, new in self._longest_matches(text):
            if after_space:
                new = new.lstrip(" ")
            if new and self.squeeze_spaces:
                after_space = new[-1] == " "
            rewrites.append((start, end, new.replace("▁", " ")))
        for i in reversed(range(len(rewrites) if self.squeeze_spaces else 0)):
            start, end, new = rewrites[i]
            rewrites[i] = start, end, new.rstrip(" ")
            if rewrites[i][2]:
                break
        return rewrites

    def _longest_matches(self, text: str) -> Iterator[Edit]:
        look_up, protected = self.rules.look_up, self._protected_by_initial
        start = 0
        while start < len(text):
            new = text[start]
            symbols = protected.get(new)
            if symbols and (symbol := next((s for s in symbols if text.startswith(s, start)), "")):
                length, new = len(symbol), symbol
            else:
                reach = 2
                rules, goes_on = look_up(text[start : start + reach])
                while goes_on and start + reach < len(text) and reach < _LONGEST_RULE:
                    reach *= 2
                    rules, goes_on = look_up(text[start : start + reach])
                length, new = rules[-1] if rules else (1, new)
            yield start, start + length, new
            start += length

    @cached_property
    def _protected_by_initial(self) -> dict[str, list[str]]:
        symbols: dict[str, list[str]] = {}
        for symbol in sorted(self.protected, key=len, reverse=True):
            symbols.setdefault(symbol[0], []).append(symbol)
        return symbols

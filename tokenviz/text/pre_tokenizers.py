"""Pre-tokenizers split text into words. A token never crosses a boundary between two words."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from tokenviz.core.errors import InputError
from tokenviz.core.labels import label
from tokenviz.text import patterns
from tokenviz.text.aligned import Aligned
from tokenviz.text.normalizers import SPACES

# What to do with a match. The first five are tokenizer.json's; tiktoken keeps only the matches.
Behavior = Literal[
    "isolated", "removed", "merged_with_previous", "merged_with_next", "contiguous", "matches_only"
]
_WORD_PATTERNS = {
    (patterns.WHITESPACE, "removed"): r"\S+",
    (patterns.DIGIT, "isolated"): r"\p{N}|\P{N}+",
    (patterns.PUNCTUATION, "isolated"): (
        rf"(?:[a-zA-Z0-9]+|(?!{patterns.PUNCTUATION})(?s:.))+|(?s:.)"
    ),
}
_CUT = b"\xff"  # a byte that UTF-8 never uses


class _Part(NamedTuple):
    start: int
    end: int
    matched: bool


class PreTokenizer(ABC):
    @property
    @abstractmethod
    def description(self) -> str:
        """The rule's name, to follow the words "cut by"."""

    @abstractmethod
    def split(self, text: str, at_start: bool = True) -> list[str]:
        """The words of a text that isn't empty. `at_start`: nothing came before this text."""

    def split_each(self, texts: Iterable[str], at_start: bool) -> list[list[str]]:
        return [self.split(text, at_start) for text in texts]

    @property
    def stops_at_spaces(self) -> bool:
        """Whether `stretches` can be split one by one, with the same result as the whole."""
        return False

    def align(self, text: Aligned, at_start: bool = True) -> list[Aligned]:
        """`split`, keeping each character's source."""
        return _locate(self.split(text.text, at_start), text)


def stretches(text: str) -> list[bytes]:
    """stretches("a  b c") == [b"a", b"  b", b" c"]. Most repeat, and need splitting only once.

    They are in UTF-8, because bytes are faster to cut and count than text is.
    """
    marked = text.encode().replace(b" ", _CUT + b" ").removeprefix(_CUT)
    for space in map(str.encode, filter(text.__contains__, SPACES)):
        marked = marked.replace(space + _CUT, space)
    return marked.split(_CUT)


def _locate(words: list[str], text: Aligned) -> list[Aligned]:
    located, end = [], 0
    for word in words:
        start = text.text.index(word, end)
        end = start + len(word)
        located.append(text.slice(start, end))
    return located


@dataclass(frozen=True)
class Split(PreTokenizer):
    """Cut at the matches of a pattern, in the syntax of the `regex` package."""

    pattern: str
    behavior: Behavior = "isolated"
    invert: bool = False
    name: str = field(default="", compare=False)
    marker: str = ""  # what the pattern sees for a space, if an earlier step replaced spaces

    @property
    def description(self) -> str:
        return self.name or "the tokenizer's own pattern"

    @cached_property
    def stops_at_spaces(self) -> bool:
        return bool(self._word_pattern) and (
            self == WHITESPACE or self.pattern in patterns.STOP_AT_SPACES
        )

    @cached_property
    def _word_pattern(self) -> str:
        """A pattern whose matches are the words themselves, if we know one. It is faster."""
        if self.invert or self.marker:
            return ""
        if self.pattern in patterns.STOP_AT_SPACES:  # these match every character
            return self.pattern if self.behavior in ("isolated", "matches_only") else ""
        return _WORD_PATTERNS.get((self.pattern, self.behavior), "")

    def split(self, text: str, at_start: bool = True) -> list[str]:
        if self._word_pattern:
            return patterns.find_words(self._word_pattern, text)
        return [text[start:end] for start, end in self._spans(text)]

    def split_each(self, texts: Iterable[str], at_start: bool) -> list[list[str]]:
        if self._word_pattern:
            return patterns.find_words_in_each(self._word_pattern, texts)
        return super().split_each(texts, at_start)

    def align(self, text: Aligned, at_start: bool = True) -> list[Aligned]:
        return [text.slice(start, end) for start, end in self._spans(text.text)]

    def check_covers(self, text: str) -> None:
        """Refuse a pattern that should match all of the text but skips some of it."""
        for start, end, matched in self._parts(text):
            if not matched:
                raise InputError(
                    f'The pattern skips "{label(text[start : min(end, start + 20)])}" at character '
                    f"{start + 1:,}; end it with |\\s+|. so that it matches everything."
                )

    def _parts(self, text: str) -> list[_Part]:
        """The whole text, as matches and the gaps between them."""
        parts, done = [], 0
        for start, end in patterns.match_spans(self.pattern, text.replace(" ", self.marker or " ")):
            if start > done:
                parts.append(_Part(done, start, self.invert))
            parts.append(_Part(start, end, not self.invert))
            done = end
        return [*parts, _Part(done, len(text), self.invert)] if done < len(text) else parts

    def _spans(self, text: str) -> list[tuple[int, int]]:
        parts = self._parts(text)
        match self.behavior:
            case "removed" | "matches_only":
                keep = self.behavior == "matches_only"
                return [(a, b) for a, b, matched in parts if matched == keep and a < b]
            case "isolated":
                cuts = [part.start for part in parts[1:]]
            case "contiguous":
                cuts = [b.start for a, b in pairwise(parts) if a.matched != b.matched]
            case "merged_with_previous":
                cuts = [b.start for a, b in pairwise(parts) if a.matched or not b.matched]
            case "merged_with_next":
                cuts = [b.start for a, b in pairwise(parts) if b.matched or not a.matched]
        return [(a, b) for a, b in pairwise([0, *cuts, len(text)]) if a < b]


@dataclass(frozen=True)
class Metaspace(PreTokenizer):
    """SentencePiece's way: a space belongs to the word after it, and the first word is given one.

    Files spell that space `▁`, so their libraries read a typed `▁` as a space; `marker` does too.
    """

    prepend: Literal["always", "first", "never"] = "always"
    cut: bool = True
    marker: str = ""

    @property
    def description(self) -> str:
        return "the rule that a space starts a word" if self.cut else "the leading-space rule"

    @property
    def stops_at_spaces(self) -> bool:
        return self.cut

    def split(self, text: str, at_start: bool = True) -> list[str]:
        if self.marker:
            text = text.replace(self.marker, " ")
        prepends = self.prepend == "always" or (self.prepend == "first" and at_start)
        if prepends and not text.startswith(" "):
            text = " " + text
        if not self.cut or text.find(" ", 1) < 0:
            return [text]
        first, *rest = text.split(" ")
        words = [" " + word for word in rest]
        return [first, *words] if first else words

    def align(self, text: Aligned, at_start: bool = True) -> list[Aligned]:
        words = self.split(text.text, at_start)
        spaced = "".join(words)
        if len(spaced) > len(text.text):
            text = text.edited([(0, 0, " ")])
        return _locate(words, Aligned(spaced, text.starts, text.ends))


WHITESPACE = Split(patterns.WHITESPACE, "removed", name="the split at whitespace")
PUNCTUATION = Split(patterns.PUNCTUATION, name="the split at punctuation")
DIGITS = Split(patterns.DIGIT, name="the split at each digit")
PHRASES = Split(patterns.PHRASES, name="the split into runs of words")

PRE_TOKENIZERS: dict[str, tuple[PreTokenizer, ...]] = {
    "gpt2": (Split(patterns.GPT2, name="GPT-2's pattern"),),
    "gpt4": (Split(patterns.GPT4, name="GPT-4's pattern"),),
    "marks": (Split(patterns.MARKS, name="the pattern that keeps marks with their letters"),),
    "bert": (WHITESPACE, PUNCTUATION),
    "whitespace": (WHITESPACE,),
    "metaspace": (Metaspace(),),
    "none": (),
}

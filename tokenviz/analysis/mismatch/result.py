"""The result of comparing two tokenizers, and its report in words."""

from dataclasses import dataclass
from typing import NamedTuple

from tokenviz.analysis.mismatch.chat import CHAT_PARTS
from tokenviz.core.display import Displayable
from tokenviz.core.labels import with_controls_marked
from tokenviz.core.prose import counted
from tokenviz.core.tokens import Encoding

_MOST_SHOWN = 20  # tokens of an example


class DifferingText(NamedTuple):
    """A text that the two give different ids, and the two encodings."""

    text: str
    a: Encoding
    b: Encoding
    add_special_tokens: bool  # it differs only once the template is put around it


@dataclass(frozen=True, repr=False)
class TokenizerComparison(Displayable):
    """Two tokenizers, A and B, side by side. `str()` of it is a report."""

    names: tuple[str, str]
    fingerprints: tuple[str, str]
    vocab_sizes: tuple[int, int]
    shared_tokens: int  # tokens that both have
    same_ids: int  # those of them that have the same id in both
    checked: tuple[str, ...]  # the parts that were compared
    differences: dict[str, str]  # a sentence for each part that differs
    first_difference: DifferingText | None
    texts_tried: int
    caveat: str = ""  # what could not be compared

    @property
    def compatible(self) -> bool:
        """Whether either can replace the other, on every text."""
        return not self.differences

    @property
    def verdict(self) -> str:
        if self.compatible:
            return f"Compatible: all {self.shared_tokens:,} tokens, their ids and every rule agree."
        if self.same_ids < self.shared_tokens:
            shared = counted(self.shared_tokens, "shared token")
            return f"Not compatible: {shared}, {self.same_ids:,} with the same id."
        *others, last = self.differences
        parts = f"{', '.join(others)} and {last}" if others else last
        return f"Not compatible: they differ in their {parts}."

    @property
    def evidence(self) -> str:
        """The result of searching for a text that the two encode differently."""
        if example := self.first_difference:
            special = ", with special tokens added" if example.add_special_tokens else ""
            return f"The first text on which they differ{special}:"
        if self.compatible:
            return f"They also gave the same ids on all {self.texts_tried:,} texts tried."
        if self.differences.keys() <= set(CHAT_PARTS):
            return (
                f"They gave the same ids on all {self.texts_tried:,} texts tried. The difference "
                "matters when a chat is formatted, or when a model decides where to stop."
            )
        return (
            "No text was found that shows the difference. They gave the same ids on all "
            f"{self.texts_tried:,} texts tried. Some other text may differ."
        )

    def __str__(self) -> str:
        sides = zip("AB", self.names, self.vocab_sizes, self.fingerprints, strict=True)
        lines = [self.verdict, ""]
        lines += [
            f"{x}  {name}: {size:,} entries, fingerprint {mark}" for x, name, size, mark in sides
        ]
        lines += ["", *(f"{part:<16}{self.differences.get(part, 'same')}" for part in self.checked)]
        lines += ["", self.caveat] if self.caveat else []
        lines += ["", self.evidence]
        if example := self.first_difference:
            lines.append(f"   {example.text!r:.200}")
            lines += [f"A  {_spelled(example.a)}", f"B  {_spelled(example.b)}"]
        return with_controls_marked("\n".join(lines))

    def __repr__(self) -> str:
        return f"<Comparison: {self.verdict}>"


def _spelled(encoding: Encoding) -> str:
    shown = "  ".join(f"{token.label} ({token.id})" for token in encoding.tokens[:_MOST_SHOWN])
    return (shown or "no tokens") + (" …" if len(encoding) > _MOST_SHOWN else "")

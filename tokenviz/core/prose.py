"""Sentences that keep their tokens apart from their words, so that each view can draw them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from tokenviz.core.tokens import Piece

MOST_QUOTED = 24  # tokens in one quotation
# In a template, [[nats|nat]] shows "nats", and a view may explain it by the glossary's "nat".
TERM = re.compile(r"\[\[(?P<shown>[^]|]+)\|?(?P<term>[^]]*)\]\]")
_LONGEST_QUOTED = 60  # bytes of one token or stretch of text


@dataclass(frozen=True)
class Quote:
    """Tokens, or with `is_text` a stretch of text that needn't be one."""

    pieces: tuple[Piece, ...]
    is_text: bool = False
    left_out: int = 0

    def __str__(self) -> str:
        more = f" and {self.left_out:,} more" if self.left_out else ""
        return "“" + " | ".join(piece.label for piece in self.pieces) + "”" + more


@dataclass(frozen=True)
class TrainingStep:
    """A mention of a step, which a page can turn into a link."""

    number: int

    def __str__(self) -> str:
        return f"step {self.number:,}"


@dataclass(frozen=True, slots=True)
class Sentence:
    """A template, and the value for each `{}` in it. Many sentences can share one template."""

    template: str
    slots: tuple["Slot", ...]

    @property
    def parts(self) -> tuple[str | Quote | TrainingStep, ...]:
        """The words, tokens and steps, in reading order."""
        first, *rest = TERM.sub(r"\g<shown>", self.template).split("{}")
        parts: list[str | Quote | TrainingStep] = [first]
        for slot, words in zip(self.slots, rest, strict=True):
            if isinstance(slot, Sentence):
                parts += slot.parts
            elif isinstance(slot, Piece):
                parts.append(quote([slot]))
            else:
                parts.append(f"{slot:,}" if isinstance(slot, int) else slot)
            parts.append(words)
        return tuple(part for part in parts if part)

    def __add__(self, other: "Sentence") -> "Sentence":
        return joined(self, other)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


Slot = str | int | Piece | Quote | TrainingStep | Sentence


def say(template: str, *slots: Slot) -> Sentence:
    """str(say("{} has rank {}.", Piece(b" the"), 1000)) == "“·the” has rank 1,000." """
    if template.count("{}") != len(slots):
        raise ValueError(f"{template!r} does not have room for exactly {len(slots)} values.")
    return Sentence(template, slots)


def joined(*sentences: Sentence | None) -> Sentence:
    """str(joined(say("One. "), None, say("Two."))) == "One. Two." """
    template = ""
    slots: tuple[Slot, ...] = ()
    for sentence in sentences:
        if sentence:
            template += sentence.template
            slots += sentence.slots
    return Sentence(template, slots)


def quote(pieces: Sequence[Piece]) -> Quote:
    shown = tuple(map(shortened, pieces[:MOST_QUOTED]))
    return Quote(shown, left_out=len(pieces) - len(shown))


def quote_text(text: str | bytes) -> Quote:
    data = text.encode() if isinstance(text, str) else text
    return Quote((shortened(Piece(data)),), is_text=True)


def shortened(piece: Piece) -> Piece:
    if len(piece.data) <= 2 * _LONGEST_QUOTED:
        return piece
    opening = piece.data[:_LONGEST_QUOTED].decode(errors="ignore")
    return piece._replace(data=f"{opening}…".encode())


def clipped(text: str, most: int) -> str:
    """clipped("otter", 5) == "otter"; clipped("otter", 4) == "ott…" """
    return text if len(text) <= most else text[: most - 1] + "…"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def distinct(titles: Iterable[str]) -> list[str]:
    """distinct(["BPE", "BPE"]) == ["BPE", "BPE (2)"]"""
    found: list[str] = []
    for title in titles:
        numbered = (f"{title} ({n})" if n > 1 else title for n in count(1))
        found.append(next(name for name in numbered if name not in found))
    return found


def listed(items: Iterable[Slot], most: int | None = 4) -> Sentence:
    """str(listed("abc")) == "a, b and c"; str(listed("abc", most=1)) == "a and 2 more" """
    shown = list(items)
    if most is not None and len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    template = ", ".join(["{}"] * (len(shown) - 1))
    return say(f"{template} and {{}}" if template else "{}" * len(shown), *shown)


def counted(number: int, noun: str, plural: str = "") -> str:
    """counted(1, "token") == "1 token"; counted(1000, "token") == "1,000 tokens" """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def signed(score: float, digits: int = 2) -> str:
    return f"{score:.{digits}f}".replace("-", "−")


def percent(share: float, *, rough: bool = False) -> str:
    """Never rounds something to 0%, or less than all to 100%.

    >>> percent(0.4567), percent(0.4567, rough=True), percent(0.00001)
    ('45.7%', '46%', 'under 0.1%')
    """
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    is_near_an_end = 0 < share < 0.1 or 0.99 < share < 1
    return f"{share:.0%}" if rough and not is_near_an_end else f"{share:.1%}"

"""How the player writes a token and a number."""

from collections.abc import Iterable

import numpy as np

from tokenviz.core.labels import Part, mark_for
from tokenviz.core.tokens import Kind, Piece
from tokenviz.views.palette import colour_slot

_LONGEST_WHOLE = 100  # bytes
_KEPT_AT_EACH_END = 24  # bytes
_COLOURS = {Kind.SPECIAL: "special", Kind.UNKNOWN: "unknown"}


def label_parts(piece: Piece) -> list[Part]:
    """A very long token loses its middle. With no pre-tokenizer, one can hold the whole corpus."""
    data, kind = piece
    if len(data) <= _LONGEST_WHOLE:
        return piece.label_parts
    start = _character_start(data, _KEPT_AT_EACH_END)
    end = _character_start(data, len(data) - _KEPT_AT_EACH_END)
    opening = Piece(data[:start], Kind.PLAIN if kind is Kind.WORD_END else kind)
    closing = Piece(data[end:], Kind.PLAIN if kind is Kind.CONTINUATION else kind)
    middle = Part(f"⟨{end - start:,} more bytes⟩", is_mark=True)
    return [*opening.label_parts, middle, *closing.label_parts]


def label(piece: Piece) -> str:
    return "".join(part.text for part in label_parts(piece))


def label_texts(piece: Piece) -> list[str]:
    """The label as the player receives it."""
    letters = piece.data.removeprefix(b" ")
    if piece.kind is Kind.PLAIN and letters.isalnum() and len(piece.data) <= _LONGEST_WHOLE:
        # Most tokens are ASCII words, which need no search for invisible characters.
        text = letters.decode()
        return [text] if letters == piece.data else ["", mark_for(" "), text]
    return alternating(label_parts(piece))


def alternating(parts: Iterable[Part]) -> list[str]:
    """The user's text and our marks by turns, text first: " the" is ["", "·", "the"]."""
    texts: list[str] = []
    for text, is_mark in parts:
        if len(texts) % 2 != is_mark:
            texts.append("")
        texts.append(text)
    return texts


def colour(piece: Piece) -> str:
    """The end of a class name in theme.css."""
    return _COLOURS.get(piece.kind) or f"c{colour_slot(piece)}"


def decimal(number: float) -> str:
    """Fewer decimals as a number grows: "0.125", "23.514", "169.8", "12,345"."""
    size = abs(number)
    if size < 0.0005:
        return "0"
    decimals = 3 if size < 100 else 1 if size < 10_000 else 0
    return f"{number:,.{decimals}f}".replace("-", "−")


def probability(chance: float) -> str:
    """Three figures, however small it is: probability(0.00001234) == "0.00123%" """
    if chance < 1e-9:
        return "≈ 0%"
    return np.format_float_positional(100 * chance, 3, fractional=False, trim="-") + "%"


def _character_start(data: bytes, position: int) -> int:
    """The start of the UTF-8 character that holds this byte."""
    starts = (at for at in range(position, position - 4, -1) if data[at] & 0xC0 != 0x80)
    return next(starts, position)

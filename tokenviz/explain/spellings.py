"""Read a token as people copy it from elsewhere: Ġriver, ▁the, ##s, est</w>, ·river or ⟨E3 81⟩."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from tokenviz.core import labels
from tokenviz.core.prose import Sentence, listed, quote_text, say
from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.encoder import Encoder
from tokenviz.text.byte_alphabet import STAND_INS

_NAMED = {
    labels.mark_for(c): c for c in " \t\n\r\xa0\xad\u200b\u200c\u200d\u200e\u200f\ufe0f\ufeff"
}
_MARK = regex.compile(
    r"⟨U\+(?P<code>10[0-9A-F]{4}|[0-9A-F]{4,5})⟩|⟨(?P<hex>[0-9A-F]{2}(?: [0-9A-F]{2})*)⟩|\L<named>",
    named=list(_NAMED),
)
_MEANINGS = {"·": "a space", "⇥": "a tab", "↵": "a line break"}
_FALLBACK_BYTE = regex.compile(r"<0x([0-9A-Fa-f]{2})>")
_BYTE_OF = {stand_in: byte for byte, stand_in in STAND_INS.items()}


class Interpretation(NamedTuple):
    """One way to read what was typed. `rules` says how, and is empty for the literal reading."""

    typed: str
    piece: Piece
    rules: tuple[str, ...] = ()

    @property
    def sentence(self) -> Sentence | None:
        """How it was read, or None if it was read literally.

        >>> print(with_marks("▁the").sentence)
        In “▁the”, ▁ is read as a space, as in SentencePiece.
        """
        return reading_sentence([self])


def spellings(typed: str) -> list[Interpretation]:
    """Every way to read this as one token, the literal way first.

    >>> [spelling.piece.data for spelling in spellings("Ġriver")]
    [b'\\xc4\\xa0river', b' river']
    """
    found: dict[Piece, Interpretation] = {}
    for spelling in (literal(typed), with_marks(typed), as_byte_level(typed)):
        if spelling:
            found.setdefault(spelling.piece, spelling)
    return list(found.values())


def read_spelling(typed: str, tokenizer: Encoder) -> Interpretation:
    """The first reading that is in the vocabulary. If none is, the most likely reading."""
    readings = spellings(typed)
    for reading in readings:
        if is_in_vocabulary(reading.piece, tokenizer):
            return reading
    marked = with_marks(typed)
    if marked.rules:
        return marked
    return readings[-1] if looks_byte_level(typed) else readings[0]


def is_in_vocabulary(piece: Piece, tokenizer: Encoder) -> bool:
    if piece.kind is not Kind.PLAIN:
        return piece in tokenizer.model.ids
    is_added = any(token.text.encode() == piece.data for token in tokenizer.pipeline.added_tokens)
    return is_added or any(Piece(piece.data, kind) in tokenizer.model.ids for kind in Kind)


def literal(typed: str) -> Interpretation:
    return Interpretation(typed, Piece(typed.encode()))


def as_label(typed: str) -> Interpretation:
    """Undo `core.labels.label`.

    >>> as_label("·a⟨E3 81⟩").piece.data
    b' a\\xe3\\x81'
    """
    rules: dict[str, None] = {}

    def unmarked(mark: regex.Match[str]) -> str:
        if mark["hex"]:
            rules["⟨…⟩ is read as bytes in hexadecimal"] = None
            return bytes.fromhex(mark["hex"]).decode(errors="surrogateescape")
        code = int(mark["code"], 16) if mark["code"] else ord(_NAMED[mark[0]])
        if 0xD800 <= code <= 0xDFFF:  # a surrogate is not a character
            return mark[0]
        rules[f"{mark[0]} is read as {_MEANINGS.get(mark[0], 'one character')}"] = None
        return chr(code)

    data = _MARK.sub(unmarked, typed).encode(errors="surrogateescape")
    return Interpretation(typed, Piece(data), tuple(rules))


def with_marks(typed: str) -> Interpretation:
    """Read our own labels, and the marks of SentencePiece, WordPiece and the first BPE paper."""
    if byte := _FALLBACK_BYTE.fullmatch(typed):
        piece = Piece(bytes.fromhex(byte[1]), Kind.FALLBACK)
        return Interpretation(typed, piece, ("<0x…> is read as one byte, as in SentencePiece",))
    text, kind, rules = typed, Kind.PLAIN, []
    if text.startswith("##") and text != "##":
        text, kind = text.removeprefix("##"), Kind.CONTINUATION
        rules.append("## is read as the mark of a piece that continues a word, as in WordPiece")
    elif text.endswith("</w>"):
        text, kind = text.removesuffix("</w>"), Kind.WORD_END
        rules.append("</w> is read as the end of a word")
    if "▁" in text:
        text = text.replace("▁", " ")
        rules.append("▁ is read as a space, as in SentencePiece")
    label = as_label(text)
    return Interpretation(typed, Piece(label.piece.data, kind), (*rules, *label.rules))


def as_byte_level(typed: str) -> Interpretation | None:
    """Read GPT-2's alphabet, where each character stands for a byte. None if it doesn't fit."""
    text = typed.removesuffix("</w>")
    if not all(character in _BYTE_OF for character in text):
        return None
    data = bytes(_BYTE_OF[character] for character in text)
    if data == text.encode():
        return with_marks(typed) if text != typed else literal(typed)
    rule = "each character is read as one byte, as in GPT-2's files"
    if text.replace("Ġ", " ").encode() == data:
        rule = "Ġ is read as a space, as in GPT-2's files"
    return Interpretation(
        typed, Piece(data, Kind.PLAIN if text == typed else Kind.WORD_END), (rule,)
    )


def looks_byte_level(typed: str) -> bool:
    """GPT-2's alphabet is made of real letters, so most text that fits it is ordinary text.

    >>> [looks_byte_level(typed) for typed in ("Ġriver", "cafÃ©", "café", "čas")]
    [True, True, False, False]
    """
    spelling = as_byte_level(typed)
    if spelling is None or not spelling.rules:
        return False
    has_multibyte_character = not spelling.piece.data.decode(errors="ignore").isascii()
    return typed.startswith(("Ġ", "Ċ")) or has_multibyte_character


def reading_sentence(parts: Sequence[Interpretation]) -> Sentence | None:
    """One sentence on how these parts were read, or None if all were read literally."""
    marked = dict.fromkeys(part.typed for part in parts if part.rules)
    if not marked:
        return None
    rules = dict.fromkeys(rule for part in parts for rule in part.rules)
    return say("In {}, {}.", listed(map(quote_text, marked), most=3), "; ".join(rules))

"""How a file writes a piece: Ġ or ▁ for a space, ## and </w> for position, <0x41> for a byte."""

import codecs
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from io import BytesIO
from itertools import repeat

from tokenviz.core.tokens import Kind, Piece
from tokenviz.text.byte_alphabet import STAND_INS

_STAND_INS = "".join(STAND_INS[byte] for byte in range(256))
# Python makes a faster table if byte 0 stands for itself.
_TO_BYTES = codecs.charmap_build("\0" + _STAND_INS[1:])
FALLBACK_BYTES = {f"<0x{byte:02X}>": bytes([byte]) for byte in range(256)}


@dataclass(frozen=True)
class Spelling:
    byte_level: bool = False
    space: str = ""
    continuation: str = ""
    word_end: str = ""

    def write(self, piece: Piece) -> str:
        data, kind = piece
        if kind is Kind.FALLBACK:
            return f"<0x{data[0]:02X}>"
        if kind not in (Kind.PLAIN, Kind.CONTINUATION, Kind.WORD_END):
            return data.decode()
        if self.byte_level:
            text = "".join([_STAND_INS[byte] for byte in data])
        else:
            text = data.decode().replace(" ", self.space or " ")
        before = self.continuation if kind is Kind.CONTINUATION else ""
        return before + text + (self.word_end if kind is Kind.WORD_END else "")

    def read(self, text: str) -> Piece:
        body, kind = text, Kind.PLAIN
        if self.continuation and text.startswith(self.continuation) and text != self.continuation:
            body, kind = text.removeprefix(self.continuation), Kind.CONTINUATION
        elif self.word_end and text.endswith(self.word_end):
            body, kind = text.removesuffix(self.word_end), Kind.WORD_END
        data = self.text_bytes(body)
        return Piece(text.encode(), Kind.UNUSED) if data is None else Piece(data, kind)

    def read_all(self, texts: Collection[str]) -> list[Piece]:
        """The same as `read` on each text, but faster for a large vocabulary."""
        data = None if self.word_end else self._bytes_of_all(texts)
        if data is None:
            return list(map(self.read, texts))
        pieces = list(map(tuple.__new__, repeat(Piece), zip(data, repeat(Kind.PLAIN))))
        for index, text in enumerate(texts if self.continuation else ()):
            if text.startswith(self.continuation):
                pieces[index] = self.read(text)
        return pieces

    def _bytes_of_all(self, texts: Collection[str]) -> Iterable[bytes] | None:
        """`text_bytes` of all the texts in one call, or None if they must be read one by one."""
        if not self.byte_level:
            joined = self.text_bytes("\0".join(texts))
            each = [] if joined is None else joined.split(b"\0")
            return each if len(each) == len(texts) else None
        data = _from_stand_ins("".join(texts))  # a byte per character
        return None if data is None else map(BytesIO(data).read, map(len, texts))

    def text_bytes(self, text: str) -> bytes | None:
        """The bytes that this spelling stands for, or None if no text is spelled this way."""
        if self.byte_level:
            return _from_stand_ins(text)
        if not self.space:
            return text.encode()
        return None if " " in text else text.replace(self.space, " ").encode()


def _from_stand_ins(text: str) -> bytes | None:
    if "\0" in text:
        return None
    try:
        return codecs.charmap_encode(text.replace(_STAND_INS[0], "\0"), "strict", _TO_BYTES)[0]
    except UnicodeEncodeError:
        return None

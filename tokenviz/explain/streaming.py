"""Decode ids one at a time, as a chat app does while the model is still writing."""

import codecs
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import regex

from tokenviz.core.errors import InputError
from tokenviz.core.prose import Sentence, counted, quote_text, say
from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.encoder import Encoder

_SEPARATORS = regex.compile(r"[\s,;\[\]()]+")
_ID = regex.compile(r"-?[0-9]{1,18}")


class StreamStep(NamedTuple):
    id: int
    piece: Piece
    data: bytes  # the bytes that this token adds, with any space that the decoder adds or removes
    text: str  # the text that can be shown now
    held: bytes  # the start of a character that later tokens must complete
    is_broken: bool  # some bytes can't be part of any character, and became U+FFFD

    @property
    def sentence(self) -> Sentence:
        sentence = say("Id {} is {}.", str(self.id), self.piece)
        if self.data == b" " + self.piece.data:
            sentence += say(" It starts a word, so the decoder adds a space.")
        elif b" " + self.data == self.piece.data:
            sentence += say(" The decoder removes its space.")
        if self.is_broken:
            return sentence + say(
                " Some bytes don't form a character, so the replacement character U+FFFD is shown."
            )
        if self.text:
            sentence += say(" It adds {} to the text.", quote_text(self.text))
        if self.held:
            template = " A character isn't complete yet, so the decoder holds back {}: {}."
            sentence += say(template, counted(len(self.held), "byte"), quote_text(self.held))
        return sentence


def stream(
    tokenizer: Encoder, ids: Iterable[int], *, skip_special_tokens: bool = False
) -> list[StreamStep]:
    """One step for each id. Their texts join to `tokenizer.decode(ids)`."""
    if not isinstance(ids, Iterable):
        raise InputError(f"Give a list of ids to decode, not {ids!r:.60}.")
    ids = list(ids)
    hidden = (Kind.SPECIAL, Kind.UNKNOWN) if skip_special_tokens else ()
    # Only the first space of the whole text is removed. Decoding each id alone would remove all.
    decoder = replace(tokenizer.decoder, strip_first_space=False)
    strips_space = tokenizer.decoder.strip_first_space
    characters = codecs.getincrementaldecoder("utf-8")(errors="replace")
    previous: list[Piece] = []
    steps, held = [], b""
    for number, token_id in enumerate(ids, 1):
        piece, data = tokenizer.piece(token_id), b""
        if piece.kind not in hidden:
            # Whether a token gets a space depends on the token before it.
            data = decoder.join([*previous, piece])[len(decoder.join(previous)) :]
            previous = [piece]
        if data and strips_space:
            data, strips_space = data.removeprefix(b" "), False
        waiting = held + data
        text = characters.decode(data, final=number == len(ids))
        held = characters.getstate()[0]
        steps.append(
            StreamStep(int(token_id), piece, data, text, held, text.encode() + held != waiting)
        )
    return steps


def parse_ids(typed: str) -> list[int]:
    """Read ids as people paste them.

    >>> parse_ids("15496, 995"), parse_ids("tensor([[15496,   995]], device='cuda:0')")
    ([15496, 995], [15496, 995])
    """
    opening, closing = typed.find("["), typed.rfind("]")
    if 0 <= opening < closing and not _ID.match(typed.strip()):
        typed = typed[opening:closing]
    words = [word for word in _SEPARATORS.split(typed) if word]
    for word in words:
        if not _ID.fullmatch(word):
            raise InputError(
                f"{quote_text(word.encode(errors='replace'))} isn't an id. Give whole numbers "
                "with spaces or commas between them, such as 72, 105."
            )
    return [int(word) for word in words]

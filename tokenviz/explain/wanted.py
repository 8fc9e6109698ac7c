"""Follow the boundaries of a wanted split through the pipeline, to the tokens that it asks for."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

from tokenviz.core.tokens import Kind, Piece
from tokenviz.explain.evidence import Symbol
from tokenviz.explain.notation import WrittenSplit, marks_continuations
from tokenviz.models.base import Model, byte_offsets
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.text import pipeline
from tokenviz.text.aligned import Aligned


def always_adds_space(tokenizer: Encoder) -> bool:
    """Whether it puts a space before a text even if there is one already."""
    *_, last = tokenizer.pipeline.stages(" a")
    return "".join(segment.text.text for segment in last.segments) == "  a"


@dataclass(frozen=True)
class Proposal:
    """The parts, and the text that they spell."""

    tokenizer: Encoder
    split: WrittenSplit
    match_special: bool = True

    @property
    def parts(self) -> tuple[bytes, ...]:
        return self.split.parts

    @cached_property
    def took_typed_space(self) -> bool:
        """Some tokenizers put a space before any text. A typed first space is that one."""
        typed = self.parts[0].startswith(b" ") and self.parts != (b" ",)
        return typed and always_adds_space(self.tokenizer)

    @cached_property
    def text(self) -> str:
        return self.split.text[self.took_typed_space :]

    @cached_property
    def stages(self) -> list[pipeline.PipelineStep]:
        return list(self.tokenizer.pipeline.stages(self.text, self.match_special))

    def owners(self, word: Aligned) -> list[int]:
        """For each byte of some stage's text, the number of the part that it came from."""
        owners = []
        for character, start, end in zip(word.text, word.starts, word.ends, strict=True):
            at, size = self._offsets[start], len(character.encode())
            if self.text[start:end] == character:
                owners += self._owner_of_byte[at : at + size]
            elif start == end:
                owners += [self._owner_of_inserted(at)] * size
            else:
                owners += [self._owner_of_byte[at]] * size
        return owners

    def candidates(self, word: Aligned) -> Iterator[tuple[Symbol, ...]]:
        """The wanted tokens of one word. A symbol that nobody typed may join its part, or not."""
        model, data = self.tokenizer.model, word.text.encode()
        owners = self.owners(word)
        inner = [at for at in range(1, len(data)) if owners[at - 1] != owners[at]]
        inserted = data.startswith(b" ") and word.starts[0] == word.ends[0] and len(data) > 1
        typed = self.parts[owners[0]].startswith(b" ")
        untyped_space = inserted and not typed and 1 not in inner
        end_alone = self.split.end_alone.get(owners[-1])
        return wanted_symbols(model, data, [0, *inner, len(data)], untyped_space, end_alone)

    def _owner_of_inserted(self, at: int) -> int:
        """An inserted space belongs to the text after it, unless a lone space was typed there."""
        if at == 0 and self.took_typed_space:
            return 0
        if at and self.parts[self._owner_of_byte[at - 1]] == b" ":
            return self._owner_of_byte[at - 1]
        return self._owner_of_byte[min(at, len(self._owner_of_byte) - 1)]

    @cached_property
    def _owner_of_byte(self) -> list[int]:
        return [i for i, part in enumerate(self.parts) for _ in part][self.took_typed_space :]

    @cached_property
    def _offsets(self) -> list[int]:
        return byte_offsets(self.text)


def wanted_symbols(
    model: Model, word: bytes, bounds: list[int], untyped_space: bool, end_alone: bool | None
) -> Iterator[tuple[Symbol, ...]]:
    """The tokens between these boundaries of a word, in each way that they can be meant.

    A first space that nobody typed may join the first part or stand alone. So may the word-end
    symbol, unless `end_alone` says which was typed.
    """
    start, *inner, end = bounds
    openings = [[start], [start, start + 1]] if untyped_space else [[start]]
    closings = [[end]]
    if isinstance(model, BPE) and model.word_end == "separate" and end == len(word):
        joined, alone = [end], [end, end]
        closings = {None: [joined, alone], False: [joined], True: [alone]}[end_alone]
    for opening, closing in product(openings, closings):
        spans = list(pairwise([*opening, *inner, *closing]))
        last = spans[-1] if end == len(word) else None
        yield tuple(_look_up(model, word, *span, span == last) for span in spans)


def _look_up(model: Model, word: bytes, start: int, end: int, is_last: bool) -> Symbol:
    """The entry that a part would have to be, with no id if there is none."""
    kind = Kind.PLAIN
    if marks_continuations(model) and start:
        kind = Kind.CONTINUATION
    elif isinstance(model, BPE) and model.word_end and is_last:
        kind = Kind.WORD_END
    piece = Piece(word[start:end], kind)
    if kind is Kind.PLAIN and piece.data in model.lookalikes:
        piece = model.pieces[model.lookalikes[piece.data]]
    byte = Piece(word[start:end], Kind.FALLBACK)
    if byte in model.ids and Piece(_character_at(word, start), kind) not in model.ids:
        piece = byte
    return Symbol(model.ids.get(piece), piece, start, end)


def _character_at(word: bytes, at: int) -> bytes:
    while word[at] & 0xC0 == 0x80:
        at -= 1
    return word[at : at + 4].decode(errors="ignore")[0].encode()

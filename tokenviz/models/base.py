"""What the three models share: a vocabulary, and the job of cutting one word."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import compress, count, repeat
from operator import is_
from typing import Any, ClassVar, Self

from tokenviz.core.tokens import Kind, Piece

# (id, start, end), counted in bytes of the word. Plain tuples: encoding makes millions.
Cut = tuple[int, int, int]

# In place of an id: the model has no way to write this stretch, and leaves it out.
DROPPED = -1


@dataclass(frozen=True, repr=False)
class Model(ABC):
    """A piece's id is its index in `pieces`."""

    pieces: tuple[Piece, ...]
    # Texts that a file's own library reads as a special entry, such as "<0x41>" for a byte.
    lookalikes: Mapping[bytes, int] = field(default_factory=dict, kw_only=True, compare=False)
    name: ClassVar[str]

    @abstractmethod
    def split(self, word: str) -> list[Cut]: ...

    def encode(self, word: str) -> tuple[int, ...]:
        """The ids of `split`."""
        return tuple([cut[0] for cut in self.split(word) if cut[0] != DROPPED])

    def encode_all(self, words: Iterable[str]) -> dict[str, tuple[int, ...]]:
        return {word: self.encode(word) for word in words}

    def extended(self, new: tuple[Piece, ...], **changes: Any) -> Self:
        """With more entries at the end. Copying the look-up table is faster than rebuilding it."""
        model = replace(self, pieces=self.pieces + new, **changes)
        numbered = enumerate(new, len(self.pieces))
        added = {piece.data: i for i, piece in numbered if piece.kind is Kind.PLAIN}
        vars(model)["_plain_ids"] = self._plain_ids | added | dict(self.lookalikes)
        return model

    @cached_property
    def ids(self) -> dict[Piece, int]:
        return dict(zip(self.pieces, range(len(self.pieces)), strict=True))

    @cached_property
    def unknown_id(self) -> int | None:
        return next(iter(self.ids_of_kind(Kind.UNKNOWN).values()), None)

    def ids_of_kind(self, wanted: Kind) -> dict[bytes, int]:
        is_wanted = map(is_, self._kinds, repeat(wanted))
        return {self.pieces[i].data: i for i in compress(count(), is_wanted)}

    @cached_property
    def _kinds(self) -> list[Kind]:
        """A list of kinds is faster to search than the pieces themselves."""
        return [piece.kind for piece in self.pieces]

    @cached_property
    def _plain_ids(self) -> dict[bytes, int]:
        """The entries that text can match, at the start of a word at least."""
        ids = self.ids_of_kind(Kind.PLAIN)
        ids.update(self.lookalikes)
        return ids

    @cached_property
    def _fallback_ids(self) -> dict[bytes, int]:
        return self.ids_of_kind(Kind.FALLBACK)

    def _spell_unknown(self, data: bytes, start: int) -> list[Cut]:
        """Text with no entry becomes its bytes, or else the unknown token, or else nothing."""
        if self._fallback_ids:
            ids = [self._fallback_ids.get(bytes([byte]), DROPPED) for byte in data]
            if ids and DROPPED not in ids:
                return [(byte_id, at, at + 1) for at, byte_id in enumerate(ids, start)]
        stand_in = DROPPED if self.unknown_id is None else self.unknown_id
        return [(stand_in, start, start + len(data))]

    def _fuse_unknowns(self, cuts: Iterable[Cut]) -> list[Cut]:
        fused: list[Cut] = []
        for cut in cuts:
            if fused and cut[0] == fused[-1][0] == self.unknown_id:
                fused[-1] = cut[0], fused[-1][1], cut[2]
            else:
                fused.append(cut)
        return fused

    def __getstate__(self) -> dict[str, object]:
        """A model is sent to another process without its cached tables."""
        return {part.name: getattr(self, part.name) for part in fields(self)}

    def __repr__(self) -> str:
        return f"<{self.name} model of {len(self.pieces):,} entries>"


def byte_offsets(word: str) -> list[int]:
    """Where each character starts, then the end: byte_offsets("né") == [0, 1, 3]."""
    if word.isascii():
        return list(range(len(word) + 1))
    data = word.encode()
    return [at for at, byte in enumerate(data) if byte & 0xC0 != 0x80] + [len(data)]

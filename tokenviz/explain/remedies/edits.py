"""One edit to a model, as plain data that fits in a link, and the tokenizer that edits make.

No entry ever changes its id. A new entry takes the next free id, and a removed entry leaves a
placeholder behind, like BERT's [unused0].
"""

from collections import ChainMap
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from tokenviz.core.errors import InputError
from tokenviz.core.prose import quote
from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.base import Model
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.models.merge_table import Ints, MergeTable
from tokenviz.models.unigram import Unigram

EditAction = Literal[
    "add_merge",  # pieces: the pair. It goes after all the other merges.
    "remove_merge",  # pieces: the pair
    "merge_before",  # pieces: the pair to add or move, and then the merge that it goes next to
    "merge_after",
    "add_entry",  # pieces: the entry
    "remove_entry",
    "set_score",  # pieces: a Unigram piece, which may be new. amount: its log probability
    "train_merges",  # amount: how many more merges to train, or if negative, fewer
    "add_occurrences",  # pieces: a word. amount: how many more times the corpus has it
]
LEARNED = (Kind.PLAIN, Kind.CONTINUATION, Kind.WORD_END)

_LEFT, _RIGHT, _RANK, _TOKEN = range(4)


class Edit(NamedTuple):
    action: EditAction
    pieces: tuple[Piece, ...] = ()
    amount: float = 0

    @property
    def subject(self) -> tuple[Piece, ...]:
        """The pair or the entry that changes."""
        return self.pieces[:2]

    @property
    def trains(self) -> bool:
        return self.action in ("train_merges", "add_occurrences")


def edited(tokenizer: Encoder, edits: Sequence[Edit]) -> Encoder:
    """A new tokenizer with these edits. It has no history, because no training made it."""
    # Added tokens may follow the model's own entries, so a new entry has to come after them.
    model = edited_model(tokenizer.model, edits, tokenizer.pieces)
    typed = {token.text.encode() for token in tokenizer.pipeline.added_tokens}
    if clashes := [piece for piece in model.pieces[tokenizer.vocab_size :] if piece.data in typed]:
        raise InputError(f"{quote(clashes[:1])} is an added token, so it can't get a second id.")
    parts = {part.name: getattr(tokenizer, part.name) for part in fields(Encoder)}
    parts.update(model=model, name=changed_name(tokenizer))
    return type(tokenizer)(**parts)


def changed_name(tokenizer: Encoder) -> str:
    return (tokenizer.name or tokenizer.model.name).removesuffix(" (changed)") + " (changed)"


def edited_model(model: Model, edits: Iterable[Edit], taken: Sequence[Piece] = ()) -> Model:
    draft = _Draft(model, taken or model.pieces)
    for edit in edits:
        draft.apply(edit)
    return draft.finish()


class _Draft:
    """A model's tables while they are being edited."""

    def __init__(self, model: Model, taken: Sequence[Piece]) -> None:
        self.ids = ChainMap[Piece, int]({}, model.ids)
        self.model = model = model.with_merge_list if isinstance(model, BPE) else model
        self.taken, self.pieces = taken, list(model.pieces)
        self.lookalikes = dict(model.lookalikes)
        self.scores = list(model.scores) if isinstance(model, Unigram) else []
        merges = model.merges if isinstance(model, BPE) else {}
        self.merges: Ints = MergeTable.of(merges).columns()

    def apply(self, edit: Edit) -> None:
        is_bpe, is_unigram = isinstance(self.model, BPE), isinstance(self.model, Unigram)
        match edit.action, edit.pieces:
            case "add_merge", (left, right) if is_bpe:
                self._place_merge(left, right, self.merges[_RANK].max(initial=-1) + 1)
            case "merge_before" | "merge_after", (left, right, first, second) if is_bpe:
                rank = self.merges[_RANK, self._column(first, second)][0]
                self._place_merge(left, right, rank + (edit.action == "merge_after"))
            case "remove_merge", (left, right) if is_bpe:
                self._drop_merges(self._column(left, right))
            case "add_entry", (piece,) if not is_unigram:
                self._entry(piece)
            case "set_score", (piece,) if is_unigram and min(self.scores) <= edit.amount < 0:
                self.scores[self._entry(piece)] = edit.amount
            case "remove_entry", (piece,) if piece.kind in LEARNED:
                self._remove_entry(piece)
            case _:
                raise InputError(f"This change doesn't fit a {self.model.name} tokenizer.")

    def finish(self) -> Model:
        parts: dict[str, Any] = {}
        if isinstance(self.model, BPE):
            parts["merges"] = MergeTable(*self.merges)
        elif isinstance(self.model, Unigram):
            parts["scores"] = tuple(self.scores)
        pieces, size = tuple(self.pieces), len(self.model.pieces)
        if pieces[:size] == self.model.pieces:
            return self.model.extended(pieces[size:], **parts)
        return replace(self.model, pieces=pieces, lookalikes=self.lookalikes, **parts)

    def _id(self, piece: Piece) -> int:
        if not self._has(piece):
            raise InputError(f"{quote([piece])} isn't in the vocabulary.")
        return self.ids[piece]

    def _has(self, piece: Piece) -> bool:
        return piece in self.ids and self.pieces[self.ids[piece]] == piece

    def _entry(self, piece: Piece) -> int:
        """The piece's id, after adding it if it is new."""
        holds_bytes = isinstance(self.model, BPE) and self.model.base == "bytes"
        is_misread = piece.kind is Kind.PLAIN and piece.data in self.lookalikes
        is_broken = not piece.data or (piece.is_partial and not holds_bytes)
        if piece.kind not in LEARNED or is_misread or is_broken:
            raise InputError(f"{quote([piece])} can't be an entry of this vocabulary.")
        if not self._has(piece):
            self.pieces += [*self.taken[len(self.pieces) :], piece]
            self.ids[piece] = len(self.pieces) - 1
            if self.scores:  # the lowest score sets the unknown token's, so it must stay the same
                self.scores += [min(self.scores)] * (len(self.pieces) - len(self.scores))
        return self.ids[piece]

    def _remove_entry(self, piece: Piece) -> None:
        gone = self._id(piece)
        self.pieces[gone] = Piece(b"<removed:%d>" % gone)
        self.lookalikes = {text: i for text, i in self.lookalikes.items() if i != gone}
        self._drop_merges((self.merges[[_LEFT, _RIGHT, _TOKEN]] == gone).any(axis=0))

    def _is_pair(self, left: Piece, right: Piece) -> Any:
        return (self.merges[_LEFT] == self._id(left)) & (self.merges[_RIGHT] == self._id(right))

    def _column(self, left: Piece, right: Piece) -> Any:
        if not (found := self._is_pair(left, right)).any():
            raise InputError(f"There is no merge {quote([left])} + {quote([right])}.")
        return found

    def _place_merge(self, left: Piece, right: Piece, rank: int) -> None:
        """Add a merge, or move it. The merges from this rank on make room for it."""
        old = np.append(self._is_pair(left, right), False)
        new = self._id(left), self._id(right), rank, self._entry(left.joined(right))
        self.merges[_RANK] += self.merges[_RANK] >= rank
        self.merges = np.column_stack([self.merges, new])
        self._drop_merges(old)

    def _drop_merges(self, dropped: Any) -> None:
        """A rank is a position in the list, so the later merges move up."""
        ranks = self.merges[_RANK, dropped]
        self.merges = self.merges.compress(~dropped, axis=1)
        for rank in sorted(ranks, reverse=True):
            if rank not in self.merges[_RANK]:  # SentencePiece gives some merges equal ranks
                self.merges[_RANK] -= self.merges[_RANK] > rank

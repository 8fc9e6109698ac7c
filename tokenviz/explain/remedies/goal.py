"""What a remedy has to achieve: the wanted split of each word in the question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tokenviz.core.tokens import Kind, Piece
from tokenviz.explain.evidence import Symbol
from tokenviz.models.base import DROPPED, Cut, Model
from tokenviz.models.bpe import BPE
from tokenviz.models.merge_table import MergeTable
from tokenviz.models.unigram import Unigram


@dataclass(frozen=True)
class Target:
    """One word as the model gets it. If it is very long, `wanted` covers only a stretch of it."""

    word: str
    wanted: tuple[Symbol, ...]

    @cached_property
    def cuts(self) -> frozenset[int]:
        """The byte offsets that no token may span."""
        end = self.wanted[-1].end
        inner_end = [end] if end < len(self.word.encode()) else []
        return frozenset([*(symbol.start for symbol in self.wanted), *inner_end])

    def covers(self, start: int, end: int) -> bool:
        """Whether a token at these offsets starts in the wanted stretch."""
        last = self.wanted[-1].end
        return self.wanted[0].start <= start < last or start == end == last

    def is_met(self, model: Model) -> bool:
        return self.is_met_by(model.split(self.word), model.pieces)

    def is_met_by(self, cuts: Iterable[Cut], pieces: Sequence[Piece]) -> bool:
        inside = [cut for cut in cuts if self.covers(*cut[1:])]
        is_lost = any(i == DROPPED or pieces[i].kind is Kind.UNKNOWN for i, _, _ in inside)
        return not is_lost and [cut[1:] for cut in inside] == [s[2:] for s in self.wanted]


@dataclass(frozen=True)
class Goal:
    targets: tuple[Target, ...] = ()

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(dict.fromkeys(s.piece for target in self.targets for s in target.wanted))

    def unmet(self, model: Model) -> Target | None:
        """Encode each word, and return the first that doesn't split as wanted."""
        return next((target for target in self.targets if not target.is_met(model)), None)

    def small_model(self, model: Model) -> Model:
        """The model with only the entries that these words could use, which is quick to edit."""
        text = "\0".join(target.word for target in self.targets).encode()
        pieces = model.pieces
        kept = {i for i, piece in enumerate(pieces) if text.find(piece.data) >= 0}
        if model.unknown_id is not None:
            kept.add(model.unknown_id)
        lookalikes = {typed: i for typed, i in model.lookalikes.items() if typed in text}
        kept.update(lookalikes.values())
        if isinstance(model, Unigram):  # the lowest score sets the unknown token's
            kept.add(model.scores.index(min(model.scores)))
        old_ids = sorted(kept)
        new_id = np.full(len(pieces), DROPPED)
        new_id[old_ids] = range(len(old_ids))
        parts: dict[str, Any] = {
            "pieces": tuple(pieces[i] for i in old_ids),
            "lookalikes": {typed: int(new_id[i]) for typed, i in lookalikes.items()},
        }
        if isinstance(model, Unigram):
            parts["scores"] = tuple(model.scores[i] for i in old_ids)
        elif isinstance(model, BPE):
            model = model.with_merge_list
            lefts, rights, ranks, tokens = MergeTable.of(model.merges).columns()
            merges = np.array([new_id[lefts], new_id[rights], ranks, new_id[tokens]], np.int64)
            parts["merges"] = MergeTable(*merges[:, (merges != DROPPED).all(axis=0)])
        return replace(model, **parts)

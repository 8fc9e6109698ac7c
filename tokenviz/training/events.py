"""What a trainer records: one event per step. States are derived from these, never stored.

Events name pieces by their index in `Run.pieces`.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from tokenviz.core.tokens import Piece

RUNNERS_UP = 10


class BaseEvent:
    """What every event can say about the vocabulary. By default, it changes nothing."""

    __slots__ = ()

    def added_pieces(self, earlier: Sequence[Piece]) -> tuple[Piece, ...]:
        """The new pieces, which take the next indexes after the `earlier` ones."""
        return ()

    def removed_pieces(self) -> tuple[int, ...]:
        """The indexes of the pieces that this step removed."""
        return ()


class Candidate(NamedTuple):
    """A pair that could be merged. BPE ranks by `count`; WordPiece also fills in the rest."""

    left: int
    right: int
    count: int  # type: ignore[assignment]  # hides tuple.count, which nothing needs
    score: float | None = None
    left_count: int | None = None
    right_count: int | None = None


@dataclass(frozen=True, slots=True)
class Merge(BaseEvent):
    """One merge of BPE or WordPiece training, and the pairs that it was chosen over."""

    winner: Candidate
    token: int
    replaced: int  # less than the count where the pair overlaps itself, as in "aaa"
    corpus_tokens: int
    runners_up: tuple[Candidate, ...]  # the next best pairs, in order
    tied: int  # how many other pairs scored the same, whether listed or not
    most_frequent: Candidate | None = None  # WordPiece, when that pair isn't the winner
    language: str | None = None  # parity-aware BPE: the language that chose, and was counted

    def added_pieces(self, earlier: Sequence[Piece]) -> tuple[Piece, ...]:
        if self.token < len(earlier):  # a different pair has already spelled the same token
            return ()
        return (earlier[self.winner.left].joined(earlier[self.winner.right]),)


class RemovalReason(StrEnum):
    """Why a Unigram piece was removed."""

    RARE = "rare"  # its expected count in the corpus fell below 0.5
    UNUSED = "unused"  # no word's best split uses it
    BEATEN = "beaten"  # its own text is more probable in smaller pieces
    LOW_LOSS = "low_loss"  # removing it raises the corpus's loss the least
    LOW_SCORE = "low_score"  # it was one of the least probable in the final trim
    CHOSEN = "chosen"  # the user chose to remove it, in a fork


class Finding(NamedTuple):
    """What a step found out about one Unigram piece."""

    piece: int
    reason: RemovalReason | None  # None for a piece that stayed
    loss: float  # how much the corpus's loss rises, in nats, if only this piece is removed
    uses: float  # its expected count in an EM pass; otherwise its count in the best splits
    replacement: tuple[int, ...]  # what its text is split into without it


@dataclass(frozen=True, slots=True)
class Findings:
    """Findings stored by column: one round can remove 100,000 pieces."""

    pieces: tuple[int, ...] = ()
    reasons: tuple[RemovalReason | None, ...] = ()
    losses: tuple[float, ...] = ()
    uses: tuple[float, ...] = ()
    replacements: tuple[tuple[int, ...], ...] = ()

    def __len__(self) -> int:
        return len(self.pieces)

    def __iter__(self) -> Iterator[Finding]:
        return map(Finding, self.pieces, self.reasons, self.losses, self.uses, self.replacements)

    def __getitem__(self, i: int) -> Finding:
        return Finding(
            self.pieces[i], self.reasons[i], self.losses[i], self.uses[i], self.replacements[i]
        )


class _Removal(BaseEvent):
    """A step of Unigram training, which lists the pieces that it removed."""

    __slots__ = ()
    removed: Findings

    def removed_pieces(self) -> tuple[int, ...]:
        return self.removed.pieces


@dataclass(frozen=True, slots=True)
class Reestimate(_Removal):
    """One EM pass. `loss` is the corpus's negative log likelihood after it, in nats."""

    scores: tuple[float, ...]  # of the learned pieces that remain, in the order of `Run.pieces`
    removed: Findings
    loss: float
    corpus_tokens: int


@dataclass(frozen=True, slots=True)
class Prune(_Removal):
    """One pruning round. Single losses don't add up, so `loss` is measured again after it."""

    removed: Findings  # the lowest loss first
    spared: Findings  # the few pieces that would have been removed next, in order
    loss: float
    corpus_tokens: int


@dataclass(frozen=True, slots=True)
class Finalize(_Removal):
    """The final trim, by probability alone, to the size that was asked for."""

    removed: Findings
    spared: Findings
    loss: float
    corpus_tokens: int


@dataclass(frozen=True, slots=True)
class PhaseChange(BaseEvent):
    """SuperBPE's transition: from here on the corpus is cut into runs of words, not words."""

    words: Mapping[str, int]
    corpus_tokens: int


Event = Merge | Reestimate | Prune | Finalize | PhaseChange
UnigramEvent = Reestimate | Prune | Finalize


class StopReason(StrEnum):
    FULL = "the vocabulary reached its size"
    NO_PAIRS = "no pair is left"
    TOO_RARE = "no pair is left that is frequent enough"
    FEW_PIECES = "the corpus supports no more pieces"
    INCOMPLETE = "the saved run is incomplete, because its last steps are missing"


# A trainer yields its events one at a time, then returns why it stopped.
Events = Generator[Event, None, StopReason]

"""The EventLog: a whole training as data, and what follows from it for any algorithm."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.base import Cut, Model
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.training.events import Event, PhaseChange, Reestimate, StopReason
from tokenviz.training.settings import Options

# The splits of one word: (step, the split from that step on), for step 0 and each later change.
History = list[tuple[int, list[Cut]]]


def record_split(history: History, step: int, cuts: list[Cut]) -> None:
    """Add a split to a word's history, unless it is the same as the split before it."""
    if not history or history[-1][1] != cuts:
        history.append((step, cuts))


@dataclass(frozen=True)
class Start:
    """The state at step 0."""

    pieces: tuple[Piece, ...]
    corpus_tokens: int
    # Unigram alone: a log probability for each learned (plain) piece, and the corpus's loss.
    scores: tuple[float, ...] = ()
    loss: float | None = None
    # Continued training alone: the tokenizer that it started from, whose pieces come first, and
    # the corpus's most frequent words that it had no token for.
    tokenizer: Encoder | None = field(default=None, compare=False, kw_only=True)
    words_to_add: tuple[str, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class Language:
    """One language of a mix."""

    name: str
    weight: int  # how many times each of its words was counted
    words: Mapping[str, int]  # before weighting
    held_out: str = ""  # text that training never saw, with the same content in every language


class VocabularyChange(NamedTuple):
    """The pieces that one step added and removed, as indexes in `pieces`."""

    added: tuple[int, ...]
    removed: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class EventLog:
    """Step 0 is the start, and step k is the state after `events[k - 1]`."""

    options: Options
    words: Mapping[str, int]
    start: Start
    events: tuple[Event, ...]
    stop_reason: StopReason
    excerpt: str = ""  # the opening of the corpus, as running text
    languages: tuple[Language, ...] = ()

    @property
    def steps(self) -> int:
        """How many steps there are."""
        return len(self.events)

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """Every piece that ever existed. For BPE and WordPiece, a piece's index here is its id."""
        return self._replayed[0]

    def change_at(self, step: int) -> VocabularyChange:
        """The pieces that a step added and removed. Step 0 adds the starting vocabulary."""
        existed = self._replayed[1]
        if step == 0:
            return VocabularyChange(tuple(range(existed[0])), ())
        added = range(existed[step - 1], existed[step])
        return VocabularyChange(tuple(added), self.events[step - 1].removed_pieces())

    @cached_property
    def _replayed(self) -> tuple[tuple[Piece, ...], list[int]]:
        """All pieces in the order they were added, and how many had been added by each step."""
        pieces = list(self.start.pieces)
        existed = [len(pieces)]
        for event in self.events:
            pieces += event.added_pieces(pieces)
            existed.append(len(pieces))
        return tuple(pieces), existed

    @cached_property
    def made_at(self) -> dict[int, int]:
        """The step that made each piece that wasn't there at the start."""
        steps = range(1, self.steps + 1)
        return {piece: step for step in steps for piece in self.change_at(step).added}

    @cached_property
    def removed_at(self) -> dict[int, int]:
        """The step that removed each piece that isn't there at the end."""
        numbered = enumerate(self.events, 1)
        return {piece: step for step, event in numbered for piece in event.removed_pieces()}

    @cached_property
    def vocab_sizes(self) -> tuple[int, ...]:
        """The vocabulary's size at each step, from step 0."""
        sizes, removed = [len(self.start.pieces)], 0
        for event, existed in zip(self.events, self._replayed[1][1:], strict=True):
            removed += len(event.removed_pieces())
            sizes.append(existed - removed)
        return tuple(sizes)

    @cached_property
    def corpus_tokens(self) -> tuple[int, ...]:
        """The corpus's length in tokens at each step, from step 0."""
        return (self.start.corpus_tokens, *(event.corpus_tokens for event in self.events))

    @cached_property
    def transition(self) -> int | None:
        """SuperBPE's step after which merges may cross spaces."""
        steps = (k for k, event in enumerate(self.events, 1) if isinstance(event, PhaseChange))
        return next(steps, None)

    @cached_property
    def first_model(self) -> Model:
        """Continued training: the starting model, with any characters that step 0 added."""
        assert self.start.tokenizer is not None
        model = self.start.tokenizer.model
        has_more = len(self.start.pieces) > self.start.tokenizer.vocab_size
        return replace(model, pieces=self.start.pieces) if has_more else model

    @cached_property
    def first_rank(self) -> int:
        """The rank of the first merge that this run learned."""
        model = self.start.tokenizer and self.start.tokenizer.model
        return model.next_rank if isinstance(model, BPE) else 0

    def step_of_rank(self, rank: int) -> int:
        """The step that learned a merge. Ranks count from 0, and steps count from 1.

        A merge that came with the starting tokenizer belongs to step 0.
        """
        step = max(rank - self.first_rank + 1, 0)
        if self.transition is not None and step >= self.transition:
            return step + 1  # SuperBPE's transition is a step, but not a merge
        return step

    def words_at(self, step: int) -> Mapping[str, int]:
        """The corpus as it was cut at this step."""
        changes = (event for event in self.events[:step] if isinstance(event, PhaseChange))
        return next((change.words for change in changes), self.words)

    def scores_at(self, step: int) -> dict[int, float]:
        """Unigram: the log probability of each learned piece that remains, by index in `pieces`."""
        learned = (i for i, piece in enumerate(self.pieces) if piece.kind is Kind.PLAIN)
        scored_at, scores = 0, self.start.scores
        for k, event in enumerate(self.events[:step], 1):
            if isinstance(event, Reestimate):
                scored_at, scores = k, event.scores
        removed_at, never = self.removed_at.get, self.steps + 1
        scored = [i for i in learned if removed_at(i, never) > scored_at]
        return {i: s for i, s in zip(scored, scores, strict=True) if removed_at(i, never) > step}

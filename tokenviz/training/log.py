"""The EventLog: a whole training as data, and what follows from it for any algorithm."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tokenviz.core.tokens import Piece
from tokenviz.models.base import Cut, Model
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.training.choices import Choice
from tokenviz.training.events import Event, Merge, PhaseChange, Reestimate, StopReason, UnigramEvent
from tokenviz.training.settings import Options

# The splits of one word: (step, the split from that step on), for step 0 and each later change.
History = list[tuple[int, list[Cut]]]


def record_split(history: History, step: int, cuts: list[Cut]) -> None:
    """Add a split to a word's history, unless it is the same as the split before it."""
    if not history or history[-1][1] != cuts:
        history.append((step, cuts))


@dataclass(frozen=True)
class Replayed:
    """For a run whose merges are a real tokenizer's, and were not chosen from this corpus."""

    ids: tuple[int, ...]  # the real id of each of the run's pieces
    merges: int  # how many the tokenizer has; the run may stop sooner
    is_as_listed: bool  # False if merges of its file were skipped or moved: see `learned_merges`
    corpus_tokens: int  # by the real tokenizer's own encoder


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
    # The same for the corpus without its held-out lines, if it can spare any. See `trial.py`.
    trial_words: tuple[str, ...] | None = field(default=None, kw_only=True)
    # A replay alone. Its `tokenizer` is the real one before any merge, with indexes for ids.
    replayed: Replayed | None = field(default=None, kw_only=True)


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


class Scoring(NamedTuple):
    """The log probabilities that one step gave to the learned pieces that remained."""

    step: int
    pieces: NDArray[np.intp]  # their indexes, in order
    scores: NDArray[np.float64]
    ranked: NDArray[np.intp]  # the same indexes, most probable first

    def probabilities(self, pieces: ArrayLike) -> NDArray[np.float64]:
        return np.exp(self.scores[np.searchsorted(self.pieces, pieces)])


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
    # Parity-aware BPE: see `Task.yardsticks`.
    yardsticks: Mapping[str, Mapping[str, int]] = field(default_factory=dict, kw_only=True)
    choices: tuple[Choice, ...] = field(default=(), kw_only=True)  # the user's, in a fork

    def choice_at(self, step: int) -> Choice | None:
        """What the user chose at this step, if the training's rule didn't decide it."""
        return next((choice for choice in self.choices if choice.step == step), None)

    @property
    def steps(self) -> int:
        """How many steps there are."""
        return len(self.events)

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """Every piece that ever existed. Each is added once, and removed at most once."""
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
        spans = enumerate(pairwise(self._replayed[1]), 1)
        return {piece: step for step, span in spans for piece in range(*span)}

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
    def losses(self) -> tuple[float, ...]:
        """The corpus's loss at each step, from step 0, or nothing if no piece has a probability."""
        later = (event.loss for event in self.events if isinstance(event, UnigramEvent))
        return () if self.start.loss is None else (self.start.loss, *later)

    @cached_property
    def merge_steps(self) -> list[int]:
        """The steps that are merges."""
        return [step for step, event in enumerate(self.events, 1) if isinstance(event, Merge)]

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
        return self.merge_steps[rank - self.first_rank] if rank >= self.first_rank else 0

    def words_at(self, step: int) -> Mapping[str, int]:
        """The corpus as it was cut at this step."""
        changes = (event for event in self.events[:step] if isinstance(event, PhaseChange))
        return next((change.words for change in changes), self.words)

    def vocabulary_at(self, step: int) -> NDArray[np.intp]:
        """The indexes of the pieces that a step's vocabulary has, in the order of their ids.

        That is the order in which they were added, except that probabilities rank the pieces.
        """
        order = np.arange(self._replayed[1][step] - len(self.start.scores))
        order = np.concatenate([order, self.scoring_at(step).ranked])
        return order[self._removal_steps[order] > step]

    def scores_at(self, step: int) -> dict[int, float]:
        """Unigram: the log probability of each learned piece that remains, by index in `pieces`."""
        _, pieces, scores, _ = self.scoring_at(step)
        remains = self._removal_steps[pieces] > step
        return dict(zip(pieces[remains].tolist(), scores[remains].tolist(), strict=True))

    def scoring_at(self, step: int) -> Scoring:
        """The latest probabilities. They still include any piece that was removed since."""
        return self.scorings[bisect_right(self.scorings, step, key=lambda one: one.step) - 1]

    @cached_property
    def scorings(self) -> list[Scoring]:
        """The probabilities at the start, and after each EM pass."""
        given = {k: e.scores for k, e in enumerate(self.events, 1) if isinstance(e, Reestimate)}
        pieces = np.arange(len(self.start.pieces) - len(self.start.scores), len(self.start.pieces))
        scorings = []
        for step, values in {0: self.start.scores, **given}.items():
            pieces, scores = pieces[self._removal_steps[pieces] > step], np.array(values)
            ranked = pieces[np.argsort(-scores, kind="stable")]
            scorings.append(Scoring(step, pieces, scores, ranked))
        return scorings

    @cached_property
    def _removal_steps(self) -> NDArray[np.intp]:
        """`removed_at` as an array. A piece that stays has the step after the last."""
        steps = np.full(len(self.pieces), self.steps + 1)
        steps[list(self.removed_at)] = list(self.removed_at.values())
        return steps

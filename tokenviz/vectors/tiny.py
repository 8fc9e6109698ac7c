"""A toy language model: it looks up one token's row, and predicts the next token from that alone.

Real models read thousands of tokens through many layers. They start with the same look-up.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.core.errors import InputError
from tokenviz.vectors.lesson import Lesson, pairs
from tokenviz.vectors.network import Floats, Ints, Weights, log_probabilities
from tokenviz.vectors.table import (
    EmbeddingTable,
    TokenMap,
    VectorResult,
    check_whole,
)

_AT_ONCE = 2048  # predictions, to bound memory
_CHOICES = 3  # a continuation samples from this many of the most likely tokens (top-k sampling)


class Checkpoint(NamedTuple):
    step: int
    training_loss: float
    held_out_loss: float


@dataclass(frozen=True, eq=False, repr=False)
class Outcomes:
    """The classes that the model predicts: one for each common token, and one for all the rest.

    This keeps a training step as quick with 32,000 tokens as with 500.
    """

    common: Ints
    frequencies: Floats  # the log of each outcome's share of the training text

    def of(self, ids: Ints, vocab_size: int) -> Ints:
        outcome = np.full(vocab_size, len(self.common))
        outcome[self.common] = np.arange(len(self.common))
        return outcome[ids]

    def loss(self, weights: Weights, ids: Ints, following: Ints, vocab_size: int) -> float:
        """Nats per token. The last outcome's probability is split evenly among its tokens."""
        outcomes, total = self.of(following, vocab_size), 0.0
        for start in range(0, len(ids), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            predicted = log_probabilities(weights, ids[part])
            total -= float(predicted[np.arange(len(predicted)), outcomes[part]].sum(dtype=float))
        sharing = max(vocab_size - len(self.common), 1)
        return total / len(ids) + float(np.mean(outcomes == len(self.common)) * np.log(sharing))


@dataclass(frozen=True, eq=False, repr=False)
class TinyModel(EmbeddingTable, VectorResult):
    """A trained toy model. It is immutable, so a method that changes it returns a new model."""

    output: Floats
    bias: Floats
    outcomes: Outcomes
    lesson: Lesson
    counts: Ints  # how often training could look up each row
    moved: Floats  # how far each row ended from its random start
    history: tuple[Checkpoint, ...]
    film: TokenMap  # the most common tokens and some rare ones, at each checkpoint

    @cached_property
    def held_out_loss(self) -> float:
        """Nats per token, on passages that it wasn't trained on."""
        return self.loss_of(*pairs(self.tokenizer, self.lesson.held_out))

    @cached_property
    def character_loss(self) -> float:
        """The held-out loss in nats per character, which is comparable between tokenizers."""
        ids, _ = pairs(self.tokenizer, self.lesson.held_out)
        return self.held_out_loss * len(ids) / sum(map(len, self.lesson.held_out))

    @cached_property
    def baseline_loss(self) -> float:
        """The held-out loss of guessing by each token's frequency, whatever came before."""
        blind = replace(self, output=np.zeros_like(self.output), bias=self.outcomes.frequencies)
        return blind.held_out_loss

    def loss(self, text: str) -> float:
        """Nats per token, on a text of your own."""
        return self.loss_of(*pairs(self.tokenizer, [text]))

    def loss_of(self, ids: Ints, following: Ints) -> float:
        """Nats per token, where `following[i]` comes after `ids[i]`."""
        self.rows([int(ids.max()), int(following.max())])
        return self.outcomes.loss(self._weights, ids, following, len(self.matrix))

    def continuation(self, prompt: str, length: int = 30, seed: int = 0) -> str:
        """The prompt and this many more tokens. The same seed gives the same text."""
        ids = self.tokenizer.encode(prompt).ids
        return self.tokenizer.decode([*ids, *self.continue_ids(ids, length, seed)])

    def continue_ids(self, ids: Iterable[int], length: int = 30, seed: int = 0) -> list[int]:
        """The ids that the model generates after these."""
        check_whole(length, "length", 0, 10_000)
        check_whole(seed, "seed", 0, 2**32)
        written = list(ids)
        if not len(self.rows(written)):
            raise InputError("Give the model at least one token to continue from.")
        random, given = np.random.default_rng(seed), len(written)
        for _ in range(length):
            scores = log_probabilities(self._weights, np.array(written[-1:]))[0, :-1]
            best = np.argsort(-scores, kind="stable")[:_CHOICES]
            # The Gumbel-max trick: adding this noise and taking the maximum samples by probability.
            drawn = best[np.argmax(scores[best] + random.gumbel(size=len(best)))]
            written.append(int(self.outcomes.common[drawn]))
        return written[given:]

    def with_tokenizer(self, tokenizer: Tokenizer) -> "TinyModel":
        """The same weights with another tokenizer. As in real systems, nothing checks the fit."""
        return replace(self, tokenizer=as_tokenizer(tokenizer))

    def resized(self) -> "TinyModel":
        """A copy with a row for each new id of its tokenizer, set to the mean of the old rows."""
        extra = max(self.tokenizer.vocab_size - len(self.matrix), 0)
        new_rows = np.tile(self.matrix.mean(axis=0), (extra, 1))
        return replace(
            self,
            matrix=np.concatenate([self.matrix, new_rows]),
            counts=np.pad(self.counts, (0, extra)),
            moved=np.pad(self.moved, (0, extra)),
        )

    def cut(self, width: int) -> "TinyModel":
        """A copy that keeps only the first `width` numbers of each row, with no more training."""
        check_whole(width, "width", 1, self.width)
        return replace(self, matrix=self.matrix[:, :width], output=self.output[:width])

    @property
    def _weights(self) -> Weights:
        return Weights(self.matrix, self.output, self.bias)

    def _candidates(self) -> Ints:
        return np.flatnonzero(self.counts[: self.tokenizer.vocab_size])  # the rest are still random

    def __repr__(self) -> str:
        return f"<TinyModel: {len(self.matrix):,} rows of width {self.width}>"

"""What happens when ids from one tokenizer reach a model that was trained with another."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.core.errors import InputError
from tokenviz.core.labels import with_stray_bytes_marked
from tokenviz.core.tokens import Encoding, Piece
from tokenviz.vectors.table import VectorResult
from tokenviz.vectors.tiny import TinyModel

_NO_ENTRY = "⟨?⟩"


@dataclass(frozen=True, repr=False)
class Misreading(VectorResult):
    """A text's ids, and what those ids mean in another vocabulary."""

    encoding: Encoding
    pieces: list[Piece | None]  # None where the model has no row for the id
    text: str

    @property
    def past_the_end(self) -> int:
        return self.pieces.count(None)

    @property
    def unchanged(self) -> int:
        """How many ids mean the same token in both vocabularies."""
        return sum(t.piece == read for t, read in zip(self.encoding, self.pieces, strict=True))

    def __repr__(self) -> str:
        return f"<Misreading: {self.text!r:.200}>"


@dataclass(frozen=True)
class Swap(VectorResult):
    """The tiny model with its own tokenizer, and with another. Losses are on held-out text.

    The model gives an id with no row a probability of 0, so one such id makes the loss infinite.
    """

    loss: float  # nats per token
    swapped_loss: float
    baseline_loss: float
    past_the_end: float  # the share of the other tokenizer's ids that have no row
    prompt: str
    continuation: str
    swapped_continuation: str  # empty if an id of the prompt has no row
    # Two tokenizers cut the text into different numbers of tokens, so compare these two losses.
    character_loss: float = math.nan
    swapped_character_loss: float = math.nan
    changed: float = 1.0  # the share of the other tokenizer's ids that the model misreads
    lost: float = 0.0  # the share of the characters that the other tokenizer can't encode


def misread(text: str, encode_with: Tokenizer, read_with: Tokenizer) -> Misreading:
    """Encode with one tokenizer, and look the ids up in the other's vocabulary."""
    encode_with, read_with = as_tokenizer(encode_with), as_tokenizer(read_with)
    encoding, known = encode_with.encode(text), read_with.pieces
    pieces = [known[i] if i < len(known) else None for i in encoding.ids]
    return Misreading(encoding, pieces, _decode(read_with, encoding.ids))


def swap(model: TinyModel, other: Tokenizer, prompt: str | None = None, seed: int = 0) -> Swap:
    """Use another tokenizer with a trained model, to encode its input and decode its output."""
    other = as_tokenizer(other)
    prompt = model.lesson.opening if prompt is None else prompt
    if not (own := model.tokenizer.encode(prompt).ids):
        raise InputError("Give the model a few words to continue from.")
    rows, swapped, passages = len(model.matrix), model.with_tokenizer(other), model.lesson.held_out
    readings = [misread(passage, other, model.tokenizer) for passage in passages]
    ids = [token_id for reading in readings for token_id in reading.encoding.ids]
    without_row = sum(token_id >= rows for token_id in ids)
    # These come first, because they raise a clear error if the other tokenizer gives no tokens.
    swapped_loss = math.inf if without_row else swapped.held_out_loss
    swapped_character_loss = math.inf if without_row else swapped.character_loss
    theirs = other.encode(prompt).ids
    written = model.continue_ids(theirs, seed=seed) if theirs and max(theirs) < rows else []
    lost = sum(reading.encoding.lost_characters for reading in readings)
    return Swap(
        loss=model.held_out_loss,
        swapped_loss=swapped_loss,
        baseline_loss=model.baseline_loss,
        past_the_end=without_row / len(ids),
        prompt=prompt,
        continuation=_after(model.tokenizer, own, model.continue_ids(own, seed=seed)),
        swapped_continuation=_after(other, theirs, written),
        character_loss=model.character_loss,
        swapped_character_loss=swapped_character_loss,
        changed=1 - sum(reading.unchanged for reading in readings) / len(ids),
        lost=lost / sum(map(len, passages)),
    )


def _after(tokenizer: Tokenizer, prompt: list[int], written: list[int]) -> str:
    """Decode the generated ids after the prompt, so that the space between the two is kept."""
    return _decode(tokenizer, prompt + written).removeprefix(_decode(tokenizer, prompt))


def _decode(tokenizer: Tokenizer, ids: Iterable[int]) -> str:
    runs = groupby(ids, lambda token_id: token_id < tokenizer.vocab_size)
    return "".join(
        with_stray_bytes_marked(tokenizer.decode_bytes(run))
        if known
        else _NO_ENTRY * len(list(run))
        for known, run in runs
    )

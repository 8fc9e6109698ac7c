"""Train the tiny model, for a fixed number of steps."""

from collections.abc import Generator

import numpy as np

from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.core.errors import InputError
from tokenviz.core.work import finish
from tokenviz.vectors.lesson import Lesson, from_run, from_text, pairs
from tokenviz.vectors.network import Adam, Floats, Ints, Weights, loss_and_gradients
from tokenviz.vectors.table import TokenMap, check_whole, flatten
from tokenviz.vectors.tiny import Checkpoint, Outcomes, TinyModel

WIDTH, WIDEST = 16, 64

_STEPS, _BATCH, _RATE = 240, 384, 0.04
_CHECKPOINTS = (0, 2, 4, 6, 9, 13, 18, 25, 35, 50, 75, 110, 160, _STEPS)
_MOST_OUTCOMES = 1000
_MOST_MEASURED = 2000  # pairs, for the curve of the training loss
_START_LENGTH = 0.5  # of a random row
# L2 regularization toward the starting weights. Without it, the model memorizes a short text.
_PULL = 2.0
_COMMON_FILMED, _RARE_FILMED = 70, 50


def train_model(
    source: Run | Tokenizer,
    text: str | None = None,
    *,
    width: int = WIDTH,
    nested: bool = False,
    seed: int = 0,
) -> TinyModel:
    """Train a toy next-token model on a run's corpus, or on a text with any tokenizer.

    With `nested`, the first 1, 2, 4... numbers of a row are each trained to work by themselves.
    """
    return finish(training(*tokenizer_and_lesson(source, text), width, nested, seed))


def tokenizer_and_lesson(source: Run | Tokenizer, text: str | None) -> tuple[Tokenizer, Lesson]:
    if isinstance(source, Run):
        return source.tokenizer, from_run(source) if text is None else from_text(text)
    source = as_tokenizer(source)
    if text is not None:
        return source, from_text(text)
    if source.origin is None:
        raise InputError(
            "This tokenizer wasn't trained here and has no corpus, so give a text to learn from."
        )
    return source, from_run(source.origin.run)


def halvings(width: int) -> list[int]:
    """halvings(12) == [1, 2, 4, 8, 12]"""
    return [*(2**power for power in range((width - 1).bit_length())), width]


def training(
    tokenizer: Tokenizer, lesson: Lesson, width: int = WIDTH, nested: bool = False, seed: int = 0
) -> Generator[float, None, TinyModel]:
    """`train_model`, yielding its progress."""
    check_whole(width, "width", 1, WIDEST)
    check_whole(seed, "seed", 0, 2**32)
    size, random = tokenizer.vocab_size, np.random.default_rng(seed)
    ids, following = pairs(tokenizer, lesson.training)
    held_out = pairs(tokenizer, lesson.held_out)
    counts = np.bincount(ids, minlength=size)
    outcomes = _outcomes(np.bincount(following, minlength=size))
    targets = outcomes.of(following, size)
    measured = random.permutation(len(ids))[:_MOST_MEASURED]
    matrix = random.standard_normal((size, width), np.float32)
    matrix *= _START_LENGTH / width**0.5

    # No other row can get a gradient, so the loop works on a copy of just those that are used.
    used, positions = np.unique(ids, return_inverse=True)
    start = matrix[used]
    # With no output weights yet, the model starts as the baseline: it guesses by frequency.
    output = np.zeros((width, len(outcomes.frequencies)), np.float32)
    weights = Weights(start.copy(), output, outcomes.frequencies.copy())
    optimizer, pull = Adam(weights), _PULL / len(ids)
    filmed = _worth_filming(counts)
    history, frames = [], []
    for step in range(_STEPS + 1):
        if step:
            batch = random.integers(len(ids), size=_BATCH)
            widths = halvings(width) if nested else [width]
            _, gradients = loss_and_gradients(weights, positions[batch], targets[batch], widths)
            gradients.table[:] += pull * (weights.table - start)
            gradients.output[:] += pull * output
            optimizer.step(gradients, _RATE * (1 - (step - 1) / _STEPS))
        if step in _CHECKPOINTS:
            matrix[used] = weights.table
            whole = weights._replace(table=matrix)
            seen = outcomes.loss(whole, ids[measured], following[measured], size)
            history.append(Checkpoint(step, seen, outcomes.loss(whole, *held_out, size)))
            frames.append(matrix[filmed])
        yield step / _STEPS

    moved = np.zeros(size, np.float32)
    moved[used] = np.linalg.norm(weights.table - start, axis=1)
    film = _film(tokenizer, filmed, counts, np.stack(frames))
    return TinyModel(
        tokenizer,
        matrix,
        output,
        weights.bias,
        outcomes,
        lesson,
        counts,
        moved,
        tuple(history),
        film,
    )


def _outcomes(counts: Ints) -> Outcomes:
    """Tokens seen once share the last outcome, which teaches it how often to expect a new one."""
    repeated = int(np.clip(np.count_nonzero(counts > 1), 1, _MOST_OUTCOMES))
    common = np.argsort(-counts, kind="stable")[:repeated]
    # Witten and Bell's smoothing: one extra count for each distinct token, shared among all tokens.
    smoothed = counts + np.count_nonzero(counts) / len(counts)
    times = np.append(smoothed[common], np.delete(smoothed, common).sum()) + 1e-9
    return Outcomes(common, np.log(times / times.sum()).astype(np.float32))


def _worth_filming(counts: Ints) -> Ints:
    """The most common tokens, then an even sample of those never seen."""
    common = np.argsort(-counts, kind="stable")[: min(_COMMON_FILMED, np.count_nonzero(counts))]
    unseen = np.flatnonzero(counts == 0)
    return np.concatenate([common, unseen[:: len(unseen) // _RARE_FILMED + 1]])


def _film(tokenizer: Tokenizer, ids: Ints, counts: Ints, frames: Floats) -> TokenMap:
    faint = frozenset(np.flatnonzero(counts[ids] == 0).tolist())
    return TokenMap([tokenizer.pieces[i] for i in ids], *flatten(frames), faint)

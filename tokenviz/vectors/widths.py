"""How the loss depends on the embedding's width, and on truncating trained embeddings."""

from collections.abc import Generator, Sequence, Sized
from dataclasses import dataclass

from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError
from tokenviz.core.work import finish
from tokenviz.vectors.lesson import Lesson
from tokenviz.vectors.table import VectorResult
from tokenviz.vectors.training import WIDEST, halvings, tokenizer_and_lesson, training

_WIDTHS = tuple(halvings(WIDEST))


@dataclass(frozen=True)
class LossByWidth(VectorResult):
    """Named series of losses, in nats per token, with one for each width."""

    widths: list[int]
    losses: dict[str, list[float]]
    baseline: float  # the held-out loss of guessing by frequency


def compare_widths(
    source: Run | Tokenizer, text: str | None = None, *, widths: Sequence[int] = _WIDTHS
) -> LossByWidth:
    """Train a tiny model at each width. The series are "training" and "held-out"."""
    return finish(training_widths(*tokenizer_and_lesson(source, text), widths))


def training_widths(
    tokenizer: Tokenizer, lesson: Lesson, widths: Sequence[int] = _WIDTHS
) -> Generator[float, None, LossByWidth]:
    """`compare_widths`, yielding its progress."""
    if not isinstance(widths, Sized) or not len(widths):
        raise InputError("Give at least one width, in a list such as [1, 4, 16].")
    losses: dict[str, list[float]] = {"training": [], "held-out": []}
    for done, width in enumerate(widths):
        work = training(tokenizer, lesson, width)
        for fraction in work:
            if fraction == 1:
                break
            yield (done + fraction) / len(widths)
        model = finish(work)
        losses["training"].append(model.history[-1].training_loss)
        losses["held-out"].append(model.held_out_loss)
    return LossByWidth(list(widths), losses, model.baseline_loss)


def compare_nesting(
    source: Run | Tokenizer, text: str | None = None, *, width: int = 32, seed: int = 0
) -> LossByWidth:
    """Train with and without Matryoshka's nested loss, then truncate each model's rows.

    The series, "plain" and "nested", are held-out losses.
    """
    tokenizer, lesson = tokenizer_and_lesson(source, text)
    losses = {}
    for name, nested in (("plain", False), ("nested", True)):
        model = finish(training(tokenizer, lesson, width, nested, seed))
        losses[name] = [model.cut(kept).held_out_loss for kept in halvings(width)]
    return LossByWidth(halvings(width), losses, model.baseline_loss)

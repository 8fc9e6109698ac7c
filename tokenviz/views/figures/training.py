"""Figures of a training: one step as the player shows it, or many steps for an animation."""

from collections.abc import Iterable

from tokenviz.api.run import Run
from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.views.figures.layout import END, START, column, row
from tokenviz.views.figures.sheet import BODY, GAP, PANEL_PADDING, WIDTH, Figure, Sheet
from tokenviz.views.figures.step_parts import HALF, StepParts
from tokenviz.views.replay.data import algorithm_name
from tokenviz.views.replay.pair import pair
from tokenviz.views.replay.removals import open_piece
from tokenviz.views.replay.steps import step_record
from tokenviz.views.replay.timeline import timeline

USUAL_FRAMES = 60
_OPENING_FRAMES = 30


def usual_steps(last: int) -> list[int]:
    """Every step of a short run. A long run shows its opening, then evenly spaced steps.

    >>> usual_steps(3), usual_steps(329)[28:33]
    ([0, 1, 2, 3], [28, 29, 39, 49, 59])
    """
    if last < USUAL_FRAMES:
        return list(range(last + 1))
    start, rest = _OPENING_FRAMES - 1, USUAL_FRAMES - _OPENING_FRAMES
    return [*range(start + 1), *(start + (last - start) * n // rest for n in range(1, rest + 1))]


def step_figure(
    sheet: Sheet, run: Run, step: int | None = None, sample: str | None = None
) -> Figure:
    return step_frames(sheet, run, [run.steps if step is None else step], sample)[0]


def piece_figure(sheet: Sheet, run: Run, piece: int, sample: str | None = None) -> Figure:
    """The Unigram piece `run.pieces[piece]`, as the player shows it when it is open."""
    opened, drawing = open_piece(run, piece), StepParts(sheet, run, sample)
    panels = drawing.texts(opened.texts_at, run.pieces[piece]), drawing.bars(opened.candidates)
    height = max(panel.height for panel in panels) + 1.5 * PANEL_PADDING
    cards = row((sheet.panel(panel, HALF, height) for panel in panels), GAP)
    top = drawing.progress(opened.step, algorithm_name(run), WIDTH)
    content = column([top, sheet.sentence(opened.sentence, WIDTH, 28), cards], 16)
    return Figure(content, str(opened.sentence))


def step_frames(
    sheet: Sheet, run: Run, steps: Iterable[int] | None = None, sample: str | None = None
) -> list[Figure]:
    """The frames share one layout, so that only what a step changes moves."""
    chosen = usual_steps(run.steps) if steps is None else _checked(run, steps)
    drawing = StepParts(sheet, run, sample)
    parts = [
        (drawing.sentence(step, WIDTH), drawing.texts(step), drawing.candidates(step))
        for step in chosen
    ]
    sentence_height = max(sentence.height for sentence, _, _ in parts)
    height = max(box.height for _, *panels in parts for box in panels) + 1.5 * PANEL_PADDING
    frames = []
    for step, (sentence, *panels) in zip(chosen, parts, strict=True):
        cards = row((sheet.panel(panel, HALF, height) for panel in panels), GAP)
        top = drawing.progress(step, algorithm_name(run), WIDTH)
        story = sentence._replace(height=sentence_height)
        content = column([top, story, cards, drawing.languages(step, WIDTH)], 16)
        frames.append(Figure(content, str(step_record(run, step).sentence())))
    return frames


def pair_figure(
    sheet: Sheet,
    runs: tuple[Run, Run],
    names: tuple[str, str],
    position: int | None,
    sample: str | None,
) -> Figure:
    """Two runs side by side, at one position of their shared timeline.

    With no position, it is where they first differ, as in the player.
    """
    if position is None:
        position = pair(*runs, sample, names)["opening"]
    steps = [own[position] for own in timeline(*runs).steps]
    lanes = [(StepParts(sheet, run, sample), step) for run, step in zip(runs, steps, strict=True)]
    named = zip(lanes, names, strict=True)
    tops = row((lane.progress(step, name, HALF) for (lane, step), name in named), GAP, END)
    sentences = (lane.sentence(step, HALF, BODY).placed(HALF) for lane, step in lanes)
    texts = [lane.texts(step) for lane, step in lanes]
    height = max(text.height for text in texts) + 1.5 * PANEL_PADDING
    cards = row((sheet.panel(text, HALF, height) for text in texts), GAP)
    languages = row((lane.languages(step, HALF).placed(HALF) for lane, step in lanes), GAP, START)
    return Figure(
        column([tops, row(sentences, GAP, START), cards, languages], 16),
        f"{names[0]} beside {names[1]}.",
    )


def _checked(run: Run, steps: Iterable[int]) -> list[int]:
    if isinstance(steps, str) or not isinstance(steps, Iterable):
        raise InputError("Give the steps as a list or a range, such as range(0, 21).")
    chosen = [step_record(run, step).step for step in steps]
    limits.ANIMATION.check(len(chosen))
    if not chosen:
        raise InputError("An animation needs at least one step.")
    return chosen

"""The Save menu. It offers the runs that are on the screen, and never an earlier one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from tokenviz.api.steps import to_table
from tokenviz.core.errors import TokenvizError
from tokenviz.formats.huggingface import export
from tokenviz.pages.shared import tasks
from tokenviz.pages.shared.blocks import Block, Change, Columns, Download, Group, Note, Problem
from tokenviz.pages.shared.cache import cached, digest_of
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.shared.embed import embed_offer
from tokenviz.pages.shared.figures import FigureStyle, animation_blocks, figure_blocks
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import Trained
from tokenviz.pages.shared.saved_run import run_with_sample
from tokenviz.pages.train.shown import Shown, shown_runs
from tokenviz.pages.train.state import TrainState
from tokenviz.views import replay
from tokenviz.views.figures.training import (
    USUAL_FRAMES,
    pair_figure,
    piece_figure,
    step_figure,
    step_frames,
)
from tokenviz.views.spreadsheet import rows_to_csv

_ANIMATION_SLOT = "animation"


def downloads(state: TrainState, host: Host) -> Iterator[Block]:
    try:
        shown = shown_runs(state, host)
    except TokenvizError:  # the page itself says why
        yield Note("There is nothing to save until a training has finished.")
        return
    yield Download("The replay, as a web page", "replay.html", partial(_page, shown))
    if shown.names:
        columns = [
            Group([Note(name), *_run_files(trained, shown.sample, prefix)])
            for name, trained, prefix in zip(
                shown.names, shown.runs, ("first-", "second-"), strict=True
            )
        ]
        yield Columns(columns, [1, 1])
    else:
        yield from _run_files(shown.runs[0], shown.sample, "")
    yield Note("The run and the page hold the corpus's words and an excerpt of its text.")
    yield from _figures(state.figure, shown)
    yield embed_offer(state, state.figure.figure_theme)
    if not shown.names:
        yield from _animation(state, shown, host)


def _figures(style: FigureStyle, shown: Shown) -> Iterator[Block]:
    run, sample = shown.runs[0].run, shown.sample
    if shown.names:
        runs = run, shown.runs[1].run
        draw = partial(
            pair_figure, runs=runs, names=shown.names, position=shown.step, sample=sample
        )
        yield from figure_blocks(style, "Both runs at this step", "two-runs", draw)
        return
    step = shown.step or 0
    draw = partial(step_figure, run=run, step=step, sample=sample)
    if shown.piece is not None:
        draw = partial(piece_figure, run=run, piece=shown.piece, sample=sample)
    # The label has no number, because the player can move on while the menu is open.
    yield from figure_blocks(style, "This step", f"step-{step}", draw)


def _animation(state: TrainState, shown: Shown, host: Host) -> Iterator[Block]:
    """An animation takes too long to draw in the server, so a button starts it as long work."""
    trained, style = shown.runs[0], state.figure
    steps = "Every step" if trained.run.steps < USUAL_FRAMES else f"{USUAL_FRAMES} of the steps"
    draw = partial(step_frames, run=replace(trained.run), sample=shown.sample)  # with no caches
    for download in animation_blocks(style, steps, "training", draw):
        digest = digest_of(trained.digest, shown.sample, download.file_name, style.figure_theme)
        # With this visit's id in it, someone else's link can't start the work.
        request = digest_of(digest, host.visit_id)[:8]
        if state.animate != request:
            host.forget(_ANIMATION_SLOT)
            label = f"Draw {steps.lower()}{download.label.removeprefix(steps)}"
            yield Button("animate", label, Change({"animate": request}))
            return
        job = _ANIMATION_SLOT, digest, "Drawing the animation"
        content: bytes = host.work(*job, tasks.call, download.make, quick=False)
        yield replace(download, make=partial(bytes, content))


def _page(shown: Shown) -> str:
    runs = [trained.run for trained in shown.runs]
    if shown.names:
        return replay.pair_page(runs[0], runs[1], shown.sample, shown.names, shown.step)
    return replay.replay_page(
        runs[0], shown.sample, step=shown.step or 0, piece=shown.piece, predict=shown.predict
    )


def _run_files(trained: Trained, sample: str, prefix: str) -> Iterator[Block]:
    run = trained.run
    files: list[tuple[str, str, Callable[[], str | bytes]]] = [
        ("The run, to replay later", "run.json", partial(run_with_sample, run, sample)),
        ("The steps as CSV", "steps.csv", lambda: rows_to_csv(*to_table(run))),
        ("tokenizer.json", "tokenizer.json", partial(export.to_json, run.tokenizer)),
    ]
    for label, name, make in files:
        # A browser can't say why a download failed, so those that can be refused are tried first.
        key = "refusal", trained.digest, name
        if name.endswith(".json") and (refusal := cached(key, partial(_refusal, make))):
            yield Problem(f"{name} can't be saved. {refusal}")
        else:
            yield Download(label, prefix + name, make)


def _refusal(make: Callable[[], object]) -> str | None:
    try:
        make()
    except TokenvizError as error:
        return str(error)
    return None

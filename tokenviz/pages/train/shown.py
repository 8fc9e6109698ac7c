"""The runs on the screen and the player's position in them. The player and Save both use this."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from tokenviz.files.text import check_text
from tokenviz.pages.shared.blocks import all_results
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import Recipe, Trained
from tokenviz.pages.shared.sources import PARITY
from tokenviz.pages.train.lane import lanes_of
from tokenviz.pages.train.names import pair_names
from tokenviz.pages.train.state import TrainState
from tokenviz.training.events import StopReason
from tokenviz.views.replay.pair import default_names
from tokenviz.views.replay.texts import default_sample
from tokenviz.views.replay.timeline import timeline

_LONGEST_SAMPLE = 2000  # characters; this is more than the player draws


@dataclass(frozen=True)
class Shown:
    runs: list[Trained]
    names: tuple[str, str] | None  # only for two runs
    sample: str
    step: int | None
    piece: int | None
    predict: bool
    notes: list[str]  # where the runs or the position aren't what the user may expect

    @property
    def own(self) -> Trained:
        """The run that other pages use. Beside its original, a fork comes second."""
        return self.runs[-1] if self.runs[-1].original else self.runs[0]


def shown_runs(state: TrainState, host: Host) -> Shown:
    lanes = lanes_of(state, host)
    runs = all_results(partial(lane.trained, for_replay=not lane.prefix) for lane in lanes)
    run, names = runs[0].run, None
    notes: list[str] = []
    for lane, trained, place in zip(lanes, runs, ("first", "second"), strict=False):
        subject = f"The {place} run" if state.shows_pair else "This run"
        notes += _surprises(subject, lane.recipe, trained)
    last = run.steps
    if state.shows_pair:
        names = host.run_names or pair_names((lanes[0].recipe, runs[0]), (lanes[1].recipe, runs[1]))
        last = len(timeline(run, runs[1].run).counts) - 1
    elif state.shows_fork and (original := runs[0].original):
        runs, last = [original, runs[0]], max(last, original.run.steps)
        names = default_names(original.run, run)
    step, piece = state.step, state.piece
    if step is not None and step > last:
        notes.append(f"The link asks for step {step:,}, but this training ends at step {last:,}.")
        step = last
    if piece is not None and (not run.algorithm.prunes_seeds or piece >= len(run.pieces)):
        notes.append(f"The link asks for Unigram piece {piece:,}, which this run doesn't have.")
        piece = None
    typed = state.text[:_LONGEST_SAMPLE]
    check_text(typed, "The sample")
    sample = typed or runs[0].sample or default_sample(run)
    return Shown(runs, names, sample, step, piece, state.predict, notes)


def _surprises(subject: str, recipe: Recipe, trained: Trained) -> Iterator[str]:
    """How a run differs from what the name of its corpus promises."""
    run = trained.run
    if run.stop_reason is StopReason.INCOMPLETE:
        yield (
            f"{subject} is incomplete. Its file ends at step {run.steps:,}, "
            "and the later steps of the training are missing."
        )
    if run.start.replayed:
        return
    if recipe.corpus == PARITY and not run.options.parity and "parity" not in recipe.options:
        yield (
            f"{subject} is ordinary {run.algorithm.title} on the same mix of languages. "
            "It isn't parity-aware."
        )

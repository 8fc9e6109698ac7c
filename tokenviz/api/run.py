"""The Run: a finished training, which can be replayed, tabulated and saved."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Self

from tokenviz.api.steps import to_frame
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.display import Displayable, render
from tokenviz.core.errors import InputError
from tokenviz.files.saving import PAGE, RUN, write_atomically
from tokenviz.training import run_file
from tokenviz.training.events import StopReason
from tokenviz.training.fork import fork, named_choice, unfork
from tokenviz.training.gain import Gain, gain
from tokenviz.training.history import Origin
from tokenviz.training.outcome import Outcome, outcome
from tokenviz.training.trace import Trace
from tokenviz.training.working.base import Working
from tokenviz.training.working.choose import TokenName, explain

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Run(Trace, Displayable):
    """Step 0 is the start, and step k is the state after `events[k - 1]`."""

    @classmethod
    def of(cls, trace: Trace) -> Self:
        return cls(**{part.name: getattr(trace, part.name) for part in fields(Trace)})

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The finished tokenizer. If the run's file was incomplete, its `notes` say so."""
        last = self.at(self.steps)
        if self.stop_reason is not StopReason.INCOMPLETE:
            return last
        note = (
            f"The saved run is incomplete, so this is the tokenizer after step {self.steps:,}, and "
            "not the finished one. Train it again to get the later steps."
        )
        return replace(last, notes=(note, *last.notes))

    def at(self, step: int) -> Tokenizer:
        """The tokenizer after this many steps."""
        origin = None if self.start.replayed else Origin(self, step)  # a replay trains nothing
        return Tokenizer.of(self.encoder_at(step), origin)

    def explain(self, step: int, token: TokenName | None = None) -> Working:
        """The working behind a step: its figure as a sum over the words of the corpus.

        `token` is a piece such as "ug", or a pair such as ("u", "g"). The default is the merged
        pair, the piece whose probability changed most, or the removal with the highest loss.
        """
        return explain(self, step, token)

    def fork(
        self,
        step: int,
        *,
        merge: TokenName | None = None,
        remove: TokenName | None = None,
        keep: TokenName | None = None,
    ) -> Self:
        """A new run that makes your decision at this step, and then trains on by the usual rule.

        BPE and WordPiece can `merge` any pair that occurs at that step, such as ("u", "g"). Unigram
        can `remove` or `keep` a piece. A later step may still remove a piece that you kept.
        """
        choice = named_choice(self, step, merge=merge, remove=remove, keep=keep)
        return self.of(fork(self, choice))

    @cached_property
    def original(self) -> Self:
        """The run that a fork would have been without any of its `choices`."""
        return self.of(unfork(self)) if self.choices else self

    def outcome(self) -> Outcome:
        """What came of a fork's choices, compared with its `original`."""
        if (found := outcome(self.original, self)) is None:
            raise InputError("This run isn't a fork, so it has no outcome. Call fork() first.")
        return found

    def gain(self, text: str | None = None) -> Gain:
        """For a run with a `start`: the tokens that it saves on a text, and what limits that.

        Give a text that training never saw. By default, some lines are held out of a second
        training, which takes about as long as the first.
        """
        return gain(self, text)

    def to_frame(self) -> "pd.DataFrame":
        """A table with one row per merge, or for Unigram one row per removed piece."""
        return to_frame(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the run as JSON, for `load_run`."""
        write_atomically(path, run_file.to_json(self), RUN)

    def save_html(
        self, path: str | PathLike[str], sample: str | None = None, *, step: int = 0
    ) -> None:
        """Write one page that replays the run with no server or network, colouring `sample`.

        The page opens at `step`.
        """
        write_atomically(path, render(self, "page", sample=sample, step=step).encode(), PAGE)

    def save_figure(
        self,
        path: str | PathLike[str],
        *,
        step: int | None = None,
        sample: str | None = None,
        dark: bool = False,
    ) -> None:
        """Draw one step as an SVG, PDF or PNG file. The default is the last step."""
        render(self, "figure", path=path, step=step, sample=sample, dark=dark)

    def save_animation(
        self,
        path: str | PathLike[str],
        *,
        steps: Iterable[int] | None = None,
        sample: str | None = None,
        dark: bool = False,
        seconds: float = 2.0,
    ) -> None:
        """Draw these steps as a GIF, or as a PDF with one page per step.

        By default, a run of under 60 steps is drawn whole. A longer run shows steps 0 to 29, and
        then 30 evenly spaced steps that end with the last.
        """
        render(self, "animation", path=path, steps=steps, sample=sample, dark=dark, seconds=seconds)


Tokenizer.make_run = Run.of

"""One run or two in a widget: the Train page's player."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from numbers import Integral

from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError
from tokenviz.core.prose import listed
from tokenviz.notebook.subject import SubjectScreen
from tokenviz.pages.shared.ask_why import ask_why
from tokenviz.pages.shared.blocks import Block, Change
from tokenviz.pages.shared.player import ClickedToken, Player
from tokenviz.pages.shared.tokenizers import TRAINED, at_step
from tokenviz.pages.train.shown import Shown, shown_runs
from tokenviz.pages.train.state import SECOND
from tokenviz.views.replay import pair_fragment, replay_fragment
from tokenviz.views.replay.data import algorithm_name
from tokenviz.views.replay.pair import default_names, opening_position
from tokenviz.views.replay.timeline import timeline


class RunsScreen(SubjectScreen):
    def __init__(self, runs: Sequence[Run], names: Sequence[str] = ()) -> None:
        super().__init__("train")
        self.host.runs = dict(zip(("run", f"{SECOND}run"), runs, strict=False))
        # The run whose token was last clicked. A fork plays second, and is the one to hand back.
        self._clicked = 0 if len(runs) == 2 else 1
        if len(runs) == 2:
            self.host.run_names = (names[0], names[1]) if names else default_names(*runs)
            opening = opening_position(*runs)
        else:
            opening = min(1, runs[0].steps)
        self.title = f"the training of {listed(self.host.run_names or [algorithm_name(runs[0])])}"
        self.session.apply(Change({"corpus": "run", "compare": len(runs) == 2, "step": opening}))

    def blocks(self) -> Iterator[Block]:
        for block in super().blocks():
            # Here, unlike in the app, Why can explain either of two runs.
            yield replace(block, on_token=self._explain) if isinstance(block, Player) else block

    @property
    def _shown(self) -> Shown:
        return shown_runs(self.session.state, self.host)

    @property
    def text(self) -> str:
        return str(self.session.state.text or self._shown.sample)

    @property
    def step(self) -> int:
        return self._shown.step or 0

    @property
    def tokenizer(self) -> Tokenizer:
        run, steps = self._lane()
        step = steps[self.step]
        return run.tokenizer if step == run.steps else run.at(step)

    def still_html(self) -> str:
        shown = self._shown
        first, *others = (trained.run for trained in shown.runs)
        if others:
            return pair_fragment(first, others[0], shown.sample, shown.names, self.step)
        return replay_fragment(first, shown.sample, self.step)

    def check_step(self, step: object) -> None:
        last = len(self._lane()[1]) - 1
        if isinstance(step, bool) or not isinstance(step, Integral) or not 0 <= int(step) <= last:
            raise InputError(f"This replay has steps 0 to {last:,}, and no step {step!r:.60}.")

    def _lane(self) -> tuple[Run, Sequence[int]]:
        """The run that was last clicked, and its own step at each of the player's positions."""
        runs = [trained.run for trained in self._shown.runs]
        if len(runs) == 1:
            return runs[0], range(runs[0].steps + 1)
        return runs[self._clicked], timeline(*runs).steps[self._clicked]

    def _explain(self, token: ClickedToken) -> Change:
        shown = self._shown
        if shown.names:
            self._clicked = token.lane
        self.detail.run_name = shown.names[token.lane] if shown.names else ""
        trained = shown.runs[token.lane]
        at = None if token.step == trained.run.steps else token.step
        return ask_why(at_step(trained, at), shown.sample, token.start, token.end, at=at)

    def _run_behind(self, change: Change) -> Run:
        return self._shown.own.run if change.page == "tokenize" else self._lane()[0]

    def _takes_from_detail(self, change: Change) -> bool:
        """A link to a step of this run moves the player, and doesn't open a second one."""
        step, explained = change.values.get("step"), self.detail.explained
        steps = self._lane()[1]
        if change.page != "train" or not explained or explained.key != TRAINED or step not in steps:
            return False
        self.session.apply(Change({"step": steps.index(step), "piece": None, "predict": None}))
        return True

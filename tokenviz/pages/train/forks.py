"""Changing a decision of the training on the screen, and the way back."""

from collections.abc import Iterator, Sequence

from tokenviz.core.prose import joined
from tokenviz.pages.shared.blocks import Block, Change, Row, View
from tokenviz.pages.shared.controls import Button, Choice
from tokenviz.pages.shared.recipe import Decision, Trained
from tokenviz.pages.shared.tokenizers import TRAINED
from tokenviz.pages.train.state import TrainState
from tokenviz.training.choices import Action
from tokenviz.training.outcome import outcome
from tokenviz.views.sentences import notes_html

_VIEWS = {"both": "Side by side", "yours": "Only yours"}


def decide(decisions: Sequence[Decision], step: int, view: str | None = None) -> Change:
    """Train with these decisions, and open the replay at this step."""
    position = {"step": step, "piece": None, "predict": None, "at": None}
    return Change({"choices": decisions or None, "fork_view": view, **position})


def choose(state: TrainState, trained: Trained, step: int, indexes: tuple[int, ...]) -> Change:
    """The user clicked a candidate. Going back to the rule's own choice undoes theirs."""
    run, decisions = trained.run, state.recipe.choices
    earlier = [decision for decision in decisions if decision[0] < step]
    old = run.choice_at(step) if step in (decision[0] for decision in decisions) else None
    if old and indexes in (old.pieces, old.instead_of):
        return decide(earlier, step)
    action: Action = "merge"
    if not run.algorithm.merges_pairs:
        action = "keep" if run.removed_at.get(indexes[0]) == step else "remove"
    return decide([*earlier, (step, action, indexes)], step)


def banner(state: TrainState, trained: Trained) -> Iterator[Block]:
    """While a fork is shown: how to see it, how to use it, and how to undo it."""
    if trained.original is None:
        return
    row: list[Block] = []
    if not state.compare:
        row.append(
            Choice("fork_view", "Show", state.fork_view, _VIEWS, "segments", hide_label=True)
        )
    *earlier, last = state.recipe.choices
    label = "Undo your last choice" if earlier else "Undo your choice"
    row.append(Button("undo-choice", label, decide(earlier, last[0], state.fork_view)))
    if earlier:
        row.append(Button("undo-choices", "Undo them all", decide([], earlier[0][0])))
    use = Change({"tokenizer": TRAINED, "at": None}, page="tokenize")
    yield Row([*row, Button("use-fork", "Tokenize with yours", use)], key="fork")
    # Side by side, the player says this itself.
    if not state.shows_fork and (result := outcome(trained.original.run, trained.run)):
        yield View("outcome", notes_html([joined(*result.halves())]))

"""“Beat BPE”: the learner chooses every merge, and the score is the corpus's length."""

from collections.abc import Iterator, Mapping
from typing import Any

from tokenviz.corpora.examples import CHALLENGE
from tokenviz.pages.shared.blocks import Block, Change, Row, View
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.shared.recipe import Decision, Trained
from tokenviz.pages.train.forks import decide
from tokenviz.pages.train.state import TrainState
from tokenviz.training.challenge import best_merges
from tokenviz.views.replay.challenge import STYLES, board_html


def is_open(state: TrainState) -> bool:
    recipe = state.recipe
    is_plain_bpe = recipe.algorithm == "bpe" and not (recipe.start_from or state.replay)
    return recipe.corpus == CHALLENGE and is_plain_bpe and not (state.compare or state.story)


def board(state: TrainState, trained: Trained) -> Iterator[Block]:
    usual, yours, decisions = trained.original or trained, trained.run, state.recipe.choices
    if not usual.run.steps:
        return
    done = decisions[-1][0] if decisions else 0
    best = cached(("best merges", usual.digest), lambda: best_merges(usual.run, usual.run.steps))

    def merge(clicked: Mapping[str, Any]) -> Change:
        decision: Decision = done + 1, "merge", tuple(map(int, clicked["indexes"].split()))
        # The two runs play side by side once the game is over.
        return decide([*decisions, decision], done + 1, "yours" if done + 1 < yours.steps else None)

    yield View("challenge", board_html(usual.run, yours, done, best), STYLES, merge)
    if not decisions:
        return
    row = [
        Button("undo-choice", "Undo the last merge", decide(decisions[:-1], done - 1, "yours")),
        Button("undo-choices", "Start again", decide([], 0)),
    ]
    if best and done == yours.steps and yours.corpus_tokens[-1] > best.corpus_tokens:
        answer: list[Decision] = [(step, "merge", pair) for step, pair in enumerate(best.pairs, 1)]
        row.append(Button("best-merges", "Show the best merges", decide(answer, len(answer))))
    yield Row(row, key="fork")

"""The steps of a fork that the user decided."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from tokenviz.core.prose import Sentence, joined, say
from tokenviz.training.choices import Action, Choice
from tokenviz.training.events import Candidate, Merge, Reestimate
from tokenviz.training.outcome import described
from tokenviz.views.replay.labels import decimal
from tokenviz.views.replay.losses import loss_change
from tokenviz.views.replay.steps.candidates import CHOSEN, LOST, Board, Candidates
from tokenviz.views.replay.steps.pairs import score_name, score_text
from tokenviz.views.replay.steps.record import StepRecord, some

_USUAL, _YOURS = "r", "y"


@dataclass
class ChosenStep(StepRecord[Any]):
    """It wraps the record that the step would have if the rule had decided it."""

    choice: Choice
    usual: StepRecord[Any]

    kind = "chosen"

    def story(self) -> Sentence:
        if isinstance(self.event, Merge):
            return self._merge_story(self.event)
        opening = say("Your choice: you {}. ", described(self.run, self.choice))
        if self.run.options.prune == "exact":
            rise = decimal(self.event.removed.losses[0])
            return opening + say("The [[loss]] rises by {} [[nats|nat]].", rise)
        what = "[[EM]] pass" if isinstance(self.event, Reestimate) else "round"
        count = len(self.removed)
        return joined(
            opening,
            say(f"In all, this {what} removes {some(count, 'piece')}, and the [[loss]] ", count),
            loss_change(self.run.losses[self.step - 1], self.event.loss),
            say("."),
        )

    def _merge_story(self, merge: Merge) -> Sentence:
        run, winner, score = self.run, merge.winner, score_name(self.run)

        def merit(pair: Candidate) -> Sentence:
            if score != "frequency":
                return say("has a score of {}", score_text(score, pair))
            where = f" in {merge.language}" if merge.language else ""
            return say(f"occurs {some(pair.count, 'time')}{{}}", pair.count, where)

        if self.choice.instead_of == self.choice.pieces:
            rule = say("The rule would have chosen it too.")
        else:
            best = merge.runners_up[0]
            halves = run.pieces[best.left], run.pieces[best.right]
            rule = say("The rule would have merged {} + {}, which {}.", *halves, merit(best))
        made = (run.pieces[index] for index in (winner.left, winner.right, merge.token))
        return joined(
            say("Your choice: {} + {} → {}. The pair {}. ", *made, merit(winner)),
            rule,
            say(f" The corpus is now {some(merge.replaced, 'token')} shorter.", merge.replaced),
        )

    def candidates(self) -> Candidates:
        usual, choice = self.usual.candidates(), self.choice
        marks = list(usual.marks.ljust(len(usual.rows), LOST))
        for row, subject in enumerate(usual.subjects()):
            if choice.action != "merge" and subject == choice.pieces:
                marks[row] = _YOURS
            elif choice.action == "merge" and row and subject == choice.instead_of:
                marks[row] = _USUAL
        return replace(usual, board=_board(usual.board, choice.action), marks="".join(marks))


@cache  # the player is sent each distinct board once
def _board(board: Board, action: Action) -> Board:
    """There is nothing to predict, because no rule decided the step."""
    if action == "merge":
        tags = {CHOSEN: "your choice", _USUAL: "rule's choice"}
        offers = {**board.offers, _USUAL: board.offers[LOST]}
        return replace(board, tags=tags, offers=offers, question="")
    tags = {**board.tags, _YOURS: "you kept it" if action == "keep" else "you removed it"}
    return replace(board, tags=tags, question="")

"""The steps that remove Unigram's pieces: a pruning round, and the final trim."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tokenviz.api.run import Run
from tokenviz.core.prose import Quote, Sentence, joined, say
from tokenviz.training.events import Finalize, Finding, Prune, RemovalReason
from tokenviz.views.replay.labels import decimal, probability
from tokenviz.views.replay.losses import estimated_change, loss_change
from tokenviz.views.replay.steps.candidates import (
    CHOSEN,
    LOST,
    TIED,
    Board,
    CandidateRow,
    Candidates,
    rows_that_fit,
)
from tokenviz.views.replay.steps.record import StepRecord, some

_SAME_LOSS = 1e-9
_ROW_BUDGET = 40_000
_TAGS = {CHOSEN: "removed", TIED: "tied", LOST: "kept"}
_FREE = " {} is free, since no best split uses it.", " {} are free, since no best split uses them."
_ARROW = say("→ shows how a piece's text is split without it.")

BY_LOSS = Board(
    "[[Loss|loss]] added by removing a piece, in [[nats|nat]]",
    *("{1:token}", "{2}", "→ {3:tokens}", _TAGS),
    question="Which piece can be removed with the smallest rise in the [[loss]]?",
    clue="probability {4}, uses: {5}",
    advice="“Uses” counts the piece in the corpus's best splits.",
    hint=(5, -1),
    offers={CHOSEN: "Keep this piece", **dict.fromkeys((TIED, LOST), "Remove this instead")},
)
_BY_ROUND = replace(
    BY_LOSS,
    question="This round removes several of these pieces. Pick one that the corpus needs least.",
)
_BY_PROBABILITY = replace(
    BY_LOSS,
    title="Probabilities just below and above the cutoff",
    question="The final trim removes the least probable pieces. Pick one of them.",
    clue="uses: {5}",  # the probability would be the answer
)


class PruneStep(StepRecord[Prune]):
    kind = "prune"

    def story(self) -> Sentence:
        if self.run.options.prune == "exact":
            return _exact_prune(self.run, self.event)
        return _round(self, "A [[pruning|prune]] round removes the %s that the corpus needs least.")

    def candidates(self) -> Candidates:
        going, staying = _either_side(self, range(len(self.removed)))
        tied = [bool(going) and _ties(going[-1], finding) for finding in staying]
        marks = CHOSEN * len(going) + "".join(TIED if is_tied else LOST for is_tied in tied)
        note = _ARROW
        if any(finding.loss <= -0.0005 for finding in going + staying):
            note += say(" A negative estimate means that the smaller pieces may fit better.")
        board = BY_LOSS if self.run.options.prune == "exact" else _BY_ROUND
        if any(tied) and board is _BY_ROUND:
            note = say("In a [[tie]], the piece with the lower expected count is removed first.")
        return Candidates(board, _rows(self, going + staying), marks, note)


class TrimStep(StepRecord[Finalize]):
    kind = "trim"

    def story(self) -> Sentence:
        return _round(self, "The final trim removes the %s with the lowest probability.")

    def candidates(self) -> Candidates:
        chances_of = self.run.scoring_at(self.step).probabilities
        going, staying = _either_side(
            self, np.argsort(chances_of(self.removed), kind="stable").tolist()
        )
        chances = chances_of([finding.piece for finding in going + staying]).tolist()
        by_loss = zip(chances, _rows(self, going + staying), strict=True)
        rows = [(p, piece, probability(p), *rest) for p, (_, piece, _, *rest) in by_loss]
        marks = "".join(
            TIED if p == chances[len(going) - 1] else LOST for p in chances[len(going) :]
        )
        return Candidates(_BY_PROBABILITY, rows, CHOSEN * len(going) + marks, _ARROW)


def loss_row(finding: Finding) -> CandidateRow:
    """The values that fill the `BY_LOSS` board."""
    return round(finding.loss, 3), finding.piece, decimal(finding.loss), finding.replacement


def replacement(run: Run, finding: Finding) -> Quote:
    return Quote(tuple([run.pieces[index] for index in finding.replacement]))


def _either_side(
    record: PruneStep | TrimStep, order: Sequence[int]
) -> tuple[list[Finding], list[Finding]]:
    """The last pieces to be removed, in this order of the removals, and the first to be spared."""
    most = rows_that_fit(record.run.steps, _ROW_BUDGET)
    going = [record.event.removed[i] for i in order[-(most // 2) :]]
    return going, list(record.event.spared)[: most - len(going)]


def _rows(record: PruneStep | TrimStep, findings: list[Finding]) -> list[CandidateRow]:
    chances = record.run.scoring_at(record.step).probabilities([one.piece for one in findings])
    both = zip(findings, chances.tolist(), strict=True)
    return [(*loss_row(one), probability(chance), round(one.uses)) for one, chance in both]


def _ties(first: Finding, second: Finding) -> bool:
    """Whether their losses are equal, apart from rounding."""
    return abs(first.loss - second.loss) < _SAME_LOSS


def _round(record: PruneStep | TrimStep, opening: str) -> Sentence:
    event = record.event
    unused = event.removed.uses.count(0)
    return joined(
        say(opening % some(len(event.removed), "piece"), len(event.removed)),
        say(_FREE[unused > 1], unused) if 0 < unused < len(event.removed) else None,
        say(" Taking one piece at a time, "),
        estimated_change(math.fsum(event.removed.losses)),
        say(". Measured after the round, it "),
        loss_change(record.run.losses[record.step - 1], event.loss),
        say("."),
    )


def _exact_prune(run: Run, event: Prune) -> Sentence:
    removed = event.removed[0]
    tied = [other for other in event.spared if _ties(removed, other)]
    if tied:
        at_least = "at least " if len(tied) == len(event.spared) > 1 else ""
        rivals = joined(
            say(", [[tied|tie]] with {}", run.pieces[tied[0].piece]),
            say(f" and {at_least}{{}} more", len(tied) - 1) if tied[1:] else None,
            say(". A tie removes the rarer piece, then the first in alphabetical order."),
        )
    elif event.spared:
        rival = event.spared[0]
        rivals = say(", less than without {} ({}).", run.pieces[rival.piece], decimal(rival.loss))
    else:
        rivals = say(".")
    unused = " No word's best split uses it." if removed.reason is RemovalReason.UNUSED else ""
    return joined(
        say(f"{{}} is removed.{unused}", run.pieces[removed.piece]),
        say(" Without it, the [[loss]] rises by {} [[nats|nat]]", decimal(removed.loss)),
        rivals,
        say(" Its text is now split as {}.", replacement(run, removed)),
    )

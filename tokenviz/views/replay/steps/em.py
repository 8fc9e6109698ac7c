"""The steps that give Unigram's pieces their probabilities: its start, and each EM pass."""

from itertools import pairwise

import numpy as np

from tokenviz.core.prose import Quote, Sentence, joined, say
from tokenviz.training.events import Reestimate
from tokenviz.training.follow import word_histories
from tokenviz.views.replay.labels import probability
from tokenviz.views.replay.losses import in_probabilities, introduce_loss, loss_change
from tokenviz.views.replay.steps.candidates import (
    LOST,
    MOST_ROWS,
    RISEN,
    Board,
    CandidateRow,
    Candidates,
)
from tokenviz.views.replay.steps.record import StepRecord, some
from tokenviz.views.replay.texts import is_tiny

_SEEDS = Board("The most probable [[pieces|piece]]", "{1:token}", "{2}")
_MOVED = Board("The probabilities that changed most", "{1:token}", "{2}", "{3} → {4}")
_BAYESIAN = ". Bayesian EM can do that, because it discounts rare pieces"


class SeedStart(StepRecord[None]):
    kind = "start"

    def story(self) -> Sentence:
        return say(
            "[[Unigram]] starts with {} [[seed pieces|seed]], each with a probability. ",
            len(self.run.start.scores),
        ) + introduce_loss(self.run.losses[0])

    def candidates(self) -> Candidates:
        scoring = self.run.scoring_at(0)
        pieces = scoring.ranked[:MOST_ROWS].tolist()
        chances = zip(pieces, scoring.probabilities(pieces).tolist(), strict=True)
        return Candidates(_SEEDS, [(p, piece, probability(p)) for piece, p in chances])


class EmStep(StepRecord[Reestimate]):
    kind = "em"

    def story(self) -> Sentence:
        rare, (before, after) = len(self.removed), self.run.losses[self.step - 1 : self.step + 1]
        removal = f"It removes {some(rare, 'piece')} with an expected count below 0.5. "
        return joined(
            say("An [[EM]] pass estimates how often each piece is used, "),
            say("and updates the probabilities. "),
            say(removal, rare) if rare else None,
            self._changed_split(),
            say("The [[loss]] "),
            loss_change(before, after),
            say(_BAYESIAN) if after - before >= 0.0005 else in_probabilities(before, after),
            say("."),
        )

    def _changed_split(self) -> Sentence | None:
        """The first word on the blackboard whose best split this pass changes."""
        run = self.run
        for history in word_histories(run, run.words).values() if is_tiny(run) else ():
            for (_, old), (step, new) in pairwise(history):
                if step == self.step:
                    splits = (Quote(tuple(run.pieces[c[0]] for c in cuts)) for cuts in (old, new))
                    return say("The best split {} becomes {}. ", *splits)
        return None

    def candidates(self) -> Candidates:
        _, pieces, scores, _ = self.run.scoring_at(self.step)
        before, after = self.run.scoring_at(self.step - 1).probabilities(pieces), np.exp(scores)
        rows: list[CandidateRow] = []
        for i in np.argsort(-np.abs(after - before), kind="stable")[:MOST_ROWS].tolist():
            old, new = float(before[i]), float(after[i])
            arrow = "▲" if new > old else "▼" if new < old else "="
            rows.append((new - old, int(pieces[i]), arrow, probability(old), probability(new)))
        return Candidates(_MOVED, rows, "".join(RISEN if row[0] > 0 else LOST for row in rows))

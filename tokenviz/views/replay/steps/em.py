"""The steps that give Unigram's pieces their probabilities: its start, and each EM pass."""

import numpy as np

from tokenviz.core.prose import Sentence, joined, say
from tokenviz.training.events import Reestimate
from tokenviz.views.replay.labels import decimal, probability
from tokenviz.views.replay.steps.candidates import (
    LOST,
    MOST_ROWS,
    RISEN,
    Board,
    CandidateRow,
    Candidates,
)
from tokenviz.views.replay.steps.record import StepRecord, some

_SEEDS = Board("The most probable [[pieces|piece]]", "{1:token}", "{2}")
_MOVED = Board("The probabilities that changed most", "{1:token}", "{2}", "{3} → {4}")


class SeedStart(StepRecord[None]):
    kind = "start"

    def story(self) -> Sentence:
        return say(
            "[[Unigram]] starts with a large [[seed vocabulary|seed]] of {} entries, and will "
            "shrink it. Each piece has a probability. The corpus's [[loss]] is {} [[nats|nat]].",
            *(self.run.vocab_sizes[0], decimal(self.run.losses[0])),
        )

    def candidates(self) -> Candidates:
        scoring = self.run.scoring_at(0)
        pieces = scoring.ranked[:MOST_ROWS].tolist()
        chances = zip(pieces, scoring.probabilities(pieces).tolist(), strict=True)
        return Candidates(_SEEDS, [(p, piece, probability(p)) for piece, p in chances])


class EmStep(StepRecord[Reestimate]):
    kind = "em"

    def story(self) -> Sentence:
        rare = len(self.removed)
        removal = f"It removes {some(rare, 'piece')} with an expected count below 0.5. "
        return joined(
            say("An [[EM]] pass estimates how often each piece is used, "),
            say("and updates the probabilities. "),
            say(removal, rare) if rare else None,
            say("The [[loss]] "),
            loss_change(self.run.losses[self.step - 1], self.event.loss),
        )

    def candidates(self) -> Candidates:
        _, pieces, scores, _ = self.run.scoring_at(self.step)
        before, after = self.run.scoring_at(self.step - 1).probabilities(pieces), np.exp(scores)
        rows: list[CandidateRow] = []
        for i in np.argsort(-np.abs(after - before), kind="stable")[:MOST_ROWS].tolist():
            old, new = float(before[i]), float(after[i])
            arrow = "▲" if new > old else "▼" if new < old else "="
            rows.append((new - old, int(pieces[i]), arrow, probability(old), probability(new)))
        return Candidates(_MOVED, rows, "".join(RISEN if row[0] > 0 else LOST for row in rows))


def loss_change(before: float, after: float) -> Sentence:
    change = decimal(abs(after - before))
    if change == "0":
        return say("stays at {} [[nats|nat]].", decimal(after))
    verb = "rises" if after > before else "falls"
    return say(f"{verb} by {{}} [[nats|nat]], to {{}}.", change, decimal(after))

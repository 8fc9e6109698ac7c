"""An algorithm that is added by the recipe in docs/architecture.md.

It merges as WordPiece does, and then forgets the first piece that it made. So it has a new kind of
event, and a piece with both a birth and a removal.
"""

from dataclasses import dataclass, replace

from tokenviz.core.prose import say
from tokenviz.models.wordpiece import WordPiece
from tokenviz.training import wordpiece
from tokenviz.training.algorithms import ALGORITHMS, WORDPIECE, Algorithm
from tokenviz.training.events import BaseEvent, Merge, StopReason
from tokenviz.training.log import record_split
from tokenviz.views.replay.steps import RECORDS
from tokenviz.views.replay.steps.candidates import CHOSEN, Board, Candidates
from tokenviz.views.replay.steps.record import StepRecord

BOARD = Board("The oldest learned piece", "{1:token}", "{0} steps old", tags={CHOSEN: "forgotten"})


@dataclass(frozen=True)
class Forget(BaseEvent):
    piece: int
    corpus_tokens: int

    def removed_pieces(self):
        return (self.piece,)


class ForgetStep(StepRecord[Forget]):
    def story(self):
        return say("{} is forgotten.", self.run.pieces[self.event.piece])

    def candidates(self):
        age = self.step - self.run.made_at[self.event.piece]
        return Candidates(BOARD, [(age, self.event.piece)], CHOSEN)


def begin(task):
    start, merges = wordpiece.begin(task)

    def events():
        for merge in merges:
            yield merge
        yield Forget(len(start.pieces), merge.corpus_tokens)
        return StopReason.FULL

    return start, events()


def model_at(log, step):
    return WordPiece(tuple(log.pieces[index] for index in log.vocabulary_at(step)))


def histories(log, model, words):
    found = {word: [] for word in words}
    for step in range(log.steps + 1):
        split, indexes = model_at(log, step).split, log.vocabulary_at(step).tolist()
        for word, history in found.items():
            record_split(history, step, [(indexes[i], *span) for i, *span in split(word)])
    return found


def register(monkeypatch):
    algorithm = Algorithm(
        title="Forgetful",
        defaults=replace(WORDPIECE.defaults, algorithm="forgetful", score="frequency"),
        own_options=("merges",),
        event_kinds=(Merge, Forget),
        marks_continuations=True,
        unknown_token="[UNK]",
        begin=begin,
        model_at=model_at,
        histories=histories,
    )
    monkeypatch.setitem(ALGORITHMS, algorithm.name, algorithm)
    monkeypatch.setitem(RECORDS, Forget, ForgetStep)

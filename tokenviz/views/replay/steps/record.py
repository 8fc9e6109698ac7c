"""What one step shows. Each part is worked out only when a view asks for it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

from tokenviz.api.run import Run
from tokenviz.core import labels
from tokenviz.core.prose import Sentence, TrainingStep, joined, say
from tokenviz.views.replay.labels import label
from tokenviz.views.replay.steps.candidates import Candidates
from tokenviz.views.replay.wire import written

EventT = TypeVar("EventT")


@dataclass
class StepRecord(ABC, Generic[EventT]):
    """A subclass describes one kind of event. Step 0 has no event."""

    run: Run
    step: int
    event: EventT

    @property
    def kind(self) -> str:
        """The name by which the Code panel finds this step's lines. By default it has none."""
        return ""

    @abstractmethod
    def story(self) -> Sentence:
        """What happened. `[[nats|nat]]` shows "nats" with the glossary's definition of "nat"."""

    @abstractmethod
    def candidates(self) -> Candidates:
        """What the step chose among."""

    @property
    def added(self) -> tuple[int, ...]:
        return self.run.change_at(self.step).added

    @property
    def removed(self) -> tuple[int, ...]:
        return self.run.change_at(self.step).removed

    def sentence(self, numbered: bool = True) -> Sentence:
        heading = say("{} ", TrainingStep(self.step)) if numbered else None
        is_last = self.step == self.run.steps
        return joined(heading, self.story(), self.ending() if is_last else None)

    def ending(self) -> Sentence:
        """What the last step adds to its story."""
        return say(f" Training ends: {self.run.stop_reason}.")

    def plain_sentence(self) -> str:
        """A language's name is the user's text, and this sentence may be printed in a terminal."""
        return written(self.sentence(), label, lambda t: t if t.isprintable() else labels.label(t))


def some(number: int, noun: str) -> str:
    """Part of a template: some(1, "token") == "{} token"; some(2, "token") == "{} tokens" """
    return "{} " + noun if number == 1 else "{} " + noun + "s"

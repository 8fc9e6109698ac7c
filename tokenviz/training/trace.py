"""The Trace: a training's events and its algorithm, which give the tokenizer at any step."""

from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral

from tokenviz.core.errors import InputError
from tokenviz.models.base import Model
from tokenviz.models.encoder import Encoder
from tokenviz.text.decoding import Decoder
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import WHITESPACE, Metaspace
from tokenviz.training.algorithms import Algorithm, algorithm_named
from tokenviz.training.log import EventLog, Language
from tokenviz.training.real_ids import with_real_ids
from tokenviz.training.start import build_pipeline

__all__ = ["Language", "Trace"]


@dataclass(frozen=True, repr=False)
class Trace(EventLog):
    """Step 0 is the start, and step k is the state after `events[k - 1]`."""

    @property
    def algorithm(self) -> Algorithm:
        """The record of the algorithm that was trained: its title, its traits and its parts."""
        return algorithm_named(self.options.algorithm)

    @cached_property
    def model(self) -> Model:
        """The finished model."""
        return self.algorithm.model_at(self, self.steps)

    def pipeline_at(self, step: int) -> Pipeline:
        """What happens to a text before the model. Only SuperBPE changes this during a run."""
        if self.start.tokenizer is not None:
            return self.start.tokenizer.pipeline
        phrases = self.transition is not None and step >= self.transition
        return build_pipeline(self.options, phrases=phrases)

    def check_step(self, step: int) -> None:
        if isinstance(step, bool) or not isinstance(step, Integral) or not 0 <= step <= self.steps:
            raise InputError(f"This run has steps 0 to {self.steps:,}, and no step {step!r}.")

    def encoder_at(self, step: int) -> Encoder:
        """The encoder after this many steps."""
        self.check_step(step)
        model = self.model if step == self.steps else self.algorithm.model_at(self, step)
        is_forked = any(choice.step <= step for choice in self.choices)
        where = "here with your choices" if is_forked else "here"
        if self.start.replayed:
            return with_real_ids(self, model, step)
        if (start := self.start.tokenizer) is not None:
            return replace(start, model=model, name=f"{start.name} continued {where}")
        pipeline = self.pipeline_at(step)
        drops_spaces = WHITESPACE in pipeline.pre_tokenizers
        decoder = Decoder(
            space_between_words=drops_spaces and self.algorithm.marks_continuations,
            space_after_word_end=drops_spaces or not self.options.end_of_word,
            strip_first_space=Metaspace() in pipeline.pre_tokenizers,
        )
        name = f"{model.name} trained {where}"
        return Encoder(model, pipeline, decoder=decoder, name=name)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {self.options.algorithm}, {self.steps:,} steps, "
            f"{self.vocab_sizes[-1]:,} entries; {self.stop_reason}>"
        )

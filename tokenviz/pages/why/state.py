"""What the Why page is asked, and the word of the text that the question is about."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta

from tokenviz.core.tokens import Token
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.explain import sampling
from tokenviz.explain.explanation import Explanation, Word
from tokenviz.explain.remedies.edits import Edit
from tokenviz.explain.story import WordEvidence
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.figures import FigureStyle
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.state import nested
from tokenviz.pages.shared.text import Switches
from tokenviz.pages.shared.tokenizers import Picked, Selection

LARGEST_SEED = 999_999
TRAINING, OWN_TEXT = "training", "text"
RUNNING_TEXTS = tuple(key for key, example in EXAMPLES.items() if example.held_out)
_MeasuredOn: Any = Literal[("", OWN_TEXT, *RUNNING_TEXTS)]


@dataclass(frozen=True, kw_only=True)
class WhyState:
    selection: Selection = field(metadata=nested())
    switches: Switches = field(metadata=nested())
    word: str  # the text in the box; it is not `text`, so that a click never replaces that
    show: Literal["split", "not", "stages", "neighbours", "history", "random"] = "split"
    pick: str = ""  # the word to explain, as the model gets it, or the label of a special token
    position: Annotated[int, Meta(ge=0)] | None = None  # where that word starts in the text
    split: str | None = None  # the user's own split, as they typed it
    changed: str = ""  # the key of the tokenizer that the changes are for
    changes: Annotated[tuple[Edit, ...], Meta(max_length=400)] = ()  # from "Try it"
    measure_on: _MeasuredOn = ""  # the corpus for side effects, if it isn't the usual one
    measure_text: str = ""
    dropout: Annotated[float, Meta(ge=0, le=1)] = sampling.DEFAULT_DROPOUT
    sharpness: Annotated[float, Meta(ge=0, le=2)] = sampling.DEFAULT_ALPHA
    seed: Annotated[int, Meta(ge=0, le=LARGEST_SEED)] = 0
    figure: FigureStyle = field(default=FigureStyle(), metadata=nested())


@dataclass(frozen=True)
class Subject:
    """The word that the views are about."""

    state: WhyState
    picked: Picked
    explanation: Explanation
    word: Word
    host: Host
    original: Picked  # `picked` without the changes that the user is trying

    @property
    def evidence(self) -> WordEvidence:
        return self.explanation.evidence(self.word)


def ask_about(text: str) -> Change:
    """A new text makes the picked word and the user's split out of date."""
    return Change({"word": text, "pick": None, "position": None, "split": None})


def pick_word(state: WhyState, word: Word) -> Change:
    return Change({"word": state.word, "pick": word.text, "position": word.start, "split": None})


def find_pick(state: WhyState, explanation: Explanation) -> Word | Token | None:
    """The picked word, or the picked token if it is in no word. None if the text has neither."""
    pairs = zip(explanation.tokens, explanation.word_of_token, strict=True)
    named: list[tuple[str, Word | Token]] = [(word.text, word) for word in explanation.words]
    named += [(token.label, token) for token, word in pairs if word is None]
    same_name = [found for name, found in named if name == state.pick]
    at = state.position
    # Another tokenizer may give the word another spelling, but it keeps its position in the text.
    same_position = [found for _, found in named if at is not None and at < found.end]
    exact = [found for found in same_name if found.start == at]
    return next(iter(exact + _visible(explanation, same_position)[:1] + same_name), None)


def _visible(explanation: Explanation, found: list[Word | Token]) -> list[Word | Token]:
    return [one for one in found if explanation.text[one.start : one.end].strip()] or found

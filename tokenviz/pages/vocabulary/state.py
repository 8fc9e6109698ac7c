"""Everything that decides what the Vocabulary page shows."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from msgspec import Meta

from tokenviz import pretrained
from tokenviz.analysis.vocabulary.size import Unit
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import Recipe
from tokenviz.pages.shared.sources import MIXES
from tokenviz.pages.shared.state import Given, nested
from tokenviz.pages.shared.tokenizers import STORIES, TRAINED, Selection
from tokenviz.training.options import AlgorithmName
from tokenviz.views.vocabulary.size import WIDTH

WIDEST = 65_536
ALL = "all"
EXAMPLE = "(an example)"  # as the unseen text, this stands for one that suits the corpus
BUILT_IN = (*EXAMPLES, *MIXES)

_BUILT_IN: Any = Literal[BUILT_IN]
_SURVEYED: Any = Literal[("train", "text", "files", *BUILT_IN)]
_CATALOGUE: Any = Literal[tuple(pretrained.CATALOGUE)]


@dataclass(frozen=True, kw_only=True)
class VocabularyState:
    part: Literal["size", "fit", "browse"] = "size"
    fit_view: Literal["kinds", "survey"] = "kinds"
    selection: Selection = field(metadata=nested())  # always with Train's recipe

    # Size shows Train's training, unless these choose another one to view.
    size_corpus: _BUILT_IN | None = None
    size_algorithm: AlgorithmName | None = None
    entries: Annotated[int, Meta(ge=1, le=10**9)] | None = None  # None means the run's own size
    width: Annotated[int, Meta(ge=1, le=WIDEST)] = WIDTH
    references: tuple[_CATALOGUE, ...] | None = None  # on Size, `resolve` always fills this in
    # For these two, None means whatever suits the corpus.
    per: Unit | None = None
    train_on: bool | None = None
    unseen: str = EXAMPLE

    fit_language: str = "rus"
    survey_corpus: _SURVEYED = "train"
    survey_text: str = ""
    survey_field: str = ""  # of an uploaded dataset

    find: str = ""
    script: str = ALL
    role: Literal["all", "rare", "stepping stone", "unused"] = "all"
    order: Literal["id", "longest", "count"] | None = None
    opens_step: bool = False
    sheet: Annotated[int, Meta(ge=1)] = 1  # the page of the list
    textless: Annotated[int, Meta(ge=0)] | None = None  # a clicked id that Why can't explain

    @property
    def key(self) -> str:
        """The key of the tokenizer, in a view that shows only one."""
        return self.selection.tokenizers[0]

    @property
    def recipe(self) -> Recipe:
        """The training that is chosen on Train."""
        assert self.selection.recipe
        return self.selection.recipe


def resolve(given: Given, host: Host) -> VocabularyState:
    state = given.record(VocabularyState, selection=Selection(tokenizers=()))
    if (state.part, state.fit_view) == ("fit", "survey"):
        others = tokenizers.downloaded(host, "gpt2", "bert") or list(STORIES)[1:]
        selection = Selection.resolve(given, [TRAINED, *others], steps=False)
    else:
        selection = Selection.resolve(given, [TRAINED], most=1, steps=False)
    state = replace(state, selection=replace(selection, recipe=Recipe.resolve(given)))
    # A newer choice on Train ends the viewing of another corpus or algorithm.
    if not given.is_newest("size_corpus", "corpus"):
        state = replace(state, size_corpus=None)
    if not given.is_newest("size_algorithm", "algorithm"):
        state = replace(state, size_algorithm=None)
    if state.survey_corpus != "text":  # so that a link carries no text that isn't on the screen
        state = replace(state, survey_text="")
    if state.part == "size" and state.references is None:
        references = tokenizers.downloaded(host, "bert", "gpt2")
        references = references or tokenizers.downloaded(host, *pretrained.CATALOGUE)[:1]
        state = replace(state, references=tuple(references))
    return state

"""Everything that decides what the Vectors page shows."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from msgspec import Meta

from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import Recipe
from tokenviz.pages.shared.state import Given, nested
from tokenviz.pages.shared.tokenizers import TRAINED, Selection

Width = Literal[2, 4, 8, 16, 32, 64]
ToyChart = Literal["loss", "rare tokens", "width"]
RealView = Literal["nearest", "map", "context"]

SEEDS = 1000
_KEEPER, _CAT = "The keeper climbed the winding stairs.", "The cat sat on the mat."
# These two have the same tokens with different ids.
TWINS = {"gpt2": "roberta", "roberta": "gpt2"}


@dataclass(frozen=True, kw_only=True)
class VectorsState:
    lesson: Literal["rows", "learn", "swap", "extend", "check", "real"] = "rows"
    # It always has a recipe, because the toy model learns from Train's corpus with any tokenizer.
    selection: Selection = field(metadata=nested())
    text: str
    row_width: Width = 16
    toy_chart: ToyChart = "loss"
    new_token: str = "lamplighter"
    toy_seed: Annotated[int, Meta(ge=0, lt=SEEDS)] = 0
    # None means two merges swapped, or the tokenizer's own export if it has no merges.
    compare_with: Literal["export", "lowercase", "merges", "other"] | None = None
    swapped_in: Annotated[str, Meta(max_length=200)] = ""  # `resolve` fills it in where it is used
    other_pattern: str = ""  # for uploaded files, as in Selection
    real_view: RealView = "nearest"
    near: str = "king"
    mapped: str = (
        "king queen prince princess cat dog horse otter red green blue yellow "
        "two three seven ten paris london tokyo berlin walked jumped swam climbed"
    )
    in_context: str = "bank"
    sentences: str = (
        "She paid the cheque into the bank.\nThe bank approved my loan.\n"
        "We fished from the bank of the river.\nReeds grew along the muddy bank."
    )
    download: str = ""  # the `visit_id` of the host whose user asked for the real model

    @property
    def key(self) -> str:
        """The key of the model's own tokenizer."""
        return self.selection.tokenizers[0]

    @property
    def recipe(self) -> Recipe:
        assert self.selection.recipe
        return self.selection.recipe


def resolve(given: Given, host: Host) -> VectorsState:
    selection = Selection.resolve(given, [TRAINED], most=1, steps=False)
    selection = replace(selection, recipe=Recipe.resolve(given))
    text = _CAT if given.get("lesson", str) == "swap" else _KEEPER
    state = given.record(VectorsState, selection=selection, text=text)
    needs_other = state.lesson == "swap" or (state.lesson, state.compare_with) == ("check", "other")
    if needs_other and not state.swapped_in:
        return replace(state, swapped_in=_default_other(state, host))
    return state


def _default_other(state: VectorsState, host: Host) -> str:
    if state.key in TWINS and host.is_downloaded(TWINS[state.key]):
        return TWINS[state.key]
    own = f"story-{state.recipe.algorithm}" if state.key == TRAINED else state.key
    return "story-bpe" if own == "story-unigram" else "story-unigram"

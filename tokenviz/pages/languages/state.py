"""Everything that decides what the Languages page shows."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta

from tokenviz.analysis.languages.cost import Usage
from tokenviz.files.text import ENCODINGS
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.figures import FigureStyle
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import Recipe
from tokenviz.pages.shared.sources import MIXES
from tokenviz.pages.shared.state import Given, nested
from tokenviz.pages.shared.tokenizers import TRAINED, Selection
from tokenviz.views.languages.wording import METRICS

MOST_LANGUAGES = 100

_METRIC: Any = Literal[tuple(METRICS)]
_ENCODING: Any = Literal[("", *ENCODINGS)]


@dataclass(frozen=True, kw_only=True)
class LanguagesState:
    selection: Selection = field(metadata=nested())
    # A mix that the user trained on, but hasn't chosen here. Going Back doesn't withdraw it.
    offered: Recipe | None = field(default=None, compare=False, metadata=nested())
    source: Literal["udhr", "upload"] = "udhr"
    # None means the languages of the tokenizers' training mix, or else the usual sixteen.
    languages: Annotated[tuple[str, ...], Meta(max_length=MOST_LANGUAGES)] | None = None
    reference: str = "eng"
    focus: str | None = None
    # An upload has its own choices, so that the Declaration's are still there afterwards.
    own_reference: str = ""
    own_focus: str = ""
    own_columns: tuple[str, ...] = ()
    own_header: bool | None = None
    own_field: str = ""
    own_encoding: _ENCODING = ""
    focus_tokenizer: str = ""
    metric: _METRIC = "tokens"
    article: int | None = None
    figure: FigureStyle = field(default=FigureStyle(), metadata=nested())
    # These three are kept as they were typed, so that a mistake can be shown and corrected.
    price: str = f"{Usage.price:g}"
    volume: str = f"{Usage.volume:g}"
    context: str = f"{Usage.context:g}"


def resolve(given: Given, host: Host) -> LanguagesState:
    """Open on the user's own mix, or else on an English-centred and a multilingual tokenizer."""
    recipe = Recipe.resolve(given)
    is_mix = recipe.corpus in MIXES
    selection = Selection.resolve(given, [TRAINED] if is_mix else _contrasting_pair(host))
    offered = recipe if is_mix and TRAINED not in selection.tokenizers else None
    figure = given.record(FigureStyle)
    return given.record(LanguagesState, selection=selection, offered=offered, figure=figure)


def _contrasting_pair(host: Host) -> list[str]:
    # Tekken is multilingual too, but it is the worse of any pair on Khmer, which hides the lesson.
    english_centred = tokenizers.downloaded(host, "gpt2", "mistral-v3")
    if english_centred and host.is_downloaded("xlm-r"):
        return [english_centred[0], "xlm-r"]
    return ["mix-english", "mix-equal"]

"""The tabs that compare two tokenizers: Swap shows a mismatch's effect, and Check detects it."""

from collections.abc import Iterator
from functools import partial

from tokenviz import vectors
from tokenviz.analysis.mismatch import alterations, compare_tokenizers
from tokenviz.core.errors import TokenvizError
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.blocks import (
    Block,
    Change,
    Columns,
    Group,
    Note,
    Row,
    all_results,
)
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button, Choice, Text
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.text import check_typed
from tokenviz.pages.shared.tokenizers import Picked
from tokenviz.pages.vectors.state import SEEDS, TWINS, VectorsState
from tokenviz.pages.vectors.toy import own_chooser, own_tokenizer, tiny_model, toy_note, view
from tokenviz.views import vectors as views

_OTHER = "other_"  # keeps the second tokenizer's uploads apart from the first one's
_ALTERATIONS = {
    "export": alterations.exported,
    "lowercase": alterations.with_lowercasing,
    "merges": alterations.with_merges_swapped,
}
_AGAINST = {
    "export": "Its own export",
    "lowercase": "Lowercasing added",
    "merges": "Two merges swapped",
    "other": "Another tokenizer",
}


def swap(state: VectorsState, host: Host) -> Iterator[Block]:
    text = state.text
    choosers = _other_chooser(state, host, "Encode with"), own_chooser(state, host)
    yield Columns([Text("text", "Your text", text), *choosers], [3, 2, 2])
    check_typed(text)
    own, other = _both(state, host)
    yield view("misreading", views.html(vectors.misread(text, other.tokenizer, own.tokenizer)))
    model = tiny_model(state, host)
    result = vectors.swap(model, other.tokenizer, seed=state.toy_seed)
    yield view("swap", views.html(result) + toy_note(state, model))
    again = Change({"toy_seed": (state.toy_seed + 1) % SEEDS})
    buttons = [Button("again", "Generate again", again)]
    if state.key not in TWINS and all(map(host.is_downloaded, TWINS)):
        twins = Change({"tokenizer": "roberta", "swapped_in": "gpt2"})
        buttons.append(Button("twins", "Try GPT-2's ids on RoBERTa's model", twins))
    yield Row(buttons)


def check(state: VectorsState, host: Host) -> Iterator[Block]:
    against = state.compare_with or _default_alteration(state, host)
    second: list[Block] = [Choice("compare_with", "Tokenizer B", against, _AGAINST, "segments")]
    if against == "other":
        second.append(_other_chooser(state, host, "The other tokenizer"))
    yield Columns([own_chooser(state, host, "Tokenizer A"), Group(second)], [2, 3])
    if against == "other":
        own, other = _both(state, host)
        key, b = other.digest, other.tokenizer
    else:
        own, key = own_tokenizer(state, host), against
        b = cached(("altered", own.digest, key), lambda: _ALTERATIONS[key](own.tokenizer))
    comparison = cached(("check", own.digest, key), lambda: compare_tokenizers(own.tokenizer, b))
    yield view("comparison", views.html(comparison))
    yield Note(
        "To run this check before you deploy a model, use the command “tokenviz diff A B”. "
        "It exits with status 1 if the tokenizers don't match."
    )


def _default_alteration(state: VectorsState, host: Host) -> str:
    try:
        model = own_tokenizer(state, host).tokenizer.model
    except TokenvizError:  # the error is shown under the controls
        return "export"
    return "merges" if getattr(model, "merges", None) else "export"


def _other_chooser(state: VectorsState, host: Host, label: str) -> Group:
    key, options = state.swapped_in, tokenizers.options([state.swapped_in])
    chooser = Choice("swapped_in", label, key, options, **tokenizers.typing_a_name())
    return Group([chooser, *tokenizers.notices(key, host, state.other_pattern, _OTHER)])


def _both(state: VectorsState, host: Host) -> tuple[Picked, Picked]:
    """The model's tokenizer and the other one. If any is missing, raises with every reason."""
    pick = partial(tokenizers.pick, state.swapped_in, host, state.recipe)
    pick_other = partial(pick, place=_OTHER, pattern=state.other_pattern)
    own, other = all_results([partial(own_tokenizer, state, host), pick_other])
    return own, other

"""Vocabulary's Browse tab: search any vocabulary, and see how a run's corpus uses each token."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tokenviz.analysis.vocabulary import EntryIndex, Role, TokenUsage, index, usages
from tokenviz.analysis.vocabulary.query import read_query
from tokenviz.core.errors import TokenvizError
from tokenviz.core.tokens import Kind
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.ask_why import ask_why
from tokenviz.pages.shared.blocks import (
    Block,
    Change,
    Chart,
    Columns,
    Download,
    Group,
    Row,
    View,
)
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button, Choice, Control, Text, Toggle
from tokenviz.pages.shared.history import open_step
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.tokenizers import Picked
from tokenviz.pages.vocabulary.state import ALL, VocabularyState
from tokenviz.pages.vocabulary.study import computed
from tokenviz.views.markup import notes
from tokenviz.views.spreadsheet import to_csv
from tokenviz.views.vocabulary import STYLES
from tokenviz.views.vocabulary import browse as views

_WIDTHS = 3, 4, 2, 2
_RESET = {"sheet": None, "textless": None}
_ROLES = {
    ALL: "All",
    Role.RARE.value: "Rare",
    Role.STEPPING_STONE.value: "Stepping stones",
    Role.UNUSED.value: "Unused",
}
_ORDERS = {"id": "Id", "longest": "Longest first", "count": "Most used first"}
_SEARCH_HELP = (
    "Upper and lower case both match. You can paste a token as other tools write it, such as "
    "Ġriver, ▁the or ##s, or as it is labelled here, such as ·river."
)


@dataclass(frozen=True)
class _Browsed:
    picked: Picked
    entries: EntryIndex
    used: Sequence[TokenUsage]  # empty unless the tokenizer was trained here


def screen(state: VocabularyState, host: Host) -> Iterator[Block]:
    notices = tokenizers.notices(state.key, host, state.selection.pattern)
    chooser = Group([_as_filter(tokenizers.one_chooser(state.selection)), *notices])
    hint = "Some letters, or an id"
    search = _as_filter(
        Text("find", "Search", state.find, one_line=True, placeholder=hint, help=_SEARCH_HELP)
    )
    try:
        vocabulary = _load(state, host)
    except TokenvizError:
        yield Columns([chooser, search, Group([]), Group([])], _WIDTHS)
        raise
    picked, entries, used = vocabulary.picked, vocabulary.entries, vocabulary.used
    scripts = {ALL: "Any"} | {script: script for script in entries.by_script}
    scripts.setdefault(state.script, state.script)
    orders = _orders(state, vocabulary)
    order = state.order if state.order in orders else next(iter(orders))
    filters = (
        Choice("script", "Script", state.script, scripts),
        Choice("order", "Order", order, orders),
    )
    yield Columns([chooser, search, *map(_as_filter, filters)], _WIDTHS)
    yield View("browse-story", views.sentence_html(picked.title, entries, used), STYLES)
    charts = [
        Chart("browse-scripts", views.script_plot(entries), "Entries by script"),
        Chart("browse-lengths", views.length_plot(entries), "Entries by length"),
    ]
    yield Columns([Group(_list(state, vocabulary, order)), Group(charts)], [5, 2])


def _load(state: VocabularyState, host: Host) -> _Browsed:
    picked = tokenizers.pick_one(state.selection, host)
    entries = cached(("index", picked.digest), lambda: index(picked.tokenizer))
    if picked.trained is None:
        return _Browsed(picked, entries, ())
    run = picked.trained.run
    effort = cached(("effort", picked.digest), lambda: sum(map(len, run.words_at(run.steps))))
    used = computed(host, "browse-counts", picked.digest, effort, "Counting", usages, run)
    return _Browsed(picked, entries, used)


def _as_filter(control: Control) -> Control:
    """A control that changes the list also returns to its first page."""
    return replace(control, on_change=lambda value: Change({control.key: value, **_RESET}))


def _orders(state: VocabularyState, vocabulary: _Browsed) -> dict[str, str]:
    """The orders that this vocabulary can be listed in, with the default first."""
    if not vocabulary.used:
        keys = ["id", "longest"]
    else:
        keys = ["id", "longest", "count"] if state.find else ["count", "id", "longest"]
    titles = _ORDERS | {"id": "Best match first"} if state.find else _ORDERS
    return {key: titles[key] for key in keys}


def _list(state: VocabularyState, vocabulary: _Browsed, order: str) -> Iterator[Block]:
    picked, entries, used = vocabulary.picked, vocabulary.entries, vocabulary.used
    key = "found", picked.digest, state.find, state.script, state.role, order
    ids = cached(key, lambda: _matches(state, vocabulary, order))
    last = max(math.ceil(len(ids) / views.PAGE), 1)
    sheet = min(state.sheet, last)
    has_steps = bool(picked.trained and picked.trained.run.made_at)
    opens_step = has_steps and state.opens_step

    tools: list[Block] = []
    if used:
        tools.append(
            _as_filter(Choice("role", "Show", state.role, _ROLES, "segments", hide_label=True))
        )
    if has_steps:
        about = "A click on a token opens the training step that made it, instead of Why."
        tools.append(Toggle("opens_step", "Click opens its step", opens_step, help=about))
    if last > 1:
        tools += [
            Button("previous", "Previous", Change({"sheet": sheet - 1}), disabled=sheet == 1),
            Button("next", "Next", Change({"sheet": sheet + 1}), disabled=sheet == last),
        ]
    download = Download("CSV", "vocabulary.csv", lambda: to_csv(entries.to_frame(ids, used)))
    yield Columns([Row(tools), download], [8, 1])

    action = "see the step that made it" if opens_step else "ask why"
    hint = f"Point at a token to see more. Click it to {action}."
    html = views.entries_html(entries, ids, used, start=(sheet - 1) * views.PAGE, hint=hint)

    def click(clicked: Mapping[str, Any]) -> Change | None:
        token = int(clicked["span"].split()[0])
        if token >= len(entries.pieces):  # a click on the previous tokenizer's list
            return None
        return open_step(picked, used[token].step or 0) if opens_step else _ask(vocabulary, token)

    yield View("browse-entries", notes(_remarks(state, vocabulary, last)) + html, STYLES, click)


def _matches(state: VocabularyState, vocabulary: _Browsed, order: str) -> Sequence[int]:
    entries, used = vocabulary.entries, vocabulary.used
    ids = entries.search(state.find, None if state.script == ALL else state.script)
    if used and state.role != ALL:
        ids = [i for i in ids if used[i].role == state.role]
    if order == "longest":
        return sorted(ids, key=entries.lengths.__getitem__, reverse=True)
    return sorted(ids, key=lambda i: -used[i].uses) if order == "count" else ids


def _remarks(state: VocabularyState, vocabulary: _Browsed, last_sheet: int) -> Iterator[str]:
    """How the search was read, and which of the user's choices don't apply to this vocabulary."""
    if state.find and (read := read_query(state.find, vocabulary.picked.tokenizer).notes):
        yield " ".join(map(str, read))
    if vocabulary.used and state.role != ALL:
        yield views.ROLE_NOTES[Role(state.role)]
    if not vocabulary.used:
        choices = [_ROLES[state.role]] if state.role != ALL else []
        choices += [_ORDERS["count"]] if state.order == "count" else []
        for choice in choices:
            yield f"“{choice}” isn't applied, because only a tokenizer trained here has counts."
    if state.textless is not None:
        yield (
            f"Why needs a text to explain, but entry {state.textless:,} is not a whole character, "
            "and no known word uses it."
        )
    if state.sheet > last_sheet:
        yield f"This list has no page {state.sheet:,}, so its last page is shown."


def _ask(vocabulary: _Browsed, token: int) -> Change:
    """Open Why on a word that uses the token, if one is known, because "##ing" is not a word."""
    picked, piece = vocabulary.picked, vocabulary.entries.pieces[token]
    text = vocabulary.used[token].example if vocabulary.used else ""
    if not text and not piece.is_partial and piece.kind is not Kind.UNUSED:
        text = piece.data.decode()
    if not text:
        return Change({"textless": token})
    ids = picked.tokenizer.encode(text).ids
    position = ids.index(token) if token in ids else None
    return ask_why(picked, text, 0, len(text), index=position, at=None, textless=None)

"""What the Tokenize page shows, from top to bottom."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from tokenviz.analysis.baselines import Baseline, baseline
from tokenviz.analysis.reading import Reading, read
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.ask_why import ask_why
from tokenviz.pages.shared.blocks import (
    Block,
    Change,
    Columns,
    Group,
    Heading,
    Menu,
    Note,
    Row,
    View,
)
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Choice, Choices, Text, titled
from tokenviz.pages.shared.embed import embed_offer
from tokenviz.pages.shared.figures import MENU_WIDTH, FigureStyle, figure_blocks
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.page import Page
from tokenviz.pages.shared.state import Given, nested
from tokenviz.pages.shared.text import Switches, check_typed
from tokenviz.pages.shared.tokenizers import STORIES, TRAINED, Picked, Selection
from tokenviz.pages.tokenize import chat, decoding
from tokenviz.pages.tokenize.chat import CHAT_MODEL, Conversation
from tokenviz.views.figures.sheet import Figure, Sheet
from tokenviz.views.figures.tokens import readings_figure
from tokenviz.views.tokenize import readings as views
from tokenviz.views.tokenize.aligned import aligned_html

_Layout = Literal["aligned", "reading", "chips"]
_Task = Literal["text", "chat", "decode"]
_TASKS = {"text": "Text", "chat": "Chat", "decode": "Decode ids"}
_QUESTIONS = {
    "text": "How do tokenizers split your text?",
    "chat": "What does a chat model really receive?",
    "decode": "How do ids become text again?",
}
_HINT = (
    "Point at a token to see its id and bytes. "
    '<span class="tv-not-embedded">Click it to ask why.</span>'
)


@dataclass(frozen=True, kw_only=True)
class TokenizeState:
    task: _Task = "text"
    selection: Selection = field(metadata=nested())
    switches: Switches = field(metadata=nested())
    view: _Layout
    text: str = "The lighthouse keeper's unhappiness cost $1234.50 at the café 🦦"
    baselines: tuple[Baseline, ...] = ()
    conversation: Conversation | None = field(default=None, metadata=nested())
    ids: str | None = None  # None stands for the ids of an example
    figure: FigureStyle = field(default=FigureStyle(), metadata=nested())


def resolve(given: Given, host: Host) -> TokenizeState:
    task = given.get("task", _Task, "text")
    if task == "text":
        others = tokenizers.downloaded(host, "gpt2", "bert", "t5") or list(STORIES)[1:]
        selection = Selection.resolve(given, [TRAINED, *others])
    else:
        best = tokenizers.downloaded(host, CHAT_MODEL if task == "chat" else "gpt2")
        selection = Selection.resolve(given, [*best, TRAINED], most=1)
    view = "aligned" if len(selection.tokenizers) > 1 else "reading"
    return given.record(
        TokenizeState,
        selection=selection,
        switches=given.record(Switches),
        view=view,
        figure=given.record(FigureStyle),
        conversation=given.record(Conversation) if task == "chat" else None,
    )


def screen(state: TokenizeState, host: Host) -> Iterator[Block]:
    def switch(task: str) -> Change:
        if "text" in (task, state.task):
            return Change({"task": task})
        # Chat and Decode ids have different defaults, so the tokenizer on screen becomes a choice.
        return Change({"task": task, "tokenizer": state.selection.tokenizers[0]})

    tasks = Choice(
        "task", "Task", state.task, _TASKS, "segments", hide_label=True, on_change=switch
    )
    yield Columns([Heading(_QUESTIONS[state.task]), tasks], [3, 2], "center")
    picked, notices = tokenizers.pick_all(state.selection, host)
    if state.task == "text":
        yield from _compare(state, picked, notices)
        return
    one = picked[0] if picked else None
    chooser = [tokenizers.one_chooser(state.selection), *notices]
    if state.conversation:
        chooser.append(chat.tools_box(state.conversation))
        yield Columns([Group(chat.editor(state.conversation)), Group(chooser)], [3, 2])
        yield from chat.result(state.conversation, one, host) if one else ()
    else:
        yield Columns([decoding.editor(state.ids, one), Group(chooser)], [3, 2])
        yield from decoding.result(state.ids, one) if one else ()


def _compare(state: TokenizeState, picked: list[Picked], notices: list[Block]) -> Iterator[Block]:
    chooser = Group([tokenizers.many_chooser(state.selection), *notices])
    yield Columns([Text("text", "Your text", state.text, rows=4), chooser], [3, 2])
    yield _controls(state, picked)
    readings = _readings(state, picked)
    if any(reading.count or reading.text for reading in readings):
        yield _tokens(state, picked, readings)
    elif readings:
        yield Note("Type or paste some text to see its tokens.")


def _readings(state: TokenizeState, picked: list[Picked]) -> list[Reading]:
    check_typed(state.text)
    readings = [_read(one, state) for one in picked]
    return readings + [_read_baseline(kind, state.text) for kind in state.baselines]


def _save_menu(state: TokenizeState, picked: list[Picked]) -> Iterator[Block]:
    def draw(sheet: Sheet) -> Figure:
        return readings_figure(sheet, _readings(state, picked), state.view)

    if state.text and (picked or state.baselines):
        figure = figure_blocks(state.figure, "The tokens", "tokens", draw)
        blocks = [*figure, embed_offer(state, state.figure.figure_theme)]
        yield Menu("save", "Save", blocks, MENU_WIDTH)


def _controls(state: TokenizeState, picked: list[Picked]) -> Row:
    layouts = titled(get_args(_Layout))
    baselines = {kind: f"+ {kind.title()}" for kind in get_args(Baseline)}
    return Row(
        [
            Choice("view", "View", state.view, layouts, "segments", hide_label=True),
            Choices("baselines", "Baselines", state.baselines, baselines, "pills", hide_label=True),
            *state.switches.toggles(),
            *_save_menu(state, picked),
        ],
        key="options",
    )


def _tokens(state: TokenizeState, picked: list[Picked], readings: list[Reading]) -> View:
    def open_why(clicked: Mapping[str, Any]) -> Change | None:
        owner = int(clicked["owner"])
        if owner >= len(picked):  # a baseline has nothing to explain
            return None
        start, end = map(int, clicked["span"].split())
        index = int(clicked["tokens"].split()[0])
        return ask_why(picked[owner], state.text, start, end, state.switches, index=index)

    if state.view == "aligned":
        picture = aligned_html(readings)
    else:
        picture = views.panels_html(readings, chips=state.view == "chips")
    readout = f'<p class="tv-note tv-readout" data-readout>{_HINT}</p>'
    summary = f'<div class="tv-not-embedded">{views.summary_html(readings)}</div>'
    html = views.sentence_html(readings) + picture + readout + summary
    return View("tokens", html, views.STYLES, open_why)


def _read(picked: Picked, state: TokenizeState) -> Reading:
    add, match = state.switches.add_special, state.switches.match_special
    return cached(
        ("reading", picked.digest, picked.title, state.text, state.switches),
        lambda: read(
            picked.title, picked.tokenizer, state.text, add_special=add, match_special=match
        ),
    )


def _read_baseline(kind: Baseline, text: str) -> Reading:
    def compute() -> Reading:
        tokenizer = baseline(kind, text)
        return read(tokenizer.name, tokenizer, text, has_ids=kind == "bytes")

    return cached(("baseline", kind, text), compute)


PAGE = Page(TokenizeState, resolve, screen, setup=("task",), not_embedded=("options",))

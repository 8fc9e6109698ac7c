"""Draws a page's blocks as HTML. `controls.py` adds the blocks that take input."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import singledispatch
from html import escape
from typing import Any

from tokenviz.api.run import Run
from tokenviz.pages.shared import blocks
from tokenviz.pages.shared.blocks import Block, Change, guarded
from tokenviz.pages.shared.controls import Upload
from tokenviz.pages.shared.deck import Deck
from tokenviz.pages.shared.embed import EmbedCode
from tokenviz.pages.shared.player import ClickedToken, Player
from tokenviz.screen.host import ScreenHost
from tokenviz.views import chart_still
from tokenviz.views.assets import static


@dataclass
class Drawing:
    """What is collected while one screen is drawn. Everything is by the block's key."""

    host: ScreenHost
    open_panels: Collection[str] = ()
    known_digests: Collection[str] = ()  # the browser already has these players' data
    handlers: dict[str, Callable[[Any], Change | None]] = field(default_factory=dict)
    downloads: dict[str, blocks.Download] = field(default_factory=dict)
    deck: Deck | None = None
    runs: dict[str, Run] = field(default_factory=dict)  # by the digest of the player's frames
    uploads: dict[str, Upload] = field(default_factory=dict)
    # Data for the parts that JavaScript draws, each into the element with the same `data-part`.
    parts: dict[str, dict[str, Any]] = field(default_factory=dict)

    def all(self, children: Iterable[Block]) -> str:
        return "".join(draw(block, self) for block in guarded(children))

    def part(self, key: str, kind: str, **data: Any) -> str:
        self.parts[key] = {"kind": kind, **data}
        return tag("div", "", id=f"part-{key}", data_part=key)


def tag(name: str, html: str | None, /, **attributes: object) -> str:
    """An element. An attribute that is None or False is left out.

    >>> tag("input", None, class_="wide", data_key="a<b", disabled=True, max=None)
    '<input class="wide" data-key="a&lt;b" disabled="">'
    """
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return f"<{name}{written}>" if html is None else f"<{name}{written}>{html}</{name}>"


@singledispatch
def draw(block: Block, drawing: Drawing) -> str:
    raise TypeError(f"A screen can't draw a {type(block).__name__}.")


@draw.register
def _heading(heading: blocks.Heading, drawing: Drawing) -> str:
    return tag("h1", escape(heading.text))


@draw.register
def _note(note: blocks.Note, drawing: Drawing) -> str:
    return tag("p", escape(note.text), class_="note")


@draw.register
def _problem(problem: blocks.Problem, drawing: Drawing) -> str:
    return tag("p", escape(problem.text), class_="problem", role="alert")


@draw.register
def _progress(progress: blocks.Progress, drawing: Drawing) -> str:
    bar = tag("progress", "", value=0, data_slot=progress.slot)
    label = tag("label", f"{escape(progress.doing)}…{bar}", class_="working")
    return tag("div", label + tag("button", "Cancel", data_cancel=True), class_="row center")


@draw.register
def _view(view: blocks.View, drawing: Drawing) -> str:
    if view.on_click:
        drawing.handlers[f"view-{view.key}"] = view.on_click
    css, clickable = static(*view.styles), bool(view.on_click)
    return drawing.part(f"view-{view.key}", "view", html=view.html, css=css, clickable=clickable)


@draw.register
def _chart(chart: blocks.Chart, drawing: Drawing) -> str:
    html = chart_still.html(chart.figure, chart.alt)
    return draw(blocks.View(chart.key, html, chart_still.STYLES, chart.on_click), drawing)


@draw.register
def _deck(deck: Deck, drawing: Drawing) -> str:
    drawing.deck = deck
    drawing.handlers[deck.key] = lambda move: deck.on_move(move["stop"], move["word"])
    return drawing.part(deck.key, "deck", settings=deck.settings, order=deck.order)


@draw.register
def _player(player: Player, drawing: Drawing) -> str:
    if on_token := player.on_token:
        drawing.handlers[player.key] = lambda clicked: on_token(ClickedToken(**clicked))
    if on_choose := player.on_choose:
        drawing.handlers[f"{player.key}-choice"] = lambda at: on_choose(at[0], tuple(at[1]))
    if on_new_words := player.on_new_words:
        drawing.handlers[f"{player.key}-words"] = lambda _: on_new_words()
    digest, data, run = player.frames
    if run is not None:
        drawing.runs[digest] = run
    position = {"step": player.step, "piece": player.piece, "predict": player.predict}
    return drawing.part(
        player.key,
        "player",
        digest=digest,
        frames=None if digest in drawing.known_digests else data.decode(),
        position=position,
        options=dict(player.options),
        reportsPosition=player.in_url,
        offersWords=player.on_new_words is not None,
        offersChoices=player.on_choose is not None,
    )


@draw.register
def _download(download: blocks.Download, drawing: Drawing) -> str:
    # Not by file name, which can change as the player moves. Two runs' buttons share their labels.
    earlier = sum(other.label == download.label for other in drawing.downloads.values())
    key = f"{download.label} {earlier + 1}" if earlier else download.label
    drawing.downloads[key] = download
    return tag("button", escape(download.label), data_download=key)


@draw.register
def _embed_code(code: EmbedCode, drawing: Drawing) -> str:
    button = tag("button", "Copy embed code", data_embed_theme=code.theme)
    return button + tag("p", "", class_="note", role="status")


@draw.register
def _group(group: blocks.Group, drawing: Drawing) -> str:
    return tag("div", drawing.all(group.children), class_="group", data_name=group.key)


@draw.register
def _row(row: blocks.Row, drawing: Drawing) -> str:
    return tag("div", drawing.all(row.children), class_=f"row {row.align}", data_name=row.key)


@draw.register
def _columns(columns: blocks.Columns, drawing: Drawing) -> str:
    cells = "".join(
        tag("div", drawing.all([child]), class_="group", style=f"flex-grow:{width}")
        for child, width in zip(columns.children, columns.widths, strict=True)
    )
    return tag("div", cells, class_=f"columns {columns.align}")


@draw.register
def _menu(menu: blocks.Menu, drawing: Drawing) -> str:
    style = f"--width:{menu.width}px" if menu.width else None
    lazy = menu.lazy
    if not lazy and not drawing.host.has_extras:
        # This drawing may be made in advance, on a computer that can save more formats.
        menu = replace(menu, children=list(guarded(menu.children)))
        lazy = any(isinstance(child, blocks.Download) for child in menu.children)
    return _panel(menu, drawing, lazy, class_="menu", style=style)


@draw.register
def _fold(fold: blocks.Fold, drawing: Drawing) -> str:
    return _panel(fold, drawing, True, class_="fold")


def _panel(panel: blocks.Menu | blocks.Fold, drawing: Drawing, lazy: bool, **more: object) -> str:
    if lazy and panel.key not in drawing.open_panels:
        content = tag("p", "Loading…", class_="note")
    else:
        content = drawing.all(panel.children)
    html = tag("summary", escape(panel.label)) + tag("div", content, class_="group")
    return tag(
        "details", html, id=f"panel-{panel.key}", data_panel=panel.key, data_lazy=lazy, **more
    )

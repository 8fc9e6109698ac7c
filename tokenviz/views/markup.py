"""Small pieces of HTML that every topic shares. Arguments called `html` are already escaped."""

from collections.abc import Iterable, Sequence
from html import escape

import regex

from tokenviz.views.tokens import label_html

_HIDDEN = regex.compile(r"([\p{Cc}\p{Bidi_Control}]+)")


def sentence(html: str) -> str:
    return f'<p class="tv-sentence">{html}</p>'


def note(html: str) -> str:
    return f'<p class="tv-note">{html}</p>'


def panel(heading_html: str, html: str) -> str:
    return f'<div class="tv-panel"><p class="tv-heading">{heading_html}</p>{html}</div>'


def notes(texts: Iterable[str]) -> str:
    """A note for each plain text."""
    return "".join(note(escape(text)) for text in texts)


def bar(share: float, tick: float | None = None) -> str:
    """A bar filled to `share`, with an optional mark at the share `tick`."""
    mark = "" if tick is None else f'<b style="left:{tick:.2%}"></b>'
    return f'<span class="tv-bar"><i style="width:{min(max(share, 0), 1):.2%}"></i>{mark}</span>'


def side_by_side(*panels: str, kind: str = "") -> str:
    """`kind` is a class for the view's own styles, here and in `table`."""
    return f'<div class="tv-cards {kind}">{"".join(panels)}</div>'


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], kind: str, caption: str = ""
) -> str:
    """Everything is HTML, and the first cell of each row heads it."""
    title = f"<caption>{caption}</caption>" if caption else ""
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for name, *cells in rows
    )
    parts = f"{title}<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    return f'<table class="tv-table {kind}">{parts}</table>'


def table_html(headings: Sequence[str], rows: Iterable[Sequence[str]], label: str) -> str:
    """A table of figures."""
    return scrolling(table(headings, rows, "tv-figures"), label)


def scrolling(html: str, label: str) -> str:
    """For something that may be too wide for a phone."""
    return f'<div class="tv-scrolls" role="region" aria-label="{label}" tabindex="0">{html}</div>'


def unstyled_only(html: str) -> str:
    """Text that stands in for the layout where style sheets are removed, as on GitHub."""
    return f'<span class="tv-plain">{html}</span>'


def running_text(text: str, most: int = 400) -> str:
    """Running text, with a mark for each control character."""
    parts = _HIDDEN.split(text if len(text) <= most else text[:most] + "…")
    return "".join(label_html(part) if i % 2 else escape(part) for i, part in enumerate(parts))

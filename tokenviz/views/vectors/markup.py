"""Small pieces that the views of vectors share. Arguments called `html` are already escaped."""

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


def side_by_side(*panels: str) -> str:
    return f'<div class="tv-v-panels">{"".join(panels)}</div>'


def bar(share: float) -> str:
    return f'<span class="tv-v-bar"><i style="width:{min(max(share, 0), 1):.1%}"></i></span>'


def text_html(text: str, most: int = 400) -> str:
    """Running text, with a mark for each control character."""
    parts = _HIDDEN.split(text if len(text) <= most else text[:most] + "…")
    return "".join(label_html(part) if i % 2 else escape(part) for i, part in enumerate(parts))

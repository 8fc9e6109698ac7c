"""A worksheet or a key as HTML: in a notebook, or as a page to print."""

from collections.abc import Iterable
from html import escape

from tokenviz.analysis.worksheets.sheet import Handout
from tokenviz.views import assets
from tokenviz.views.replay.working.markup import content_html, sentence_html
from tokenviz.views.worksheets.content import Document, SheetPart, document

_STYLES = "replay/working/working.css", "worksheets/worksheet.css"


def notebook_html(handout: Handout) -> str:
    return assets.fragment(_article(document(handout)), *_STYLES)


def page(handout: Handout) -> str:
    return booklet(document(handout).title, [handout])


def booklet(title: str, handouts: Iterable[Handout]) -> str:
    """When it is printed, each handout starts a new page."""
    articles = "".join(_article(document(handout)) for handout in handouts)
    return assets.page(title, assets.fragment(articles, *_STYLES, "worksheets/page.css"))


def _article(document: Document) -> str:
    title, is_key, opening, parts, closing = document
    name = "" if is_key else '<span class="tvs-blank">Name</span>'
    return (
        f'<article class="tvw tvs {"tvs-key" if is_key else "tvs-sheet"}">'
        f"<header><h2>{escape(title)}</h2>{name}</header>"
        f'<div class="tvs-given">{"".join(map(content_html, opening))}</div>'
        f"<ol>{''.join(map(_part, parts))}</ol>{content_html(closing) if closing else ''}</article>"
    )


def _part(part: SheetPart) -> str:
    task = sentence_html(part.task)
    if part.answer is None:
        return f'<li><p>{task}</p><span class="tvs-blank">Answer</span></li>'
    answer = f'<span class="tvs-answer">Answer: {sentence_html(part.answer)}</span>'
    return f"<li><p>{task} {answer}</p>{''.join(map(content_html, part.working))}</li>"

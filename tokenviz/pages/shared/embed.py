"""An embed is a bare page in another page's frame: a slide, or a course's web page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from tokenviz.pages.shared.blocks import Block, Chart, Columns, Group, Note, Row, View
from tokenviz.pages.shared.controls import Button, Text
from tokenviz.pages.shared.player import Player
from tokenviz.pages.shared.state import is_too_long, parameters
from tokenviz.pages.shared.tokenizers import UPLOAD, Selection, title_of
from tokenviz.views import chart_still

# The URL parameters and values that stand for a user's file. A second run's have a prefix.
_UPLOADS = {"corpus": ("files", "run"), "source": (UPLOAD,)}
# The keys of the views in which a click opens another page.
_LINKING_VIEWS = ("tokens", "history")


@dataclass(frozen=True)
class EmbedCode(Block):
    """A button that copies an iframe of the browser's URL. `views/embed.js` does the copying."""

    theme: str


def embed_offer(state: object, theme: str) -> Block:
    """For a Save menu: the button, or the reason why this screen can't travel in a link."""
    if _uses_upload(state):
        reason = "an uploaded file can't travel in a link"
    elif any(is_too_long(parameter.text) for parameter in parameters(state)):
        reason = "your text is too long to travel in a link"
    else:
        return EmbedCode(theme)
    return Note(f"There is no embed code, because {reason}. Put a saved file in your page instead.")


def _uses_upload(state: object) -> bool:
    selection = getattr(state, "selection", None)
    if selection and UPLOAD in selection.tokenizers:
        return True
    given = parameters(state)
    return any(one.text in _UPLOADS.get(one.name.rpartition("_")[2], ()) for one in given)


def tokenizer_caption(state: object) -> Iterator[Block]:
    """An embed has no chooser, so a page about one tokenizer must name it."""
    selection: Selection | None = getattr(state, "selection", None)
    if selection and len(selection.tokenizers) == 1:
        (key,) = selection.tokenizers
        step = "" if selection.at is None else f", after step {selection.at:,}"
        yield Note(f"Tokenizer: {title_of(key)}{step}")


def self_contained(blocks: Iterable[Block]) -> Iterator[Block]:
    """Leave out whatever opens another page, and make the rest suit a small frame."""
    for block in blocks:
        match block:
            case Button() if block.change.page:
                pass
            case View() if block.key in _LINKING_VIEWS:
                yield replace(block, on_click=None)
            case Player():
                yield replace(block, on_token=None, options={**block.options, "compact": True})
            case Chart() if chart_still.can_draw(block.figure):  # Plotly's breaks when it is scaled
                yield View(block.key, chart_still.html(block.figure, block.alt), chart_still.STYLES)
            case Text():
                yield replace(block, rows=min(block.rows, 2))
            case Group() | Row():
                yield replace(block, children=self_contained(block.children))
            case Columns():
                cells = [Group(self_contained([child])) for child in block.children]
                yield replace(block, children=cells)
            case _:
                yield block

"""What a stop shows, and small pieces of HTML that the stops share."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from html import escape
from typing import NamedTuple

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core import prose
from tokenviz.core.tokens import Piece
from tokenviz.pages.shared.state import as_text
from tokenviz.views import sentences, why
from tokenviz.views.assets import static

_WIDEST_SPLIT = 50  # characters
_BYTE_LABEL = re.compile(r"⟨([0-9A-F]{2})( [0-9A-F]{2})*⟩")


@dataclass(frozen=True)
class Notes:
    """For the speaker, as HTML: what to say, the likely question, and its answer."""

    say: str
    question: str
    answer: str


@dataclass(frozen=True)
class Link:
    """A page and its URL parameters. Each host makes its own URL from them."""

    page: str
    title: str
    parameters: dict[str, str]


class Replay(NamedTuple):
    data: bytes
    paces: dict[int, float]  # from each step on, one of the player's speeds in steps per second
    labels: str  # how the player first shows the user's word


@dataclass(frozen=True)
class Slide:
    headline: str  # plain text; `view` and `sentence` are HTML
    view: str | Replay
    sentence: str
    notes: Notes
    link: Link | None
    styles: tuple[str, ...] = ()
    failed: bool = False  # so a host should ask for it again

    @property
    def footnote(self) -> str:
        """What the first label such as ⟨7A⟩ on this slide means."""
        shown = self.view.labels if isinstance(self.view, Replay) else self.view
        found = _BYTE_LABEL.search(f"{self.sentence} {re.sub('<[^>]*>', '', shown)}")
        if not found:
            return ""
        character = chr(int(found[1], 16))
        if character.isascii() and character.isprintable():
            return (
                f"{found[0]} is the byte for “{character}”, in hexadecimal. A character with no "
                "token of its own is written as its UTF-8 bytes."
            )
        return (
            f"A label such as {found[0]} shows UTF-8 bytes in hexadecimal. It is used when a token "
            "isn't a whole, visible character."
        )

    def packed(self, stop: str, word: str) -> bytes:
        """A line of JSON, then any data for the player."""
        replay = self.view if isinstance(self.view, Replay) else None
        header = {
            "stop": stop,
            "word": word,
            "failed": self.failed,
            "headline": self.headline,
            "html": "" if replay else self.view,
            "paces": list(replay.paces.items()) if replay else [],
            "css": static(*why.STYLES, *self.styles),
            "sentence": self.sentence,
            "footnote": self.footnote,
            "notes": asdict(self.notes),
            "link": self.link and asdict(self.link),
        }
        return json.dumps(header).encode() + b"\n" + (replay.data if replay else b"")


def link(page: str, **settings: object) -> Link:
    """A link to the full page, with these URL parameters."""
    return Link(page, page.title(), {name: as_text(value) for name, value in settings.items()})


def line_with(word: str) -> str:
    """The word comes first, where it splits as it does alone."""
    return f"{word} came to the lighthouse"


def word_html(word: str) -> str:
    return why.sentence_html(prose.say("{}", prose.quote_text(word)))


def split_html(tokenizer: Tokenizer, word: str) -> str:
    return pieces_html([token.piece for token in tokenizer.encode(word)])


def pieces_html(pieces: Sequence[Piece]) -> str:
    """The tokens themselves, or only how many there are if they would fill the line."""
    if not pieces or sum(len(piece.label) + 1 for piece in pieces) > _WIDEST_SPLIT:
        return prose.counted(len(pieces), "token")
    return sentences.split_html(pieces)


def card(heading: str, html: str, *, chosen: bool = False) -> str:
    kind = "tv-panel tvt-card" + " tvt-chosen" * chosen
    return f'<section class="{kind}"><h2 class="tv-heading">{escape(heading)}</h2>{html}</section>'


def cards(*html: str) -> str:
    return f'<div class="tvt-cards">{"".join(html)}</div>'


def labelled_bar(share: float, figure: str, tone: str = "") -> str:
    """A thick bar with its number at the tip. `tone` is "quiet", "warm" or nothing."""
    style = f'style="--share:{share:.4f}"'
    return f'<span class="tvt-bar" data-tone="{tone}" {style}><i></i><b>{figure}</b></span>'

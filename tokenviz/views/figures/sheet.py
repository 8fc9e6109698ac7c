"""What every figure is made of: text, tokens, sentences and panels, in the app's colours."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from tokenviz.core.prose import Quote, Sentence, say, shortened
from tokenviz.core.tokens import Kind, Piece
from tokenviz.views.figures.layout import MIDDLE, NOTHING, Box, column, line_breaks, row, wrapped
from tokenviz.views.figures.text.typesetter import LINE, Style, Typesetter
from tokenviz.views.palette import MUTED, colour_slot, theme_colours

# A figure is at most as wide as a slide of 1280 by 720. On that slide, 24 pixels are 18 points.
MARGIN = 40
WIDTH = 1280 - 2 * MARGIN
LARGE, BODY, SMALL = 30, 24, 20
GAP = 20
PANEL_PADDING = 20

_MARK_SCALE = 0.82
_WIDEST_UNBROKEN = 460  # a narrower group of tokens stays on one line of a sentence
_SPECIAL_FILLS = {Kind.SPECIAL: "line", Kind.UNKNOWN: "stripes"}

_Word = list[str | Box]  # what a line must not be broken in, such as a token and its comma


class Figure(NamedTuple):
    content: Box
    description: str  # for screen readers


@dataclass
class Sheet:
    """A colour is a name from theme.css, such as "muted", or "stripes", or a "#" and its digits."""

    dark: bool = False
    typesetter: Typesetter = field(default_factory=Typesetter)

    def paint(self, colour: str) -> str:
        if colour == "stripes":
            return "url(#stripes)"
        return colour if colour.startswith("#") else theme_colours()[colour][self.dark]

    def rectangle(
        self, width: float, height: float, fill: str, radius: float = 0, edge: str = ""
    ) -> Box:
        thickness = 1.2 if edge in ("line", MUTED) else 3  # any other colour is a ring
        stroke = f' stroke="{self.paint(edge)}" stroke-width="{thickness}"' if edge else ""
        svg = (
            f'<rect width="{width:.1f}" height="{height:.1f}" rx="{radius:.1f}" '
            f'fill="{self.paint(fill) if fill else "none"}"{stroke}/>'
        )
        return Box(width, height, svg)

    def framed(self, box: Box, fill: str, radius: float = 8, edge: str = "") -> Box:
        return box.over(self.rectangle(box.width, box.height, fill, radius, edge).svg)

    def text(
        self, text: str, size: float = BODY, colour: str = "text", style: Style = "sans"
    ) -> Box:
        return self.typesetter.write(text, size, self.paint(colour), style)

    def label(self, piece: Piece, size: float, colour: str = "text") -> Box:
        """Our marks, such as the dot for a space, are smaller than the user's own text."""
        return row(
            self.text(text, size * (_MARK_SCALE if is_mark else 1), colour, "mono")
            for text, is_mark in shortened(piece).label_parts
        ).placed(0, size * LINE)

    def chip(self, piece: Piece, size: float, ringed: bool = False) -> Box:
        """One token in a box."""
        label = self.label(piece, size).padded(size * 0.25, size * 0.04)
        fill = fill_of(piece)
        edge = "accent" if ringed else MUTED
        return self.framed(label.placed(size * 1.1, across=MIDDLE), fill, size * 0.25, edge)

    def chips(
        self, pieces: Sequence[Piece], size: float, ringed: Collection[int] = ()
    ) -> list[Box]:
        """Neighbouring tokens. `ringed` holds indices."""
        return [self.chip(piece, size, i in ringed) for i, piece in enumerate(pieces)]

    def captioned(self, box: Box, caption: str, size: float = SMALL) -> Box:
        return column([box, self.text(caption or " ", size, "muted").padded(3, 0)], 2, MIDDLE)

    def sentence(
        self,
        sentence: Sentence | str,
        room: float = WIDTH,
        size: float = LARGE,
        colour: str = "text",
        style: Style = "sans",
    ) -> Box:
        """A paragraph, with its tokens drawn as chips."""

        def drawn(parts: Iterable[str | Box]) -> Box:
            boxes: list[Box] = []
            for is_text, same in groupby(parts, lambda part: isinstance(part, str)):
                alike = list(same)
                if is_text:
                    boxes.append(self.text("".join(map(str, alike)), size, colour, style))
                boxes += [part for part in alike if isinstance(part, Box)]
            return row(boxes)

        words = self._words(say("{}", sentence), size)
        space = self.text(" ", size, style=style).width
        lines = line_breaks([drawn(word).width for word in words], room, space)
        spaced = ([part for word in words[line] for part in (" ", *word)][1:] for line in lines)
        return column((drawn(parts).within(room) for parts in spaced), size * 0.08)

    def notes(self, sentences: Iterable[Sentence | str], room: float = WIDTH) -> Box:
        return column((self.sentence(one, room, SMALL, "muted") for one in sentences), 4)

    def heading(self, title: Sentence | str, room: float = WIDTH) -> Box:
        return self.sentence(title, room, SMALL, "muted", "bold")

    def panel(self, content: Box, width: float = 0, height: float = 0) -> Box:
        """A card of at least this size, with the content at its top left."""
        inner = content.padded(PANEL_PADDING, PANEL_PADDING * 0.75)
        card = Box(max(width, inner.width), max(height, inner.height), inner.svg)
        return self.framed(card, "panel", 14, "line")

    def split(self, chips: Iterable[Box], room: float) -> Box:
        return wrapped(chips, room, gap=7, line_gap=10)

    def _words(self, sentence: Sentence, size: float) -> list[_Word]:
        words: list[_Word] = [[]]
        for part in sentence.parts:
            items = self._quoted(part, size) if isinstance(part, Quote) else [str(part)]
            for item in items:
                first, *rest = re.split(r"[ \n]+", item) if isinstance(item, str) else [item]
                words[-1].append(first)
                words += [[word] for word in rest]
        kept = ([part for part in word if part not in ("", NOTHING)] for word in words)
        return [word for word in kept if word]

    def _quoted(self, quote: Quote, size: float) -> list[str | Box]:
        size *= 0.9
        if quote.is_text:
            label = self.label(quote.pieces[0], size).padded(size * 0.25, size * 0.04)
            return [self.framed(label, "panel", size * 0.25, "line").padded(1, 1)]
        chips = self.chips(quote.pieces, size)
        if (together := row(chips, size * 0.25)).width <= _WIDEST_UNBROKEN:
            chips = [together]
        spaced: list[str | Box] = [part for chip in chips for part in (" ", chip.padded(1, 1))]
        return [*spaced[1:], f" and {quote.left_out:,} more" if quote.left_out else ""]


def fill_of(piece: Piece) -> str:
    return _SPECIAL_FILLS.get(piece.kind, f"c{colour_slot(piece)}")

"""SVG that suits both a page and a slide.

Colours are plain attributes, since slide programs read no CSS variables. Each element also names
its colour in a class, which why.css uses to follow the page's light or dark theme.
"""

import unicodedata
from dataclasses import dataclass, field
from html import escape

from tokenviz.core.prose import shortened
from tokenviz.core.tokens import Kind, Piece
from tokenviz.explain.evidence import GreedyMatch, Symbol
from tokenviz.explain.story import WordEvidence
from tokenviz.views.palette import colour_slot, theme_colours

TYPE = 18  # the size of a token's label
SMALL = 12.5
_MARK_SCALE = 0.82
_MONO = "'Source Code Pro', 'DejaVu Sans Mono', Menlo, Consolas, monospace"
_SANS = "'Source Sans', 'Source Sans Pro', system-ui, Arial, sans-serif"
_WIDEST_DRAWN = 200  # bytes: one token can be longer than any picture
_LEAST_SCALE = 0.62  # rather than shrink further, a picture scrolls
_MOST_SCALE = 1.4
_ROOMY_HEIGHT = 320  # a lower picture grows towards this


class Lettering:
    """Text centred on a point, in the fonts of the browser. A saved figure measures its own."""

    def label_width(self, piece: Piece) -> float:
        """A generous guess, because there is no font to measure with."""

        def ems(character: str) -> float:
            if unicodedata.east_asian_width(character) in ("W", "F") or ord(character) > 0xFFFF:
                return 1.25
            if unicodedata.category(character) == "Mn":
                return 0.15
            return 0.61 if ord(character) < 0x590 or character in "⟨⟩" else 0.8

        parts = shortened(piece).label_parts
        return TYPE * sum(
            sum(map(ems, text)) * (_MARK_SCALE if mark else 1) for text, mark in parts
        )

    def label(self, x: float, y: float, piece: Piece, dark: bool) -> str:
        spans = []
        for text, is_mark in shortened(piece).label_parts:
            if is_mark:
                spans.append(f'<tspan font-size="{TYPE * _MARK_SCALE:.1f}">{escape(text)}</tspan>')
            else:  # a left-to-right mark stops Arabic or Hebrew from pulling the next mark over
                spans.append(escape(text) + "\u200e" * is_right_to_left(text))
        return _text(x, y, "".join(spans), TYPE, _MONO, _paint("text", "", dark))

    def caption(self, x: float, y: float, text: str, colour: str, dark: bool) -> str:
        return _text(x, y, escape(text), SMALL, _SANS, _paint(colour, "", dark))


IN_BROWSER = Lettering()


@dataclass
class Canvas:
    width: float
    height: float
    description: str
    dark: bool
    lettering: Lettering
    elements: list[str] = field(default_factory=list)

    def add(self, *elements: str, attributes: str = "") -> None:
        drawn = "".join(elements)
        self.elements.append(f"<g {attributes}>{drawn}</g>" if attributes else drawn)

    def box(
        self, x: float, y: float, size: tuple[float, float], fill: str, stroke: str, more: str = ""
    ) -> str:
        """A rounded box with its centre at x, y."""
        width, height = size
        return (
            f'<rect x="{x - width / 2:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}" '
            f'height="{height:.1f}" rx="7" {_paint(fill, stroke, self.dark)} {more}/>'
        )

    def dot(self, x: float, y: float, colour: str) -> str:
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" {_paint(colour, "", self.dark)}/>'

    def line(self, path: str, colour: str, width: float = 1.5) -> str:
        return f'<path d="{path}" stroke-width="{width}" {_paint("", colour, self.dark)}/>'

    def caption(self, x: float, y: float, text: str, colour: str = "muted") -> str:
        return self.lettering.caption(x, y, text, colour, self.dark)

    def label(self, x: float, y: float, piece: Piece) -> str:
        return self.lettering.label(x, y, piece, self.dark)

    def standalone(self) -> str:
        size = f'width="{self.width:.0f}" height="{self.height:.0f}"'
        ground = f'<rect width="100%" height="100%" {_paint("ground", "", self.dark)}/>'
        return self._svg(f'xmlns="http://www.w3.org/2000/svg" {size}', ground) + "\n"

    def inline(self) -> str:
        """Sized in em, so that it grows with the type around it."""
        ems, most = self.width / 16, min(max(_ROOMY_HEIGHT / self.height, 1), _MOST_SCALE)
        style = f"max-width:{ems * most:.1f}em;min-width:{ems * _LEAST_SCALE:.1f}em"
        picture = self._svg(f'style="{style}"', "")
        return (
            f'<div class="tv-picture" tabindex="0" style="flex-basis:{ems:.1f}em">{picture}</div>'
        )

    def _svg(self, attributes: str, ground: str) -> str:
        return (
            f'<svg {attributes} viewBox="0 0 {self.width:.0f} {self.height:.0f}" role="img" '
            f'aria-label="{escape(self.description)}" text-anchor="middle" direction="ltr">'
            f"{ground}{''.join(self.elements)}</svg>"
        )


def _text(x: float, y: float, html: str, size: float, font: str, paint: str) -> str:
    return (
        f'<text x="{x:.1f}" y="{y + size * 0.34:.1f}" font-size="{size}" font-family="{font}" '
        f"{paint}>{html}</text>"
    )


def _paint(fill: str, stroke: str, dark: bool) -> str:
    def value(name: str) -> str:
        return theme_colours()[name][dark] if name else "none"

    classes = f"tv-fill-{fill} " * bool(fill) + f"tv-stroke-{stroke}" * bool(stroke)
    return f'class="{classes.strip()}" fill="{value(fill)}" stroke="{value(stroke)}"'


def colour_of(symbol: Symbol) -> str:
    if symbol.is_lost or symbol.piece.kind is Kind.SPECIAL:
        return "line"
    return f"c{colour_slot(symbol.piece)}"


def is_drawable(evidence: WordEvidence) -> bool:
    return isinstance(evidence, GreedyMatch) or len(evidence.data) <= _WIDEST_DRAWN


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)

"""SVG shapes for a plot of a fixed width, or for one that stretches while its text does not."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from tokenviz.views.chart_still.axes import Axis
from tokenviz.views.chart_still.spec import lines_of

INK = "currentColor"
LINE_HEIGHT = 15  # pixels


class PlotPosition(NamedTuple):
    across: float  # from 0 at the plot's left edge to 1 at its right edge
    y: float  # pixels from the top of the picture


@dataclass(frozen=True)
class PlotArea:
    """With no `width`, horizontal positions are percentages of whatever width the page gives it."""

    x: Axis
    y: Axis
    top: float
    height: float
    left: float = 0
    width: float | None = None

    def at(
        self, x: float, y: float, xref: str | None = None, yref: str | None = None
    ) -> PlotPosition:
        across = self.x.share(x) if xref in (None, "x") else x
        up = self.y.share(y) if yref in (None, "y") else y
        return PlotPosition(across, self.top + (1 - up) * self.height)

    def text(
        self,
        at: PlotPosition,
        markup: Any,
        anchor: str = "middle",
        ink: str = INK,
        *,
        shift: tuple[float, float] = (0, 0),
        turn: int = 0,
    ) -> str:
        lines = lines_of(markup)
        first = at.y + shift[1] - LINE_HEIGHT * (len(lines) - 1) / 2
        x = shift[0] if self.width is None else shift[0] + self.left + at.across * self.width
        style = f'dy=".35em" text-anchor="{anchor}" fill="{escape(ink)}"'
        turned = f" rotate({turn})" if turn else ""
        drawn = "".join(
            f'<text transform="translate({x:.0f} {first + LINE_HEIGHT * n:.0f}){turned}" {style}>'
            f"{escape(line)}</text>"
            for n, line in enumerate(lines)
        )
        if self.width is None and drawn:  # a transform can't hold a percentage
            return f'<svg x="{self._x(at.across)}" overflow="visible">{drawn}</svg>'
        return drawn

    def box(self, one: PlotPosition, other: PlotPosition, fill: str, outline: str = "") -> str:
        (left, right), (top, bottom) = sorted((one.across, other.across)), sorted((one.y, other.y))
        width = (
            f"{right - left:.2%}" if self.width is None else f"{(right - left) * self.width:.1f}"
        )
        stroke = f' stroke="{escape(outline)}" stroke-width="3"' if outline else ""
        return (
            f'<rect x="{self._x(left)}" y="{top:.1f}" width="{width}" height="{bottom - top:.1f}" '
            f'rx="2" fill="{escape(fill)}"{stroke}/>'
        )

    def dot(self, at: PlotPosition, fill: str, radius: float = 3.5) -> str:
        centre = f'cx="{self._x(at.across)}" cy="{at.y:.0f}"'
        return f'<circle {centre} r="{radius}" fill="{escape(fill)}"/>'

    def line(
        self, points: Sequence[PlotPosition], colour: str, width: float, dash: str | None = None
    ) -> str:
        left, span = (0, 1000) if self.width is None else (self.left, self.width)
        path = " ".join(f"{left + across * span:.0f},{y:.0f}" for across, y in points)
        style = f'fill="none" stroke="{escape(colour)}" stroke-width="{width}"'
        if dash not in (None, "solid"):
            style += ' stroke-dasharray="5 4"'
        if self.width is not None:
            return f'<polyline points="{path}" {style}/>'
        return (
            '<svg height="1" viewBox="0 0 1000 1" preserveAspectRatio="none" overflow="visible">'
            f'<polyline points="{path}" {style} vector-effect="non-scaling-stroke"/></svg>'
        )

    def _x(self, across: float) -> str:
        return f"{across:.2%}" if self.width is None else f"{self.left + across * self.width:.1f}"

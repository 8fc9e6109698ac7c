"""The room that a chart's labels need, and the axes around its plot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tokenviz.views.chart_still.axes import Axis, axis_of
from tokenviz.views.chart_still.marks import colour_of, marks, points_of
from tokenviz.views.chart_still.plot_area import LINE_HEIGHT, PlotArea
from tokenviz.views.chart_still.spec import Spec, get, is_number, nth, parts_of, width_of
from tokenviz.views.palette import GRID

WIDTH = 820  # pixels, for a picture in a file
TITLE_ROOM = 22
_NARROWEST_PLOT = 150  # pixels, on a phone


@dataclass(frozen=True)
class ChartLayout:
    """A figure, and the room that its labels need around the plot."""

    traces: Sequence[Spec]
    layout: Spec
    x: Axis
    y: Axis

    @classmethod
    def of(cls, figure: Any) -> "ChartLayout":
        traces, layout = parts_of(figure)
        return cls(traces, layout, axis_of(traces, layout, "x"), axis_of(traces, layout, "y"))

    @property
    def height(self) -> int:
        return int(self.layout.get("height", 400))

    @property
    def legend(self) -> list[tuple[str, str]]:
        if len(self.traces) < 2 or self.layout.get("showlegend") is False:
            return []
        return [
            (trace["name"], colour_of(trace, number))
            for number, trace in enumerate(self.traces)
            if trace.get("name") and trace.get("showlegend") is not False
        ]

    @property
    def left_room(self) -> float:
        has_title = get(self.layout, "yaxis.title.text")
        return 12 + self.y.label_width + (TITLE_ROOM if has_title else 0)

    @property
    def right_room(self) -> float:
        """Enough for the labels that begin at a point, even when the plot is at its narrowest."""
        overhangs = [
            width_of(nth(trace, "text", index)) - (1 - self.x.share(x)) * _NARROWEST_PLOT
            for trace in self.traces
            if "right" in str(trace.get("textposition")) or trace.get("orientation") == "h"
            for index, x, _ in points_of(trace)
            if is_number(x) and x
        ]
        return max([4, *overhangs])

    @property
    def narrowest_plot(self) -> float:
        """An axis of names needs room for each name."""
        if get(self.layout, "xaxis.ticktext") is None or self.is_slanted:
            return _NARROWEST_PLOT
        return max(_NARROWEST_PLOT, (self.x.label_width + 2) * len(self.x.ticks))

    @property
    def is_slanted(self) -> bool:
        is_crowded = self.x.label_width * len(self.x.ticks) > WIDTH - self.left_room
        return is_crowded and self.x.label_lines == 1

    @property
    def _has_labels_on_top(self) -> bool:
        return bool(get(self.layout, "xaxis.side") == "top")

    @property
    def _label_room(self) -> float:
        slant = self.x.label_width * 0.6 if self.is_slanted else 0
        return slant + LINE_HEIGHT * self.x.label_lines + 10

    def area(self, heading_room: float, left: float = 0, width: float | None = None) -> PlotArea:
        above, below = (self._label_room, 4) if self._has_labels_on_top else (8, self._label_room)
        below += TITLE_ROOM if get(self.layout, "xaxis.title.text") else 0
        top = heading_room + above
        return PlotArea(self.x, self.y, top, self.height - top - below, left, width)

    def drawn(self, area: PlotArea) -> str:
        return "".join([*self._frame(area), *marks(area, self.traces, self.layout)])

    def _frame(self, area: PlotArea) -> Iterator[str]:
        away = 5 + LINE_HEIGHT * self.x.label_lines / 2
        on_top = self._has_labels_on_top
        anchor, turn = ("start" if on_top else "end", -35) if self.is_slanted else ("middle", 0)
        for value, name in self.x.ticks:
            bottom, top = (area.at(value, up, yref="paper") for up in (0, 1))
            if get(self.layout, "xaxis.showgrid") is not False:
                yield area.line([bottom, top], GRID, 1)
            edge, shift = (top, -away) if on_top else (bottom, away)
            yield area.text(edge, name, anchor, shift=(0, shift), turn=turn)
        for value, name in self.y.ticks:
            left, right = (area.at(across, value, xref="paper") for across in (0, 1))
            if get(self.layout, "yaxis.showgrid") is not False:
                yield area.line([left, right], GRID, 1)
            yield area.text(left, name, "end", shift=(-8, 0))
        middle, title = area.at(0, 0.5, "paper", "paper"), get(self.layout, "yaxis.title.text")
        yield area.text(middle, title, shift=(10 - self.left_room, 0), turn=-90)

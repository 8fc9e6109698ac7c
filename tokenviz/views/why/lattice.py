"""Unigram's lattice: a dot between letters, and an arc for each piece that fits between two."""

from collections.abc import Collection, Iterable
from itertools import accumulate, pairwise

from tokenviz.core.prose import signed
from tokenviz.core.tokens import Piece, Span
from tokenviz.explain import story
from tokenviz.explain.lattice import Lattice
from tokenviz.models.base import DROPPED, byte_offsets
from tokenviz.models.unigram import Edge
from tokenviz.views.why.canvas import IN_BROWSER, Canvas, Lettering, colour_of

_MARGIN, _TOP, _ROW, _BOX = 16, 40, 35, 28
_SIDE = 30  # room for a score above the last position
_TALL_BOX = 42  # a single letter has its score below it; a longer piece, beside it
_SCORE_WIDTH = 44
_NARROWEST = 46
_MOST_EDGES = 64


def lattice_svg(lattice: Lattice, *, dark: bool = False) -> str:
    """A file of its own, for slides, with the best path in colour."""
    return draw_lattice(lattice, dark).standalone()


def draw_lattice(lattice: Lattice, dark: bool = False, lettering: Lettering = IN_BROWSER) -> Canvas:
    best = lattice.best_edges
    drawing = LatticeDrawing(lattice, best, dark, lettering)
    canvas = drawing.canvas
    # All arcs go under all boxes, so that no line crosses a label.
    canvas.add(*(drawing.arc(edge, "line", 1.5) for edge in drawing.rows))
    canvas.add(*(drawing.arc(edge, "accent", 2.5) for edge in best))
    canvas.add(*(drawing.box(edge, "accent" if edge in best else "") for edge in drawing.rows))
    canvas.add(*(canvas.dot(x, drawing.top, "muted") for x in drawing.x_of.values()))
    return drawing.finished()


class LatticeDrawing:
    """Where each part of a lattice goes. A crowded lattice still shows the `needed` edges."""

    def __init__(
        self,
        lattice: Lattice,
        needed: Iterable[Edge],
        dark: bool,
        lettering: Lettering,
        headroom: float = 0,
    ) -> None:
        self._lattice, self._lettering, self.top = lattice, lettering, _TOP + headroom
        bounds = [lattice.start + at for at in byte_offsets(lattice.data.decode())]
        self._letters = {span: Piece(lattice.word[slice(*span)]) for span in pairwise(bounds)}
        widths = (_box_width(letter, lettering) + 14 for letter in self._letters.values())
        self.x_of = dict(zip(bounds, accumulate(widths, initial=float(_SIDE)), strict=True))
        self.rows = hanging_rows(_edges_to_draw(lattice, needed, self._letters))
        self._is_whole = len(self.rows) == len(lattice.edges)
        depth = 56 + max(self.rows.values()) * _ROW + (0 if self._is_whole else 20)
        size = self.x_of[lattice.end] + _SIDE, self.top + depth + _MARGIN
        self.canvas = Canvas(*size, f"Lattice. {story.headline(lattice)}", dark, lettering)

    def arc(self, edge: Edge, colour: str, thickness: float) -> str:
        left, right, y = self.x_of[edge[1]], self.x_of[edge[2]], self._y_of(edge)
        bend = min(24, (right - left - self._width_of(edge)) / 2)
        path = (
            f"M{left:.1f} {self.top}V{y - 24}Q{left:.1f} {y} {left + bend:.1f} {y}"
            f"H{right - bend:.1f}Q{right:.1f} {y} {right:.1f} {y - 24}V{self.top}"
        )
        return self.canvas.line(path, colour, thickness)

    def arrow_back(self, edge: Edge) -> str:
        """An arrowhead that points at the position where a piece starts."""
        return self.canvas.line(
            f"M{self.x_of[edge[1]] - 6:.1f} {self.top + 19}l6 -8l6 8", "accent", 3
        )

    def box(self, edge: Edge, outline: str = "") -> str:
        """A piece and its score. With an outline, it has its token's colour too."""
        canvas, symbol = self.canvas, self._lattice.symbol(edge)
        x, y = (self.x_of[edge[1]] + self.x_of[edge[2]]) / 2, self._y_of(edge)
        height, label_at, score_at = _TALL_BOX, (x, y - 7), (x, y + 11)
        if self.rows[edge]:
            height, label_at = _BOX, (x - _SCORE_WIDTH / 2, y)
            score_at = x + self._lettering.label_width(symbol.piece) / 2 + 2, y + 1
        paint = (colour_of(symbol), outline) if outline else ("panel", "line")
        dashed = 'stroke-dasharray="3 3"' * (edge[0] == DROPPED)
        return (
            canvas.box(x, y, (self._width_of(edge), height), *paint, dashed)
            + canvas.label(*label_at, symbol.piece)
            + canvas.caption(*score_at, signed(edge[3]), "text" if outline else "muted")
        )

    def finished(self) -> Canvas:
        """Adds the word's letters, and a note if some pieces are left out."""
        canvas = self.canvas
        for (start, end), letter in self._letters.items():
            canvas.add(canvas.label((self.x_of[start] + self.x_of[end]) / 2, self.top - 18, letter))
        if not self._is_whole:
            shown = f"{len(self.rows):,} of {len(self._lattice.edges):,} pieces are shown."
            note = f"{shown} The figures include all."
            canvas.add(canvas.caption(canvas.width / 2, canvas.height - _MARGIN, note))
        return canvas

    def _y_of(self, edge: Edge) -> float:
        return self.top + (41 + self.rows[edge] * _ROW if self.rows[edge] else 34)

    def _width_of(self, edge: Edge) -> float:
        piece = self._lattice.symbol(edge).piece
        if self.rows[edge]:
            return self._lettering.label_width(piece) + 12 + _SCORE_WIDTH
        return _box_width(piece, self._lettering)


def _edges_to_draw(
    lattice: Lattice, needed: Iterable[Edge], letters: Collection[Span]
) -> set[Edge]:
    """The single letters and the needed pieces, then the most probable of the rest."""
    drawn = {edge for edge in lattice.edges if edge[1:3] in letters}
    drawn.update(needed)
    rest = sorted((edge for edge in lattice.edges if edge not in drawn), key=lambda edge: -edge[3])
    return drawn.union(rest[: max(_MOST_EDGES - len(drawn), 0)])


def hanging_rows(edges: Iterable[Edge]) -> dict[Edge, int]:
    """Short pieces hang nearest the letters, each in the first row that has room."""
    rows: dict[Edge, int] = {}
    for edge in sorted(edges, key=lambda edge: (edge[2] - edge[1], edge[1])):
        taken = {row for other, row in rows.items() if other[1] < edge[2] and edge[1] < other[2]}
        rows[edge] = min(set(range(len(taken) + 1)) - taken)
    return rows


def _box_width(piece: Piece, lettering: Lettering) -> float:
    return max(lettering.label_width(piece) + 14, _NARROWEST)

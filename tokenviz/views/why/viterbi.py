"""Step through Viterbi on a word's lattice, and end at the most probable paths."""

from collections.abc import Sequence

from tokenviz.core.prose import percent, shortened, signed
from tokenviz.explain.evidence import pieces_of
from tokenviz.explain.lattice import Lattice, Path
from tokenviz.explain.viterbi import Position, positions, step_sentences, walk_back
from tokenviz.models.unigram import Edge
from tokenviz.views.glossary import term
from tokenviz.views.markup import bar
from tokenviz.views.sentences import more_html, sentence_html, split_html
from tokenviz.views.tokens import chip
from tokenviz.views.why.canvas import IN_BROWSER, Canvas, Lettering
from tokenviz.views.why.lattice import LatticeDrawing
from tokenviz.views.why.stepper import radio, stepper

_MOST_PATHS = 5  # why.css has a rule for each
_MOST_ROWS = 8
_SCORE_ROW = 26  # above the letters, for each position's best score


def lattice_html(lattice: Lattice) -> str:
    """The lattice, with a button for each position. At the end, choosing a path traces it."""
    found, paths = positions(lattice), lattice.paths(_MOST_PATHS)
    names = ["Start", *(str(position.number) for position in found), "Walk back", "End"]
    buttons = "".join(
        radio(i, name, checked=name == "End", name=f"Position {i}" if name.isdigit() else "")
        for i, name in enumerate(names)
    )
    panels = [
        _how_to_read(),
        *(_arrivals(lattice, position) for position in found),
        _winners(lattice, walk_back(found)),
        _best_paths(lattice, paths),
    ]
    told = "".join(
        f'<p data-step="{i}">{sentence_html(sentence)}</p>'
        for i, sentence in enumerate(step_sentences(lattice))
    )
    listed = "".join(f'<div data-step="{i}">{panel}</div>' for i, panel in enumerate(panels))
    return stepper(
        f'<div class="tv-controls"><div class="tv-steps" role="radiogroup" aria-label="Viterbi">'
        f'{buttons}</div><div class="tv-frames">{told}</div></div>'
        f'<div class="tv-beside">{draw_viterbi(lattice, paths, len(names) - 1).inline()}'
        f'<div class="tv-frames tv-panel">{listed}</div></div>',
        len(names),
    )


def _how_to_read() -> str:
    return (
        f'<p class="tv-heading">One step of {term("Viterbi")}</p><ol class="tv-recipe">'
        "<li>List the pieces that end at this position.</li>"
        "<li>Add each one's score to the best score at the position where it starts.</li>"
        "<li>Write the highest sum above the position, and remember which piece won.</li></ol>"
    )


def _arrivals(lattice: Lattice, position: Position) -> str:
    rows = [
        f"{_chip(lattice, one.edge)}<span>from {one.start}: "
        f"{signed(one.before) if one.start else 0} − {signed(-one.edge[3])} =</span>"
        f"<b>{signed(one.score)}</b>"
        for one in position.arrivals
    ]
    return _sums(f"Pieces that end at {position.number}", "best so far + own score", rows, won=True)


def _winners(lattice: Lattice, visited: list[Position]) -> str:
    rows = [
        f"{_chip(lattice, one.winner.edge)}<span>won at {one.number}, so go back to</span>"
        f"<b>{one.winner.start}</b>"
        for one in visited
    ]
    return _sums("The winners, from the end", "", rows, won=False)


def _sums(title: str, aside: str, rows: list[str], *, won: bool) -> str:
    items = "".join(
        f'<li class="{"tv-winner" * (won and i == 0)}">{row}</li>'
        for i, row in enumerate(rows[:_MOST_ROWS])
    )
    return (
        f'<p class="tv-heading"><span>{title}</span><span>{aside}</span></p>'
        f'<ol class="tv-pairs tv-sums">{items}</ol>{more_html(max(len(rows) - _MOST_ROWS, 0))}'
    )


def _chip(lattice: Lattice, edge: Edge) -> str:
    return chip(shortened(lattice.symbol(edge).piece))


def _best_paths(lattice: Lattice, paths: Sequence[Path]) -> str:
    rows = "".join(
        f'<label><input type="radio" name="path" value="path {i}"{" checked" * (i == 0)}>'
        f'{split_html(pieces_of(path.symbols))}<span class="tv-aside">{signed(path.score)}'
        f"</span>{bar(path.share)}<b>{percent(path.share)}</b></label>"
        for i, path in enumerate(paths)
    )
    title = "Every path" if lattice.path_count == len(paths) else f"The {len(paths)} best paths"
    return (
        f'<p class="tv-heading"><span>{title} through the {term("lattice")}</span>'
        f'<span>score, share</span></p><div class="tv-paths" role="radiogroup" '
        f'aria-label="Path">{rows}</div>'
    )


def draw_viterbi(
    lattice: Lattice,
    paths: Sequence[Path],
    step: int,
    dark: bool = False,
    lettering: Lettering = IN_BROWSER,
) -> Canvas:
    """The picture for `step_sentences(lattice)[step]`. A style sheet can show any other step."""
    found = positions(lattice)
    walking, end = len(found) + 1, len(found) + 2
    needed = [*(e for path in paths for e in path.edges), *(one.winner.edge for one in found)]
    drawing = LatticeDrawing(lattice, needed, dark, lettering, headroom=_SCORE_ROW)
    canvas = drawing.canvas
    ending_at = {
        one.number: [arrival.edge for arrival in one.arrivals if arrival.edge in drawing.rows]
        for one in found
    }

    def add_from(first: int, *elements: str) -> None:
        shown = f'opacity="{1 if first <= step else 0.1}" data-from="" style="--tv-from:{first}"'
        canvas.add(*elements, attributes=shown)

    def add_during(first: int, until: int, *elements: str) -> None:
        steps = f'style="--tv-from:{first};--tv-until:{until}"'
        shown = f'opacity="{int(first <= step < until)}" data-during="" {steps}'
        canvas.add(*elements, attributes=shown)

    def traced(number: int, elements: list[str]) -> str:
        return f'<g data-path="{number}">{"".join(elements)}</g>'

    # All arcs go under all boxes, so that no line crosses a label.
    for number, edges in ending_at.items():
        add_from(number, *(drawing.arc(edge, "line", 1.5) for edge in edges))
    for number, (winner, *_) in ending_at.items():
        add_during(number + 1, end, drawing.arc(winner, "muted", 2))
    for number, (winner, *rivals) in ending_at.items():
        arcs = (drawing.arc(edge, "accent", 1) for edge in rivals)
        add_during(number, number + 1, *arcs, drawing.arc(winner, "accent", 3))
    back = [drawing.arc(e, "accent", 3) + drawing.arrow_back(e) for e in lattice.best_edges]
    add_during(walking, end, *back)
    for i, path in enumerate(paths):
        add_during(end, end + 1, traced(i, [drawing.arc(e, "accent", 2.5) for e in path.edges]))

    for number, edges in ending_at.items():
        add_from(number, *map(drawing.box, edges))
        winner, *rivals = edges
        boxes = (drawing.box(edge, "muted") for edge in rivals)
        add_during(number, number + 1, *boxes, drawing.box(winner, "accent"))
    add_during(walking, end, *(drawing.box(edge, "accent") for edge in lattice.best_edges))
    for i, path in enumerate(paths):
        add_during(end, end + 1, traced(i, [drawing.box(edge, "accent") for edge in path.edges]))

    scores = ["0", *(signed(one.winner.score) for one in found)]
    for number, (x, score) in enumerate(zip(drawing.x_of.values(), scores, strict=True)):
        canvas.add(_badge(canvas, x, drawing.top, str(number), "panel", "muted"))
        add_during(number, end + 1, _badge(canvas, x, _SCORE_ROW / 2, score, "accent-soft", ""))
        add_during(number, number + 1, _badge(canvas, x, drawing.top, str(number), "accent", ""))
    return drawing.finished()


def _badge(canvas: Canvas, x: float, y: float, text: str, fill: str, stroke: str) -> str:
    ink = {"accent": "on-accent", "accent-soft": "accent"}.get(fill, "muted")
    box = canvas.box(x, y, (6.5 * len(text) + 10, 17), fill, stroke)
    return box + canvas.caption(x, y, text, ink)

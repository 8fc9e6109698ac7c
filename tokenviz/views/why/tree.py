"""BPE's merge tree: symbols at the top, joined pair by pair into the tokens at the bottom."""

from itertools import accumulate, pairwise
from typing import NamedTuple

from tokenviz.core.prose import Sentence, counted, quote, say
from tokenviz.core.tokens import Piece
from tokenviz.explain import story
from tokenviz.explain.evidence import MergeTree, Pair, Symbol, pieces_of
from tokenviz.models.base import byte_offsets
from tokenviz.views.glossary import term
from tokenviz.views.sentences import more_html, sentence_html
from tokenviz.views.why.canvas import IN_BROWSER, Canvas, Lettering, colour_of
from tokenviz.views.why.stepper import radio, stepper

_MARGIN, _GAP, _ROW, _BOX = 10, 8, 60, 30
_NARROWEST = 32
_MOST_CANDIDATES = 6
_FOREVER = 10**6


class _Place(NamedTuple):
    left: float
    right: float
    row: int

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2


def tree_svg(tree: MergeTree, *, dark: bool = False) -> str:
    """A file of its own, for slides."""
    return draw_tree(tree, dark=dark).standalone()


def tree_html(tree: MergeTree) -> str:
    """The tree, with a button for each merge, and the pairs that competed for it."""
    picture, last = draw_tree(tree).inline(), len(tree.merges)
    if not last:
        return picture
    names = ["Start", *map(str, range(1, last + 1)), "End"]
    buttons = "".join(
        radio(i, name, checked=i > last, name=f"Merge {i}" if name.isdigit() else "")
        for i, name in enumerate(names)
    )
    sentences = step_sentences(tree)
    told = "".join(f'<p data-step="{i}">{sentence_html(s)}</p>' for i, s in enumerate(sentences))
    lists = [
        _pair_list("Pairs that a merge can join", tree.candidates(0), won=False),
        *(_pair_list(f"Competing for merge {i + 1}", tree.candidates(i)) for i in range(last)),
        _pair_list("The merges, in order", list(tree.merges), won=False),
    ]
    panels = "".join(f'<div data-step="{i}">{panel}</div>' for i, panel in enumerate(lists))
    return stepper(
        f'<div class="tv-controls"><div class="tv-steps" role="radiogroup" aria-label="Merge">'
        f'{buttons}</div><div class="tv-frames">{told}</div></div>'
        f'<div class="tv-beside">{picture}<div class="tv-frames tv-panel">{panels}</div></div>',
        last + 2,
    )


def step_sentences(tree: MergeTree) -> list[Sentence]:
    """One sentence for the start, one for each merge, and one for the end."""
    return [_opening(tree), *(story.merge_sentence(tree, i) for i in range(len(tree.merges) + 1))]


def _opening(tree: MergeTree) -> Sentence:
    unit, units = "byte", len(tree.data)
    if tree.model.base != "bytes":
        unit, units = "character", len(tree.data.decode())
    start = pieces_of(tree.leaves)
    # A word-end symbol, byte fallback or dropped text would make "one for each" untrue.
    is_one_each = len(start) == len(tree.leaves) == units
    each = f", one for each {unit}" if is_one_each else ""
    return say("The word starts as {}{}: {}.", counted(len(start), "symbol"), each, quote(start))


def _pair_list(title: str, pairs: list[Pair], won: bool = True) -> str:
    shown = pairs[: _MOST_CANDIDATES + 2 * (not won)]
    rows = "".join(
        f'<li class="{"tv-winner" * (won and i == 0)}">'
        f"<span>{sentence_html(story.pair_phrase(pair))}</span><b>{pair.rank:,}</b></li>"
        for i, pair in enumerate(shown)
    )
    heading = f'<p class="tv-heading"><span>{title}</span>{term("rank")}</p>'
    return f'{heading}<ol class="tv-pairs">{rows}</ol>{more_html(len(pairs) - len(shown))}'


def draw_tree(
    tree: MergeTree,
    *,
    dark: bool = False,
    ringed: Symbol | None = None,
    step: int | None = None,
    lettering: Lettering = IN_BROWSER,
) -> Canvas:
    """With `step`, the tree as it is after that many merges. The later merges are faint."""
    last = len(tree.merges) + 1
    now = last if step is None else step
    if 0 < now < last:
        ringed = tree.merges[now - 1].joined
    ends = [*tree.after(len(tree.merges)), *(leaf for leaf in tree.leaves if leaf.id is None)]
    ends.sort(key=lambda symbol: symbol.start)
    places = _lay_out(tree, ends, lettering)
    letters = _letters_over_bytes(tree, places)
    top = _MARGIN + _BOX / 2 + (38 if letters else 0)
    bottom = max(place.row for place in places.values())
    canvas = Canvas(
        max(150 * tree.looked_up, *(place.right for place in places.values())) + _MARGIN,
        top + bottom * _ROW + _BOX / 2 + 18 * (1 + tree.looked_up) + _MARGIN,
        f"Merge tree. {story.headline(tree)}",
        dark,
        lettering,
    )
    if tree.looked_up:  # said in the picture, which may end up alone on a slide
        caveat = "Looked up: no merge ran"
        canvas.add(canvas.caption(canvas.width / 2, canvas.height - _MARGIN - 4, caveat))
    for letter, place in letters:
        bracket = f"M{place.left + 3:.1f} {top - 19}v-5H{place.right - 3:.1f}v5"
        canvas.add(canvas.label(place.x, top - 40, letter), canvas.line(bracket, "muted", 1))

    def y_of(row: int) -> float:
        return top + row * _ROW

    made_at = {merge.joined: i for i, merge in enumerate(tree.merges, 1)}
    used_at = {part: i for i, m in enumerate(tree.merges, 1) for part in (m.left, m.right)}

    def node(symbol: Symbol, row: int, until: int) -> str:
        x, y, size = places[symbol].x, y_of(row), (_box_width(symbol.piece, lettering), _BOX)
        # Colour marks the tokens of the moment: in a still picture, the last ones.
        shown = f'opacity="{int(now < until)}" style="--tv-until:{until}" data-now=""'
        drawn = canvas.box(x, y, size, "panel", "line")
        drawn += canvas.box(x, y, size, colour_of(symbol), "muted", shown)
        if symbol in made_at:
            ring = f'stroke-width="2.5" opacity="{int(symbol == ringed)}" data-new=""'
            drawn += canvas.box(x, y, (size[0] + 5, _BOX + 5), "", "accent", ring)
        return drawn + canvas.label(x, y, symbol.piece)

    def from_step(first: int) -> str:
        return f'opacity="{1 if first <= now else 0.1}" data-from="" style="--tv-from:{first}"'

    for leaf in tree.leaves:
        canvas.add(node(leaf, 0, used_at.get(leaf, last)), attributes=from_step(0))
    for merge in tree.merges:
        place = places[merge.joined]
        meeting = y_of(place.row) - _BOX / 2 - 15
        branches = (
            _branch(places[part].x, y_of(places[part].row) + _BOX / 2, place.x, meeting)
            for part in (merge.left, merge.right)
        )
        rank = f"{merge.rank:,}"
        canvas.add(
            canvas.line(f"{''.join(branches)}v15", "muted"),
            canvas.box(place.x, meeting, (7 * len(rank) + 10, 17), "accent-soft", ""),
            canvas.caption(place.x, meeting, rank, "accent"),
            node(merge.joined, place.row, used_at.get(merge.joined, _FOREVER)),
            attributes=from_step(made_at[merge.joined]),
        )
    for symbol in ends:
        x, drawn = places[symbol].x, []
        if symbol not in made_at:  # it is never merged
            stem = f"M{x:.1f} {top + _BOX / 2}V{y_of(bottom) - _BOX / 2}"
            drawn = [canvas.line(stem, "line")] * bool(bottom) + [node(symbol, bottom, _FOREVER)]
        number = "dropped" if symbol.id is None else str(symbol.id)
        drawn.append(canvas.caption(x, y_of(bottom) + _BOX / 2 + 12, number))
        canvas.add(*drawn, attributes=from_step(last))
    return canvas


def _lay_out(tree: MergeTree, ends: list[Symbol], lettering: Lettering) -> dict[Symbol, _Place]:
    """Each symbol lies under its own leaves, so no two can overlap."""
    widths = [
        max(_box_width(leaf.piece, lettering), 7 * len(str(leaf.id or "dropped")) * (leaf in ends))
        + _GAP
        for leaf in tree.leaves
    ]
    edges = pairwise(accumulate(widths, initial=float(_MARGIN)))
    places = {leaf: _Place(*edge, 0) for leaf, edge in zip(tree.leaves, edges, strict=True)}
    for _, left, right, joined in tree.merges:
        row = max(places[left].row, places[right].row) + 1
        places[joined] = _Place(places[left].left, places[right].right, row)
    bottom = max(place.row for place in places.values())
    for merge in tree.merges:
        if merge.joined in ends:
            places[merge.joined] = places[merge.joined]._replace(row=bottom)
    return places


def _letters_over_bytes(
    tree: MergeTree, places: dict[Symbol, _Place]
) -> list[tuple[Piece, _Place]]:
    """The characters that take several leaves."""
    letters = []
    for start, end in pairwise(tree.start + at for at in byte_offsets(tree.data.decode())):
        under = [places[leaf] for leaf in tree.leaves if start <= leaf.start < end]
        if len(under) > 1:
            letters.append((Piece(tree.word[start:end]), _Place(under[0].left, under[-1].right, 0)))
    return letters


def _box_width(piece: Piece, lettering: Lettering) -> float:
    return max(lettering.label_width(piece) + 14, _NARROWEST)


def _branch(x: float, y: float, to_x: float, to_y: float) -> str:
    """Straight down, then round a corner to the meeting point."""
    turn = min(12, abs(to_x - x)) * (1 if to_x > x else -1)
    return f"M{x:.1f} {y:.1f}V{to_y - 12:.1f}q0 12 {turn:.1f} 12H{to_x:.1f}"

"""Tokenizers in rows under the text, with boundaries lined up so that disagreements stand out."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from html import escape
from itertools import islice
from typing import NamedTuple

from tokenviz.analysis.reading import Reading
from tokenviz.core.tokens import Piece
from tokenviz.views import markup
from tokenviz.views.tokens import (
    chip,
    colour_class,
    label_html,
    mark_meanings,
    stretches,
    token_attributes,
)

_MOST = 500  # characters
# Widths in characters. A block wider than a phone's screen is drawn in sections, which can wrap.
_WIDEST_BLOCK = 32
_WIDEST_SECTION = 24
_MARKS = {
    ">##<": "A token that starts with ## continues a word.",
    '"tv-continued ': "A box with … continues the token before it.",
}


class _AlignedCell(NamedTuple):
    """Positions are counted in half characters, so that an inserted token has room of its own."""

    start: int
    end: int
    tokens: int
    width: int
    html: str
    continued: str  # what to draw where the cell runs on into a later section


# The cells of each tokenizer between two boundaries that all tokenizers share.
_Block = list[list[_AlignedCell]]


class TokenBlock(NamedTuple):
    """A block with no HTML, for a saved figure."""

    text: str
    rows: list[list[Piece]]  # each tokenizer's pieces
    agrees: bool


def token_blocks(readings: Sequence[Reading], most: int) -> tuple[list[TokenBlock], int]:
    """The blocks of at most this many characters, and how many characters they cover."""
    reach = _reach(readings, most)
    remaining = [(token.piece for token in reading.tokens) for reading in readings]
    blocks = []
    for block in _blocks([_cells(reading, reach) for reading in readings]):
        counts = (sum(cell.tokens for cell in row) for row in block)
        rows = [list(islice(own, count)) for own, count in zip(remaining, counts, strict=True)]
        blocks.append(TokenBlock(_source(block, readings[0].text), rows, _agrees(block)))
    return blocks, reach


def aligned_html(readings: Sequence[Reading]) -> str:
    text = readings[0].text
    reach = _reach(readings, _MOST)
    blocks = _blocks([_cells(reading, reach) for reading in readings])
    # Every block carries the row names, because any block may be the first on its line.
    names = ["Text", *(" ".join(reading.name.split()) for reading in readings)]
    label = escape("\n".join(names))
    drawn = "".join(_block_html(block, text, label) for block in blocks)
    sizes = f"--rows:{len(names)};--name-length:{max(map(len, names))}"
    spoken = ", ".join(f"<span>{escape(name)}</span>" for name in names[1:])
    band = (
        f'<div class="tv-band" data-token-list style="{sizes}">'
        f'<p class="tv-names">The rows under the text are: {spoken}</p>{drawn}</div>'
    )
    notes = []
    if differing := sum(not _agrees(block) for block in blocks):
        outlines = "The outline marks" if differing == 1 else f"The {differing:,} outlines mark"
        notes.append(f"{outlines} where the tokenizers split the text differently.")
    elif len(readings) > 1:
        notes.append("The tokenizers all split this text in the same way.")
    if reach < len(text):
        notes.append(f"Only the first {reach:,} of {len(text):,} characters are shown.")
    notes += mark_meanings(drawn)
    notes += (meaning for mark, meaning in _MARKS.items() if mark in drawn)
    return band + markup.note(" ".join(notes))


def _reach(readings: Sequence[Reading], most: int) -> int:
    cut_short = (r.tokens[-1].end if r.tokens else 0 for r in readings if len(r.tokens) < r.count)
    return min(len(readings[0].text), most, *cut_short)


def _cells(reading: Reading, reach: int) -> list[_AlignedCell]:
    """Whether a space joins the word or is left out isn't a disagreement about the word."""
    text, tokens = reading.text, reading.tokens
    cells: list[_AlignedCell] = []
    follows_space = False
    for start, end, members in stretches(text, tokens):
        if not members or (start >= reach and reach < len(text)):
            continue
        if visible := text[start:end].lstrip():
            start = end - len(visible)
        attributes = {i: token_attributes(tokens, range(i, i + 1)) for i in members}
        html = "".join(chip(tokens[i].piece, more=attributes[i]) for i in members)
        last = members[-1]
        colour = colour_class(tokens[last].piece)
        continued = f'<span class="tv-continued {colour}"{attributes[last]}>…</span>'
        width = sum(len(tokens[i].label) + 1 for i in members)
        span = (2 * start, 2 * start + 1) if start == end else (2 * start + 1, 2 * end)
        count = len(members)
        takes_space = visible and follows_space and not tokens[members[0]].piece.data[:1].isspace()
        if cells and (cells[-1].start == span[0] or takes_space):
            before = cells.pop()
            count, width, html = before.tokens + count, before.width + width, before.html + html
        cells.append(_AlignedCell(*span, count, width, html, continued))
        follows_space = [tokens[i].piece.data for i in members] == [b" "]
    return cells


def _blocks(rows: list[list[_AlignedCell]]) -> list[_Block]:
    blocks: list[_Block] = []
    reach = 0
    for cell, row in sorted((cell, row) for row, cells in enumerate(rows) for cell in cells):
        if cell.start >= reach:
            blocks.append([[] for _ in rows])
        blocks[-1][row].append(cell)
        reach = max(reach, cell.end)
    return blocks


def _agrees(block: _Block) -> bool:
    return len({tuple((c.start, c.end, c.tokens) for c in row) for row in block}) == 1


def _width(block: _Block) -> int:
    return max(sum(cell.width for cell in row) for row in block)


def _sections(block: _Block) -> Iterator[_Block]:
    """One unknown token may cover a whole Chinese sentence, which then has no shared boundary."""
    starts = sorted({cell.start for row in block for cell in row})
    end = max(cell.end for row in block for cell in row)
    begun = starts[0]
    if _width(block) > _WIDEST_BLOCK:
        for start, following in zip(starts[1:], [*starts[2:], end], strict=False):
            if _width(_between(block, begun, following)) > _WIDEST_SECTION:
                yield _between(block, begun, start)
                begun = start
    yield _between(block, begun, end)


def _between(block: _Block, start: int, end: int) -> _Block:
    def clipped(cell: _AlignedCell) -> _AlignedCell:
        if cell.start < start:
            cell = cell._replace(start=start, width=2, html=cell.continued)
        return cell._replace(end=min(cell.end, end))

    return [[clipped(c) for c in row if c.start < end and start < c.end] for row in block]


def _block_html(block: _Block, text: str, names: str) -> str:
    sections = list(_sections(block))
    drawn = []
    for number, section in enumerate(sections):
        classes = ["tv-block"]
        if not _agrees(block):
            classes.append("tv-differs")
        if number > 0:
            classes.append("tv-open-left")
        if number < len(sections) - 1:
            classes.append("tv-open-right")
        drawn.append(
            f'<div class="{" ".join(classes)}" data-names="{names}">'
            f"{_source_html(section, text)}{_cells_html(section)}</div>"
        )
    return "".join(drawn)


def _source(section: _Block, text: str) -> str:
    cells = [cell for row in section for cell in row]
    return text[min(c.start for c in cells) // 2 : max(c.end for c in cells) // 2]


def _source_html(section: _Block, text: str) -> str:
    source = _source(section, text)
    html = markup.running_text(source) if source.strip() else label_html(source)
    columns = len({cell.start for row in section for cell in row})
    return f'<span class="tv-source" dir="auto" style="--columns:{columns}">{html}</span>'


def _cells_html(section: _Block) -> str:
    starts = sorted({cell.start for row in section for cell in row})
    cells = []
    for owner, row in enumerate(section):
        for cell in row:
            left, right = bisect_left(starts, cell.start) + 1, bisect_left(starts, cell.end) + 1
            area = f"{owner + 2}/{left}/auto/{right}"
            cells.append(f'<span data-owner="{owner}" style="grid-area:{area}">{cell.html}</span>')
    return "".join(cells)

"""Figures of a text's tokens, with one tokenizer or with several."""

from collections.abc import Iterator, Sequence

from tokenviz.analysis.reading import Reading
from tokenviz.core.errors import InputError
from tokenviz.core.labels import label
from tokenviz.core.prose import counted, quote_text
from tokenviz.core.tokens import Encoding, Span, Token
from tokenviz.views.figures.layout import END, MIDDLE, START, Box, column, line_breaks, row
from tokenviz.views.figures.reading import has_counts, reading
from tokenviz.views.figures.sheet import BODY, GAP, PANEL_PADDING, WIDTH, Figure, Sheet
from tokenviz.views.tokenize.aligned import TokenBlock, token_blocks
from tokenviz.views.tokens import COUNTS_KEY

MOST_TOKENS = 300
_MOST_ALIGNED = 200  # characters
_VIEWS = ("chips", "reading")


def encoding_figure(
    sheet: Sheet, encoding: Encoding, view: str = "chips", most: int = MOST_TOKENS
) -> Figure:
    if view not in _VIEWS:
        raise InputError(f'The view must be "chips" or "reading", not {view!r}.')
    text, tokens = encoding.text, encoding.tokens
    summary = f"{counted(len(text), 'character')}, {counted(len(tokens), 'token')}"
    body = _body(sheet, text, tokens[:most], len(tokens), encoding.dropped, WIDTH, view == "chips")
    notes = sheet.notes(_notes(text, tokens[:most], len(tokens)))
    content = column([sheet.text(summary, BODY, "muted", "bold"), body, notes], GAP)
    return Figure(content, f"{quote_text(text)}: {summary}.")


def readings_figure(sheet: Sheet, readings: Sequence[Reading], view: str) -> Figure:
    """What the Tokenize page shows. `view` is "aligned", "reading" or "chips"."""
    description = f"{quote_text(readings[0].text)} with {', '.join(map(_title, readings))}."
    if view == "aligned":
        return Figure(_aligned(sheet, readings), description)
    room, contents = WIDTH - 2 * PANEL_PADDING, []
    for one in readings:
        chips = view == "chips"
        body = _body(sheet, one.text, one.tokens, one.count, one.dropped, room, chips, one.has_ids)
        contents.append(column([sheet.sentence(_title(one), room, BODY, style="bold"), body], 10))
    notes = dict.fromkeys(note for r in readings for note in _notes(r.text, r.tokens, r.count))
    width = max(content.width for content in contents) + 2 * PANEL_PADDING
    panels = [sheet.panel(content, width) for content in contents]
    return Figure(column([*panels, sheet.notes(notes)], GAP), description)


def _title(one: Reading) -> str:
    return f"{one.name}: {counted(one.count, 'token')}"


def _body(
    sheet: Sheet,
    text: str,
    tokens: Sequence[Token],
    total: int,
    dropped: Sequence[Span],
    room: float,
    chips: bool,
    ids: bool = True,
) -> Box:
    """A short text is drawn larger than a long one."""
    shown = tokens[:MOST_TOKENS]
    if len(shown) < total:
        text = text[: max((token.end for token in shown), default=0)]
    text_size = 52 if len(text) <= 40 else 40 if len(text) <= 300 else 30
    coloured = reading(sheet, text, shown, room, text_size, dropped=dropped)
    if not chips:
        return coloured
    size = 52 if len(shown) <= 12 else 40 if len(shown) <= 60 else 30
    boxes = sheet.chips([token.piece for token in shown], size * 0.75)
    if ids:
        pairs = zip(boxes, shown, strict=True)
        boxes = [sheet.captioned(box, str(token.id), max(size * 0.42, 16)) for box, token in pairs]
    return column([coloured, sheet.split(boxes, room)], size * 0.6)


def _notes(text: str, tokens: Sequence[Token], total: int) -> Iterator[str]:
    shown = tokens[:MOST_TOKENS]
    if has_counts(text, shown):
        yield COUNTS_KEY
    if len(shown) < total:
        yield f"Only the first {len(shown):,} of {total:,} tokens are shown."


def _aligned(sheet: Sheet, readings: Sequence[Reading]) -> Box:
    """A row for each tokenizer under the text, with an outline wherever they disagree."""
    names = [sheet.text("Text", 22, "muted")]
    names += [sheet.sentence(_title(one), 330, 22, style="bold") for one in readings]
    names_width = max(name.width for name in names)
    room = WIDTH - names_width - GAP
    blocks, reach = token_blocks(readings, _MOST_ALIGNED)
    cells = [_block_cells(sheet, block, room - 20) for block in blocks]
    widths = [max(cell.width for cell in own) + 14 for own in cells]
    bands = []
    for line in line_breaks(widths, room, 6):
        heights = [max(c.height for c in own) for own in zip(names, *cells[line], strict=True)]
        stacks = []
        for block, own, width in zip(blocks[line], cells[line], widths[line], strict=True):
            stack = _stack(own, width, heights, MIDDLE)
            stacks.append(stack if block.agrees else sheet.framed(stack, "", 10, "accent"))
        bands.append(row([_stack(names, names_width, heights, END), row(stacks, 6)], GAP, START))
    notes = []
    if not all(block.agrees for block in blocks):
        notes.append("An outline marks where the tokenizers split the text differently.")
    if reach < len(readings[0].text):
        notes.append(f"Only the first {reach:,} of {len(readings[0].text):,} characters are shown.")
    return column([*bands, sheet.notes(notes)], GAP * 1.4)


def _block_cells(sheet: Sheet, block: TokenBlock, room: float) -> list[Box]:
    source = " ".join(block.text.split()) or label(block.text)
    rows = (sheet.split((sheet.chip(piece, 26) for piece in own), room) for own in block.rows)
    return [sheet.text(source, 28).within(room), *rows]


def _stack(cells: Sequence[Box], width: float, heights: Sequence[float], across: float) -> Box:
    placed = zip(cells, heights, strict=True)
    return column((cell.placed(width, h, across) for cell, h in placed), 10).padded(0, 8)

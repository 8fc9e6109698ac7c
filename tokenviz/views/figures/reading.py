"""The reading view: the text itself, coloured by token, with its shaping and its order intact."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import regex

from tokenviz.core import labels
from tokenviz.core.labels import Part
from tokenviz.core.tokens import Kind, Span, Token
from tokenviz.views.figures.layout import END, MIDDLE, START, Box, column, line_breaks, row
from tokenviz.views.figures.sheet import Sheet, fill_of
from tokenviz.views.figures.text import direction
from tokenviz.views.figures.text.estimates import is_alphabetic
from tokenviz.views.figures.text.typesetter import Style
from tokenviz.views.palette import MUTED
from tokenviz.views.tokens import stretches

_HEIGHT, _COUNT_SIZE = 1.55, 0.45  # in ems
_HIDDEN = regex.compile(r"(?:(?![ \t])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}])+")
_JOINS_NEXT = regex.compile(r"\p{JT=D}\p{Mn}*$")
_JOINS_PREVIOUS = regex.compile(r"[\p{JT=D}\p{JT=R}]")
_LAM, _ALEF = regex.compile(r"ل\p{Mn}*$"), regex.compile(r"[اأإآ]\p{Mn}*")
_JOINER = "\u200d"


@dataclass
class _Cell:
    """Part of a token's text that has one direction. Most tokens are one cell."""

    text: str
    is_mark: bool
    fill: str
    level: int = 0
    opens: bool = False  # whether a token starts here
    count: int = 1  # how many tokens hide in it
    ringed: bool = False
    # The ems of a shared Arabic letter that are coloured here and drawn by the cell before,
    # and the reverse.
    borrowed: float = 0
    lent: float = 0


def has_counts(text: str, tokens: Sequence[Token]) -> bool:
    return any(len(stretch.tokens) > 1 for stretch in stretches(text, tokens))


def reading(
    sheet: Sheet,
    text: str,
    tokens: Sequence[Token],
    room: float,
    size: float,
    *,
    dropped: Sequence[Span] = (),
    ringed: Collection[Token] = (),
    style: Style = "sans",
) -> Box:
    """In the style "mono", letters keep their positions when the tokens change."""
    lines: list[tuple[Box, float]] = []
    headroom = size * _COUNT_SIZE * 1.3 * has_counts(text, tokens)
    for paragraph in _paragraphs(text, tokens, dropped, ringed):
        right_to_left = direction.starts_right_to_left(_letters(paragraph))
        cells = _by_direction(paragraph, right_to_left)
        _join_letters(sheet, cells)
        drawn = [(cell, _lettered(sheet, cell, size, style)) for cell in cells]
        for line in _lines(drawn, room):
            ordered = direction.left_to_right([(cell.level, (cell, box)) for cell, box in line])
            box = _line(sheet, ordered, size, headroom).within(room)
            lines.append((box, END if right_to_left else START))
    width = max(box.width for box, _ in lines)
    return column((box.placed(width, across=side) for box, side in lines), size * 0.18)


def _paragraphs(
    text: str, tokens: Sequence[Token], dropped: Sequence[Span], ringed: Collection[Token]
) -> list[list[_Cell]]:
    paragraphs: list[list[_Cell]] = [[]]
    for start, end, members in stretches(text, tokens):
        held = [tokens[i] for i in members]
        if held:
            unknown = [token for token in held if token.piece.kind is Kind.UNKNOWN]
            fill = fill_of((unknown or held)[0].piece)
        else:
            fill = "stripes" if any(a < end and start < b for a, b in dropped) else ""
        inserted = [part for token in held for part in token.piece.label_parts]
        is_new = any(token in ringed for token in held)
        for index, part in enumerate(_parts(text[start:end]) if start < end else inserted):
            ends_line = part == Part(labels.mark_for("\n"), True)
            cell = _Cell(*part, fill, ringed=is_new)
            if held and index == 0:
                cell.opens, cell.count = True, len(held)
            if held or not ends_line:
                paragraphs[-1].append(cell)
            if ends_line and start < end:
                paragraphs.append([])
    return paragraphs if paragraphs[-1] or len(paragraphs) == 1 else paragraphs[:-1]


def _parts(text: str) -> Iterator[Part]:
    graphemes = regex.findall(r"\X", text)
    for is_hidden, same in groupby(graphemes, lambda one: bool(_HIDDEN.fullmatch(one))):
        joined = "".join(same)
        if is_hidden:
            yield from labels.label_parts(joined.encode())
        else:  # One token can hold many words, and a line can break between them.
            yield from map(Part, regex.findall(r" *[^ ]{1,40}\p{M}*| +", joined.expandtabs(4)))


def _letters(cells: Sequence[_Cell]) -> str:
    """The text that decides the directions. Our marks have no direction of their own."""
    return "".join("*" if cell.is_mark else cell.text for cell in cells)


def _by_direction(cells: Sequence[_Cell], right_to_left: bool) -> list[_Cell]:
    levels = iter(direction.levels(_letters(cells), right_to_left))
    divided = []
    for cell in cells:
        characters = [cell.text] if cell.is_mark else cell.text
        groups = groupby(zip(characters, levels, strict=False), lambda pair: pair[1])
        for index, (level, same) in enumerate(groups):
            text = "".join(character for character, _ in same)
            part = _Cell(text, cell.is_mark, cell.fill, level, ringed=cell.ringed)
            if index == 0:
                part.opens, part.count = cell.opens, cell.count
            divided.append(part)
    return divided


def _join_letters(sheet: Sheet, cells: Sequence[_Cell]) -> None:
    """Each cell is shaped alone, so Arabic letters must be told that they have a neighbour."""
    for before, after in pairwise(cells):
        if _LAM.search(before.text) and (alef := _ALEF.match(after.text)):
            # These two letters are always written as one shape. Each token colours half of it.
            before.text, after.text = before.text + alef[0], after.text[alef.end() :]
            before.lent = after.borrowed = sheet.text("لا", 1).width / 2
        elif _JOINS_NEXT.search(before.text) and _JOINS_PREVIOUS.match(after.text):
            before.text, after.text = before.text + _JOINER, _JOINER + after.text


def _lettered(sheet: Sheet, cell: _Cell, size: float, style: Style) -> Box:
    if cell.is_mark:
        box = sheet.text(cell.text, size * 0.7, "muted", "mono").padded(size * 0.08, 0)
    else:
        fill = sheet.paint("text" if cell.fill else "muted")
        box = sheet.typesetter.write(cell.text, size, fill, style, cell.level)
        if style == "sans" and cell.text and cell.fill and all(map(is_alphabetic, cell.text)):
            box = box.padded(size * 0.06, 0)  # or a token's edge would touch a narrow letter
    shared = (cell.borrowed - cell.lent) * size
    box = Box(box.width + shared, box.height, box.at(-cell.lent * size, 0))
    can_spread = cell.count > 1 and cell.level != 1
    count_width = len(str(cell.count)) * size * _COUNT_SIZE * 0.8 * can_spread
    return box.placed(count_width, size * _HEIGHT, MIDDLE)


def _lines(drawn: list[tuple[_Cell, Box]], room: float) -> Iterator[list[tuple[_Cell, Box]]]:
    """Break at spaces. A word that is longer than a line, as in Chinese, breaks at any token."""
    words: list[list[tuple[_Cell, Box]]] = []
    previous = " "
    for cell, box in drawn:
        if not words or cell.text.startswith(" ") or previous.endswith(" "):
            words.append([])
        words[-1].append((cell, box))
        previous = cell.text
    units = []
    for word in words:
        fits = sum(box.width for _, box in word) <= room
        units += [word] if fits else [[item] for item in word]
    for line in line_breaks([sum(box.width for _, box in unit) for unit in units], room):
        yield [item for unit in units[line] for item in unit]


def _line(sheet: Sheet, cells: Sequence[tuple[_Cell, Box]], size: float, headroom: float) -> Box:
    """All backgrounds are drawn first, because a letter may reach into its neighbour's cell."""
    height, x = size * _HEIGHT, 0.0
    under, over = [], []
    fill_before = ""
    for cell, box in cells:
        seam = 3 if cell.fill == fill_before else 1.5  # the edge matters more within one colour
        fill_before = cell.fill
        if cell.fill:
            under.append(sheet.rectangle(box.width + 0.4, height, cell.fill).at(x, headroom))
        if cell.opens:
            edge = x + box.width - seam if cell.level == 1 else x
            over.append(sheet.rectangle(seam, height, MUTED).at(edge, headroom))
        if cell.count > 1:
            count = sheet.text(str(cell.count), size * _COUNT_SIZE, "muted", "bold")
            over.append(count.at(x + (box.width - count.width) / 2, headroom - count.height))
        x += box.width
    x = 0
    for is_ringed, same in groupby(cells, lambda item: item[0].ringed):
        width = sum(box.width for _, box in same)
        if is_ringed:
            over.append(sheet.rectangle(width, height, "", 4, "accent").at(x, headroom))
        x += width
    letters = row(box for _, box in cells).at(0, headroom)
    return Box(x, height + headroom, "".join([*under, *over, letters]))

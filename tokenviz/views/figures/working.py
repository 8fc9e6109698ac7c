"""A figure of the working behind a step."""

from tokenviz.core.prose import say
from tokenviz.training.working.base import CorpusPassage, Working
from tokenviz.views.figures.layout import END, START, Box, column, row, table
from tokenviz.views.figures.sheet import BODY, GAP, PANEL_PADDING, SMALL, WIDTH, Figure, Sheet
from tokenviz.views.replay.working.parts import Cell, Equation, SumTable, Tokens, WorkingStage
from tokenviz.views.replay.working.wording import passage_parts, write_out

_ROOM = WIDTH - 2 * PANEL_PADDING
_CELL = 22


def working_figure(sheet: Sheet, working: Working) -> Figure:
    title, stages = write_out(working)
    heading = say("Step {}: {}.", working.step, title)
    numbers = [f"{at}. " if stages[1:] else "" for at in range(1, len(stages) + 1)]
    drawn = [_stage(sheet, number, stage) for number, stage in zip(numbers, stages, strict=True)]
    width = max(box.width for box in drawn) + 2 * PANEL_PADDING
    panels = [sheet.panel(box, width) for box in drawn]
    return Figure(column([sheet.sentence(heading), *panels], 14), str(heading))


def _stage(sheet: Sheet, number: str, stage: WorkingStage) -> Box:
    boxes = [sheet.sentence(say(number) + stage.instruction, _ROOM, _CELL)]
    for part in stage.content:
        if isinstance(part, SumTable):
            boxes.append(_table(sheet, part))
        elif isinstance(part, Equation):
            result = sheet.text(part.result, BODY, "accent", "bold")
            left = sheet.sentence(part.left + say(" ="), _ROOM - result.width - GAP, BODY)
            boxes.append(row([left, result], 8, END))
        else:
            boxes.append(sheet.notes([part], _ROOM))
    return column(boxes, 10)


def _table(sheet: Sheet, sums: SumTable) -> Box:
    cells = [[sheet.text(heading or " ", SMALL, "muted") for heading in sums.headings]]
    for one in sums.rows:
        colour = "muted" if one.is_faint else "text"
        boxes = [_cell(sheet, cell, colour if at else "text") for at, cell in enumerate(one.cells)]
        figure, colour = str(one.cells[sums.figures]) or " ", "accent" if one.is_total else colour
        boxes[sums.figures] = sheet.text(figure, _CELL, colour, "sans" if one.is_faint else "bold")
        cells.append(boxes)
    aligns = [END if at == sums.figures else START for at in range(len(sums.headings))]
    head, *lines = table(cells, aligns, 28)
    boxes = [head]
    for one, line in zip(sums.rows, lines, strict=True):
        if one.opens_group:
            boxes.append(sheet.rectangle(head.width, 1.2, "muted" if one.is_total else "line"))
        boxes.append(line)
    return column(boxes, 6).within(_ROOM)


def _cell(sheet: Sheet, cell: Cell, colour: str) -> Box:
    if isinstance(cell, Tokens):
        chips = [sheet.chip(p, SMALL, ringed=i in cell.ringed) for i, p in enumerate(cell.pieces)]
        dots = [sheet.text("…", _CELL, "muted")]
        return row([*dots * cell.cut_before, *chips, *dots * cell.cut_after], 7)
    if isinstance(cell, CorpusPassage):
        return sheet.text("".join(passage_parts(cell)), SMALL, "muted")
    if isinstance(cell, str):
        return sheet.text(cell or " ", _CELL, colour)
    return sheet.sentence(cell, _ROOM, _CELL, colour)

"""Each kind of working in words and tables, and as plain text."""

from collections.abc import Callable, Iterator
from typing import Any

from tokenviz.core.labels import label
from tokenviz.training.working.base import CorpusPassage, Working
from tokenviz.training.working.pairs import LengthWorking, PairWorking
from tokenviz.training.working.probabilities import EmWorking, LossWorking, SeedWorking
from tokenviz.training.working.removals import EstimateWorking, RemovalWorking
from tokenviz.views.replay.working import pairs, probabilities, removals
from tokenviz.views.replay.working.parts import Cell, Equation, SumTable, Tokens, WrittenWorking

_WRITERS: dict[type, Callable[[Any], WrittenWorking]] = {
    PairWorking: pairs.pair,
    LengthWorking: pairs.length,
    SeedWorking: probabilities.seed,
    LossWorking: probabilities.corpus_loss,
    EmWorking: probabilities.em_pass,
    RemovalWorking: removals.exact,
    EstimateWorking: removals.estimate,
}


def write_out(working: Working) -> WrittenWorking:
    return _WRITERS[type(working)](working)


def plain_text(working: Working) -> str:
    title, stages = write_out(working)
    lines = [f"Step {working.step:,}: {title}."]
    for instruction, content in stages:
        lines += ["", str(instruction)]
        for part in content:
            if isinstance(part, SumTable):
                lines += _table_lines(part)
            else:
                lines.append(
                    f"  {part.left} = {part.result}" if isinstance(part, Equation) else str(part)
                )
    return "\n".join(lines)


def passage_parts(passage: CorpusPassage) -> list[str]:
    """Its spaces stay spaces, and anything else that is invisible gets a mark."""
    return [" ".join(map(label, part.split(" "))) for part in passage]


def _table_lines(table: SumTable) -> Iterator[str]:
    rows = [table.headings, *([_cell_text(cell) for cell in row.cells] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for cells in rows:
        padded = [cell.ljust(width) for cell, width in zip(cells, widths, strict=True)]
        padded[table.figures] = cells[table.figures].rjust(widths[table.figures])
        yield ("  " + "  ".join(padded)).rstrip()


def _cell_text(cell: Cell) -> str:
    if isinstance(cell, Tokens):
        labels = [
            f"[{p.label}]" if i in cell.ringed else p.label for i, p in enumerate(cell.pieces)
        ]
        return " ".join([*["…"] * cell.cut_before, *labels, *["…"] * cell.cut_after])
    return "".join(passage_parts(cell)) if isinstance(cell, CorpusPassage) else str(cell)

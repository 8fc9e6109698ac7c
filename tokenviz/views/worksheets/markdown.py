"""A worksheet or a key as pandoc's Markdown, using only characters that pdfLaTeX can set."""

import re
from textwrap import indent

from tokenviz.analysis.worksheets.sheet import Handout
from tokenviz.core.prose import Quote, Sentence
from tokenviz.views.replay.working.parts import Cell, Equation, SumTable, Tokens
from tokenviz.views.worksheets.content import Content, document

_BLANK = r"\_" * 30
_RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED, "-0123456789")


def markdown(handout: Handout) -> str:
    title, is_key, opening, parts, closing = document(handout)
    blocks = [f"# {title}", *([] if is_key else [f"Name: {_BLANK}"]), *map(_block, opening)]
    for number, (task, answer, working) in enumerate(parts, 1):
        blocks.append(f"{number}.  {_inline(task)}")
        result = f"**Answer:** {_inline(answer)}" if answer else f"Answer: {_BLANK}"
        blocks += [indent(block, "    ") for block in (result, *map(_block, working))]
    blocks += [_inline(closing)] if closing else []
    text = "\n\n".join(blocks).replace("−", "$-$") + "\n"
    return re.sub(f"[{_RAISED}]+", lambda power: f"^{power[0].translate(_LOWERED)}^", text)


def _block(content: Content) -> str:
    if isinstance(content, Equation):
        return f"{_inline(content.left)} = **{content.result}**"
    return _table(content) if isinstance(content, SumTable) else _inline(content)


def _table(table: SumTable) -> str:
    rows = [table.headings, *([_inline(cell) for cell in row.cells] for row in table.rows)]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    # Pandoc sizes the columns of a wide table by the lengths of these rules.
    rules = ["-" * (w - 1) + (":" if at == table.figures else "-") for at, w in enumerate(widths)]
    rows.insert(1, rules)
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _inline(cell: Cell) -> str:
    if isinstance(cell, Tokens):
        codes = (f"`{piece.label}`" for piece in cell.pieces)
        return " ".join(f"**{code}**" if i in cell.ringed else code for i, code in enumerate(codes))
    if isinstance(cell, Sentence):
        return "".join(_quoted(p) if isinstance(p, Quote) else _inline(str(p)) for p in cell.parts)
    return str(cell).replace("#", r"\#")


def _quoted(quote: Quote) -> str:
    return str(quote) if quote.is_text else _inline(Tokens(quote.pieces))

"""A working as HTML, for the player's panel and for a notebook."""

from html import escape

from tokenviz.core.prose import TERM, Quote, Sentence, shortened
from tokenviz.core.tokens import Piece
from tokenviz.training.working.base import CorpusPassage, Working
from tokenviz.views import assets
from tokenviz.views.glossary import term
from tokenviz.views.replay.working.parts import (
    Cell,
    Equation,
    SumTable,
    TableRow,
    Tokens,
    WorkingStage,
)
from tokenviz.views.replay.working.wording import passage_parts, write_out
from tokenviz.views.sentences import text_html
from tokenviz.views.tokens import chip


def working_html(working: Working) -> str:
    title, stages = write_out(working)
    body = "".join(map(_stage, stages))
    heading = f"<b>Step {working.step:,}:</b> {sentence_html(title)}."
    return (
        f'<div class="tvw" data-indexes="{",".join(map(str, working.indexes))}">'
        f'<p class="tvw-title">{heading}</p><ol class="tvw-stages">{body}</ol></div>'
    )


def notebook_html(working: Working) -> str:
    return assets.fragment(working_html(working), "replay/working/working.css")


def content_html(part: SumTable | Equation | Sentence) -> str:
    if isinstance(part, SumTable):
        return _table(part)
    if isinstance(part, Equation):
        return f'<p class="tvw-equation">{sentence_html(part.left)} = <b>{part.result}</b></p>'
    return f'<p class="tvw-remark">{sentence_html(part)}</p>'


def _stage(stage: WorkingStage) -> str:
    content = "".join(map(content_html, stage.content))
    return f"<li><div><p>{sentence_html(stage.instruction)}</p>{content}</div></li>"


def _table(table: SumTable) -> str:
    def cells(name: str, contents: list[str]) -> str:
        classes = {table.figures: ' class="tvw-figure"'}
        return "".join(f"<{name}{classes.get(i, '')}>{c}</{name}>" for i, c in enumerate(contents))

    def row(row: TableRow) -> str:
        flags = {"tvw-opens": row.opens_group, "tvw-faint": row.is_faint, "tvw-total": row.is_total}
        classes = " ".join(name for name, is_set in flags.items() if is_set)
        return f'<tr class="{classes}">{cells("td", [_cell(cell) for cell in row.cells])}</tr>'

    head, body = cells("th", list(table.headings)), "".join(map(row, table.rows))
    return (
        f'<div class="tvw-table" tabindex="0"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )


def _cell(cell: Cell) -> str:
    if isinstance(cell, Tokens):
        chips = [
            f'<u class="tvw-ring">{_chip(piece)}</u>' if at in cell.ringed else _chip(piece)
            for at, piece in enumerate(cell.pieces)
        ]
        return " ".join([*["…"] * cell.cut_before, *chips, *["…"] * cell.cut_after])
    if isinstance(cell, CorpusPassage):
        before, word, after = map(escape, passage_parts(cell))
        return f'<bdi class="tvw-passage">{before}<b>{word}</b>{after}</bdi>'
    return escape(cell) if isinstance(cell, str) else sentence_html(cell)


def sentence_html(sentence: Sentence) -> str:
    """The template is our own text, so only its values need escaping."""
    template = TERM.sub(lambda m: term(m["term"] or m["shown"], m["shown"]), sentence.template)
    html, *rest = template.split("{}")
    for slot, words in zip(sentence.slots, rest, strict=True):
        if isinstance(slot, Quote):
            html += " ".join(text_html(p.data) if slot.is_text else _chip(p) for p in slot.pieces)
        elif isinstance(slot, Piece):
            html += _chip(slot)
        else:
            html += f"{slot:,}" if isinstance(slot, int) else escape(str(slot))
        html += words
    return html


def _chip(piece: Piece) -> str:
    return chip(shortened(piece))

"""One frame as plain HTML, for hosts that run no scripts. The player replaces it where they do.

GitHub and untrusted notebooks remove styles too, so the tags alone must make the frame readable.
"""

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

from tokenviz.api.run import Run
from tokenviz.core.prose import counted
from tokenviz.core.tokens import Piece
from tokenviz.views import markup
from tokenviz.views.glossary import term
from tokenviz.views.replay.data import Json
from tokenviz.views.replay.labels import colour, label
from tokenviz.views.replay.steps import step_record
from tokenviz.views.replay.steps.candidates import CandidateBar
from tokenviz.views.replay.steps.record import StepRecord
from tokenviz.views.replay.wire import fill, written
from tokenviz.views.tokens import reading_html

_MOST_TOKENS = 500
_BAR_BLOCKS = 12
_NOTE = (
    '<p class="tv-note">This is a still frame. To step through the training, open it where '
    "scripts run: in Jupyter, run the cell or trust the notebook.</p>"
)


def still(record: StepRecord[Any], sample: str) -> str:
    run, candidates = record.run, record.candidates()
    rows = "".join(map(_bar, candidates.bars(partial(_html, run))))
    body = f'<table><tbody class="tvp-rows">{rows}</tbody></table>' if rows else ""
    if candidates.note:
        body += f'<p class="tv-note">{written(candidates.note, _token, escape, term)}</p>'
    panels = _sample(run, sample, record.step) + _panel(_html(run, candidates.board.title), body)
    return _sentence(record) + markup.side_by_side(panels, kind="tvp-still") + _NOTE


def pair_still(runs: tuple[Run, Run], content: Json, sample: str, position: int) -> str:
    parting, lanes = "", ""
    for run, lane in zip(runs, content["lanes"], strict=True):
        replay, step = lane["replay"], lane["steps"][position]
        template, *values = lane["parting"]
        parting += _html(run, replay["templates"][template], values)
        heading = f"{escape(replay['name'])}: {run.vocab_sizes[step]:,} entries"
        lanes += _panel(heading, _sentence(step_record(run, step)) + _sample(run, sample, step))
    return markup.sentence(parting) + markup.side_by_side(lanes, kind="tvp-still") + _NOTE


def _token(piece: Piece) -> str:
    classes = f"tv-chip tv-label tv-{colour(piece)}"
    return f'<code class="{classes}">{escape(label(piece))}</code>'


def _html(run: Run, template: str, values: Sequence[Any] = ()) -> str:
    return fill(template, values, lambda index: _token(run.pieces[index]), escape, term)


def _sentence(record: StepRecord[Any]) -> str:
    return f'<p class="tv-sentence">{written(record.sentence(), _token, escape, term)}</p>'


def _panel(heading: str, body: str) -> str:
    return markup.panel(f"<b>{heading}</b>", body)


def _sample(run: Run, sample: str, step: int) -> str:
    encoding = run.at(step).encode(sample)
    drawn = reading_html(sample, encoding.tokens, dropped=encoding.dropped, most=_MOST_TOKENS)
    labels = (escape(label(token.piece)) for token in encoding.tokens[:_MOST_TOKENS])
    split = " | ".join(f"<code>{text}</code>" for text in labels)
    heading = f"Sample text: {counted(len(encoding), 'token')}"
    return _panel(heading, f'{drawn}<p class="tv-plain">{split}</p>')


def _bar(bar: CandidateBar) -> str:
    blocks = "█" * round(_BAR_BLOCKS * bar.share)
    drawn = f'<i style="width:{bar.share:.0%}"></i>{markup.unstyled_only(blocks)}'
    cells = {"what": bar.what, "bar": drawn, "figure": bar.figure, "detail": bar.detail}
    row = "".join(f'<td class="tvp-{name}">{html}</td>' for name, html in cells.items())
    return (
        f'<tr class="tvp-row" data-mark="{bar.mark}">{row}<td class="tvp-tag">{bar.tag}</td></tr>'
    )

"""Several tokenizers on one text: their counts, and their tokens one under another."""

from collections.abc import Sequence
from html import escape

from tokenviz.analysis.reading import Reading
from tokenviz.core.prose import counted, listed
from tokenviz.views import markup
from tokenviz.views.glossary import term
from tokenviz.views.tokens import (
    chip,
    counts_note,
    hex_text,
    label_html,
    partial_note,
    reading_html,
    token_attributes,
)

STYLES = ("tokenize/readings.css",)
_MOST = 600  # tokens drawn for each tokenizer
_MOST_BYTES = 24  # shown under a chip
_CONTEXT = 8  # characters shown on each side of a change


def summary_html(readings: Sequence[Reading]) -> str:
    """A row of counts for each tokenizer."""
    most = max(reading.count for reading in readings) or 1
    headings = "Tokenizer", term("token", "Tokens"), "Characters per token", "Text after decoding"
    rows = (
        (
            escape(r.name),
            f'<span class="tv-counted"><b>{r.count:,}</b>{markup.bar(r.count / most)}</span>',
            f"{len(r.text) / r.count:.2f}" if r.count else "–",
            _round_trip(r),
        )
        for r in readings
    )
    return markup.table(headings, rows, "tv-summary")


def sentence_html(readings: Sequence[Reading]) -> str:
    text = readings[0].text
    size = f"{counted(len(text), 'character')} ({counted(len(text.encode()), 'byte')})"
    verb = "becomes" if len(text) == 1 else "become"
    # Losing text is an easy way to need few tokens, so those that do aren't ranked.
    whole = [r for r in readings if not r.unknown and not r.dropped] or readings[:1]
    fewest, most = min(whole, key=lambda r: r.count), max(whole, key=lambda r: r.count)
    result = f"<b>{counted(fewest.count, 'token')}</b> with {escape(fewest.name)}"
    if most.count > fewest.count:
        result += f", and <b>{most.count:,}</b> with {escape(most.name)}"
    sentence = f"{size} {verb} {result}."
    if losing := [r.name for r in readings if r.unknown or r.dropped]:
        lose = "loses" if len(losing) == 1 else "lose"
        sentence += f" {escape(str(listed(losing)))} {lose} part of the text."
    return f'<p class="tv-sentence">{sentence}</p>'


def panels_html(readings: Sequence[Reading], *, chips: bool) -> str:
    """For each tokenizer, the coloured text, and under it the ids or the chips."""
    panels = []
    for owner, reading in enumerate(readings):
        tokens = reading.tokens[:_MOST]
        text = reading.text if len(tokens) == reading.count else reading.text[: _reach(reading)]
        body = reading_html(text, tokens, dropped=reading.dropped)
        if chips:
            body += _chips(reading)
        elif reading.has_ids:
            body += _ids(reading)
        panels.append(
            f'<section class="tv-panel" data-owner="{owner}"><h2 class="tv-heading">'
            f"{escape(reading.name)}</h2>{body}{partial_note(len(tokens), reading.count)}</section>"
        )
    drawn = "".join(panels)
    return markup.side_by_side(drawn, kind="tv-readings") + counts_note(drawn)


def _reach(reading: Reading) -> int:
    return max((token.end for token in reading.tokens[:_MOST]), default=0)


def _ids(reading: Reading) -> str:
    tokens = reading.tokens[:_MOST]
    ids = " ".join(
        f"<span{token_attributes(tokens, range(i, i + 1))}>{token.id}</span>"
        for i, token in enumerate(tokens)
    )
    return f'<p class="tv-ids" data-token-list>{term("id", "ids")} {ids}</p>'


def _chips(reading: Reading) -> str:
    tokens = reading.tokens[:_MOST]
    boxes = []
    for i, token in enumerate(tokens):
        token_id = token.id if reading.has_ids else None
        box = chip(token.piece, token_id, token_attributes(tokens, range(i, i + 1)))
        data = hex_text(token.piece.data, _MOST_BYTES)
        boxes.append(f'<span class="tv-captioned">{box}<small>{data}</small></span>')
    return f'<div class="tv-chips">{"".join(boxes)}</div>'


def _round_trip(reading: Reading) -> str:
    if reading.round_trips:
        return '<span class="tv-good">✓ unchanged</span>'
    before = reading.text
    after = reading.decoded.decode(errors="ignore")
    differences = (i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b)
    at = next(differences, min(len(before), len(after)))
    word_start = before.rfind(" ", 0, at) + 1
    start = max(word_start, at - _CONTEXT)
    was, now = (_excerpt(text, start, at) for text in (before, after))
    lost = f", with {counted(reading.unknown, 'unknown token')}" if reading.unknown else ""
    lost += ", and some text was dropped" if reading.dropped else ""
    return (
        f'<span class="tv-bad">✗ changed{lost}.</span> The first change: '
        f'<span class="tv-label">{was}</span> → <span class="tv-label">{now}</span>'
    )


def _excerpt(text: str, start: int, change: int) -> str:
    end = change + _CONTEXT
    more = "…" if len(text) > end else ""
    return (label_html(text[start:end]) + more) or "nothing"

"""An embedding matrix, drawn as rows of shaded numbers."""

from collections.abc import Mapping
from html import escape

import numpy as np

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.prose import counted
from tokenviz.core.tokens import Token
from tokenviz.vectors.extension import Extension
from tokenviz.vectors.network import Floats
from tokenviz.vectors.table import LookUp
from tokenviz.views.glossary import term
from tokenviz.views.markup import note, panel, sentence, side_by_side, unstyled_only
from tokenviz.views.tokens import chip, chips_html, label_html, token_attributes

_MOST_TOKENS = 10
_MOST_COLUMNS = 16


def look_up_html(look_up: LookUp, most_tokens: int = _MOST_TOKENS) -> str:
    every, matrix = look_up.encoding.tokens, look_up.matrix
    if not every:
        return sentence("This text has no tokens, so it picks no rows.")
    tokens, (height, width) = every[:most_tokens], matrix.shape
    scale = _scale(look_up.rows[:_MOST_TOKENS])
    links = [token_attributes(tokens, range(i, i + 1)) for i in range(len(tokens))]
    picked = {token.id: link for token, link in zip(tokens, links, strict=True)}
    given = "".join(
        _row(token.id, chip(token.piece), matrix[token.id], scale, link)
        for token, link in zip(tokens, links, strict=True)
    )
    cut = []
    if len(every) > len(tokens):
        cut.append(f"the first {len(tokens)} of {len(every):,} tokens")
    if width > _MOST_COLUMNS:
        cut.append(f"the first {_MOST_COLUMNS} of the {width} numbers in each row")
    return (
        sentence(
            f"An {term('id')} is a row number. This text picks "
            f"<b>{len(set(look_up.encoding.ids)):,}</b> of the {height:,} rows of the "
            f"{term('embedding')} matrix, and the model is given "
            f"<b>{len(every):,} × {width}</b> numbers. It never sees the letters."
        )
        + side_by_side(
            panel(
                f"The matrix: {height:,} × {width}, in order of id",
                _matrix(look_up.tokenizer, matrix, picked, scale),
            ),
            '<div class="tv-v-stack">'
            + panel("What the model is given, in order of the text", _rows(given))
            + panel(
                f"The same look-up, as {term('one-hot')} × matrix",
                _product(tokens[0], matrix, scale),
            )
            + "</div>",
        )
        + (note(f"Showing {', and '.join(cut)}.") if cut else "")
    )


def extension_html(extension: Extension) -> str:
    old, new = extension.old, extension.new
    if not extension.failure:
        has_row = "This text is already a token, so it keeps its id and needs no new row."
        return _with_effect(extension, has_row) + chips_html(extension.after.tokens)
    last = len(new.matrix) - 1
    tail = range(max(last - 3, 0), last + 1)
    scale = _scale(new.matrix[tail.start :])

    def ending(matrix: Floats) -> str:
        drawn = [_gap(tail.start)]
        for i in tail:
            piece, numbers = new.tokenizer.pieces[i], matrix[i] if i < len(matrix) else None
            drawn.append(_row(i, chip(piece) if i == last else label_html(piece), numbers, scale))
        return _rows("".join(drawn))

    ids_stay = (
        f"The new token gets id <b>{last:,}</b>, at the end, so "
        f"<b>{extension.ids_kept:,} of {old.tokenizer.vocab_size:,}</b> old ids and "
        f"<b>{extension.rows_kept:,} of {len(old.matrix):,}</b> old rows stay exactly as they were."
    )
    adding = panel(
        "1. Add the token",
        f'<div class="tv-v-flow">{chips_html(extension.before.tokens, most=40)}'
        f"<span> becomes </span>{chips_html(extension.after.tokens)}</div>",
    )
    failure = f'<p class="tv-note tv-bad">{escape(extension.failure)}</p>'
    too_soon = panel("2. Look it up before resizing", ending(old.matrix) + failure)
    untrained = note("The new row is the mean of the old rows, and needs training.")
    resizing = panel("3. Resize the matrix", ending(new.matrix) + untrained)
    steps = f'<div class="tv-v-stack">{adding}{side_by_side(too_soon, resizing)}</div>'
    return _with_effect(extension, ids_stay) + steps


def _with_effect(extension: Extension, about_ids: str) -> str:
    """Keeping the old ids isn't enough: text that contains the token is now split differently."""
    old, new, changed = extension.old, extension.new, extension.passages_changed
    if not changed:
        return sentence(about_ids) + note(
            "No passage of the model's own text is split differently, so the model reads that text "
            "as before. Text that contains the token may be split in a way that it hasn't learned."
        )
    passages = len(old.lesson.training) + len(old.lesson.held_out)
    cause = (
        f"But an added token is matched before anything else, even inside a word, so it changes "
        f"the tokens of {changed:,} of the {counted(passages, 'passage')} in the model's text."
    )
    losses = [
        ("token", old.held_out_loss, new.held_out_loss),
        ("character", old.character_loss, new.character_loss),
    ]
    effect = ", and ".join(f"{_trend(before, after)} per {unit}" for unit, before, after in losses)
    if round(new.character_loss, 2) > round(old.character_loss, 2):
        verdict = '<b class="tv-bad">The model gets worse until it is trained again.</b>'
    else:
        verdict = "<b>The model hasn't learned the new split, but does no worse on this text.</b>"
    comparable = "Only the loss per character can compare two ways of splitting a text."
    return sentence(f"{verdict} Its held-out {term('loss')} {effect}.") + note(
        f"{comparable} {about_ids} {cause}"
    )


def _trend(before: float, after: float) -> str:
    if round(before, 2) == round(after, 2):
        return f"stays at {before:.2f}"
    return f"{'rises' if after > before else 'falls'} from {before:.2f} to <b>{after:.2f}</b>"


def _matrix(tokenizer: Tokenizer, matrix: Floats, picked: Mapping[int, str], scale: float) -> str:
    """The rows that were picked, the first and the last, and how many lie between."""
    drawn, done = [], 0
    for i in sorted({0, *picked, len(matrix) - 1}):
        piece = tokenizer.pieces[i] if i < tokenizer.vocab_size else None
        name = "" if piece is None else chip(piece) if i in picked else label_html(piece)
        drawn += [_gap(i - done), _row(i, name, matrix[i], scale, picked.get(i, " data-idle"))]
        done = i + 1
    return _rows("".join(drawn))


def _product(token: Token, matrix: Floats, scale: float) -> str:
    hot = np.zeros(len(matrix), matrix.dtype)
    hot[token.id] = 1

    def zeros(count: int) -> str:
        return "0 " * count if count < 6 else "0 0 … 0 0 "

    written = f"[ {zeros(token.id)}<b>1</b> {zeros(len(hot) - token.id - 1)}] ×&nbsp;matrix&nbsp;="
    return (
        f'<p class="tv-v-formula">{written}</p>'
        + _rows(_row(token.id, chip(token.piece), np.einsum("i,ij->j", hot, matrix), scale))
        + note(f"The 1 at index {token.id:,} keeps that row, and the zeros remove all the others.")
    )


def _scale(rows: Floats) -> float:
    return float(np.abs(rows[:, :_MOST_COLUMNS]).max()) or 1.0


def _rows(html: str) -> str:
    return f'<div class="tv-v-rows" data-token-list>{html}</div>'


def _gap(rows: int) -> str:
    return f'<div class="tv-v-gap">⋮ {counted(rows, "more row")}</div>' if rows else ""


def _row(token_id: int, name: str, numbers: Floats | None, scale: float, more: str = "") -> str:
    if numbers is None:
        cells = '<span class="tv-v-missing">no such row</span>'
    else:
        cells = " ".join(_cell(number, scale) for number in numbers[:_MOST_COLUMNS].tolist())
    return (
        f'<div class="tv-v-row"{more}><span class="tv-v-name">{name}</span>'
        f'{unstyled_only(", id ")}<span class="tv-v-number">{token_id}</span>{unstyled_only(": ")}'
        f'<span class="tv-v-cells">{cells}</span></div>'
    )


def _cell(number: float, scale: float) -> str:
    shown = f"{number:z.1f}" if scale > 0.5 else f"{number:z.2f}".replace("0.", ".")
    sign = ' class="tv-v-minus"' if number < 0 else ""
    return f'<i{sign} style="--size:{min(abs(number) / scale, 1):.2f}">{shown}</i>'

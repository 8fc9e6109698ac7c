"""Cosines: a token's neighbours, a word in context, and the results of a search."""

from itertools import combinations

from tokenviz.core.tokens import Span
from tokenviz.vectors.minilm import InContext
from tokenviz.vectors.network import Floats
from tokenviz.vectors.search.index import Results
from tokenviz.vectors.table import Neighbours
from tokenviz.views.glossary import term
from tokenviz.views.markup import bar, panel, running_text, sentence, side_by_side
from tokenviz.views.tokens import chip

_SAME_ROW = 0.9999  # a cosine of 1, allowing for rounding
_METHODS = {"bm25": "BM25", "dense": "Dense search", "fused": "Fused search"}


def neighbours_html(near: Neighbours) -> str:
    if not near.ids:
        return sentence("There is no other trained token to compare it with.")
    rows = "".join(
        f'<tr><th scope="row">{chip(piece)}</th><td class="tv-v-number">{token_id}</td>'
        f'<td class="tv-v-fill"><div class="tv-v-measure">{bar(cosine)}<b>{cosine:z.2f}</b></div>'
        f'</td><td class="tv-v-number">{int(token_id == near.id)}</td></tr>'
        for token_id, piece, cosine in zip(near.ids, near.pieces, near.cosines, strict=True)
    )
    head = "<thead><tr><th>token</th><th>id</th><th>cosine</th><th>one&#8209;hot</th></tr></thead>"
    return (
        sentence(
            f"The nearest neighbour of {chip(near.piece)} is {chip(near.pieces[0])}, at a "
            f"{term('cosine')} of <b>{near.cosines[0]:.2f}</b>. As {term('one-hot')} vectors, "
            "any two tokens have a cosine of 0."
        )
        + f'<div class="tv-panel"><table class="tv-table tv-v-table">{head}{rows}</table></div>'
    )


def context_html(uses: InContext) -> str:
    pairs = sorted(combinations(range(len(uses.sentences)), 2), key=lambda p: uses.contextual[p])

    def between(pair: tuple[int, int]) -> str:
        return f"<b>{uses.contextual[pair]:.2f}</b> (sentences {pair[0] + 1} and {pair[1] + 1})"

    spread = f"ranges from {between(pairs[0])} to" if len(pairs) > 1 else "is"
    lines = "".join(map(_use, uses.sentences, uses.spans))
    static = f"gets the same row in every sentence: a {term('cosine')} of"
    if uses.static.min() < _SAME_ROW:  # a character next to the word changed its tokens
        static = f"gets different tokens in different sentences: a {term('cosine')} as low as"
    return sentence(
        f"The word “<bdi>{running_text(uses.word, 40)}</bdi>” {static} "
        f"<b>{uses.static.min():.2f}</b>. After the model's layers have read "
        f"the context, the cosine between two of its uses {spread} {between(pairs[-1])}."
    ) + side_by_side(
        panel("The sentences", f'<ol class="tv-v-uses">{lines}</ol>'),
        side_by_side(
            panel("Static: rows of the matrix", _grid(uses.static, uses.contextual.min())),
            panel("Contextual: after the layers", _grid(uses.contextual, uses.contextual.min())),
            kind="tv-v-grids",
        ),
    )


def results_html(results: Results) -> str:
    rows = "".join(
        f'<tr><td class="tv-v-number">{rank}</td><th scope="row">'
        f"{running_text(str(hit.name))}</th>"
        f'<td class="tv-v-fill" dir="auto">{running_text(hit.text)}</td>'
        f'<td class="tv-v-number">{hit.score:.3f}</td></tr>'
        for rank, hit in enumerate(results.hits, 1)
    )
    heading = f"{_METHODS[results.method]} for “<bdi>{running_text(results.query)}</bdi>”"
    nothing = (
        "No document shares a word with the query. Keyword search ignores single characters, and "
        "stop words such as “the”."
    )
    return panel(heading, f'<table class="tv-table tv-v-table">{rows}</table>' if rows else nothing)


def _use(text: str, span: Span) -> str:
    start, end = span
    before, word, after = map(running_text, (text[:start], text[start:end], text[end:]))
    return f"<li><bdi>{before}<mark>{word}</mark>{after}</bdi></li>"


def _grid(cosines: Floats, palest: float) -> str:
    def cell(cosine: float) -> str:
        size = max(cosine - palest, 0) / max(1 - palest, 0.01)
        return f'<td style="--size:{size:.2f}">{cosine:z.2f}</td>'

    head = "".join(f"<th>{i}</th>" for i in range(1, len(cosines) + 1))
    rows = "".join(
        f'<tr><th scope="row">{i}</th>{"".join(map(cell, row))}</tr>'
        for i, row in enumerate(cosines.tolist(), 1)
    )
    return f'<table class="tv-table tv-v-grid"><tr><td></td>{head}</tr>{rows}</table>'

"""Two stops: what ids are for, and why a model is bound to its tokenizer."""

from html import escape

from tokenviz import vectors
from tokenviz.analysis.mismatch import compare_tokenizers
from tokenviz.core.prose import capital
from tokenviz.pages.shared import recipe
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.tour.stops.cast import Cast, name_of
from tokenviz.pages.tour.stops.slide import Notes, Slide, line_with, link
from tokenviz.vectors.tiny import TinyModel
from tokenviz.views import vectors as views
from tokenviz.views.markup import running_text
from tokenviz.views.vectors.rows import look_up_html

_LONGEST_READ = 60  # characters
_MOST_ROWS = 4


def rows(word: str, cast: Cast) -> Slide:
    model = _toy(cast, cast.bpe)
    look_up = model.look_up(word)
    view = _without_sentence(look_up_html(look_up, _MOST_ROWS)) + (
        '<p class="tv-note">The numbers are those of a toy model, trained here on a short story '
        f"with the tokens of {escape(name_of(cast.bpe))}.</p>"
    )
    sentence = (
        f"Your word picks {len(set(look_up.encoding.ids))} of {len(model.matrix):,} rows: the "
        f"model is given <b>{len(look_up.rows)} × {model.width} numbers</b>, and no letters."
    )
    notes = Notes(
        "The model's first layer is a table with a row for each token, and an id picks one. "
        "That row is the token's embedding, and the later layers get it in place of the letters.",
        "So the tokenizer makes the embeddings?",
        f"No, it yields only row numbers. The {model.matrix.size:,} numbers in this table belong "
        "to the model: they start at random, and gradient descent moves them. Training saw "
        f"{(model.counts > 0).sum():,} of the {len(model.matrix):,} rows; the rest are "
        "still random.",
    )
    opened = link("vectors", lesson="rows", text=word, tokenizers=[cast.bpe])
    headline = "An id is just a row number in the model's table"
    return Slide(headline, view, sentence, notes, opened, views.STYLES)


def swap(word: str, cast: Cast) -> Slide:
    writer, reader = (cast.tokenizer(key) for key in cast.swap)
    writes, reads = (escape(name_of(key)) for key in cast.swap)
    text = line_with(word)
    misread = vectors.misread(text, writer, reader)
    columns = _without_sentence(views.html(misread))
    outcome = "and no error is raised"
    if misread.past_the_end:
        outcome = f"with no row at all for {misread.past_the_end}"
    read = running_text(misread.text.strip(), _LONGEST_READ)
    sentence = (
        f"The model reads “<b><bdi>{read}</bdi></b>”: "
        f"{misread.unchanged} of {len(misread.pieces)} ids keep their meaning, {outcome}."
    )
    heading = f"Ids from {writes}, given to a model trained on ids from {reads}"
    view = f'<div class="tvt-swap"><p class="tv-heading">{heading}</p>{columns}</div>'
    shared, same = _overlap(cast)
    notes = Notes(
        "Each row was trained for one token. Another tokenizer numbers its tokens differently, so "
        "the model looks up the wrong rows, and usually nothing raises an error.",
        "What if the two have the same tokens?",
        f"The ids must match too. {capital(writes)} and {reads} share {shared:,} tokens, and "
        f"give the same id to {same:,} of them. Adding tokens at the end keeps the old ids, "
        "but the new rows need training. <code>tokenviz diff A B</code> catches a mismatch.",
    )
    opened = link(
        "vectors", lesson="swap", text=text, tokenizers=[cast.swap[1]], swapped_in=cast.swap[0]
    )
    headline = "Swap the tokenizer, and the model reads nonsense"
    return Slide(headline, view, sentence, notes, opened, views.STYLES)


def _without_sentence(html: str) -> str:
    """A view without its opening sentence, which is too long for a talk."""
    return html.partition("</p>")[2]


def _overlap(cast: Cast) -> tuple[int, int]:
    """How many tokens both tokenizers have, and how many of those have the same id."""

    writer, reader = cast.swap

    def count() -> tuple[int, int]:
        both = compare_tokenizers(cast.tokenizer(writer), cast.tokenizer(reader))
        return both.shared_tokens, both.same_ids

    return cached(("tour overlap", cast.swap), count)


def _toy(cast: Cast, key: str) -> TinyModel:
    story = recipe.example_run("fable", "bpe").run.excerpt
    return cached(("tour model", key), lambda: vectors.train_model(cast.tokenizer(key), story))

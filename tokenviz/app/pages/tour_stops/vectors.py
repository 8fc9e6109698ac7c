"""The last two stops: what ids are for, and why a model is bound to its tokenizer."""

from functools import cache
from html import escape

from tokenviz import vectors
from tokenviz.app import picker, recipe
from tokenviz.app.pages.tour_stops.cast import Cast, name_of
from tokenviz.app.pages.tour_stops.slide import Notes, Slide, capital, line_with, link
from tokenviz.vectors.swapping import Swap
from tokenviz.vectors.tiny import TinyModel
from tokenviz.views import vectors as views
from tokenviz.views.vectors.learning import toy_note


def rows(word: str, cast: Cast) -> Slide:
    model = _toy(cast.bpe)
    sentence, view = _parted(views.html(model.look_up(word)))
    notes = Notes(
        "The model's first layer is a table with a row for each token, and an id picks one. "
        "These rows belong to a toy model, trained just now on the short story.",
        "So the tokenizer makes the embeddings?",
        f"No, it yields only row numbers. The {model.matrix.size:,} numbers in this table belong "
        "to the model: they start at random, and gradient descent moves them. The story used "
        f"{(model.counts > 0).sum():,} of the {len(model.matrix):,} rows; the rest are still random.",
    )
    opened = link("vectors", lesson="rows", text=word, tokenizers=[cast.bpe])
    headline = "An id is just a row number in the model's table"
    return Slide(headline, view + toy_note(model), sentence, notes, opened, views.STYLES)


def swap(word: str, cast: Cast) -> Slide:
    writer, reader = (picker.load(key).tokenizer for key in cast.swap)
    writes, reads = (escape(name_of(key)) for key in cast.swap)
    text, swapped = line_with(word), _swap(*cast.swap)
    sentence, columns = _parted(views.html(vectors.misread(text, writer, reader)))
    heading = f"Ids from {writes}, given to a model trained with {reads}"
    view = f'<div class="tvt-swap"><p class="tv-heading">{heading}</p>{columns}</div>'
    shared = writer.model.ids.keys() & reader.model.ids.keys()
    same = sum(writer.model.ids[piece] == reader.model.ids[piece] for piece in shared)
    notes = Notes(
        "Each row was trained for one token. Another tokenizer numbers its tokens differently, so "
        "the model looks up the wrong rows, and usually nothing raises an error.",
        "What if the two have the same tokens?",
        f"The ids must match too. {capital(writes)} and {reads} share {len(shared):,} tokens, and "
        f"the number with the same id is {same:,}. Adding tokens at the end is safe, once the table "
        "has rows for them. <code>tokenviz diff A B</code> catches a mismatch before you deploy.",
    )
    opened = link(
        "vectors", lesson="swap", text=text, tokenizers=[cast.swap[1]], swapped_in=cast.swap[0]
    )
    headline = "Swap the tokenizer, and the model reads nonsense"
    return Slide(headline, view + views.html(swapped), sentence, notes, opened, views.STYLES)


def _parted(html: str) -> tuple[str, str]:
    """A view's opening sentence, and the rest of it."""
    sentence, _, rest = html.removeprefix('<p class="tv-sentence">').partition("</p>")
    return sentence, rest


@cache
def _toy(key: str) -> TinyModel:
    story = recipe.example_run("fable", "bpe").run
    return vectors.train_model(picker.load(key).tokenizer, story.excerpt)


@cache
def _swap(writer: str, reader: str) -> Swap:
    return vectors.swap(_toy(reader), picker.load(writer).tokenizer)

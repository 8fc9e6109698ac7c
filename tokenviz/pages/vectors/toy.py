"""The tabs that show the tiny model: its rows, its training, and a token added to it."""

from collections.abc import Iterator
from typing import get_args

from tokenviz import vectors
from tokenviz.pages.shared import mix_tokenizers, tokenizers
from tokenviz.pages.shared.blocks import Block, Chart, Columns, Group, Note, View
from tokenviz.pages.shared.cache import cached, digest_of
from tokenviz.pages.shared.controls import Choice, Text, titled
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.portable import portable
from tokenviz.pages.shared.sources import NAMES
from tokenviz.pages.shared.text import check_typed
from tokenviz.pages.shared.tokenizers import STORIES, TRAINED, Picked
from tokenviz.pages.vectors.state import ToyChart, VectorsState, Width
from tokenviz.vectors.lesson import Lesson, from_run
from tokenviz.vectors.tiny import TinyModel
from tokenviz.vectors.training import training
from tokenviz.vectors.widths import training_widths
from tokenviz.views import vectors as views
from tokenviz.views.vectors import learning

# Up to these sizes, the toy model trains sooner than a worker process starts.
_QUICK_ENTRIES, _QUICK_PASSAGES, _QUICK_WIDTH = 1000, 80, 16
_CHART_HEIGHT = 300


def rows(state: VectorsState, host: Host) -> Iterator[Block]:
    text = state.text
    yield Columns([Text("text", "Your text", text), own_chooser(state, host)], [3, 2])
    check_typed(text)
    model = tiny_model(state, host)
    yield view("rows", views.html(model.look_up(text)) + toy_note(state, model))


def learn(state: VectorsState, host: Host) -> Iterator[Block]:
    width = Choice(
        "row_width",
        "Numbers in each row",
        state.row_width,
        {width: str(width) for width in get_args(Width)},
        "segments",
        help="The width of the embedding matrix. Changing it trains the toy model again.",
    )
    yield Columns([width, own_chooser(state, host)], [3, 2])
    model = tiny_model(state, host)
    yield view("learned", learning.model_sentence(model))
    film = view("film", views.html(model.film) + toy_note(state, model))
    yield Columns([film, Group(_charts(state, host, model))], [3, 2])


def extend(state: VectorsState, host: Host) -> Iterator[Block]:
    about = "Try a word that the model's text uses often, such as “the”."
    token = Text("new_token", "A token to add", state.new_token, one_line=True, help=about)
    yield Columns([token, own_chooser(state, host)], [3, 2])
    check_typed(state.new_token)
    model = tiny_model(state, host)
    html = views.html(vectors.extend(model, state.new_token))
    yield view("extension", html + toy_note(state, model))


def own_chooser(state: VectorsState, host: Host, label: str = "The model's tokenizer") -> Group:
    notices = tokenizers.notices(state.key, host, state.selection.pattern)
    return Group([tokenizers.one_chooser(state.selection, label), *notices])


def own_tokenizer(state: VectorsState, host: Host) -> Picked:
    return tokenizers.pick_one(state.selection, host)


def view(key: str, html: str) -> View:
    return View(f"vectors-{key}", html, views.STYLES)


def toy_note(state: VectorsState, model: TinyModel) -> str:
    corpus = "fable" if state.key in STORIES else state.recipe.corpus
    if mix := mix_tokenizers.RECIPES.get(state.key):
        corpus = mix.corpus
    return learning.toy_note(model, NAMES[corpus])


def tiny_model(state: VectorsState, host: Host) -> TinyModel:
    picked = own_tokenizer(state, host)
    digest, lesson = _lesson(state, host, picked)
    is_quick = (
        picked.tokenizer.vocab_size <= _QUICK_ENTRIES
        and len(lesson.training) <= _QUICK_PASSAGES
        and state.row_width <= _QUICK_WIDTH
    )
    arguments = portable(picked.tokenizer), lesson, state.row_width
    digest = digest_of("toy", digest, state.row_width)
    return host.work("toy", digest, "Training the toy model", training, *arguments, quick=is_quick)


def _lesson(state: VectorsState, host: Host, picked: Picked) -> tuple[str, Lesson]:
    """The text that the toy model learns from, and a digest of that text and the tokenizer."""
    trained = picked.trained or tokenizers.pick(TRAINED, host, state.recipe).trained
    assert trained
    lesson = cached(("lesson", trained.digest), lambda: from_run(trained.run))
    return digest_of(picked.digest, trained.digest), lesson


def _charts(state: VectorsState, host: Host, model: TinyModel) -> Iterator[Block]:
    charts = titled(get_args(ToyChart))
    yield Choice("toy_chart", "Chart", state.toy_chart, charts, "segments", hide_label=True)
    if state.toy_chart == "width":
        picked = own_tokenizer(state, host)
        digest, lesson = _lesson(state, host, picked)
        job = "toy-widths", f"widths:{digest}", "Training a model at each width"
        result = host.work(*job, training_widths, portable(picked.tokenizer), lesson, quick=False)
        figure, caption = learning.width_plot(result, _CHART_HEIGHT), learning.width_caption(result)
    elif state.toy_chart == "loss":
        figure, caption = learning.loss_plot(model, _CHART_HEIGHT), learning.loss_caption(model)
    else:
        figure, caption = learning.drift_plot(model, _CHART_HEIGHT), learning.drift_caption(model)
    yield Chart("vectors-chart", figure, caption)
    yield Note(caption)

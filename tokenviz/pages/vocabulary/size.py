"""Vocabulary's Size tab: how many tokens each vocabulary size saves, and what it costs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, get_args

from tokenviz import pretrained
from tokenviz.analysis.vocabulary.size import Measure, Point, Unit, measure
from tokenviz.core.errors import TokenvizError
from tokenviz.pages.shared import recipe as recipes
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.blocks import (
    Block,
    Change,
    Chart,
    Columns,
    Group,
    Menu,
    Note,
    Problem,
    Row,
    View,
    error_blocks,
)
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button, Choice, Choices, Number, Text, Toggle, titled
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import Recipe, Trained
from tokenviz.pages.shared.sources import NAMES
from tokenviz.pages.shared.text import check_typed
from tokenviz.pages.vocabulary import study as studies
from tokenviz.pages.vocabulary.state import BUILT_IN, WIDEST, VocabularyState
from tokenviz.pages.vocabulary.study import Study
from tokenviz.training.algorithms import ALGORITHMS
from tokenviz.views.vocabulary import STYLES, size_plots
from tokenviz.views.vocabulary import size as views

_HEIGHT, _BOX_HEIGHT = 400, 90


def screen(state: VocabularyState, host: Host) -> Iterator[Block]:
    viewed = _viewed(state)
    notices: list[Block] = []
    trained = found = None
    try:
        trained = _trained(state, viewed, host)
        if (unseen := studies.held_out(trained, host)) is None:
            unseen = studies.typed(trained, state.unseen)
            label = "This corpus has no text to hold out. Type some text that training never saw"
            notices.append(Text("unseen", label, unseen.text, rows=2))
            check_typed(unseen.text)
        found = studies.study(trained, unseen, _trains_on(state, trained), host)
    except TokenvizError as error:  # the controls are drawn even when there is no result
        notices += error_blocks(error)

    controls = _corpus_controls(state, viewed)
    if found:
        at = found.curve.nearest(state.entries or found.own_size)
        controls += _size_slider(found, at)
    controls += [
        _width_box(state),
        Menu("size-options", "Options", _options(state, host, trained, found)),
    ]
    if found and viewed.corpus != "run":
        controls.append(Button("use-size", "Use this size on Train", _use_on_train(viewed, at)))
    yield Row(controls, align="bottom")
    if not found:
        yield Group(notices)
        return
    height = _HEIGHT - _BOX_HEIGHT if notices else _HEIGHT
    references, problems = _references(state.references or (), found, host)
    notices += [*problems, *_notes(state, viewed, at)]
    yield Group(notices)  # always there, so that the charts keep their place when it fills
    yield from _results(state, found, references, at, height)


def _viewed(state: VocabularyState) -> Recipe:
    """Train's recipe, or another one that is only viewed here."""
    recipe = state.recipe
    if state.size_corpus not in (None, recipe.corpus):
        recipe = Recipe(corpus=state.size_corpus, algorithm=recipe.algorithm)
    if state.size_algorithm and state.size_algorithm != recipe.algorithm and recipe.corpus != "run":
        recipe = replace(
            recipe, algorithm=state.size_algorithm, options={}, start_from="", choices=()
        )
    return recipe


def _trained(state: VocabularyState, viewed: Recipe, host: Host) -> Trained:
    if viewed == state.recipe:
        trained = tokenizers.pick(tokenizers.TRAINED, host, viewed).trained
        assert trained
        return trained
    # A slot of its own, so that this doesn't cancel the user's training on Train.
    return recipes.trained(viewed, host, slot="size-viewed")


def _trains_on(state: VocabularyState, trained: Trained) -> bool:
    if not studies.can_train_on(trained):
        return False
    return studies.trains_on_by_default(trained) if state.train_on is None else state.train_on


def _corpus_controls(state: VocabularyState, viewed: Recipe) -> list[Block]:
    def view(name: str, choice: str, on_train: str) -> Change:
        return Change({name: None if choice == on_train else choice, "entries": None, "per": None})

    corpus = Choice(
        "size_corpus",
        "Corpus",
        viewed.corpus,
        {key: NAMES[key] for key in (state.recipe.corpus, *BUILT_IN)},
        width=250,
        help="Choosing a corpus here doesn't change Train. To use your own text, add it on Train.",
        on_change=lambda key: view("size_corpus", key, state.recipe.corpus),
    )
    algorithm = Choice(
        "size_algorithm",
        "Algorithm",
        viewed.algorithm,
        {name: record.title for name, record in ALGORITHMS.items()},
        "segments",
        on_change=lambda name: view("size_algorithm", name, state.recipe.algorithm),
    )
    return [corpus] if viewed.corpus == "run" else [corpus, algorithm]


def _size_slider(found: Study, at: Point) -> list[Block]:
    points = views.sampled(found.curve, found.curve.nearest(found.own_size), at)
    sizes = {point.size: f"{point.size:,}" for point in points}
    slider = Choice("entries", "Vocabulary size", at.size, sizes, "slider", width=220)
    return [slider] if len(sizes) > 1 else []


def _width_box(state: VocabularyState) -> Number:
    about = "How many numbers are in each token's embedding. GPT-2 small has 768."
    return Number("width", "Model width", state.width, 1, WIDEST, help=about, width=130)


def _options(
    state: VocabularyState, host: Host, trained: Trained | None, found: Study | None
) -> Iterator[Block]:
    if found:
        yield Choice(
            "per",
            "Count tokens per",
            state.per or found.curve.unit,
            titled(get_args(Unit)),
            "segments",
            help="Words are found by splitting at spaces, which doesn't work for Thai or Chinese.",
        )
    chosen = tuple(dict.fromkeys(state.references or ()))
    keys = [*tokenizers.downloaded(host, *pretrained.CATALOGUE), *chosen]
    yield Choices(
        "references",
        "Real tokenizers",
        chosen,
        {key: tokenizers.title_of(key) for key in keys},
        help="These are already on this computer. To download another, choose it on Tokenize.",
    )
    if trained and studies.can_train_on(trained):
        yield Toggle(
            "train_on",
            "Continue training past your size",
            _trains_on(state, trained),
            help=f"Make up to {studies.MOST_MERGES:,} merges, to see where the savings stop.",
        )


def _use_on_train(viewed: Recipe, at: Point) -> Change:
    options = {**viewed.options, "vocab_size": at.size}
    options.pop("merges", None)  # each of the two decides the other
    training: dict[str, Any] = vars(replace(viewed, options=options)).copy()
    if not viewed.pasted:  # a text that was pasted on Train is kept for later
        del training["pasted"]
    reset = dict.fromkeys(["size_corpus", "size_algorithm", "entries", "compare"])
    return replace(recipes.retrain({**training, **reset, **recipes.OWN_TRAINING}), page="train")


def _notes(state: VocabularyState, viewed: Recipe, at: Point) -> Iterator[Block]:
    if viewed != state.recipe:
        yield Note(
            f"You are only viewing this training. Train keeps “{NAMES[state.recipe.corpus]}” and "
            "its options, unless you click “Use this size on Train”."
        )
    if state.entries not in (None, at.size):
        yield Note(
            f"This training never has {state.entries:,} entries, so the nearest size, "
            f"{at.size:,}, is shown."
        )


def _references(keys: Sequence[str], found: Study, host: Host) -> tuple[list[Measure], list[Block]]:
    """Each real tokenizer on the unseen text, and the reason for each one that is missing."""
    measures: list[Measure] = []
    problems: list[Block] = []
    for key in dict.fromkeys(keys):
        if not host.is_downloaded(key):
            title = tokenizers.title_of(key)
            problems.append(
                Problem(f"{title} isn't on this computer. Choose it on Tokenize to download it.")
            )
            continue
        try:
            measures.append(_measured(key, found.text, host))
        except TokenvizError as error:
            problems += error_blocks(error)
    return measures, problems


def _measured(key: str, text: str, host: Host) -> Measure:
    return cached(("measure", key, text), lambda: measure(host.load(key), text))


def _results(
    state: VocabularyState, found: Study, references: list[Measure], at: Point, height: int
) -> Iterator[Block]:
    curve, width, unit = found.curve, state.width, state.per or found.curve.unit
    caution = f'<p class="tv-note tv-close">{found.origin} {views.cautions_html(curve, unit)}</p>'
    yield View("size-story", views.sentence_html(curve, width, at=at, unit=unit) + caution, STYLES)
    main = size_plots.size_plot(curve, references, at=at, unit=unit, height=height)
    embedding = size_plots.embedding_plot(curve, width, at=at, height=height // 2 - 8)
    attention = size_plots.attention_plot(curve, at=at, height=height // 2 - 8)
    beside = [
        Chart("size-embedding", embedding, "Embedding parameters, by vocabulary size"),
        Chart("size-attention", attention, "Relative attention cost, by vocabulary size"),
    ]
    about = f"Tokens per {unit} on unseen text, by vocabulary size"
    yield Columns([Chart("size-curve", main, about), Group(beside)], [5, 2])
    yield View(
        "size-table", views.comparison_html(curve, references, width, at=at, unit=unit), STYLES
    )

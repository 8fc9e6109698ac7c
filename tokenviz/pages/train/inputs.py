"""The controls for the user's own material: pasted text, files, a saved run, or a language mix."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tokenviz.core import limits
from tokenviz.core.errors import TokenvizError
from tokenviz.corpora import udhr
from tokenviz.corpora.choices import ChoiceError
from tokenviz.files.readers import READERS
from tokenviz.files.text import ENCODINGS
from tokenviz.pages.shared.blocks import Block, Change, Columns, Menu, Note, Row
from tokenviz.pages.shared.controls import (
    Button,
    Choice,
    Choices,
    Number,
    Slider,
    Text,
    Toggle,
    Upload,
)
from tokenviz.pages.shared.recipe import MOST_LANGUAGES, NoCorpusError, retrain, run_in, source_in
from tokenviz.pages.shared.sources import MIXES
from tokenviz.pages.train.lane import Lane
from tokenviz.pages.train.state import CHECK, SECOND

_BORROWERS = {
    SECOND: ("The second run", "the first run's"),
    CHECK: ("The check", "your training's"),
}


def corpus_input(lane: Lane) -> Iterator[Block]:
    """Whatever the chosen corpus needs from the user."""
    corpus = lane.recipe.corpus
    if corpus == "text":
        yield _paste(lane)
    elif corpus == "files":
        yield _files(lane)
    elif corpus == "run":
        label = "A run saved from this page, or by tokenviz train"
        yield Upload(f"{lane.prefix}run", label, run_in, change=_on_upload(lane))
    if corpus in ("files", "run") and lane.uploads != lane.prefix:
        user, owner = _BORROWERS[lane.prefix]
        yield Note(f"{user} uses {owner} upload until you give it its own.")


def _paste(lane: Lane) -> Row:
    box = Text(
        f"{lane.prefix}pasted",
        "Text to train on",
        lane.recipe.pasted,
        rows=2,
        live=False,
        placeholder="Paste the text to train on: a sentence or a whole book, in any language",
        hide_label=True,
        on_change=partial(lane.change, "pasted"),
    )
    # Leaving the box is what sends its text, and a button is the plainest way to leave it.
    return Row([box, Button(f"{lane.prefix}train", "Train", Change(), primary=True)])


def _files(lane: Lane) -> Block:
    formats = ", ".join(one.title for one in READERS if lane.host.has_extras or not one.package)
    upload = Upload(
        f"{lane.prefix}files",
        "Files to train on",
        partial(source_in, recipe=replace(lane.recipe, field="")),
        several=True,
        help=f"Source code, or these formats: {formats}. A new upload replaces the last one.",
        most_bytes=limits.APP_CORPUS.most,
        change=_on_upload(lane),
    )
    if lane.uploads != lane.prefix:
        return upload
    return Columns([upload, Row(_reading_controls(lane), align="bottom")], [1, 1])


def _on_upload(lane: Lane) -> Change:
    """With no files yet, the field and the step came from a link, and are meant for these files."""
    if not lane.host.files.get(lane.prefix + lane.recipe.corpus):
        return Change()
    return retrain({"field": None, "raw": None}, lane.prefix)


def _reading_controls(lane: Lane) -> Iterator[Block]:
    recipe = lane.recipe

    def tied(name: str, label: str) -> dict[str, Any]:
        change = partial(lane.change, name)
        value = getattr(recipe, name)
        return {"key": lane.prefix + name, "label": label, "value": value, "on_change": change}

    encodings = {name: name or "Automatic" for name in ("", *ENCODINGS, recipe.encoding)}
    yield Choice(**tied("encoding", "Encoding"), options=encodings, width=140)
    fields, has_syntax = _what_the_files_offer(lane)
    if fields or recipe.field:
        titles = {"": "Automatic", "*": "All fields"}
        yield Choice(
            **tied("field", "Field"),
            options={name: titles.get(name, name) for name in ("", *fields, "*", recipe.field)},
            width=170,
            help="The field or column that holds the text to train on.",
        )
    if not recipe.counts and (has_syntax or recipe.raw):
        about = "Train on the files exactly as they are, with their tags, quotes and field names."
        yield Toggle(**tied("raw", "Raw"), help=about)
    about = "The file is a table with a word and its count on each line, such as “hug 10”."
    yield Toggle(**tied("counts", "Word counts"), help=about)


def _what_the_files_offer(lane: Lane) -> tuple[Sequence[str], bool]:
    """The fields to choose from, and whether reading the files raw could make a difference."""
    try:
        source = lane.source()
    except ChoiceError as error:
        return error.choices, True
    except NoCorpusError:
        return (), False
    except TokenvizError:  # a file with broken syntax can still be read raw
        return (), True
    return source.fields, source.has_syntax


def mix_menu(lane: Lane) -> Menu:
    return Menu(f"{lane.prefix}mix-menu", "Mix", _mix_controls(lane), width=640)


def _mix_controls(lane: Lane) -> Iterator[Block]:
    names = {translation.key: translation.name for translation in udhr.translations()}
    given = lane.recipe.weights or MIXES[lane.recipe.corpus][1]
    weights = {key: float(weight) for key, weight in given.items() if key in names}

    def choose(keys: list[str]) -> Change:
        return lane.change("weights", {key: weights.get(key, 1.0) for key in keys} or weights)

    def weigh(key: str, weight: float) -> Change:
        return lane.change("weights", weights | {key: weight})

    yield Choices(
        f"{lane.prefix}mix",
        "Languages",
        list(weights),
        names,
        most=MOST_LANGUAGES,
        help="Each language's token count is compared with that of the first language.",
        on_change=choose,
    )
    yield Row(
        Number(
            f"{lane.prefix}weight-{key}",
            f"Weight of {names[key]}",
            weight,
            0.01,
            1000.0,
            step=1.0,
            width=190,
            on_change=partial(weigh, key),
        )
        for key, weight in weights.items()
    )
    yield Slider(
        f"{lane.prefix}alpha",
        "Alpha",
        lane.recipe.alpha,
        0.0,
        1.0,
        step=0.05,
        help="A language with share p is sampled in proportion to p to the power alpha. "
        "At 1 the shares stay as they are, and at 0 they are all equal. XLM-R used 0.3.",
        on_change=partial(lane.change, "alpha"),
    )

"""Fit's survey: several tokenizers on a whole corpus, and the words that cost them most."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from tokenviz.analysis.vocabulary.size import suited_unit
from tokenviz.analysis.vocabulary.survey import (
    TokenizerSurvey,
    example_of,
    survey_one,
)
from tokenviz.analysis.vocabulary.texts import Texts, texts_of
from tokenviz.core import limits
from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.core.prose import distinct
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.mix import LanguageMix
from tokenviz.pages.shared import recipe as recipes
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.ask_why import ask_why
from tokenviz.pages.shared.blocks import Block, Change, Columns, Download, Group, Note, View
from tokenviz.pages.shared.cache import cached, digest_of
from tokenviz.pages.shared.controls import Choice, Text, Upload
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.portable import portable
from tokenviz.pages.shared.recipe import Recipe
from tokenviz.pages.shared.sources import NAMES, TITLES, CorpusSource
from tokenviz.pages.shared.tokenizers import Picked
from tokenviz.pages.vocabulary.state import BUILT_IN, VocabularyState
from tokenviz.pages.vocabulary.study import computed
from tokenviz.views.spreadsheet import to_csv
from tokenviz.views.vocabulary import STYLES
from tokenviz.views.vocabulary.survey import survey_html

_PREFIX = "survey_"  # keeps these uploads apart from Train's


def screen(state: VocabularyState, host: Host, switch: Choice) -> Iterator[Block]:
    picked, notices = tokenizers.pick_all(state.selection, host, steps=False)
    chooser = Group([tokenizers.many_chooser(state.selection), *notices])
    yield Columns([switch, _corpus_chooser(state), chooser], [2, 2, 3])
    if state.survey_corpus == "text":
        yield Text("survey_text", "Your corpus", state.survey_text, rows=3)
    elif state.survey_corpus == "files":
        most = limits.APP_CORPUS.most
        reset = Change({"survey_field": None})
        read = partial(recipes.source_in, recipe=Recipe())
        upload = Upload(
            f"{_PREFIX}files", "Your corpus", read, several=True, most_bytes=most, change=reset
        )
        yield Columns([upload, Group(_field_chooser(state, host))], [4, 3])
    if not picked:
        return
    source = _source(state, host)
    texts = cached(("survey-texts", source.digest), lambda: texts_of(source.corpus))
    surveys: dict[str, TokenizerSurvey] = {}
    titles = distinct(one.title for one in picked)
    for position, one in enumerate(picked):
        job = f"survey-{position}", digest_of(source.digest, one.digest), source.size, "Surveying"
        result = computed(host, *job, survey_one, texts, portable(one.tokenizer))
        surveys[titles[position]] = result

    def open_why(clicked: Mapping[str, Any]) -> Change:
        owner = int(clicked["owner"])
        row = list(surveys.values())[owner].rows[int(clicked["row"])]
        excerpt, (start, end) = example_of(row, texts, picked[owner].tokenizer)
        return ask_why(picked[owner], excerpt, start, end, at=None)

    yield View("survey", survey_html(surveys, clickable=True), STYLES, open_why)
    download = Download("Download all words as CSV", "survey.csv", lambda: _csv(surveys))
    yield Columns([Group(map(Note, _remarks(source, texts, picked))), download], [3, 1])


def _corpus_chooser(state: VocabularyState) -> Choice:
    on_train = NAMES[state.recipe.corpus]
    options = {"train": f"As on Train: {on_train}"}
    options |= {key: TITLES[key] for key in ("text", "files", *BUILT_IN)}
    about = "The text to survey. Choosing a corpus here doesn't change Train."
    return Choice("survey_corpus", "Corpus", state.survey_corpus, options, help=about)


def _field_chooser(state: VocabularyState, host: Host) -> Iterator[Block]:
    try:
        fields: Sequence[str] = _source(state, host).fields
    except TokenvizError as error:  # it is shown in place of the result
        fields = error.choices if isinstance(error, ChoiceError) else ()
    if fields or state.survey_field:
        options = {name: name or "Automatic" for name in ("", *fields, state.survey_field)}
        about = "The field or column that holds the text."
        yield Choice("survey_field", "Field", state.survey_field, options, help=about)


def _source(state: VocabularyState, host: Host) -> CorpusSource:
    if state.survey_corpus != "train":
        recipe = Recipe(
            corpus=state.survey_corpus, pasted=state.survey_text, field=state.survey_field
        )
        return recipes.source_of(recipe, host, _PREFIX)
    if state.recipe.corpus == "run":
        raise InputError(
            "A saved run doesn't contain its whole corpus. Choose another one in “Corpus”."
        )
    return recipes.source_of(state.recipe, host)


def _remarks(source: CorpusSource, texts: Texts, picked: list[Picked]) -> Iterator[str]:
    yield from source.notes
    for one in picked:
        if one.trained and one.trained.source and one.trained.source.digest == source.digest:
            yield f"{one.title} was trained on this corpus, so it will do worse on new text."
    if isinstance(source.corpus, LanguageMix):
        yield "Each language's text is repeated as in training, to give the language its share."
    if any(suited_unit(text[:2000]) == "character" for text, _ in texts[:20]):
        yield "Where spaces don't separate words, as in Thai or Chinese, a row is a whole phrase."


def _csv(surveys: Mapping[str, TokenizerSurvey]) -> bytes:
    from tokenviz.analysis.vocabulary.survey_table import as_table  # pandas is slow to import

    return to_csv(as_table(surveys))

"""Vocabulary's Fit tab: one tokenizer on prose, code and another language, or a corpus survey."""

from collections.abc import Iterator, Mapping
from typing import Any

from tokenviz.analysis.vocabulary.fit import cross_fit, fits, genres
from tokenviz.core.errors import InputError
from tokenviz.corpora import udhr
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.ask_why import ask_why
from tokenviz.pages.shared.blocks import Block, Change, Columns, Group, View
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Choice
from tokenviz.pages.shared.host import Host
from tokenviz.pages.vocabulary import survey
from tokenviz.pages.vocabulary.state import VocabularyState
from tokenviz.views.vocabulary import STYLES
from tokenviz.views.vocabulary.fit import cross_fit_html, fit_html

_VIEWS = {"kinds": "Kinds of text", "survey": "Survey a corpus"}


def screen(state: VocabularyState, host: Host) -> Iterator[Block]:
    switch = Choice("fit_view", "View", state.fit_view, _VIEWS, "segments")
    blocks = survey.screen if state.fit_view == "survey" else _kinds
    yield from blocks(state, host, switch)


def _kinds(state: VocabularyState, host: Host, switch: Choice) -> Iterator[Block]:
    language = state.fit_language
    names = {translation.key: translation.name for translation in udhr.translations()}
    options = {language: language} | names if language not in names else names
    languages = Choice("fit_language", "Another language", language, options, help=udhr.CREDIT)
    notices = tokenizers.notices(state.key, host, state.selection.pattern)
    chooser = Group([tokenizers.one_chooser(state.selection), *notices])
    yield Columns([switch, languages, chooser], [2, 2, 3])
    if language not in names:
        raise InputError(f"There is no language “{language}”. Choose one in “Another language”.")
    picked = tokenizers.pick_one(state.selection, host)
    found = cached(
        ("fits", picked.digest, language), lambda: fits(picked.tokenizer, genres(language))
    )

    def open_why(clicked: Mapping[str, Any]) -> Change:
        start, end = map(int, clicked["span"].split())
        return ask_why(picked, found[int(clicked["owner"])].sample.text, start, end, at=None)

    yield View("fit", fit_html(picked.title, found), STYLES, open_why)
    table = cached(("cross-fit", language), lambda: cross_fit(genres(language)))
    yield View("cross-fit", cross_fit_html(table), STYLES)

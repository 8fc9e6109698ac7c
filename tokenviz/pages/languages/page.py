"""What the Languages page shows, from top to bottom."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tokenviz.analysis.languages import LanguageComparison
from tokenviz.analysis.languages.texts import Texts
from tokenviz.pages.languages import continued, declaration, measuring, money, upload, waiting
from tokenviz.pages.languages.results import ShownComparison, by_name
from tokenviz.pages.languages.state import LanguagesState, resolve
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.blocks import (
    Block,
    Change,
    Columns,
    Fold,
    Group,
    Heading,
    Note,
    Row,
    View,
)
from tokenviz.pages.shared.controls import Button, Choice, Choices, Slider
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.page import Page
from tokenviz.pages.shared.tokenizers import Picked
from tokenviz.views import languages as views
from tokenviz.views.languages.wording import METRICS

_SOURCES = {"udhr": "The Declaration", "upload": "Your own text"}
_ABOUT_SOURCES = "Measure the Universal Declaration of Human Rights, or upload translations."


def screen(state: LanguagesState, host: Host) -> Iterator[Block]:
    yield Heading("What does the same text cost in each language?")
    picked, notices = tokenizers.pick_all(state.selection, host)
    reading = upload.read(state, host) if state.source == "upload" else None
    texts, problems = (reading.texts, []) if reading else declaration.texts(state, picked)
    settings = Row(_settings(state, picked, texts, notices), align="bottom", key="settings")
    yield Columns([_tokenizer_chooser(state), settings], [4, 5], align="bottom")
    yield Group([block for block in notices if not isinstance(block, Slider)])
    yield Group(_offer_of_own_mix(state))
    yield Group(upload.panel(state, host, reading) if reading else problems)
    if texts:
        yield Group(_results(state, host, picked, texts))


def _tokenizer_chooser(state: LanguagesState) -> Choices:
    def changed(keys: Sequence[str]) -> Change:
        focus = state.focus_tokenizer if state.focus_tokenizer in keys else None
        return Change({"tokenizers": keys, "focus_tokenizer": focus})

    return replace(tokenizers.many_chooser(state.selection), on_change=changed)


def _offer_of_own_mix(state: LanguagesState) -> Iterator[Block]:
    keys = state.selection.tokenizers
    if state.offered:
        is_full = len(keys) == tokenizers.MOST
        label = "Show only" if is_full else "Add"
        change = Change({"tokenizers": (*(() if is_full else keys), tokenizers.TRAINED)})
        yield Row([Button("own-mix", f"{label} the tokenizer that you trained on a mix", change)])


def _settings(
    state: LanguagesState, picked: Sequence[Picked], texts: Texts | None, notices: Sequence[Block]
) -> Iterator[Block]:
    yield from (replace(block, width=110) for block in notices if isinstance(block, Slider))
    yield metric_choice(state)
    if texts:
        yield Choice(
            "reference" if texts.is_udhr else "own_reference",
            "Reference",
            _reference(state, texts),
            by_name(texts),
            width=140,
            help="A language's premium is its token count divided by this language's count.",
        )
    elif state.source == "udhr":
        yield Choice("reference", "Reference", *declaration.references(state, picked), width=140)
    yield Choice("source", "Text", state.source, _SOURCES, width=170, help=_ABOUT_SOURCES)
    if state.source == "udhr":
        yield declaration.menu(state, picked)


def metric_choice(state: LanguagesState) -> Choice:
    metrics = {key: metric.title for key, metric in METRICS.items()}
    return Choice("metric", "Show", state.metric, metrics, width=170)


def _reference(state: LanguagesState, texts: Texts) -> str:
    wanted = state.reference if texts.is_udhr else state.own_reference
    return wanted if wanted in texts.passages else texts.language(None)


def _results(
    state: LanguagesState, host: Host, picked: Sequence[Picked], texts: Texts
) -> Iterator[Block]:
    by_title, problems = measuring.measurable(picked, texts)
    yield from problems
    if not by_title:
        return
    reference = _reference(state, texts)
    if not texts.is_udhr and state.own_reference not in ("", reference):
        yield Note(f"“{state.own_reference}” isn't in the chart, so the reference is {reference}.")
    comparison = measuring.comparison_of(by_title, texts, reference, host)
    results = ShownComparison(state, comparison, by_title)
    yield from comparison_blocks(results)
    yield Fold(
        "costs-section", "In money and context", money.section(state, comparison, results.chosen)
    )


def comparison_blocks(results: ShownComparison) -> Iterator[Block]:
    comparison = results.comparison
    yield from continued.changes(comparison, results.by_title)
    yield from results.blocks()
    yield from waiting.replay_link(results.by_title[results.chosen.tokenizer])
    yield View("notes", views.notes_html(comparison))
    yield Fold("all-figures", "All the figures", _all_figures(comparison))


def _all_figures(comparison: LanguageComparison) -> Iterator[Block]:
    yield View("figures", views.all_figures_html(comparison), views.STYLES)


_AROUND_THE_CHART = "settings", "detail", "all-figures", "costs-section"
PAGE = Page(LanguagesState, resolve, screen, setup=("source",), not_embedded=_AROUND_THE_CHART)

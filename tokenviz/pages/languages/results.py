"""The headline, the chart, and one language in detail."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from tokenviz.analysis.languages import LanguageComparison, LanguageMeasure
from tokenviz.analysis.languages.texts import Texts
from tokenviz.pages.languages import declaration, money
from tokenviz.pages.languages.state import LanguagesState
from tokenviz.pages.shared import mix_tokenizers
from tokenviz.pages.shared.blocks import (
    Block,
    Change,
    Chart,
    Columns,
    Fold,
    Group,
    Menu,
    Note,
    Row,
    View,
)
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Choice, Number
from tokenviz.pages.shared.embed import embed_offer
from tokenviz.pages.shared.figures import MENU_WIDTH, figure_blocks
from tokenviz.pages.shared.tokenizers import Picked, title_of
from tokenviz.views import languages as views
from tokenviz.views.figures.languages import languages_figure
from tokenviz.views.languages.wording import METRICS, headline
from tokenviz.views.markup import notes

_MOST_LISTED = 100  # passages; with more than this, the user types a number
_SHORT = 70  # characters; the first passage shown is the one nearest to this length


def by_name(texts: Texts) -> dict[str, str]:
    return dict(sorted(texts.names.items(), key=lambda entry: entry[1].casefold()))


@dataclass(frozen=True)
class ShownComparison:
    state: LanguagesState
    comparison: LanguageComparison
    by_title: Mapping[str, Picked]

    @cached_property
    def chosen(self) -> LanguageMeasure:
        """The tokenizer and language that are shown in detail."""
        usual = self.comparison.highlight
        own = self.comparison.by_tokenizer[self._focus_title or usual.tokenizer]
        return own.get(self._focus or "") or own[usual.language]

    def blocks(self) -> Iterator[Block]:
        comparison, metric = self.comparison, self.state.metric
        language = self.chosen.language
        sentence = View("sentence", views.sentence_html(comparison, language), views.STYLES)
        yield Columns([sentence, self._save_menu()], [11, 1])
        alt = f"{METRICS[metric].title} by language. {''.join(headline(comparison, language))}"
        figure = views.figure_data(comparison, metric, self.chosen)
        chart = Chart("languages-chart", figure, alt, self._clicked)
        mixes = (key for key in self.state.selection.tokenizers if key in mix_tokenizers.TITLES)
        examples = notes(map(mix_tokenizers.description, mixes))
        caption = View("caption", views.caption_html(comparison, metric) + examples)
        yield Columns([Group([chart, caption]), Group(self._detail(), key="detail")], [11, 10])

    def _save_menu(self) -> Menu:
        draw = partial(
            languages_figure,
            comparison=self.comparison,
            metric=self.state.metric,
            chosen=self.chosen,
        )
        figure = figure_blocks(self.state.figure, "The chart", "languages", draw)
        table = Group(money.table_download(self.state, self.comparison))
        blocks = [*figure, table, embed_offer(self.state, self.state.figure.figure_theme)]
        return Menu("save", "Save", blocks, MENU_WIDTH)

    @property
    def _focus(self) -> str | None:
        return self.state.focus if self.comparison.texts.is_udhr else self.state.own_focus

    @property
    def _focus_title(self) -> str | None:
        wanted = self.state.focus_tokenizer
        return next((t for t, one in self.by_title.items() if wanted in (t, one.key)), None)

    def _choose(self, title: str, language: str) -> Change:
        """Set both, or the one that is left alone could change when the default does."""
        name = "focus" if self.comparison.texts.is_udhr else "own_focus"
        return Change({"focus_tokenizer": self.by_title[title].key, name: language})

    def _clicked(self, point: Mapping[str, Any]) -> Change | None:
        if "customdata" not in point:
            return None
        measure = views.clicked_measure(self.comparison, point["customdata"])
        return self._choose(measure.tokenizer, measure.language)

    def _detail(self) -> Iterator[Block]:
        comparison, chosen = self.comparison, self.chosen
        yield Row(self._detail_controls())
        one = self.by_title[chosen.tokenizer]
        index = comparison.texts.numbers.index(self._passage_number)
        texts, languages = comparison.texts, (comparison.reference, chosen.language)
        shown = tuple((texts.names[key], texts.passages[key][index]) for key in languages)
        passages = cached(
            ("passages", one.digest, shown),
            lambda: views.passages_html(comparison, one.tokenizer, chosen.language, index),
        )
        yield from map(Note, self._unmet_choices())
        factors = View("factors", views.factors_html(comparison, chosen), views.STYLES)
        if math.isnan(chosen.premium):
            yield factors  # it says that the text is lost, which the user must not miss
        yield View("closeup", passages, views.STYLES)
        if not math.isnan(chosen.premium):
            yield Fold("factors-fold", "Where the difference comes from", [factors])

    def _detail_controls(self) -> Iterator[Block]:
        texts, chosen = self.comparison.texts, self.chosen
        yield Choice(
            "focus",
            "Language",
            chosen.language,
            by_name(texts),
            help="The language to show in detail. You can also click the chart.",
            on_change=lambda language: self._choose(chosen.tokenizer, language),
        )
        if len(self.by_title) > 1:
            yield Choice(
                "focus_tokenizer",
                "Tokenizer",
                chosen.tokenizer,
                {title: title for title in self.by_title},
                on_change=lambda title: self._choose(title, chosen.language),
            )
        label, number = texts.unit.title(), self._passage_number
        if len(texts.numbers) <= _MOST_LISTED:
            yield Choice("article", label, number, {n: str(n) for n in texts.numbers}, width=100)
        else:
            yield Number("article", label, number, 1, len(texts.numbers), width=140)

    @cached_property
    def _passage_number(self) -> int:
        texts = self.comparison.texts
        if self.state.article is not None and self.state.article in texts.numbers:
            return self.state.article
        passages = texts.passages[self.comparison.reference][:_MOST_LISTED]
        distances = [abs(len(passage) - _SHORT) for passage in passages]
        return texts.numbers[distances.index(min(distances))]

    def _unmet_choices(self) -> Iterator[str]:
        texts, chosen, state = self.comparison.texts, self.chosen, self.state
        if self._focus and self._focus != chosen.language:
            name = declaration.name_of(self._focus) if texts.is_udhr else self._focus
            yield f"“{name}” isn't in the chart, so {chosen.language_name} is shown here."
        if state.focus_tokenizer and not self._focus_title:
            name = title_of(state.focus_tokenizer)
            yield f"“{name}” isn't in the chart, so {chosen.tokenizer} is shown here."
        if state.article not in (None, self._passage_number):
            yield (
                f"{texts.unit.title()} {state.article} isn't among those measured, so {texts.unit} "
                f"{self._passage_number} is shown."
            )

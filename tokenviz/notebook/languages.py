"""A language table in a widget: the Languages chart, then Tokenize for the user's own text."""

from collections.abc import Iterator

from tokenviz.analysis.languages.table import LanguageTable
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.notebook.tokenizers import TokenizersScreen
from tokenviz.pages.languages.page import comparison_blocks, metric_choice
from tokenviz.pages.languages.results import ShownComparison
from tokenviz.pages.languages.state import resolve
from tokenviz.pages.shared.bare import SHARED_SETUP, without_setup
from tokenviz.pages.shared.blocks import Block, Change, Row
from tokenviz.pages.shared.state import Given
from tokenviz.pages.shared.tokenizers import pick
from tokenviz.views.languages import comparison_html

# Tokenize's own switches would seem to apply to the chart too.
_SWITCHES = ("view", "baselines", "add_special", "match_special")


class LanguagesScreen(TokenizersScreen):
    def __init__(self, table: LanguageTable) -> None:
        table.check_unchanged()
        super().__init__(table.tokenizers)
        self.comparison = table.comparison
        self.title += f" in {len(self.comparison.texts.names)} languages"
        self.session.apply(Change({"text": ""}))

    def blocks(self) -> Iterator[Block]:
        results = self._results
        yield Row([metric_choice(results.state)])
        yield from without_setup(comparison_blocks(results), SHARED_SETUP)
        yield from without_setup(super().blocks(), _SWITCHES)

    @property
    def tokenizer(self) -> Tokenizer:
        if self.detail.explained:
            return super().tokenizer
        results = self._results
        return self.given[results.by_title[results.chosen.tokenizer].key]

    def still_html(self) -> str:
        return comparison_html(self.comparison) + (super().still_html() if self.text else "")

    @property
    def _results(self) -> ShownComparison:
        picked = (pick(key, self.host) for key in self.given)
        state = resolve(Given(self.session.choices), self.host)
        return ShownComparison(state, self.comparison, {one.title: one for one in picked})

"""One or more tokenizers in a widget: the Tokenize page."""

from collections.abc import Mapping

from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.prose import listed
from tokenviz.notebook.subject import SubjectScreen
from tokenviz.pages.shared.blocks import Change
from tokenviz.views.tokenize.rows import splits_html
from tokenviz.views.tokens import encoding_html


class TokenizersScreen(SubjectScreen):
    def __init__(self, by_title: Mapping[str, Tokenizer]) -> None:
        super().__init__("tokenize")
        self.title = str(listed(by_title))
        self.given = {self.host.hold(title, one): one for title, one in by_title.items()}
        self._clicked = next(iter(self.given))
        self.session.apply(Change({"tokenizers": list(self.given)}))

    @property
    def text(self) -> str:
        return str(self.session.state.text)

    @property
    def tokenizer(self) -> Tokenizer:
        if explained := self.detail.explained:
            return self.given.get(explained.key, explained.tokenizer)
        return self.given[self._clicked]

    def still_html(self) -> str:
        first, *others = (self.host.held[key] for key in self.given)
        if others:
            return splits_html([first, *others], [self.text])
        return encoding_html(first.encode(self.text))

    def _run_behind(self, change: Change) -> Run | None:
        self._clicked = change.values.get("tokenizer", self._clicked)
        origin = self.given[self._clicked].origin
        return origin.run if origin and isinstance(origin.run, Run) else None

"""A notebook as a page's host: it holds the tokenizers that the notebook made."""

from dataclasses import replace

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.pages.shared.cache import digest_of, identity_of
from tokenviz.screen.host import ScreenHost


class NotebookHost(ScreenHost):
    has_downloads = False  # a click in a cell never starts to download a model's weights

    def __init__(self) -> None:
        super().__init__()
        self.held: dict[str, Tokenizer] = {}  # by the key that the pages know it by

    def hold(self, title: str, tokenizer: Tokenizer) -> str:
        """Returns its key. The pages cache by key, so no other tokenizer ever has the same one."""
        key = digest_of(title, identity_of(tokenizer))
        self.held[key] = tokenizer if title == tokenizer.name else replace(tokenizer, name=title)
        return key

    def is_downloaded(self, name: str) -> bool:
        return name in self.held or super().is_downloaded(name)

    def load(self, name: str) -> Tokenizer:
        return self.held[name] if name in self.held else super().load(name)

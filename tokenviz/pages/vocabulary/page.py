"""What the Vocabulary page shows, from top to bottom."""

from collections.abc import Iterator

from tokenviz.pages.shared.blocks import Block, Heading
from tokenviz.pages.shared.controls import Choice, titled
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.page import Page
from tokenviz.pages.vocabulary import browse, fit, size
from tokenviz.pages.vocabulary.state import VocabularyState, resolve

_TABS = {
    "size": ("How big should the vocabulary be?", size.screen),
    "fit": ("Does the vocabulary fit the text?", fit.screen),
    "browse": ("What is in the vocabulary?", browse.screen),
}


def screen(state: VocabularyState, host: Host) -> Iterator[Block]:
    question, blocks = _TABS[state.part]
    yield Heading(question)
    yield Choice("part", "Part", state.part, titled(list(_TABS)), "tabs")
    yield from blocks(state, host)


PAGE = Page(VocabularyState, resolve, screen)

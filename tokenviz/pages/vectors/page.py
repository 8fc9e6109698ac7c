"""What the Vectors page shows, from top to bottom."""

from collections.abc import Iterator

from tokenviz.pages.shared.blocks import Block, Heading
from tokenviz.pages.shared.controls import Choice
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.page import Page
from tokenviz.pages.vectors import real, swap, toy
from tokenviz.pages.vectors.state import VectorsState, resolve

# Each tab's label, its question, and the function that gives its blocks.
_TABS = {
    "rows": ("Ids are rows", "What does a model do with an id?", toy.rows),
    "learn": ("Learning", "Where do the rows come from?", toy.learn),
    "swap": ("Swap", "What if a model is given another tokenizer?", swap.swap),
    "extend": ("Extend", "What happens when you add a token to a model?", toy.extend),
    "check": ("Check", "Are these two the same tokenizer?", swap.check),
    "real": ("Real vectors", "What has a real model learned in its rows?", real.screen),
}


def screen(state: VectorsState, host: Host) -> Iterator[Block]:
    _, question, blocks = _TABS[state.lesson]
    yield Heading(question)
    yield Choice("lesson", "Lesson", state.lesson, {k: tab[0] for k, tab in _TABS.items()}, "tabs")
    yield from blocks(state, host)


PAGE = Page(VectorsState, resolve, screen)

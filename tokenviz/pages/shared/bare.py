"""A bare page has only its picture and the picture's own controls, for a notebook or an embed."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from tokenviz.pages.shared.blocks import Block, Columns, Group, Heading, Row

# The keys of the set-up that pages share: the tokenizer choosers and the Save menu.
SHARED_SETUP = ("tokenizer", "tokenizers", "save")


def without_setup(blocks: Iterable[Block], setup: Collection[str]) -> Iterator[Block]:
    """Leave out the heading and the blocks with these keys. Anything else on a page stays."""
    for block in blocks:
        if isinstance(block, Heading) or getattr(block, "key", None) in setup:
            continue
        if isinstance(block, Columns):
            yield from _columns(block, setup)
        elif not isinstance(block, Group | Row):
            yield block
        elif isinstance(block.children, Iterator):  # it may raise, so it runs only when drawn
            yield replace(block, children=without_setup(block.children, setup))
        elif children := list(without_setup(block.children, setup)):
            yield replace(block, children=children)


def _columns(columns: Columns, setup: Collection[str]) -> Iterator[Block]:
    """The columns that remain share the width of those that are left empty."""
    children, widths = [], []
    for child, width in zip(columns.children, columns.widths, strict=True):
        for kept in without_setup([child], setup):
            children.append(kept)
            widths.append(width)
    if len(children) > 1:
        yield replace(columns, children=children, widths=widths)
    else:
        yield from children

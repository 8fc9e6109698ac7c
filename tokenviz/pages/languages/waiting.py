"""A link to where a real tokenizer's token tax comes from: the order of its merges."""

from collections.abc import Iterator

from tokenviz.pages.shared.blocks import Block, Row
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.shared.history import can_replay, open_replay
from tokenviz.pages.shared.tokenizers import Picked


def replay_link(picked: Picked) -> Iterator[Block]:
    if can_replay(picked):
        label = f"See how long each language waits for the merges of {picked.title}"
        yield Row([Button("replay-merges", label, open_replay(picked, "mix-equal", 0))])

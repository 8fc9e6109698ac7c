"""A decision that the user makes in place of the training's rule, and how a trainer hears of it."""

from dataclasses import dataclass
from typing import Literal

Action = Literal["merge", "remove", "keep"]


@dataclass(frozen=True)
class Choice:
    """Pieces are named by their indexes in `Run.pieces`."""

    step: int
    action: Action
    pieces: tuple[int, ...]  # the pair to merge, or the piece to remove or keep
    # The pair that the rule would have merged. For Unigram, the piece that was kept or removed
    # in exchange, if the step removes a fixed number of pieces.
    instead_of: tuple[int, ...] = ()


class Chooser:
    """Tells a trainer whether the user decides the step that it is about to take."""

    def __init__(self) -> None:
        self.now: Choice | None = None
        self.displaced: tuple[int, ...] = ()  # the trainer sets this: see `Choice.instead_of`

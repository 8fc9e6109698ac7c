"""The list of what a step chose among. `player/types.js` describes the same shapes."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tokenviz.core.prose import Sentence

# A bar's length, then the values that fill its board's templates.
CandidateRow = tuple[Any, ...]

CHOSEN, TIED, LOST, RISEN = "w", "t", "-", "u"
MOST_ROWS = 8


@dataclass(frozen=True, eq=False)
class Board:
    """How one kind of candidates is drawn. `{1}` in a template is `row[1]`."""

    title: str
    what: str
    figure: str
    detail: str = ""
    tags: Mapping[str, str] = field(default_factory=dict)
    question: str = ""  # for "Predict the next step"
    clue: str = ""  # shown with each choice in that game
    advice: str = ""  # on how to use the clues
    # Where a row holds the clue that points to the answer, and 1 or -1 if more or less is better.
    hint: tuple[int, int] | None = None
    offers: Mapping[str, str] = field(
        default_factory=dict
    )  # by mark: the button that forks the run


class CandidateBar(NamedTuple):
    """One candidate, ready to draw."""

    share: float  # of the longest bar
    mark: str
    what: str
    figure: str
    detail: str
    tag: str


@dataclass(slots=True)
class Candidates:
    """What a step chose among."""

    board: Board
    rows: list[CandidateRow]
    marks: str = ""  # one letter per row; a row with no letter lost
    note: Sentence | None = None

    def bars(self, write: Callable[[str, CandidateRow], str]) -> Iterator[CandidateBar]:
        """`write` fills a template with a row's values, in the form that its view needs."""
        board, longest = self.board, max((abs(row[0]) for row in self.rows), default=0) or 1
        for i, row in enumerate(self.rows):
            what, figure, detail = (write(t, row) for t in (board.what, board.figure, board.detail))
            share, mark = abs(row[0]) / longest, self.marks[i : i + 1]
            yield CandidateBar(share, mark, what, figure, detail, board.tags.get(mark, ""))

    def subjects(self) -> Iterator[tuple[int, ...]]:
        """The pair or the piece that each row is about."""
        positions = re.findall(r"(\d):token\}", self.board.what)
        return (tuple(row[int(position)] for position in positions) for row in self.rows)

    def pieces(self) -> Iterator[int]:
        """The index of every piece that the list draws."""
        for position, plural in re.findall(r"(\d):token(s?)", self.board.what + self.board.detail):
            for row in self.rows:
                yield from row[int(position)] if plural else [row[int(position)]]


def rows_that_fit(steps: int, budget: int) -> int:
    """A long run lists fewer candidates per step, so that it still loads at once."""
    return max(2, min(MOST_ROWS, budget // max(steps, 1)))

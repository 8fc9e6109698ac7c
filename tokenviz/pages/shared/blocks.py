"""What a screen is made of. A host knows how to draw each kind, and nothing about tokenizers.

Every string here is plain text, except a View's `html`. `controls.py` has the blocks for input.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from tokenviz.core.errors import TokenvizError

T = TypeVar("T")


@dataclass(frozen=True)
class Change:
    """What a user's action does. In `values`, None returns a choice to its default."""

    values: Mapping[str, Any] = field(default_factory=dict)
    page: str | None = None  # the page to open afterwards
    retry: str | None = None  # the download or job to try again


# Takes what was clicked: an element's `data-*` values, or a point of a chart.
OnClick = Callable[[Mapping[str, Any]], Change | None]


class Block:
    """The base of everything that can be on a screen."""


@dataclass(frozen=True)
class Heading(Block):
    """The one question that a page answers."""

    text: str


@dataclass(frozen=True)
class Note(Block):
    text: str


@dataclass(frozen=True)
class Problem(Block):
    text: str


@dataclass(frozen=True)
class Progress(Block):
    """The job in this slot, with Cancel while it runs, and Try again if it has stopped."""

    slot: str
    doing: str  # such as "Training"


@dataclass(frozen=True)
class View(Block):
    """HTML from `tokenviz.views`. With `on_click`, tokens and `data-click` elements are links."""

    key: str
    html: str
    styles: Sequence[str] = ()
    on_click: OnClick | None = None


@dataclass(frozen=True)
class Chart(Block):
    key: str
    figure: Mapping[str, Any]  # Plotly's description of a chart, from `charts.figure_data`
    alt: str
    on_click: OnClick | None = None


@dataclass(frozen=True)
class Download(Block):
    label: str
    file_name: str
    make: Callable[[], str | bytes]


# The children of a layout may be a generator, which then runs only if and when they are drawn.


@dataclass(frozen=True)
class Group(Block):
    """One block under another. What follows a group stays put when its children come and go."""

    children: Iterable[Block]
    key: str | None = None  # for style sheets


@dataclass(frozen=True)
class Row(Block):
    """Blocks side by side, which wrap when they run out of room."""

    children: Iterable[Block]
    align: Literal["top", "center", "bottom"] = "center"
    key: str | None = None


@dataclass(frozen=True)
class Columns(Block):
    """Columns with these relative widths. On a phone they are stacked."""

    children: Sequence[Block]
    widths: Sequence[float]
    align: Literal["top", "center", "bottom"] = "top"


@dataclass(frozen=True)
class Menu(Block):
    """A button that opens a panel over the page."""

    key: str
    label: str
    children: Iterable[Block]
    width: int | None = None
    lazy: bool = False  # build the children only while it is open


@dataclass(frozen=True)
class Fold(Block):
    """A section that is closed at first. Its children are built only while it is open."""

    key: str
    label: str
    children: Iterable[Block]


class NoResultError(TokenvizError):
    """What was asked for can't be shown. `blocks` say why, and offer what the user can do."""

    def __init__(self, message: str, *blocks: Block) -> None:
        super().__init__(message)
        self.blocks = blocks or (Problem(message),)


def error_blocks(error: TokenvizError) -> Sequence[Block]:
    return error.blocks if isinstance(error, NoResultError) else [Problem(str(error))]


def all_results(attempts: Iterable[Callable[[], T]]) -> list[T]:
    """Try each one, even after a failure. If any has no result, raise with every reason."""
    results: list[T] = []
    reasons: list[Block] = []
    for attempt in attempts:
        try:
            results.append(attempt())
        except TokenvizError as error:
            reasons += [block for block in error_blocks(error) if block not in reasons]
    if reasons:
        raise NoResultError("A result is missing.", *reasons)
    return results


def guarded(blocks: Iterable[Block]) -> Iterator[Block]:
    """These blocks, up to the first error. The error takes the place of those that remain."""
    try:
        yield from blocks
    except TokenvizError as error:
        yield from error_blocks(error)

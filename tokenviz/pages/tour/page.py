"""What the Tour page shows, from top to bottom."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from msgspec import Meta

from tokenviz.core.errors import TokenvizError
from tokenviz.core.prose import listed
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.blocks import Block, Change, Group, Note
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.deck import Deck
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.page import Page
from tokenviz.pages.shared.state import Given
from tokenviz.pages.tour.stops import MAIN_ROUTE, STOPS, build, failure
from tokenviz.pages.tour.stops.cast import REAL, Cast

USUAL_WORD = "unhappiness"

_LONGEST_WORD = 32  # characters
_STOP: Any = Literal[tuple(STOPS)]
_REAL: Any = Literal[REAL]


@dataclass(frozen=True, kw_only=True)
class TourState:
    using: tuple[_REAL, ...]  # the real tokenizers that the stops may show
    stop: _STOP
    # Separate from Why's word, so that a click on another page can't change a rehearsed talk.
    your_word: Annotated[str, Meta(max_length=_LONGEST_WORD)] = ""


def resolve(given: Given, host: Host) -> TourState:
    using = Cast.of(tokenizers.downloaded(host, *REAL), host).real
    return given.record(TourState, using=using, stop=next(iter(STOPS)))


def screen(state: TourState, host: Host) -> Iterator[Block]:
    available = tokenizers.downloaded(host, *state.using)
    cast, word = Cast.of(available, host), _tidy(state.your_word) or USUAL_WORD

    def slide(name: str) -> bytes:
        key = "slide", name, word, cast.keys
        try:
            return cached(key, lambda: build(name, word, cast).packed(name, word))
        except TokenvizError as error:  # not cached, because the network may return
            return failure(error).packed(name, word)

    yield Group(_about_missing([key for key in state.using if key not in available]))
    titles = {name: stop.title for name, stop in STOPS.items()}
    main = len(MAIN_ROUTE)
    yield Deck("tour", titles, main, state.stop, word, USUAL_WORD, _LONGEST_WORD, slide, _moved)


def _about_missing(keys: list[str]) -> Iterator[Note]:
    if keys:
        yield Note(
            f"This link uses {listed(map(tokenizers.title_of, keys))}, but the Tour never "
            "downloads anything. Small tokenizers that are trained here are shown instead."
        )


def _moved(stop: str, word: str) -> Change:
    return Change({"stop": stop, "your_word": _tidy(word) or None})


def _tidy(word: str) -> str:
    return " ".join(word.encode(errors="replace").decode().split())[:_LONGEST_WORD]


PAGE = Page(TourState, resolve, screen)

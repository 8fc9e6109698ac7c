"""The block for a deck of slides. `views/tour/` has the script that shows it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from tokenviz.pages.shared.blocks import Block, Change


@dataclass(frozen=True)
class Deck(Block):
    """The browser gets every slide in advance, so that a key press never waits for Python."""

    key: str
    stops: Mapping[str, str]  # each stop's title, by its name
    main_stops: int  # how many of them are the main route; the rest are extras
    stop: str
    word: str
    usual_word: str
    longest_word: int
    slide: Callable[[str], bytes]  # makes one stop's slide, which may take a few seconds
    on_move: Callable[[str, str], Change]  # takes the stop and the word, as it was typed

    @property
    def settings(self) -> dict[str, Any]:
        """The `DeckState` that the script's `mountDeck` and `update` take."""
        return {
            "stops": list(self.stops.items()),
            "mainStops": self.main_stops,
            "stop": self.stop,
            "word": self.word,
            "usualWord": self.usual_word,
            "longestWord": self.longest_word,
        }

    @property
    def order(self) -> list[str]:
        """The stops in the order in which to make their slides: the open one comes first."""
        names = list(self.stops)
        first = names.index(self.stop)
        return names[first:] + names[:first]

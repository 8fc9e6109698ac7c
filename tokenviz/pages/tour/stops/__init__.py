"""The stops of the Tour. Each is a function from the user's word to a slide."""

from dataclasses import replace
from html import escape
from importlib import import_module
from itertools import accumulate, pairwise
from typing import NamedTuple

from tokenviz.core.errors import TokenvizError
from tokenviz.pages.tour.stops.cast import Cast
from tokenviz.pages.tour.stops.slide import Notes, Slide


class Stop(NamedTuple):
    title: str
    module: str  # imported on first use, so that the first stop doesn't wait for the others
    seconds: int = 0  # how long to spend on a stop of the main route


# By the stop's name in the URL, which is also the name of the function that builds it.
MAIN_ROUTE = {
    "tokens": Stop("Text to tokens to ids", "learning", 30),
    "bpe": Stop("BPE learns", "learning", 35),
    "choose": Stop("Choose another merge", "merges", 45),
    "merges": Stop("A real tokenizer's merges", "merges", 35),
    "why": Stop("Why this split", "splits", 35),
    "why_not": Stop("Why not another split", "splits", 40),
    "effect": Stop("What a split does to a model", "effects", 35),
    "cure": Stop("Reducing the language tax", "languages", 45),
}
EXTRAS = {
    "tax": Stop("The language tax", "languages"),
    "unigram": Stop("Unigram prunes", "learning"),
    "size": Stop("The vocabulary trade-off", "vocabulary"),
    "rows": Stop("Ids are rows", "vectors"),
    "swap": Stop("Swap the tokenizer", "vectors"),
}
STOPS = MAIN_ROUTE | EXTRAS


def build(name: str, word: str, cast: Cast) -> Slide:
    module = import_module(f"{__name__}.{STOPS[name].module}")
    slide: Slide = getattr(module, name)(word, cast)
    if name in EXTRAS:
        return slide
    say = f"<b>{_timetable()[name]}.</b> {slide.notes.say}"
    return replace(slide, notes=replace(slide.notes, say=say))


def _timetable() -> dict[str, str]:
    """When each stop of the main route starts and ends, such as "0:30 to 1:05"."""
    moments = accumulate((stop.seconds for stop in MAIN_ROUTE.values()), initial=0)
    clock = (f"{seconds // 60}:{seconds % 60:02}" for seconds in moments)
    return dict(zip(MAIN_ROUTE, map(" to ".join, pairwise(clock)), strict=True))


def failure(error: TokenvizError) -> Slide:
    """A stop that can't be made says why, and the other stops still work."""
    problem = f'<p role="alert">{escape(str(error))}</p>'
    return Slide("This stop can't be shown", problem, "", Notes("", "", ""), None, failed=True)

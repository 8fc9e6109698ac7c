"""The stops of the Tour. Each is a function from the user's word to a slide."""

from html import escape
from importlib import import_module
from typing import NamedTuple

from tokenviz.core.errors import TokenvizError
from tokenviz.pages.tour.stops.cast import Cast
from tokenviz.pages.tour.stops.slide import Notes, Slide


class Stop(NamedTuple):
    title: str
    module: str  # imported on first use, so that the first stop doesn't wait for the others


# By the stop's name in the URL, which is also the name of the function that builds it.
STOPS = {
    "tokens": Stop("Text to tokens to ids", "learning"),
    "bpe": Stop("BPE learns", "learning"),
    "unigram": Stop("Unigram prunes", "learning"),
    "why": Stop("Why this split", "splits"),
    "why_not": Stop("Why not another split", "splits"),
    "effect": Stop("What a split does to a model", "effects"),
    "tax": Stop("The language tax", "languages"),
    "cure": Stop("Reducing the tax", "languages"),
    "size": Stop("The vocabulary trade-off", "vocabulary"),
    "rows": Stop("Ids are rows", "vectors"),
    "swap": Stop("Swap the tokenizer", "vectors"),
}


def build(name: str, word: str, cast: Cast) -> Slide:
    module = import_module(f"{__name__}.{STOPS[name].module}")
    slide: Slide = getattr(module, name)(word, cast)
    return slide


def failure(error: TokenvizError) -> Slide:
    """A stop that can't be made says why, and the other stops still work."""
    problem = f'<p role="alert">{escape(str(error))}</p>'
    return Slide("This stop can't be shown", problem, "", Notes("", "", ""), None, failed=True)

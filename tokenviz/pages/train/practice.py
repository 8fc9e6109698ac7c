"""“New words” in the prediction game."""

from random import randrange

from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.recipe import Recipe, choose_corpus
from tokenviz.pages.shared.sources import PRACTICE

_QUESTIONS = 1_000_000


def new_words(recipe: Recipe) -> Change:
    """A fresh question on the same algorithm, opened at its first step."""
    question = f"{recipe.algorithm}-{randrange(_QUESTIONS)}"
    fresh = {"question": question, "start_from": None, "text": None, "step": 0, "predict": True}
    return Change({**choose_corpus(PRACTICE).values, **fresh})

"""“New words” in the prediction game."""

import pytest

import tokenviz as tv
from tests.pages.visitor import Visitor
from tokenviz.pages.shared.player import Player


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_new_words_are_a_worksheets_and_the_link_holds_them(algorithm):
    visitor = Visitor(f"/?corpus=hug&algorithm={algorithm}&step=2")
    values = visitor.find(Player, "player").on_new_words().values
    question = values["question"]
    link = f"/?corpus={values['corpus']}&algorithm={algorithm}&question={question}"
    reopened = Visitor(Visitor(link).link).find(Player, "player").frames.run
    expected = tv.worksheet(algorithm, int(question.removeprefix(f"{algorithm}-"))).run
    assert (reopened.words, reopened.options) == (expected.words, expected.options)


@pytest.mark.parametrize("algorithm", ["wordpiece", "unigram"])
def test_another_algorithm_keeps_the_same_words(algorithm):
    visitor = Visitor(f"/?corpus=practice&question=bpe-5&algorithm={algorithm}")
    assert visitor.find(Player, "player").frames.run.words == tv.worksheet("bpe", 5).question.counts

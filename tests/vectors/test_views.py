import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest

from tests.cases import TEXTS
from tests.vectors.subjects import example_run, toy
from tokenviz import vectors
from tokenviz.analysis.mismatch import compare_tokenizers
from tokenviz.vectors.minilm import InContext
from tokenviz.vectors.search.index import Hit, Results
from tokenviz.vectors.widths import LossByWidth
from tokenviz.views import vectors as views

MARKUP = "<img src=x>"


def words(result):
    return unescape(re.sub(r"<[^>]*>", "", views.html(result)))


def test_the_readers_text_stays_text():
    model = vectors.extend(toy(), MARKUP).new
    named, cosines = replace(model.tokenizer, name=MARKUP), np.eye(2)
    for result in (
        model.look_up(MARKUP),
        model.nearest(MARKUP),
        model.map([MARKUP]),
        vectors.extend(toy(), MARKUP),
        vectors.misread(MARKUP, named, named),
        vectors.swap(model, named, MARKUP),
        compare_tokenizers(toy().tokenizer, named),
        InContext(MARKUP, [MARKUP] * 2, [(0, 1)] * 2, cosines, cosines),
        Results(MARKUP, "bm25", [Hit(MARKUP, 1.0, MARKUP)]),
    ):
        assert "&lt;img" in result._repr_html_()
        assert "<img" not in result._repr_html_()


def test_every_ordinary_text_can_be_drawn():
    other = example_run("wordpiece").tokenizer
    for text in TEXTS:
        for result in (toy().look_up(text), vectors.misread(text, other, toy().tokenizer)):
            assert not re.search(r"[\x00-\x1f]", words(result))


def test_the_numbers_drawn_are_the_rows():
    look_up = toy().look_up(" keeper")
    numbers = " ".join(f"{number:z.1f}" for number in look_up.rows[0])
    # In the matrix, in the model's input, and as the one-hot product.
    assert words(look_up).count(f"·keeper, id {look_up.encoding.ids[0]}: {numbers}") == 3
    assert "the first 10 of 40 tokens" in words(toy().look_up(" the" * 40))


def test_the_charts_show_the_models_figures():
    model = toy()
    assert views.loss_chart(model).data[1].y[-1] == pytest.approx(model.held_out_loss)
    assert views.drift_chart(model).data[0].y[0] == 0
    result = LossByWidth([1, 2], {"plain": [5.0, 4.0], "nested": [4.5, 4.1]}, 5.5)
    assert "the nested loss goes from 4.50 to 4.10" in words(result)
    assert "<svg" in result._repr_html_()


def test_each_view_is_readable_with_no_style_sheet_or_picture():
    def stripped(result):
        html = re.sub(r"(?s)<(style|svg).*?</\1>", "", result._repr_html_())
        return unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(div|p|t[dh])>", "\n", html)))

    tokenizer = toy().tokenizer
    (token,) = tokenizer.encode(" the").ids
    misreading = stripped(vectors.misread(" the", tokenizer, tokenizer))
    assert re.search(rf"·the\W*→ {token} = →\W+the", misreading)
    assert re.search(r"·the\W* \(\d\.\d\d, \d\.\d\d\)", stripped(toy().map([" the", " keeper"])))
    assert f"{toy().character_loss:.2f} (" in stripped(vectors.swap(toy(), tokenizer))
    widths = LossByWidth([1, 2, 4], {"plain": [5.0, 4.7, 4.0], "nested": [4.5, 4.3, 4.1]}, 5.5)
    assert "plain\n5.00\n4.70\n4.00" in stripped(widths)


def test_a_word_is_said_to_have_one_row_only_if_it_has():
    def said(static):
        return words(InContext("a", ["a", "a"], [(0, 1)] * 2, static, np.eye(2)))

    assert "the same row in every sentence" in said(np.ones((2, 2)))
    assert "different tokens in different sentences" in said(np.eye(2))


def test_an_empty_keyword_search_says_which_words_it_ignores():
    assert "stop words" in words(Results("the", "bm25", []))

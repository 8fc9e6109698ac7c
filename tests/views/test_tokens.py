import csv
import io
import re
from html.parser import HTMLParser

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokenviz as tv
from tests.cases import TEXTS
from tests.replays import example
from tokenviz.analysis.baselines import baseline
from tokenviz.analysis.reading import read
from tokenviz.core.labels import label
from tokenviz.views.spreadsheet import to_csv
from tokenviz.views.tokenize import readings
from tokenviz.views.tokenize.aligned import aligned_html, token_blocks
from tokenviz.views.tokens import chips_html, reading_html, stretches

TOKENIZERS = [example("fable", name)[0].tokenizer for name in ("bpe", "unigram", "wordpiece")]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.classes = "", set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.classes += dict(attributes).get("class", "").split()

    def handle_data(self, data):
        self.text += data


@given(st.binary(max_size=8))
def test_a_label_hides_nothing(data):
    shown = label(data)
    assert "\ufffd" not in shown and bool(shown) == bool(data)
    assert not any(character < " " or character in "\x7f\u200b\u202e" for character in shown)


@pytest.mark.parametrize("draw", [chips_html, lambda tokens: reading_html("hug ugug", tokens)])
def test_a_token_has_one_colour_whatever_its_neighbours(draw):
    run = tv.train({"hug": 2, "pug": 1}, merges=1, base="chars", pre_tokenizer="whitespace")
    tokens = run.tokenizer.encode("hug ugug").tokens
    assert [token.label for token in tokens] == ["h", "ug", "ug", "ug"]
    _, *colours = re.findall(r"tv-c\d", draw(tokens))
    assert colours == [colours[0]] * 3


@given(st.sampled_from(TEXTS) | st.text(max_size=20), st.sampled_from(TOKENIZERS))
def test_stretches_cover_the_text_and_the_tokens_once(text, tokenizer):
    tokens = tokenizer.encode(text).tokens
    parts = list(stretches(text, tokens))
    assert "".join(text[part.start : part.end] for part in parts) == text
    assert [i for part in parts for i in part.tokens] == list(range(len(tokens)))


def test_markup_stays_text_and_a_cluster_shows_its_count():
    text = "<img src=x> &amp; 🦦"
    html = reading_html(text, TOKENIZERS[0].encode(text).tokens)
    assert Page(html).text == text and "img" not in Page(html).tags
    assert 'data-n="4"' in html


@pytest.mark.parametrize("text", TEXTS[:34] + TEXTS[35:])
def test_every_view_draws_every_token(text):
    all_three = [read("<u>", tokenizer, text) for tokenizer in TOKENIZERS]
    for html in (aligned_html(all_three), readings.panels_html(all_three, chips=True)):
        page = Page(html + readings.summary_html(all_three) + readings.sentence_html(all_three))
        assert page.classes.count("tv-chip") == sum(reading.count for reading in all_three)
        assert "\ufffd" not in page.text and "u" not in page.tags


def test_a_spare_space_is_drawn_under_its_own_place_in_the_text():
    tokenizer = tv.train("x # x # x #", merges=2).tokenizer
    both = [read(name, one, "x  #") for name, one in [("a", tokenizer), ("b", tokenizer.at(0))]]
    blocks, _ = token_blocks(both, 100)
    rows = [[[piece.label for piece in row] for row in block.rows] for block in blocks]
    assert rows == [[["x"], ["x"]], [["·"], ["·"]], [["·#"], ["·", "#"]]]


def test_a_long_text_is_drawn_in_part_and_counted_whole():
    text = "the lighthouse " * 2000
    reading = read("BPE", TOKENIZERS[0], text)
    assert reading.count == len(TOKENIZERS[0].encode(text)) > len(reading.tokens)
    assert f"of {reading.count:,} tokens" in readings.panels_html([reading], chips=False)


def test_baselines():
    assert baseline("words", "a cat.").encode("cat cats.").labels == ["cat", "<unk>", "."]
    assert "looks up whole words" in str(baseline("words", "a cat.").explain("cats"))
    assert baseline("characters", "né").encode("én!").labels == ["é", "n", "<unk>"]
    assert baseline("bytes", "").encode("é").ids == list("é".encode())


def test_a_spreadsheet_reads_tokens_as_text():
    frame = pd.DataFrame({"=a": ["=1+1", " @x", "-", "'s", "null", ""], "n": [-1, 2, 3, 4, 5, 6]})
    rows = list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=a", "'=1+1", "' @x", "'-", "''s", "null", ""]
    assert rows[1][1] == "-1"

import re

import plotly.graph_objects as go
import pytest

from tokenviz import train
from tokenviz.analysis.vocabulary import index, usages
from tokenviz.analysis.vocabulary.fit import fits, genres
from tokenviz.analysis.vocabulary.size import measure, size_curve
from tokenviz.core.prose import percent
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.views import charts
from tokenviz.views.vocabulary import browse, size
from tokenviz.views.vocabulary.fit import fit_html
from tokenviz.views.vocabulary.markup import short
from tokenviz.views.vocabulary.size_plots import attention_plot, embedding_plot

STORY, UNSEEN = EXAMPLES["fable"].load(), EXAMPLES["fable"].held_out()
MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def run():
    return train(STORY, merges=600)


@pytest.fixture(scope="module")
def curve(run):
    return size_curve(run, UNSEEN, STORY)


def plain(html):
    return re.sub(r"<[^>]*>", "", html)


def test_the_three_charts_plot_what_each_tokenizer_does(run, curve):
    at = curve.nearest(400)
    lines = (
        size.size_figure(curve, at=at).data[0],
        go.Figure(embedding_plot(curve, 64, at=at)).data[0],
        go.Figure(attention_plot(curve, at=at)).data[0],
    )
    sizes = lines[0].x
    assert (sizes[0], sizes[-1]) == (256, 856) and 400 in sizes
    there = len(run.at(144).encode(UNSEEN))
    for i in range(0, len(sizes), 20):
        tokens = len(run.at(sizes[i] - 256).encode(UNSEEN))
        expected = [tokens / len(UNSEEN.split()), sizes[i] * 64, (tokens / there) ** 2]
        assert [line.y[i] for line in lines] == expected


def test_the_sentence_weighs_a_doubling(run, curve):
    before, after = (len(run.at(step).encode(UNSEEN)) for step in (44, 344))
    assert plain(size.sentence_html(curve, 1000, at=curve.nearest(300))).endswith(
        f"Growing to 600 would save {1 - after / before:.0%} of the tokens, "
        "for 300k more embedding parameters."
    )
    assert "Growing from 428 saved" in plain(size.sentence_html(curve))


def test_a_run_of_no_steps_is_drawn_too():
    curve = size_curve(train("ab", merges=0), "ba")
    assert "Growing" not in size.sentence_html(curve)
    assert go.Figure(attention_plot(curve)).data[0].y == (1,)


def test_cautions_appear_only_when_they_apply(curve):
    unigram = size_curve(train(STORY, "unigram", vocab_size=200, byte_fallback=False), "ทุกคน")
    assert size.cautions_html(curve) == ""
    cautions = plain(size.cautions_html(unigram, "word"))
    for caution in ("100% of the text is lost", "trained to that size", "by the character"):
        assert caution in cautions


def test_a_notebook_gets_a_still_of_each_chart(run, curve):
    entries = index(run.tokenizer)
    figures = (
        size.size_figure(curve),
        go.Figure(browse.script_plot(entries)),
        go.Figure(browse.length_plot(entries)),
    )
    assert all("image/svg+xml" in charts.notebook_forms(figure) for figure in figures)
    assert sum(figures[1].data[0].x) == sum(figures[2].data[0].y) == 856


def test_a_part_of_a_vocabulary_says_that_it_is_a_part(run):
    entries = index(run.tokenizer)
    html = browse.entries_html(entries, entries.search(), start=300)
    assert "Showing 301 to 600 of 856 entries" in html
    assert html.count("data-span") == 300


def test_names_and_tokens_stay_text(curve):
    run = train({MARKUP: 3}, merges=20, pre_tokenizer="none")
    entries, named = index(run.tokenizer), [measure(run.tokenizer, UNSEEN, MARKUP)]
    drawn = (
        browse.entries_html(entries, entries.search("img"), usages(run)),
        browse.sentence_html(MARKUP, entries),
        fit_html(MARKUP, fits(run.tokenizer, genres())),
        size.comparison_html(curve, named),
        size.size_figure(curve, named).data[3].text[0],
    )
    assert all("&lt;img" in html and "<img" not in html for html in drawn)


def test_rounding_never_hides_a_loss():
    shares = {0.0001: "under 0.1%", 0.042: "4.2%", 0.5: "50%", 0.9999: "over 99.9%", 1: "100%"}
    assert {share: percent(share, rough=True) for share in shares} == shares
    assert [short(n) for n in (950, 999_600, 50_257 * 768)] == ["950", "1M", "38.6M"]

"""No control character gets from a text, a split or a name into a saved page or a figure."""

from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import pytest
import regex

import tokenviz as tv
from tokenviz import lessons
from tokenviz.analysis.vocabulary import index
from tokenviz.analysis.vocabulary.size import measure, size_curve
from tokenviz.core.errors import InputError
from tokenviz.views import chart_still, languages, replay, why
from tokenviz.views.vocabulary import browse, size

CONTROLS = "\x00\x07\x1b\x7f\x85\u202e"
WORD, NAME = f"ab{CONTROLS}c", f"my{CONTROLS}name"
ALGORITHMS = ["bpe", "unigram", "wordpiece"]


def assert_marked(markup):
    assert not regex.findall(r"(?![\n\t])[\p{Cc}\u202a-\u202e]", markup)
    assert "⟨U+202E⟩" in markup


@cache
def run_of(algorithm):
    return tv.train({WORD: 5, "abc": 3}, algorithm, pre_tokenizer="none")


def named(algorithm="bpe"):
    return replace(run_of(algorithm).tokenizer, name=NAME)


def table(tokenizers):
    return tv.compare_languages(tokenizers, {NAME: ["abc"], NAME * 2: ["ab c"]}, NAME)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_saved_why_page(algorithm, tmp_path):
    tokenizer, path = named(algorithm), tmp_path / "why.html"
    tokenizer.explain(WORD).save_html(path, tokenizer.why_not([WORD[:4], WORD[4:]]))
    page = path.read_bytes().decode()
    assert_marked(page)
    assert "<title>Why my⟨U+0000⟩⟨U+0007⟩⟨U+001B⟩" in page


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_saved_replay(algorithm, tmp_path):
    run_of(algorithm).save_html(tmp_path / "run.html", sample=WORD)
    page = (tmp_path / "run.html").read_bytes().decode()
    # The player's data holds the sample as it is, beside the labels that are drawn.
    assert_marked(regex.sub(r"(?s)<script.*?</script>", "", page))


FIGURES = {
    **{
        name: lambda path, name=name: named(name).explain(WORD).save_figure(path)
        for name in ALGORITHMS
    },
    "verdict": lambda path: named().why_not([WORD[:4], WORD[4:]]).save_figure(path),
    "encoding": lambda path: named().encode(WORD).save_figure(path),
    "step": lambda path: run_of("bpe").save_figure(path, sample=WORD),
    "bars": lambda path: table(named()).save_figure(path),
    "heat map": lambda path: table({NAME: named(), "other": named()}).save_figure(path),
}


@pytest.mark.parametrize("name", FIGURES)
def test_a_saved_figure(name, tmp_path):
    FIGURES[name](tmp_path / "figure.svg")
    svg = (tmp_path / "figure.svg").read_bytes().decode()
    assert_marked(svg + "".join(ElementTree.fromstring(svg).itertext()))


def test_the_bare_pictures_for_slides():
    for algorithm, draw in (("bpe", why.tree_svg), ("unigram", why.lattice_svg)):
        explanation = named(algorithm).explain(WORD)
        assert_marked(draw(explanation.evidence(explanation.words[0])))
    assert_marked(chart_still.svg(languages.figure_data(table(named()).comparison)))


def test_the_views_that_show_a_name():
    compared = table(named()).comparison
    curve = size_curve(run_of("bpe"), "abc")
    special = f"<{CONTROLS}>"
    for html in (
        languages.comparison_html(compared),
        languages.factors_html(compared, compared.highlight),
        languages.passages_html(compared, named(), NAME, 0),
        browse.sentence_html(NAME, index(named())),
        size.comparison_html(curve, [measure(named(), "abc")]),
        tv.survey(WORD, named())._repr_html_(),
        tv.compare_tokenizers(named(), named("unigram"))._repr_html_(),
        tv.check_merges(
            f"a{special}b{special}", [(b"\xe2", b"\x80")], special_tokens=[special]
        )._repr_html_(),
        lessons.splits(named(), WORD)._repr_html_(),
    ):
        assert_marked(html)


def test_the_names_in_a_saved_replay():
    continued = tv.train("abc abd abd", start=named(), merges=1)
    for page in (
        replay.replay_page(continued),
        replay.pair_page(continued, continued, None, [NAME, "B"]),
    ):
        assert_marked(regex.sub(r"(?s)<script.*?</script>", "", page))


def test_what_python_prints():
    survey = tv.survey(WORD, named())
    with pytest.raises(InputError) as refusal:
        tv.train("abc", start=named("unigram"))
    for printed in (
        *(frame.to_string() for frame in (survey, survey.head(), survey.totals, table(named()))),
        tv.compare_tokenizers(named(), named("unigram")),
        tv.train("abc abd abd", start=named(), merges=1).gain("abd"),
        lessons.splits(named(), WORD),
        refusal.value,
    ):
        assert_marked(str(printed))

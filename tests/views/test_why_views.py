import re
from html import unescape
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import tokenviz as tv
from tests.cases import TEXTS
from tests.explain.subjects import hug_unigram, subject
from tokenviz.explain.neighbours import neighbours
from tokenviz.explain.sampling import split_frequencies
from tokenviz.views import why
from tokenviz.views.assets import static
from tokenviz.views.why.tree import step_sentences

HOSTILE = '</script></style><img src=x onerror="a">&lt;\''
SVG = "{http://www.w3.org/2000/svg}"


class Tags(HTMLParser):
    """Every tag and attribute name; each element must be closed in order."""

    def __init__(self, html):
        super().__init__()
        self.names, self.open = set(), []
        self.feed(html)
        assert not self.open

    def handle_starttag(self, tag, attributes):
        self.names.update([tag, *dict(attributes)])
        if tag not in ("input", "meta", "link"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


def first_word(tokenizer, text):
    explanation = tokenizer.explain(text)
    return explanation.evidence(explanation.words[0])


def texts_of(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.mark.parametrize("algorithm", ["bpe", "unigram", "wordpiece"])
def test_text_stays_text(algorithm):
    tokenizer = tv.train({HOSTILE: 5}, algorithm, vocab_size=330, pre_tokenizer="none").tokenizer
    drawn = [
        why.explanation_page(tokenizer.explain(HOSTILE)),
        why.verdict_html(tokenizer.why_not([HOSTILE[:30], HOSTILE[30:]])),
        why.verdict_html(tokenizer.why_not(list(HOSTILE))),
        why.neighbours_html(neighbours(tokenizer, HOSTILE)),
    ]
    if algorithm != "wordpiece":
        drawn.append(why.frequencies_html(split_frequencies(tokenizer, HOSTILE, draws=20)))
    for html in drawn:
        assert "&lt;" in html
        assert Tags(html).names.isdisjoint({"script", "img", "onerror"})


@pytest.mark.parametrize(
    "name", ["smollm2", "tekken", "mistral-v3", "t5", "bert", "bpe-word-end", "unigram"]
)
def test_every_case_draws(name):
    for text in [*TEXTS, "", "a\x04b", "{" * 500]:
        html = subject(name).explain(text, add_special_tokens=True)._repr_html_()
        assert "details" in Tags(html).names
        assert "\ufffd" not in re.sub(r'title="[^"]*"', "", html) or "\ufffd" in text


def test_a_tree_for_slides_holds_every_symbol_rank_and_id():
    svg = why.tree_svg(first_word(subject("gpt2"), "unhappiness"))
    assert set(texts_of(svg)) >= {*"unhapies", "in", "3", "appiness", "42,405", "42661"}


def test_a_slide_says_when_its_merges_never_ran():
    for word, said in ((" happiness", True), ("bananaband", False)):
        assert ("no merge ran" in why.tree_svg(first_word(subject("tekken"), word))) == said


def test_a_lattice_for_slides_holds_every_piece_and_score():
    svg = why.lattice_svg(first_word(hug_unigram().at(0), "hug"))
    assert set(texts_of(svg)) == {"h", "u", "g", "hu", "ug", "hug", "−2.64", "−1.76", "−2.35"}


def test_a_crowded_lattice_says_what_it_leaves_out():
    word = "abcdefghijklmn"
    run = tv.train({word: 3}, "unigram", vocab_size=300, prune="exact", pre_tokenizer="whitespace")
    assert "64 of 105 pieces are shown" in why.lattice_svg(first_word(run.at(0), word))


@pytest.mark.parametrize(("name", "draw"), [("bpe", why.tree_svg), ("unigram", why.lattice_svg)])
def test_slides_need_no_style_sheet_and_pages_can_theme_them(name, draw):
    evidence = first_word(subject(name), "bananas<&é\x00")
    light, dark = draw(evidence), draw(evidence, dark=True)
    grounds = [ElementTree.fromstring(svg)[0].get("fill") for svg in (light, dark)]
    assert grounds == ["#fff", "#14151a"]
    assert "var(" not in light
    classes = set(re.findall(r"tv-(?:fill|stroke)-[\w-]+", light)) - {"tv-fill-ground"}
    assert all(f".{name} " in static("why/why.css") for name in classes)


def test_a_saved_page_is_the_drawn_explanation(tmp_path):
    explanation = subject("bpe").explain("bananas")
    explanation.save_html(tmp_path / "why.html")
    assert explanation._repr_html_() in (tmp_path / "why.html").read_text(encoding="utf-8")


def test_a_long_text_says_how_much_is_drawn():
    html = subject("bpe").explain(" ".join(map(str, range(100))))._repr_html_()
    assert "12 of the 100 distinct words" in html


def test_a_verdict_draws_itself_with_its_steps():
    verdict = subject("bpe").why_not(["a", "n"])
    assert 'data-reason="lost_on_rank"' in verdict._repr_html_()
    assert "<a>1</a>" in why.verdict_panel(verdict, lambda step: f"<a>{step.number}</a>")


def test_results_are_readable_without_styles_or_pictures():
    def stripped(result):
        html = re.sub(r"(?s)<style>.*?</style>|<svg.*?</svg>", "", result._repr_html_())
        shown = html.partition('<div class="tv-styled" hidden')[0]
        return unescape(re.sub("<[^>]*>", "", shown))

    gpt2 = subject("gpt2")
    assert stripped(gpt2.encode("unhappiness")) == "un (403) | h (71) | appiness (42661)"
    assert "“p” + “p” makes “pp” (rank 125)" in stripped(gpt2.explain("unhappiness"))
    assert "gives “un | h | appiness”" in stripped(gpt2.why_not(["un", "happiness"]))


@pytest.mark.parametrize(
    ("name", "word", "opening"),
    [
        ("bpe", "né", "3 symbols, one for each byte: "),
        ("bpe-chars", "né", "2 symbols, one for each character: "),
        ("bpe-word-end", "the", "4 symbols: "),
        ("bpe-fallback", "nü", "3 symbols: "),
    ],
)
def test_a_tree_says_one_symbol_for_each_character_only_if_that_is_true(name, word, opening):
    assert opening in str(step_sentences(first_word(subject(name), word))[0])

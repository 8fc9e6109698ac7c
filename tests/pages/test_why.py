"""The Why page, and the clicks on Tokenize that open it."""

import subprocess
import sys
from functools import cache
from urllib.parse import urlencode

import pytest
import regex

import tokenviz as tv
from tests.pages.visitor import FakeHost, Visitor, without_markup
from tests.real import real
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.ask_why import ask_why
from tokenviz.pages.shared.blocks import Download, View
from tokenviz.pages.shared.controls import Control
from tokenviz.pages.tokenize.page import TokenizeState
from tokenviz.pages.why.state import find_pick
from tokenviz.views.why.explanation import explanation_page

SPLIT_BOX = "split"
TEXTS = [
    TokenizeState.text,
    "人人生而自由，在尊严和权利上一律平等。他们赋有理性和良心，并应以兄弟关系的精神相对待。",
    "the the The  the\n\n    the, ½ don't",
    "a [SEP] b<|endoftext|>c </s>d <mask> [INST] e",
    "so " + "antidisestablishmentarianism" * 2 + " ok",
]


@cache
def host():
    return FakeHost(**{name: real(name) for name in ("gpt2", "bert", "t5", "mistral-v3")})


def visit(page="why", tokenizer="gpt2", **url):
    query = urlencode({"tokenizers": f'["{tokenizer}"]', **url})
    return Visitor(f"/{page}?{query}", host())


def reason(visitor):
    return regex.search(r'data-reason="(\w+)"', visitor.find(View, "verdict").html)[1]


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5", "mistral-v3", "story-unigram"])
@pytest.mark.parametrize("text", TEXTS)
def test_a_click_opens_the_word_that_holds_the_token_split_as_it_was(name, text):
    tokenizer = tokenizers.pick(name, host()).tokenizer
    on_screen = tokenizer.explain(text, add_special_tokens=True)
    visitor = visit("tokenize", name, text=text, view="chips", add_special="true", show="random")
    view = visitor.find(View, "tokens")
    for index, token in enumerate(on_screen.tokens):
        clicked = {"owner": "0", "span": f"{token.start} {token.end}", "tokens": f"{index} {index}"}
        assert f'data-tokens="{clicked["tokens"]}" data-span="{clicked["span"]}"' in view.html
        visitor.session.apply(view.on_click(clicked))
        state = visitor.state
        assert (visitor.session.page, state.show) == ("why", "split")
        opened = tokenizer.explain(state.word, add_special_tokens=True)
        found, word = find_pick(state, opened), on_screen.word_of_token[index]
        if word is None:
            assert found.piece == token.piece
        else:
            assert word.start <= token.start <= token.end <= word.end
            assert opened.text[found.start : found.end] == text[word.start : word.end]
            assert opened.evidence(found).pieces == on_screen.evidence(word).pieces
            assert token.piece in opened.evidence(found).pieces


@pytest.mark.parametrize(
    ("typed", "said"),
    [("50", "50 becomes 50"), ("'s", "'s becomes 's"), ("<|endoftext|>", "is an added token")],
)
def test_the_clicked_token_is_what_the_screen_explains(typed, said):
    text = TokenizeState.text + "<|endoftext|>"
    offsets, start = real("gpt2").encode(text).offsets, text.index(typed)
    span = start, start + len(typed)
    visitor = visit("tokenize", text=text)
    visitor.click("tokens", owner="0", span="{} {}".format(*span), tokens=f"{offsets.index(span)}")
    assert said in without_markup(visitor.find(View, "evidence").html)
    assert Visitor(visitor.link, host()).text == visitor.text
    visitor.go("tokenize")
    assert visitor.state.text == text


def test_the_marks_in_the_saved_page_have_a_key():
    tokenizer = tv.train("hug", merges=2).tokenizer
    assert "A dot (·) is a space." in explanation_page(tokenizer.explain(" hug"))
    assert "A dot" not in explanation_page(tokenizer.explain("hug"))


def test_the_marks_on_screen_have_a_key():
    assert "A dot (·) is a space. A label such as ⟨C3⟩" in visit(word=" naïve").text
    assert "A dot" not in visit(word="naive").text


def test_why_not_judges_the_word_on_screen():
    visitor = visit(word=" unhappiness", show="not")
    visitor.set(SPLIT_BOX, "unh|appiness")
    assert reason(visitor) == "chosen"
    visitor.set(SPLIT_BOX, "un|h|appiness")
    assert reason(visitor) == "lost_on_rank"


def test_a_split_of_another_text_gets_no_verdict_until_the_user_asks_about_that_text():
    visitor = visit(word="unhappiness", show="not", split="un|happy")
    assert "spells “unhappy”" in visitor.problems[0]
    assert "verdict" not in [view.key for view in visitor.blocks(View)]
    assert "data-reason" not in visitor.download("why.html")
    visitor.press("Ask about the text that I typed")
    assert (visitor.state.word, reason(visitor)) == ("unhappy", "chosen")


def test_why_not_honours_the_special_token_switch():
    visitor = visit(tokenizer="bert", word="a[SEP]", show="not", pick="a", split="a|[SEP]")
    assert reason(visitor) == "chosen"
    visitor.set("Match typed special tokens", False)
    assert reason(visitor) == "crosses_pre_token"


def test_a_later_stretch_of_a_long_word_is_not_a_new_word():
    text = "antidisestablishmentarianism" * 3
    explanation = real("t5").explain(text)
    pieces = explanation.evidence(explanation.words[1]).pieces
    visitor = visit(tokenizer="t5", word=text, show="not")
    visitor.click("words", word="1")
    visitor.set(SPLIT_BOX, "|".join(piece.label for piece in pieces))
    assert reason(visitor) == "chosen"
    visitor.set("View", "random")
    assert "·" not in without_markup(visitor.find(View, "frequencies").html)


def test_the_whole_text_can_be_cut_to_join_two_words():
    visitor = visit(word="don't", show="not", pick="'t")
    visitor.press("Cut the whole text")
    visitor.click("cutter", cut="3")
    assert (visitor.state.split, reason(visitor)) == ("don'|t", "crosses_pre_token")


def test_back_keeps_a_hand_made_split():
    visitor = visit(show="not")
    visitor.click("cutter", cut="5")
    link, split = visitor.link, visitor.state.split
    visitor.set("Famous cases", "strawberry")
    assert visitor.state.split is None
    visitor.visit(link)
    assert visitor.find(Control, SPLIT_BOX).value == split == "un|hap|piness"


def test_the_saved_page_has_the_verdict_and_a_late_picked_word():
    text = " ".join(f"{a}{b}" for a in "bcdfghjklm" for b in "aeiou") + " unhappiness"
    visitor = visit(word=text, pick=" unhappiness", show="not", split="un|happiness")
    assert 'aria-pressed="true" aria-label="·unhappiness"' in visitor.find(View, "words").html
    page = visitor.download("why.html")
    assert f'data-reason="{reason(visitor)}"' in page
    (opened,) = regex.findall(r"<details [^>]* open><summary>(.*?)</summary>", page)
    assert without_markup(opened).startswith("·unhappiness becomes")


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5", "story-unigram"])
@pytest.mark.parametrize("show", ["split", "not", "neighbours", "random"])
def test_no_control_character_reaches_the_saved_page(name, show):
    text = "a\x00\x1b[31m b\x07\u0301 \x7f\x85\x9b\r\n\x0c\u202ec\u0600\x01"
    page = visit(tokenizer=name, word=text, show=show).download("why.html")
    assert not regex.findall(r"(?![\n\t])[\p{Cc}\u202a-\u202e]", page)


def test_a_missing_tokenizer_gives_no_result():
    visitor = Visitor('/why?tokenizers=["gpt2"]')
    assert "offline" in visitor.problems[0]
    assert visitor.blocks(View | Download) == []


def test_a_picked_word_survives_a_change_of_tokenizer_or_its_absence_is_stated():
    visitor = visit(word="Unhappiness of Keepers")
    visitor.click("words", word=str(len(real("gpt2").explain(visitor.state.word).words) - 1))
    visitor.set("Tokenizer", "bert")
    assert without_markup(visitor.find(View, "evidence").html).count("keepers")
    assert "has no word “otter”" in visit(word="a lamp", pick="otter").text


def test_a_history_link_leaves_the_users_training_alone():
    visitor = visit(tokenizer="story-unigram", word=" keeper", show="history", corpus="hug")
    visitor.click("history", train="3")
    assert visitor.session.page == "train"
    assert visitor.session.choices["corpus"] == "hug"


def test_an_ending_inside_a_longer_token_is_pointed_out():
    assert "·America" in visit(word="The United States of Ame").text
    assert "ends with a space" in visit(word="The United States of ").text
    assert "longer token" not in visit(word="The United States of America").text


def test_both_pages_work_without_the_heavy_libraries():
    program = """
import sys
sys.modules.update(dict.fromkeys(
    ["pandas", "plotly", "sentencepiece", "huggingface_hub", "streamlit", "jinja2"]))
from tests.pages.visitor import Visitor
for show in ("split", "not", "stages", "neighbours", "history", "random"):
    visitor = Visitor("/why?show=" + show)
    assert visitor.text and not visitor.problems and visitor.download("why.html")
assert "tokens" in Visitor("/tokenize").text
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_click_far_inside_a_very_long_word_opens_its_own_stretch():
    text = "thekeeper'sunhappinesslamp1234café" * 90
    on_screen = real("t5").explain(text)
    picked = tokenizers.pick("t5", host())
    for index in range(len(on_screen.tokens) - 20, len(on_screen.tokens), 5):
        token, visitor = on_screen.tokens[index], visit()
        visitor.session.apply(ask_why(picked, text, token.start, token.end, index=index))
        opened = real("t5").explain(visitor.state.word)
        pieces = opened.evidence(find_pick(visitor.state, opened)).pieces
        assert pieces == on_screen.evidence(on_screen.word_of_token[index]).pieces

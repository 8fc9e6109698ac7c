"""What the tour's stops say, for any word."""

import json
import re
from html import unescape
from urllib.parse import urlencode

import pytest

from tests.pages.visitor import FakeHost, Visitor
from tests.real import real, reference
from tokenviz.pages.shared.blocks import Chart, View
from tokenviz.pages.shared.deck import Deck
from tokenviz.pages.shared.player import Player
from tokenviz.pages.tour.stops import MAIN_ROUTE, STOPS, build
from tokenviz.pages.tour.stops.cast import Cast

WORDS = [
    "a",
    "the",
    "สวัสดีครับ",
    "👩🏽‍🚀",
    "<img src=x>",
    "<|endoftext|>",
    "مرحبا",
    "\u200b",
    "a|b·{}",
]


@pytest.fixture(params=["story", "real"])
def any_cast(request):
    return Cast() if request.param == "story" else request.getfixturevalue("real_cast")


@pytest.fixture
def real_cast():
    downloaded = {name: real(name) for name in ("gpt2", "roberta", "bert", "t5")}
    return Cast.of(downloaded, FakeHost(**downloaded))


def plain(html):
    return unescape(re.sub(r"<[^>]+>", "", html))


@pytest.mark.parametrize("word", WORDS)
def test_every_stop_can_be_made_for_any_word(any_cast, word):
    for name in STOPS:
        slide = build(name, word, any_cast)
        assert slide.link, (name, slide.view)
        drawn = f"{slide.sentence}{slide.notes}{slide.view if isinstance(slide.view, str) else ''}"
        assert "<img" not in drawn and "�" not in drawn, name


def test_the_ids_are_those_of_the_reference_library(real_cast):
    ids = reference("gpt2").encode("strawberry came to the lighthouse").ids
    slide = build("tokens", "strawberry", real_cast)
    assert str(ids) in plain(slide.view)
    assert f"into {len(ids)} numbers" in plain(slide.sentence)


def test_each_algorithm_refuses_a_split_by_its_own_rule(real_cast):
    view = build("why_not", "unhappiness", real_cast).view
    reasons = re.findall(r'data-reason="(\w+)"', view)
    assert reasons[:3] == ["not_in_vocabulary"] * 3
    assert {"lost_on_rank", "lower_probability"} <= set(reasons[3:])


@pytest.mark.parametrize("name", ["Sarah Johnson", "Mary-Jane O'Neil", "محمد عبد الله"])
def test_a_full_name_loses_to_the_models_and_not_to_its_spaces(real_cast, name):
    slide = build("why_not", name, real_cast)
    assert "crosses_pre_token" not in slide.view
    assert "one part of" in slide.view


@pytest.mark.parametrize("word", ["R2D2", "❤️"])
def test_a_word_with_no_run_of_letters_is_asked_about_whole(real_cast, word):
    assert "one part of" not in build("why_not", word, real_cast).view


def test_a_space_is_an_example_only_where_it_changes_the_split(real_cast):
    downloaded = {"mistral-v3": real("mistral-v3")}
    mistral = Cast.of(downloaded, FakeHost(**downloaded))
    assert "after a space" in build("why_not", "unhappiness", real_cast).notes.answer
    assert "a space" not in plain(build("why_not", "unhappiness", mistral).notes.answer)


def test_one_letter_has_no_split_to_lose(any_cast):
    assert "all three" in build("why_not", "a", any_cast).sentence


def test_the_same_tokens_under_other_ids(real_cast):
    answer = build("swap", "cat", real_cast).notes.answer
    assert "share 50,257 tokens, and give the same id to 2 of them." in answer


def test_the_headlines_about_training_agree_with_the_figures():
    cure = plain(build("cure", "a", Cast()).sentence)
    before, after = map(float, re.findall(r"\d\.\d\d", cure))
    assert before > 2 > 1.1 > after
    first, last = map(int, re.findall(r"(\d+)%", build("size", "a", Cast()).sentence))
    assert first > last > 0


def test_the_main_route_takes_five_minutes_and_its_notes_can_be_said_in_time():
    slides = {name: build(name, "otter", Cast()) for name in MAIN_ROUTE}
    for name, slide in slides.items():
        assert len(plain(slide.notes.say).split()) <= 2 * MAIN_ROUTE[name].seconds, name
    assert plain(slides["tokens"].notes.say).startswith("0:00 to 0:30.")
    assert " to 5:00." in slides["cure"].notes.say


def test_every_first_merge_can_be_chosen_and_opens_on_train():
    slide = build("choose", "a", Cast())
    outcomes = re.findall(r'data-parameters="([^"]+)".*?class="tv-sentence">(.*?)</p>', slide.view)
    totals = re.findall(r"<b>(\d+) tokens", slide.view)[1::2]
    assert totals == ["50", "36", "34", "34", "38", "38", "38"] and len(outcomes) == 6
    for chosen, verdict in outcomes:
        visitor = Visitor(
            f"/train?{urlencode(slide.link.parameters | json.loads(unescape(chosen)))}"
        )
        assert verdict in visitor.find(View, "challenge").html


def test_gpt2s_first_merges_are_those_of_its_file(real_cast):
    slide = build("merges", "strawberry", real_cast)
    listed = json.loads(reference("gpt2").to_str())["model"]["merges"]
    first = "".join(map("".join, listed[:10])).replace("Ġ", "·")
    assert f"GPT-2's first 10 merges make{first}Our" in plain(slide.view).replace("make ", "make")
    last = len(reference("gpt2").encode("strawberry came to the lighthouse").ids)
    assert f"{len(listed):,} merges take your line from 33 tokens to {last}." in plain(
        slide.sentence
    )
    assert "stands in" not in slide.view
    assert "stands in" in build("merges", "strawberry", Cast()).view


def slide_on(visitor, stop):
    return json.loads(visitor.find(Deck, "tour").slide(stop).partition(b"\n")[0])


def test_with_nothing_downloaded_the_story_stands_in():
    visitor = Visitor("/tour")
    assert slide_on(visitor, "tokens")["sentence"].startswith("A tokenizer learned from a short")
    assert visitor.text == ""


def test_a_link_to_a_tokenizer_that_is_missing_says_so_and_downloads_nothing(real_cast):
    visitor = Visitor(Visitor("/tour", real_cast.host).link)
    assert "GPT-2" not in slide_on(visitor, "tokens")["sentence"]
    assert "This link uses GPT-2" in visitor.text and visitor.session.host.requests == []


def test_a_move_is_in_the_link():
    visitor = Visitor("/tour")
    visitor.session.apply(visitor.find(Deck, "tour").on_move("tax", "  sea \n otter "))
    deck = Visitor(visitor.link).find(Deck, "tour")
    assert (deck.stop, deck.word, deck.order[0]) == ("tax", "sea otter", "tax")


def test_a_byte_label_is_explained():
    slide = build("unigram", "zebra", Cast())
    assert "⟨7A⟩" in plain(slide.sentence)
    assert slide.footnote.startswith("⟨7A⟩ is the byte for “z”")
    assert "UTF-8 bytes in hexadecimal" in build("bpe", "สวัสดีครับ", Cast()).footnote
    assert build("tokens", "lamp", Cast()).footnote == ""


def opened(slide, cast):
    host = cast.host if isinstance(cast.host, FakeHost) else None
    visitor = Visitor(f"/{slide.link.page}?{urlencode(slide.link.parameters)}", host)
    assert visitor.problems == []
    return visitor


@pytest.mark.parametrize("stop", ["bpe", "unigram"])
def test_a_replays_link_opens_the_same_replay(stop):
    slide = build(stop, "relighting", Cast())
    (player,) = opened(slide, Cast()).blocks(Player)
    assert player.frames.data == slide.view.data


def test_the_merges_link_opens_a_replay_of_as_many_steps(any_cast):
    slide = build("merges", "relighting", any_cast)
    (player,) = opened(slide, any_cast).blocks(Player)
    assert f"'s {player.frames.run.steps:,} merges" in slide.sentence


# For each stop, a pattern for the figures or tokens on the slide that its page must show too.
SHOWN = {
    "tokens": r'class="tv-id">(\d+)<',
    "why": r'class="tv-label"[^>]*>([^<]+)<',
    "why_not": r'(?s)\A.*?(data-reason="\w+")',
    "effect": r"<span>(0\.\d+)</span>",
    "size": r"4,096</b>.*?<b>([\d.]+)</b>",
    "rows": r'style="--size:[\d.]+">([^<]+)<',
    "swap": r'class="tv-label"[^>]*>([^<]+)<',
}


@pytest.mark.parametrize("stop", SHOWN)
def test_a_stops_link_shows_the_same_figures(any_cast, stop):
    slide = build(stop, "relighting", any_cast)
    there = "".join(view.html for view in opened(slide, any_cast).blocks(View))
    figures = re.findall(SHOWN[stop], slide.view)
    assert figures and [figure for figure in figures if figure not in there] == []


def test_every_stops_link_is_tested():
    assert {*SHOWN, "bpe", "unigram", "choose", "merges", "tax", "cure"} == set(STOPS)


@pytest.mark.parametrize("stop", ["tax", "cure"])
def test_a_language_stops_link_shows_the_same_figures(any_cast, stop):
    slide = build(stop, "a", any_cast)
    visitor = opened(slide, any_cast)
    charted = " ".join(visitor.blocks(Chart)[0].figure["data"][-1]["text"])
    premiums = re.findall(r"\d+\.\d\d×", slide.view)
    assert sorted(premiums) == sorted(re.findall(r"\d+\.\d\d×", charted))
    if stop == "cure":
        before, after = re.search(r"from ([\d,]+) tokens to ([\d,]+),", slide.notes.answer).groups()
        assert f"1.00× ({before})" in charted.replace("<br>", " ")
        assert f"1.00× ({after})" in charted.replace("<br>", " ")

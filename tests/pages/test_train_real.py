"""A real tokenizer's replay on Train, and the links to it from Why and Languages."""

import json
from functools import cache

import pytest

from tests.pages.visitor import FakeHost, Visitor
from tests.real import real
from tokenviz.api.read import parse_run, parse_tokenizer
from tokenviz.core import limits
from tokenviz.corpora import demos
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.shared.player import ClickedToken, Player
from tokenviz.views.replay import step_sentence
from tokenviz.views.replay.languages import language_chart, steps_waited


@cache
def early_gpt2():
    """It stands in for GPT-2, whose whole replay takes seconds."""
    return real("gpt2").at(1200)


def visit(link):
    return Visitor(link, FakeHost(gpt2=early_gpt2(), bert=real("bert")))


def run_of(visitor):
    return visitor.find(Player, "player").frames.run


def test_the_link_back_and_the_downloads_agree_with_the_screen():
    visitor = visit("/train?corpus=hug&step=2")
    before, trained = visitor.link, run_of(visitor)
    visitor.set("Replay a real tokenizer", "gpt2")
    for one in (visitor, visit(visitor.link)):
        player = one.find(Player, "player")
        assert player.step == 0 and player.on_choose is None
        assert player.frames.run.words == {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}
        assert parse_run(one.download("run.json")).events == player.frames.run.events
        assert '1,"·","t","·t",0,' in one.download("steps.csv").decode("utf-8-sig")
        assert "replayed on your corpus" in one.download("replay.html")
        saved = parse_tokenizer({"tokenizer.json": one.download("tokenizer.json")})
        assert saved.encode(" the hugs").ids == early_gpt2().encode(" the hugs").ids
    visitor.visit(before)
    assert run_of(visitor).events == trained.events


def test_the_users_own_training_stays_as_it_is_on_other_pages():
    visitor = visit("/train?corpus=hug&replay=gpt2")
    visitor.go("tokenize")
    visitor.set("tokenizers", ["trained"])
    assert "BPE trained here" in visitor.text and "replay" not in visitor.link


def test_a_saved_replay_reopens_and_a_replay_compares_with_training():
    saved = visit("/train?corpus=hug&replay=gpt2").download("run.json")
    visitor = visit("/train?corpus=run")
    visitor.upload("run", {"run.json": saved})
    assert "every count here is from your corpus" in step_sentence(run_of(visitor), 0)
    assert visitor.find(Player, "player").on_choose is None and not visitor.problems
    player = visit("/train?corpus=hug&replay=gpt2&compare=true").find(Player, "player")
    names = [lane["replay"]["name"] for lane in json.loads(player.frames.data)["lanes"]]
    assert names[0] == early_gpt2().name and names[1].startswith("BPE")


def test_a_tokenizer_with_no_order_is_refused_on_train_and_on_why():
    refused = visit("/train?replay=bert")
    assert "BERT has no merges to replay" in refused.problems[0] and not refused.blocks(Player)
    refused.set("Replay a real tokenizer", "")
    assert run_of(refused).start.replayed is None
    assert "BERT has no merges" in visit("/why?tokenizer=bert&show=history&word=hug").text


def test_a_vocabulary_over_the_limit_is_replayed_in_part_and_says_so(monkeypatch):
    monkeypatch.setattr(limits, "REPLAYED_VOCABULARY", limits.Limit("it", 50_157, "entries"))
    run = run_of(visit("/train?corpus=text&pasted=over+the+limit&replay=gpt2"))
    assert "the first 1,100 of the 1,200 merges" in step_sentence(run, 0)


def test_history_shows_a_word_forming_and_links_both_ways():
    whole = Visitor(
        "/why?tokenizer=gpt2&show=history&word=unhappiness", FakeHost(gpt2=real("gpt2"))
    )
    assert "joins app and iness into appiness" in whole.text
    visitor = visit("/why?tokenizer=gpt2&show=history&word=unhappiness")
    visitor.click("history", train="4")
    assert "merges i + n → in" in step_sentence(run_of(visitor), visitor.state.step)
    visitor.session.apply(visitor.find(Player, "player").on_token(ClickedToken(4, 0, 1)))
    assert (visitor.state.show, visitor.state.selection.tokenizers) == ("history", ("gpt2",))
    visitor.go("train")
    visitor.press("Back to your training")
    assert run_of(visitor).start.replayed is None


def test_languages_links_to_the_bars():
    visitor = visit("/languages?tokenizer=gpt2")
    visitor.press("replay-merges")
    rows = json.loads(visitor.find(Player, "player").frames.data)["languages"]["rows"]
    assert [row["name"] for row in rows][:2] == ["English", "Spanish"] and rows[0]["wait"]
    keys = [button.key for button in visit("/languages?tokenizer=bert").blocks(Button)]
    assert "replay-merges" not in keys


@pytest.mark.parametrize("row", [0, 1])
def test_a_language_waits_until_its_text_is_a_tenth_shorter(row):
    run = early_gpt2().replay(demos.udhr_mix(demos.EQUAL))
    bars, passages = language_chart(run).bars, run.languages[row].held_out.split("\n")
    waited = steps_waited(bars[row])
    first, before, after = (
        sum(map(len, map(early_gpt2().at(k).encode, passages))) for k in (0, waited - 1, waited)
    )
    assert before > 0.9 * first >= after
    assert steps_waited(next(bar for bar in bars if bar.name == "Thai")) is None

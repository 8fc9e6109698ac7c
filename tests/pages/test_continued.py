"""Continuing a real tokenizer on Train, and what the other pages then show."""

import json
from urllib.parse import quote

import pytest

from tests.pages.visitor import FakeHost, Visitor
from tests.real import real
from tokenviz.api.read import parse_run
from tokenviz.pages.shared.controls import Button, Control
from tokenviz.pages.shared.player import Player

THAI = "corpus=heavy&weights=" + quote(json.dumps({"tha2": 1}))


def visit(link):
    return Visitor(link, FakeHost(gpt2=real("gpt2"), bert=real("bert")))


def saved_run(visitor):
    return parse_run(visitor.download("run.json"))


def test_the_start_is_in_the_link_the_download_and_the_table():
    visitor = visit(f"/?{THAI}")
    visitor.set("Start from", "gpt2")
    assert "start_from=gpt2" in visitor.link
    run = saved_run(visit(visitor.link))
    assert run.start.pieces == real("gpt2").pieces
    gain = run.gain(run.languages[0].held_out)
    assert f"{gain.before:,}{gain.after:,} ({gain.change(gain.after)})" in visitor.text
    assert "The pattern of GPT-2 limits the gain" in visitor.text
    labels = {control.label for control in visitor.blocks(Control)}
    assert "Tie-break" in labels and not labels & {"Pre-tokenizer", "Base symbols"}

    visitor.press("Start from nothing")
    assert "start_from" not in visitor.link and saved_run(visitor).start.tokenizer is None


def test_languages_shows_the_gain_and_that_english_is_unchanged():
    visitor = visit(f"/?{THAI}&start_from=gpt2")
    visitor.press("See the change for each language")
    assert "Continuing GPT-2 took Thai from" in visitor.text
    assert "There is no change for English" in visitor.text


@pytest.mark.parametrize(
    ("link", "problem"),
    [
        ("start_from=roberta", "hasn't been downloaded"),
        ("start_from=bert", "BERT can't be continued"),
        ("start_from=gpt2&algorithm=unigram", "Only BPE can continue"),
        ("start_from=gpt2&options=" + quote('{"base":"chars"}'), "“Base symbols” can't be set"),
    ],
)
def test_a_start_that_cannot_be_used_is_never_replaced(link, problem):
    visitor = visit(f"/?{link}")
    assert problem in " ".join(visitor.problems) and not visitor.blocks(Player)
    assert visitor.find(Button, "Start from nothing")


def test_compare_opens_on_the_same_training_from_nothing():
    visitor = visit("/?start_from=gpt2&compare=true")
    assert parse_run(visitor.download("first-run.json")).start.tokenizer.name == "GPT-2"
    second = parse_run(visitor.download("second-run.json"))
    assert second.start.tokenizer is None and second.options.algorithm == "bpe"


def test_a_saved_run_opens_with_no_network():
    data = visit("/?start_from=gpt2").download("run.json")
    offline = Visitor("/?corpus=run")
    offline.upload("run", {"run.json": data})
    assert offline.blocks(Player) and "Continued, with" in offline.text
    assert "a second training on the rest" in offline.text
    assert not offline.session.host.requests


@pytest.mark.parametrize(
    "page", ["tokenize?", "why?", "vocabulary?", "vocabulary?view=size&", "vocabulary?view=fit&"]
)
def test_the_other_pages_use_the_continued_tokenizer(page):
    visitor = visit(f"/{page}start_from=gpt2&tokenizer=trained")
    assert not visitor.problems and "start_from=gpt2" in visitor.link
    assert "gpt2" in visitor.session.host.requests

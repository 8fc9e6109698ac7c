"""Choosing and uploading tokenizers, as every page does it."""

import base64
import json
from dataclasses import replace

import pytest

from tests.pages.visitor import FakeHost, Visitor
from tests.replays import example
from tokenviz import pretrained
from tokenviz.formats.huggingface import export
from tokenviz.pages.shared import tokenizers

LINK = '/tokenize?tokenizers=["upload"]&text=a1 12'
TOKENS = [*(bytes([byte]) for byte in range(256)), b"12"]
RANKS = b"".join(b"%b %d\n" % (base64.b64encode(token), n) for n, token in enumerate(TOKENS))


def exported(algorithm):
    data = export.to_json(example("fable", algorithm)[0].tokenizer)
    return data.encode() if isinstance(data, str) else data


def upload(visitor, files):
    visitor.upload("Tokenizer files", files)


def picked(visitor):
    return tokenizers.pick_one(visitor.state.selection, visitor.session.host)


def test_a_second_tokenizer_replaces_the_first():
    visitor = Visitor(LINK)
    upload(visitor, {"one.json": exported("bpe")})
    upload(visitor, {"two.json": exported("wordpiece")})
    assert picked(visitor).title == "two.json"


def test_merges_join_the_vocabulary_that_was_uploaded_before():
    model = json.loads(exported("bpe"))["model"]
    pairs = [pair if isinstance(pair, str) else " ".join(pair) for pair in model["merges"]]
    visitor = Visitor(LINK)
    upload(visitor, {"vocab.json": json.dumps(model["vocab"]).encode()})
    upload(visitor, {"merges.txt": "\n".join(["#version: 0.2", *pairs]).encode()})
    assert picked(visitor).title == "vocab.json + merges.txt"
    assert visitor.problems == []


def test_a_rank_file_takes_a_pattern_which_the_link_holds():
    visitor = Visitor(LINK)
    upload(visitor, {"mine.tiktoken": RANKS})
    assert "pattern" in visitor.problems[0]
    visitor.set("Pattern", "gpt2")
    assert picked(visitor).tokenizer.encode("12").ids == [256]
    visitor.set("Pattern", "(?s).")
    assert picked(visitor).tokenizer.encode("12").ids == [49, 50]

    again = Visitor(visitor.link)
    upload(again, {"mine.tiktoken": RANKS})
    assert picked(again).tokenizer.encode("12").ids == [49, 50]
    upload(again, {"other.tiktoken": RANKS})
    assert "pattern" not in again.link


def test_a_pattern_that_is_not_used_is_named():
    visitor = Visitor(f"{LINK}&pattern=gpt4")
    upload(visitor, {"tokenizer.json": exported("bpe")})
    assert "the chosen Pattern isn't used" in visitor.text


def test_a_warning_is_shown_with_its_tokenizers_name():
    tokenizer = replace(example("hug", "bpe")[0].tokenizer, name="Odd", notes=("It is odd.",))
    host = FakeHost(odd=tokenizer)
    assert "A warning about Odd: It is odd." in Visitor('/tokenize?tokenizers=["odd"]', host).text
    assert [note.text for note in tokenizers.notices("odd", host)] == [
        "A warning about Odd: It is odd."
    ]


def test_the_chooser_marks_exactly_the_entries_that_need_a_sign_in():
    marked = {key for key, title in tokenizers.options([]).items() if "sign-in" in title}
    assert marked
    assert marked == {key for key, entry in pretrained.CATALOGUE.items() if entry.gated}


@pytest.mark.parametrize(
    "page",
    [
        "why?",
        "languages?",
        "vocabulary?part=browse&",
        "vocabulary?part=fit&",
        "vectors?lesson=check&",
    ],
)
def test_every_page_takes_the_pattern_and_shows_the_warning(page):
    visitor = Visitor(f'/{page}tokenizers=["upload"]&pattern=gpt4')
    upload(visitor, {"tokenizer.json": exported("bpe")})
    assert "the chosen Pattern isn't used" in visitor.text

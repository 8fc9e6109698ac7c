"""A tokenizer that can't be loaded is explained, and never replaced by another."""

from tests.pages.visitor import Visitor
from tests.replays import example
from tokenviz.pages.shared.blocks import View


def test_a_failed_download_draws_no_result_and_is_tried_again_only_on_retry():
    visitor = Visitor('/tokenize?tokenizers=["gpt2"]')
    assert visitor.blocks(View) == []
    assert "offline" in visitor.problems[0]
    assert visitor.session.host.requests == ["gpt2"]
    visitor.press("Retry")
    assert visitor.problems
    assert visitor.session.host.requests == ["gpt2", "gpt2"]

    visitor.session.host.downloaded["gpt2"] = example("hug", "bpe")[0].tokenizer
    assert visitor.problems == []
    assert visitor.blocks(View)


def test_a_missing_pasted_text_is_not_replaced_by_the_short_story():
    visitor = Visitor('/tokenize?tokenizers=["trained"]&corpus=text')
    assert visitor.blocks(View) == []
    assert "haven't pasted any" in visitor.problems[0]
    visitor.press("Train on the short story instead")
    assert "BPE trained here" in visitor.text


def test_a_damaged_upload_stays_an_error():
    visitor = Visitor('/tokenize?tokenizers=["upload"]')
    visitor.upload("Tokenizer files", {"bad.json": b'{"model": '})
    visitor.set("Your text", "something else")
    assert "bad.json" in visitor.problems[0]
    assert visitor.blocks(View) == []

"""Remedies on the Why page: trying one, its link and downloads, and the way back."""

import tokenizers

from tests.explain.subjects import subject
from tests.pages.visitor import FakeHost, Visitor, without_markup
from tokenviz.api.tokenizer import Tokenizer

TRAINED = "/why?tokenizer=trained&corpus=hug&options={%22merges%22:4}&show=not&word=bun&split=bun"


def test_trying_a_remedy_changes_the_screen_the_link_and_the_downloads():
    visitor = Visitor(TRAINED)
    assert "Add the merge b + un" in visitor.text
    assert visitor.find(object, "measure_on").value == "training"
    visitor.click("remedies", remedy="0")
    assert "with your changes, and not the original" in visitor.text
    assert "That is the split that the tokenizer chooses" in visitor.text
    assert Visitor(visitor.link).text == visitor.text
    exported = tokenizers.Tokenizer.from_str(visitor.download("tokenizer.json").decode())
    assert exported.encode("bun").tokens == ["bun"]
    assert "with your changes" in without_markup(visitor.download("why.html"))
    visitor.press("Back to the original")
    assert visitor.text == Visitor(TRAINED).text
    assert "change" not in visitor.link


def test_a_change_to_the_training_can_be_tried_and_then_edited():
    visitor = Visitor(TRAINED)
    assert "more occurrences of the word bun" in visitor.text
    visitor.click("training-remedies", remedy="1")
    assert "That is the split that the tokenizer chooses" in visitor.text
    visitor.set("split", "bu|n")
    visitor.click("remedies", remedy="0")
    assert "That is the split that the tokenizer chooses" in Visitor(visitor.link).text
    assert visitor.state.changes[0].action == "add_occurrences"


def test_changes_belong_to_one_tokenizer_and_wrong_ones_are_never_ignored():
    visitor = Visitor(TRAINED)
    visitor.click("remedies", remedy="0")
    link = visitor.link
    visitor.set("tokenizer", "story-bpe")
    assert "your changes" not in visitor.text and "change" not in visitor.link
    visitor.visit(link + "&algorithm=unigram&options={}")
    assert "can't be made" in visitor.problems[0]
    assert "Your split" not in visitor.text
    visitor.press("Back to the original")
    assert not visitor.problems


def test_side_effects_follow_the_chosen_corpus():
    host = FakeHost(gpt2=Tokenizer.of(subject("bpe")))
    visitor = Visitor("/why?tokenizer=gpt2&show=not&word=nest&split=n|e|s|t", host)
    assert visitor.find(object, "measure_on").value == "pydoc"
    visitor.set("measure_on", "text")
    assert "Paste a text" in visitor.text and "other word" not in visitor.text
    visitor.set("measure_text", "nests nests <i>")
    assert "2 other words change" in visitor.text
    assert "measured on your own text" in visitor.download("why.html")
    visitor.set("measure_on", "fable")
    assert "nests" not in visitor.link

import math
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from tests.formats.test_settings import small
from tests.pages.visitor import FakeHost, Visitor
from tests.real import real
from tests.vectors.subjects import example_run, toy
from tokenviz import vectors
from tokenviz.core.errors import InputError
from tokenviz.pages.shared.blocks import Chart, View
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.vectors import real as real_tab
from tokenviz.vectors.swapping import _decode
from tokenviz.views.vectors.learning import loss_caption
from tokenviz.views.vectors.rows import _with_effect

TWO = "/vectors?lesson=check&compare_with=other", "/vectors?lesson=swap"


@pytest.mark.parametrize("link", TWO)
@pytest.mark.parametrize(
    ("own", "other", "reasons"),
    [("gpt2", "roberta", 2), ("trained", "gtp2", 1), ("gtp2", "trained", 1), ("t5", "t5", 1)],
)
def test_no_result_is_drawn_for_a_tokenizer_that_is_missing(link, own, other, reasons):
    visitor = Visitor(f'{link}&tokenizers=["{own}"]&swapped_in={other}')
    assert len(visitor.problems) == len(visitor.blocks(Button)) == reasons
    assert visitor.blocks(View) == []


@pytest.mark.parametrize("link", TWO)
def test_an_upload_counts_once_it_is_there_and_outlasts_a_damaged_one(link, tmp_path):
    visitor = Visitor(f"{link}&swapped_in=upload")
    assert "Upload a tokenizer's files" in visitor.text and visitor.blocks(View) == []
    example_run("wordpiece").tokenizer.save(path := tmp_path / "tokenizer.json")
    visitor.upload("other_tokenizer_files", {path.name: path.read_bytes()})
    assert visitor.blocks(View) and not visitor.problems
    shown = visitor.blocks(View)
    visitor.upload("other_tokenizer_files", {path.name: path.read_bytes()[:500]})
    assert "Nothing was replaced" in visitor.problems[0] and visitor.blocks(View) == shown


@pytest.mark.parametrize("lesson", ["rows", "learn", "swap", "extend", "check"])
def test_the_story_never_stands_in_for_a_missing_corpus(lesson):
    assert Visitor(f"/vectors?lesson={lesson}").blocks(View)
    visitor = Visitor(f"/vectors?lesson={lesson}&corpus=text")
    assert "haven't pasted" in visitor.problems[0]
    assert visitor.blocks(View | Chart) == []


def test_a_link_names_the_second_tokenizer_even_when_it_is_the_default():
    host = FakeHost(gpt2=None, roberta=None)
    assert "swapped_in=roberta" in Visitor('/vectors?lesson=swap&tokenizers=["gpt2"]', host).link


def test_ids_with_no_row_make_the_loss_infinite():
    swap = vectors.swap(toy(), real("gpt2"))
    assert swap.swapped_loss == math.inf and swap.past_the_end > 0.4
    text = Visitor("/vectors?lesson=swap&swapped_in=gpt2", FakeHost(gpt2=real("gpt2"))).text
    assert (
        f"The model fails: {swap.past_the_end:.0%} of the held-out text's ids have no row" in text
    )


def test_shorter_tokens_do_not_make_a_swap_look_harmless():
    swap = vectors.swap(toy(), example_run().at(0))
    assert (swap.past_the_end, swap.changed) == (0, 0)
    assert swap.swapped_character_loss > 1.5 * swap.character_loss
    assert "split differently" in swap._repr_html_()


def test_adding_a_common_word_is_not_called_safe():
    new = vectors.extend(toy(), "the").new
    text = Visitor("/vectors?lesson=extend&new_token=the").text
    assert f"rises from {toy().held_out_loss:.2f} to {new.held_out_loss:.2f} per token" in text
    assert "gets worse" in text and "safe" not in text
    assert "gets worse" in Visitor("/vectors?lesson=extend&new_token=e").text  # it has a row
    assert "gets worse" not in Visitor("/vectors?lesson=extend").text


@pytest.fixture
def short_corpus():
    """A link's parameters for a corpus so short that the model is trained on drawn words."""
    text = "plants need light, and the leaves of plants hold chlorophyllophyllous cells"
    return urlencode({"corpus": "text", "pasted": text})


def test_only_the_loss_per_character_says_whether_a_model_got_worse():
    extension = vectors.extend(toy(), "the")
    old = extension.old
    new = SimpleNamespace(held_out_loss=old.held_out_loss + 1, character_loss=0.5)
    said = _with_effect(SimpleNamespace(old=old, new=new, passages_changed=3), "")
    assert "rises" in said and "falls" in said and "gets worse" not in said


def test_words_drawn_at_random_are_not_passed_off_as_the_corpus(short_corpus):
    assert "1,500 words drawn" in Visitor(f"/vectors?lesson=learn&{short_corpus}").text


def test_overfitting_is_named_only_when_the_held_out_loss_is_higher():
    for held_out, is_named in [(1.73, False), (1.761, False), (1.9, True)]:
        last = SimpleNamespace(training_loss=1.76, held_out_loss=held_out)
        assert ("is overfitting" in loss_caption(SimpleNamespace(history=[last]))) == is_named


def test_a_split_that_is_cut_short_says_so():
    word = "pneumonoultramicroscopicsilicovolcanoconiosis"
    count = len(toy().tokenizer.encode(word))
    with pytest.raises(InputError, match=f"…” has no row.* as {count} tokens: .*{count - 8} more"):
        toy().nearest(word)


def test_a_misread_byte_is_written_as_in_the_chips():
    tokenizer = example_run().tokenizer
    assert vectors.misread("aé", tokenizer, tokenizer).text == "aé"
    assert _decode(tokenizer, tokenizer.encode("a é").ids[:-1]) == "a ⟨C3⟩"


def test_only_this_users_click_starts_the_download(monkeypatch):
    started = []

    class Recording(FakeHost):
        def work(self, slot, *arguments, quick):
            started.append(slot)
            raise real_tab.InputError("Offline.")

    monkeypatch.setattr(real_tab, "bytes_to_download", lambda: 182_000_000)
    visitor = Visitor("/vectors?lesson=real", Recording())
    visitor.press("Download 182 MB")
    assert Visitor(visitor.link, Recording()).find(Button, "Download 182 MB") and not started
    assert visitor.problems == ["Offline."] and started == ["minilm"]


def test_check_says_what_it_could_not_compare():
    host = FakeHost(chat=small(tokenizer_config={"chat_template": "{{ messages }}"}), bare=small())
    link = '/vectors?lesson=check&tokenizers=["chat"]&compare_with=other&swapped_in=bare'
    visitor = Visitor(link, host)
    assert "Compatible" in visitor.text
    assert "The chat template and end token were not compared" in visitor.text

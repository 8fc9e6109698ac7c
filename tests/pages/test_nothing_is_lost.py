"""One choice, or one wrong file, never takes away something else that the user had."""

import pytest

from tests.pages.test_tokenizer_files import exported
from tests.pages.visitor import FakeHost, Visitor
from tests.real import real
from tokenviz.core.errors import UnavailableError
from tokenviz.corpora import udhr
from tokenviz.pages.shared.blocks import Chart, View
from tokenviz.pages.shared.controls import Control
from tokenviz.pages.shared.deck import Deck

PICTURE = b"\x89PNG\r\n\x1a\n\0\0"


def real_host(*names):
    return FakeHost(**{name: real(name) for name in names})


@pytest.mark.parametrize(
    ("link", "key", "name", "content"),
    [
        ('/why?tokenizers=["upload"]', "tokenizer_files", "a.json", lambda: exported("bpe")),
        ("/train?corpus=low&check=cs336", "merges", "a.txt", lambda: b"s t\ne st\n"),
        ("/train?corpus=files", "files", "a.txt", lambda: b"otter otter"),
        ("/train?corpus=run", "run", "a.json", lambda: Visitor("/train").download("run.json")),
        ("/languages?source=upload", "parallel", "a.csv", lambda: b"English,German\nsea,Meer\n"),
        (
            "/vocabulary?part=fit&fit_view=survey&survey_corpus=files",
            "survey_files",
            "a.txt",
            lambda: b"otter",
        ),
    ],
)
def test_a_wrong_file_is_named_and_the_working_upload_stays(link, key, name, content):
    visitor = Visitor(link)
    visitor.upload(key, {name: content()})
    before = visitor.text
    assert visitor.problems == []
    visitor.upload(key, {"photo.png": PICTURE})
    (problem,) = visitor.problems
    assert "photo.png" in problem and f"{name} is still in use" in problem
    assert visitor.text == f"{problem}\n{before}"


@pytest.mark.parametrize("show", ["not", "split"])
def test_why_keeps_its_word_when_the_tokenizer_changes(show):
    def word(visitor):
        return visitor.find(View, "words").html

    link = f"/why?show={show}&word=lighthouse%20the%20Tuesday%20giraffe&tokenizers="
    host = real_host("gpt2")
    visitor = Visitor(f'{link}["gpt2"]', host)
    assert word(visitor) == word(Visitor(f'{link}["gpt2"]&position=0', host))
    visitor.set("Tokenizer", "story-bpe")
    assert word(visitor) == word(Visitor(f'{link}["story-bpe"]&position=0', host))
    assert word(visitor) != word(Visitor(f'{link}["story-bpe"]', host))


def test_chat_and_decode_ids_keep_the_tokenizer():
    for first, second in [("chat", "decode"), ("decode", "chat")]:
        visitor = Visitor(f"/tokenize?task={first}", real_host("gpt2", "smollm2"))
        before = visitor.state.selection
        visitor.set("Task", second)
        assert (visitor.state.task, visitor.state.selection) == (second, before)


@pytest.mark.parametrize(("reference", "missing"), [("eng", "fao"), ("bre", "bre")])
def test_a_translation_that_cannot_be_loaded_leaves_the_controls(monkeypatch, reference, missing):
    def articles(key, load=udhr.articles):
        if key == missing:
            raise UnavailableError("You seem to be offline.")
        return load(key)

    link = f'/languages?tokenizers=["story-bpe"]&reference={reference}'
    visitor = Visitor(f'{link}&languages=["eng","spa","{missing}"]')
    with monkeypatch.context() as offline:
        offline.setattr(udhr, "articles", articles)
        (problem,) = visitor.problems
        assert udhr.translation(missing).name in problem and "offline" in problem
        controls = {control.key for control in visitor.blocks(Control)}
        assert {"tokenizers", "languages", "reference"} <= controls
        assert bool(visitor.blocks(Chart)) == (reference != missing)
        visitor.press("Try again")
    assert visitor.problems == [] and visitor.blocks(Chart)


def test_a_tour_stop_that_failed_is_made_again():
    class Flaky(FakeHost):
        is_online = False

        def load(self, name):
            if not self.is_online:
                raise UnavailableError("You seem to be offline.")
            return super().load(name)

    host = Flaky(gpt2=real("gpt2"))
    (deck,) = Visitor("/tour?your_word=offgrid", host).blocks(Deck)
    assert b"offline" in deck.slide("why")
    host.is_online = True
    assert b"offline" not in deck.slide("why")


@pytest.mark.parametrize("link", ["corpus=text&pasted=otter%20otter", "corpus=files"])
def test_the_corpus_of_check_my_merges_is_not_the_trainings(link):
    visitor = Visitor(f'/train?{link}&options={{"merges":3}}')
    if link == "corpus=files":
        visitor.upload("files", {"a.txt": b"otter otter"})
    before = visitor.state, visitor.download("run.json")
    visitor.press("Check my merges")
    visitor.set("Corpus", "text")
    visitor.set("Text to train on", "lamp lamp")
    assert Visitor(visitor.link).find(Control, "Text to train on").value == "lamp lamp"
    visitor.set("Corpus", "files")
    visitor.upload("Files to train on", {"b.txt": b"low low lower"})
    visitor.upload("Your merges", {"merges.txt": b"o w\nl ow\n"})
    assert "All 2 merges match" in visitor.text
    visitor.press("Back to your training")
    assert (visitor.state, visitor.download("run.json")) == before

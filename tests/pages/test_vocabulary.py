import csv
import io
from dataclasses import replace

import pytest

from tests.pages.visitor import FakeHost, Visitor
from tests.real import real
from tokenviz import train
from tokenviz.analysis.vocabulary.size import hold_out, size_curve
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.corpora.held_out import hold_out_documents
from tokenviz.pages.shared import recipe
from tokenviz.pages.shared.blocks import Change, Chart, View
from tokenviz.pages.shared.controls import Control
from tokenviz.views.vocabulary.size_plots import size_plot

STORY, UNSEEN = EXAMPLES["fable"].load(), EXAMPLES["fable"].held_out()
SURVEY = "/vocabulary?part=fit&fit_view=survey"
VIEWS = "/vocabulary?part=size", "/vocabulary?part=fit", "/vocabulary?part=browse", SURVEY


def rate(corpus, text, merges):
    tokens = len(train(corpus, merges=merges).tokenizer.encode(text))
    return f"{tokens / len(text.split()):.2f} tokens per word"


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def open_with(link, **choices):
    visitor = Visitor(link)
    visitor.session.apply(Change(choices))
    return visitor


@pytest.mark.parametrize("link", VIEWS)
@pytest.mark.parametrize("corpus", ["text", "files", "run"])
def test_the_story_never_stands_in_for_a_missing_corpus(link, corpus):
    visitor = Visitor(f"{link}&corpus={corpus}")
    assert "you haven't" in visitor.text
    assert visitor.blocks(View | Chart) == []


@pytest.mark.parametrize("link", VIEWS[1:])
@pytest.mark.parametrize("key", ["gpt2", "upload"])
def test_nothing_stands_in_for_a_missing_tokenizer(link, key):
    visitor = Visitor(f'{link}&tokenizers=["{key}"]')
    assert "offline" in visitor.text or "Upload a tokenizer" in visitor.text
    assert visitor.blocks(View | Chart) == []


def test_viewing_another_corpus_or_algorithm_leaves_train_alone():
    visitor = open_with("/vocabulary", corpus="heavy", weights={"eng": 2}, options={"merges": 9})
    before = visitor.state.recipe
    visitor.set("Corpus", "fable")
    assert rate(STORY, UNSEEN, 250) in visitor.text and "only viewing" in visitor.text
    visitor.set("Algorithm", "unigram")
    assert "Unigram starts with" in visitor.text
    assert visitor.state.recipe == Visitor(visitor.link).state.recipe == before
    visitor.session.apply(recipe.choose_corpus("hug"))  # as on Train
    assert visitor.find(Control, "Corpus").value == "hug"


def test_a_released_link_opens_its_corpus():
    visitor = Visitor("/vocabulary?corpus=hug&algorithm=unigram")
    assert visitor.find(Control, "Corpus").value == "hug"
    assert "isn't the same as one trained to that size" in visitor.text
    visitor.set("unseen", "zzzz")
    assert "100% of the text is lost" in visitor.text and "4.00 tokens per word" in visitor.text


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_one_click_gives_train_the_chosen_size(algorithm):
    visitor = open_with("/vocabulary", corpus="hug", options={"merges": 2})
    visitor.set("Corpus", "fable")
    visitor.set("Algorithm", algorithm)
    size = list(visitor.find(Control, "Vocabulary size").options)[-3]
    visitor.set("Vocabulary size", size)
    visitor.press("Use this size on Train")
    assert visitor.session.page == "train"
    visitor.go("vocabulary")
    run = recipe.trained(visitor.state.recipe, FakeHost()).run
    assert (run.algorithm.name, run.tokenizer.vocab_size) == (algorithm, size)


def test_applying_a_size_keeps_the_other_options():
    visitor = open_with("/vocabulary?entries=300", options={"merges": 9, "pre_tokenizer": "gpt4"})
    visitor.press("Use this size on Train")
    visitor.go("vocabulary")
    assert visitor.state.recipe.options == {"pre_tokenizer": "gpt4", "vocab_size": 300}


def test_the_users_text_is_trained_again_without_its_held_out_part():
    rest, held_out = hold_out(UNSEEN)
    text = open_with("/vocabulary", corpus="text", pasted=UNSEEN).text
    assert rate(rest, held_out, 50) in text and f"{len(held_out)} characters were held out" in text


def test_several_documents_are_held_out_from_too():
    documents = STORY, UNSEEN
    rest, held_out = hold_out_documents(documents)
    assert len(rest) == 2 and held_out.split("\n")[0].strip()[:30] not in "".join(rest)
    visitor = Visitor("/train?corpus=files")
    visitor.upload("files", {"a.txt": STORY.encode(), "b.txt": UNSEEN.encode()})
    visitor.go("vocabulary")
    assert "characters were held out" in visitor.text


@pytest.mark.parametrize(
    ("choice", "said"),
    [
        ("entries=99999", "never has 99,999 entries"),
        ('references=["t5"]', "isn't on this computer"),
        ("part=fit&fit_language=elvish", "no language “elvish”"),
        ("part=browse&sheet=9", "no page 9"),
        ("part=browse&script=Thai", "No entry matches"),
        ('part=browse&tokenizers=["bert"]&role=rare', "“Rare” isn't applied"),
        ("part=browse&find=Ġkeeper", "Ġ is read as a space"),
        ('part=browse&tokenizers=["bert"]&find=Café', "normalizes “Café” to “cafe”"),
    ],
)
def test_a_choice_that_is_not_taken_literally_is_explained(choice, said):
    assert said in Visitor(f"/vocabulary?{choice}", FakeHost(bert=real("bert"))).text


def test_browse_downloads_what_matches_and_a_click_opens_that_token():
    visitor = Visitor("/vocabulary?part=browse&find=▁keeper")
    first = rows(visitor.download("CSV"))[0]
    assert first["token"] == "·keeper"
    visitor.click("browse-entries", span=f"{first['id']} 0")
    assert (visitor.session.page, visitor.session.choices["word"]) == ("why", " keeper")

    visitor = Visitor("/vocabulary?part=browse")
    visitor.click("browse-entries", span="255 256")
    assert "entry 255 is not a whole character" in visitor.text


def test_a_survey_of_the_users_own_corpus():
    corpus = "The zyzzyva, a zyzzyva and =a zyzzyva."
    visitor = Visitor(f'{SURVEY}&tokenizers=["trained","t5"]', FakeHost(t5=real("t5")))
    visitor.set("Corpus", "text")
    assert visitor.blocks(View) == []
    visitor.set("Your corpus", corpus)
    total = len(real("t5").encode(corpus))
    assert f"{real('t5').name}{total} tokens" in visitor.text
    table = rows(visitor.download("survey.csv"))
    assert table[0]["word"] == "zyzzyva" and "'=" in [row["word"] for row in table]
    assert sum(int(row["tokens"]) for row in table if row["tokenizer"] == real("t5").name) == total
    assert visitor.state.recipe.corpus == "fable"
    visitor.click("survey", owner="1", row="0")
    choices = visitor.session.choices
    assert (visitor.session.page, choices["tokenizer"]) == ("why", "t5")
    assert choices["word"] == " zyzzyva,"  # T5 doesn't cut words at punctuation


def test_a_survey_reads_the_chosen_field_of_an_uploaded_dataset():
    visitor = Visitor(f"{SURVEY}&survey_corpus=files")
    visitor.upload("Your corpus", {"qa.jsonl": b'{"q": "zyzzyva here", "a": "quokka there"}\n'})
    visitor.set("Field", "a")
    assert {row["word"] for row in rows(visitor.download("survey.csv"))} == {"quokka", "there"}


def test_the_labels_of_neighbouring_dots_face_away_from_each_other():
    curve = size_curve(train(STORY), UNSEEN)
    *_, words = curve.baselines
    lower, higher = (replace(words, name=name, cost=words.cost + n) for n, name in enumerate("ab"))
    for pair in ([lower, higher], [higher, lower]):
        _, _, *dots, _ = size_plot(replace(curve, baselines=tuple(pair)), pair)["data"]
        for trace in dots:
            (_, below), (_, above) = sorted(zip(trace["y"], trace["textposition"], strict=True))
            assert below.startswith("bottom") and above.startswith("top")

import json
import subprocess
import sys
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokenviz as tv
from tests.cases import TEXTS
from tests.real import real, reference
from tokenviz.analysis.vocabulary import survey as surveying
from tokenviz.analysis.vocabulary.texts import texts_of
from tokenviz.corpora.examples import EXAMPLES

STORY, UNSEEN = EXAMPLES["fable"].load(), EXAMPLES["fable"].held_out()
TRAINED = {
    "bpe": tv.train(STORY, merges=150).tokenizer,
    "superbpe": tv.train(STORY, merges=200, superbpe_after=100).tokenizer,
    "wordpiece": tv.train(STORY, "wordpiece", merges=100).tokenizer,
    "unigram": tv.train(STORY, "unigram", vocab_size=400).tokenizer,
}


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5"])
def test_totals_are_those_of_the_reference_library(name):
    documents = [UNSEEN, UNSEEN, *TEXTS]
    encodings = reference(name).encode_batch(documents, add_special_tokens=False)
    table = tv.survey(documents, {name: real(name)})
    assert table.totals.loc[name, "tokens"] == table["tokens"].sum() == sum(map(len, encodings))


@given(st.lists(st.text(" \n.,'the of1é中🦦", max_size=25), max_size=3))
def test_rows_equal_those_from_encoding_each_document_whole(documents):
    texts = texts_of(["the of the", *documents])
    for tokenizer in TRAINED.values():
        found = surveying.survey_one(texts, tokenizer)
        assert found.tokens == sum(len(tokenizer.encode(text)) * times for text, times in texts)
        plain = Counter()
        for text, times in texts:
            for _, use in surveying._placed_uses(text, tokenizer):
                word = use.spelling if use.spelling.isspace() else use.spelling.removeprefix(" ")
                plain[word] += len(use.split) * times
        assert {row.word: row.tokens for row in found.rows} == dict(plain)


def test_words_are_ranked_by_their_extra_tokens_over_the_whole_corpus():

    gpt2 = real("gpt2")
    table = tv.survey("The" + " unhappiness, the" * 5 + " antidisestablishmentarianism", [gpt2])
    each = {word: len(reference("gpt2").encode(f" {word}").ids) for word in table["word"]}
    first, second = table.to_dict("records")[:2]
    assert (first["word"], first["occurrences"]) == ("unhappiness", 5)
    assert first["extra_tokens"] == 5 * (each["unhappiness"] - 1)
    assert second["extra_tokens"] == each[second["word"]] - 1 > each["unhappiness"] - 1
    assert table.set_index("word").loc["the", "extra_tokens"] == 0


def test_there_is_a_row_for_each_word_and_tokenizer():
    table = tv.survey(UNSEEN, TRAINED)
    assert isinstance(table, pd.DataFrame)
    assert table["extra_tokens"].is_monotonic_decreasing
    assert len(table) == table["word"].nunique() * len(TRAINED)
    totals = {name: len(one.encode(UNSEEN)) for name, one in TRAINED.items()}
    assert table.totals["tokens"].to_dict() == totals


def test_tokenizers_with_one_name_stay_apart():
    run = tv.train(STORY, merges=50)
    assert len(tv.survey("the keeper", [run.at(0), run.at(0), run.tokenizer]).totals) == 3


def test_word_counts_and_datasets_are_read_as_for_training(tmp_path):
    bpe = TRAINED["bpe"]
    assert tv.survey({"zq": 7, "x": 0}, bpe)[["word", "tokens"]].to_numpy().tolist() == [["zq", 14]]
    path = tmp_path / "data.jsonl"
    path.write_text(json.dumps({"question": "zq", "answer": "the keeper"}))
    assert list(tv.survey(path, bpe, field="question")["word"]) == ["zq"]


def test_a_tokenizer_that_loses_text_is_never_named_the_best():
    table = tv.survey(
        "the 灯台守 <img src=x>", {"<img>": TRAINED["bpe"], "W": TRAINED["wordpiece"]}
    )
    assert table.totals["tokens"].idxmin() == table.totals["lost_characters"].idxmax() == "W"
    html = table._repr_html_()
    assert "that loses no text" in html and "by &lt;img&gt;" in html and "<img" not in html
    table["note"] = 1
    assert "note" in table._repr_html_() and "loses no text" not in table._repr_html_()


@pytest.mark.parametrize(
    ("corpus", "tokenizers", "message"),
    [
        (" \n", TRAINED, "empty"),
        (b"bytes", TRAINED, "not a bytes"),
        ({"a": -1}, TRAINED, "whole number"),
        ("text", [], "at least one"),
        ("text", [tv.train("ab", merges=0)], "run's .tokenizer"),
    ],
)
def test_bad_input_is_explained(corpus, tokenizers, message):
    with pytest.raises(tv.TokenvizError, match=message):
        tv.survey(corpus, tokenizers)


def test_a_files_name_is_not_surveyed_as_if_it_were_the_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.txt").write_text("the cat")
    with pytest.raises(tv.TokenvizError, match=r"pass Path\('book.txt'\)"):
        tv.survey("book.txt", tv.train("the cat", merges=1).tokenizer)


def test_dropping_line_breaks_does_not_make_a_tokenizer_the_best():
    table = tv.survey("the\n        the\n        the", [real("gpt2"), real("bert")])
    assert table.totals["drops_line_breaks"].tolist() == [False, True]
    html = table._repr_html_()
    assert "tokens</b>, by GPT-2" in html and "1 line break + 7 spaces" in html


def test_the_command_prints_json_and_saves_a_table(tmp_path):
    def command(*arguments):
        program = [sys.executable, "-m", "tokenviz", "survey", "corpus.txt", "bpe.json"]
        return subprocess.run([*program, *arguments], cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "corpus.txt").write_text(UNSEEN, encoding="utf-16", newline="\r\n")
    TRAINED["bpe"].save(tmp_path / "bpe.json")
    printed = json.loads(command("--json", "--top", "3", "--csv", "words.csv").stdout)
    total = len(TRAINED["bpe"].encode(UNSEEN))
    assert (printed["totals"][0]["tokens"], len(printed["words"])) == (total, 3)
    assert pd.read_csv(tmp_path / "words.csv")["tokens"].sum() == total
    refused = command("--csv", "corpus.txt")
    assert refused.returncode == 2 and "overwrite" in refused.stderr

    (tmp_path / "corpus.txt").write_text("keeper 10\nzyzzyva 3\n")
    counted = json.loads(command("--counts", "--json").stdout)
    occurrences = {row["word"]: row["occurrences"] for row in counted["words"]}
    assert occurrences == {"keeper": 10, "zyzzyva": 3}


def test_tokenizers_that_tie_for_the_shortest_encoding_are_all_named():
    html = tv.survey("the otter", dict.fromkeys("AB", TRAINED["bpe"]))._repr_html_()
    assert "by A and B." in html

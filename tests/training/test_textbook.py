"""The textbook files encode as the engine does, and the Code panel survives edits to them."""

import ast
import inspect
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokenviz as tv
from tokenviz.textbook import bpe, bpe_heap, unigram, wordpiece
from tokenviz.views.replay import listing

words = st.text("abc", min_size=1, max_size=8)
corpora = st.dictionaries(words, st.integers(1, 4), min_size=1)
HUG = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}


def labels(run, word):
    return tuple(token.label for token in run.tokenizer.encode(word))


@given(corpora, st.integers(0, 30))
def test_the_heap_learns_the_same_merges_as_the_naive_loop(counts, merges):
    assert bpe_heap.train(counts, merges) == bpe.train(counts, merges)


@given(corpora, words)
def test_bpe_encodes_as_the_engine_does(counts, word):
    counts |= {"cab": 1}
    run = tv.train(counts, merges=8, base="chars", pre_tokenizer="whitespace")
    assert bpe.encode(word, bpe.train(counts, 8)) == labels(run, word)


@given(corpora, words)
def test_wordpiece_encodes_as_the_engine_does(counts, word):
    counts |= {"aa": 1, "bb": 1, "cc": 1}
    run = tv.train(counts, algorithm="wordpiece", merges=6, score="ratio")
    vocabulary = wordpiece.vocabulary_of(counts, wordpiece.train(counts, 6, "ratio"))
    for text in (word, word + "z"):
        assert wordpiece.encode(text, vocabulary) == labels(run, text)


@given(corpora, st.text("abc", min_size=1, max_size=6))
def test_unigram_finds_the_most_probable_of_all_splits(counts, word):
    def splits(rest):
        ends = range(1, len(rest) + 1)
        return [(rest[:end], *more) for end in ends for more in splits(rest[end:])] or [()]

    scores = unigram.seed_scores(counts | {"cab": 1})
    possible = {s: sum(map(scores.get, s)) for s in splits(word) if set(s) <= scores.keys()}
    assert possible[unigram.encode(word, scores)] == pytest.approx(max(possible.values()))


def code_panel(run, monkeypatch, folder):
    monkeypatch.setattr(listing, "files", lambda package: folder)
    return listing.textbook_code(run)


@pytest.mark.parametrize("module", [bpe, wordpiece, unigram])
def test_renaming_every_variable_and_function_leaves_the_same_marks(module, monkeypatch, tmp_path):
    name, source = module.__name__.rpartition(".")[2], inspect.getsource(module)
    run = tv.train(HUG, algorithm=name, vocab_size=300)
    before = listing.textbook_code(run)
    nodes = list(ast.walk(ast.parse(source)))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    (tmp_path / "textbook").mkdir()
    renamed = re.sub(rf'(?<!")\b({"|".join(names)})\b', r"my_\1", source)
    (tmp_path / "textbook" / f"{name}.py").write_text(renamed)
    after = code_panel(run, monkeypatch, tmp_path)
    assert after["lines"] != before["lines"] and after["marks"] == before["marks"]


def test_an_algorithm_with_no_textbook_file_has_no_listing(monkeypatch, tmp_path):
    assert code_panel(tv.train(HUG, merges=2), monkeypatch, tmp_path) is None

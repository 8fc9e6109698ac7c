"""Each model's rule on vocabularies small enough to check by eye."""

import math
import sys
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokenviz as tv
from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.base import DROPPED
from tokenviz.models.bpe import BPE
from tokenviz.models.unigram import Unigram
from tokenviz.models.wordpiece import WordPiece

UNKNOWN = Piece(b"?", Kind.UNKNOWN)
words = st.text("ab é", min_size=1, max_size=90)


def plain(texts):
    return tuple(Piece(text.encode()) for text in texts.split())


def spelled(model, word):
    return " ".join(model.pieces[i].label for i in model.encode(word))


def test_listed_merges_and_ranked_tokens_differ():
    pieces = plain("a b c ab bc abc")
    listed = BPE(pieces, {(0, 1): (0, 3), (1, 2): (1, 4), (0, 4): (2, 5)})
    ranked = BPE(pieces, token_ranks={piece.data: (i, i) for i, piece in enumerate(pieces)})
    assert (spelled(listed, "abca"), spelled(ranked, "abca")) == ("ab c a", "abc a")


def test_bpe_is_not_longest_match():
    assert spelled(BPE(plain("a b c bc ab"), {(1, 2): (0, 3), (0, 1): (1, 4)}), "abc") == "a bc"


def test_a_character_with_no_entry():
    bytes_of_e = tuple(Piece(bytes([byte]), Kind.FALLBACK) for byte in "é".encode())
    assert BPE(plain("a"), base="chars").split("aé") == [(0, 0, 1), (DROPPED, 1, 3)]
    assert spelled(BPE((UNKNOWN,), base="chars"), "éé") == "? ?"
    assert spelled(BPE((UNKNOWN,), base="chars", fuse_unknown=True), "éé") == "?"
    assert spelled(BPE((UNKNOWN, *bytes_of_e), base="chars"), "éx") == "⟨C3⟩ ⟨A9⟩ ?"


def test_wordpiece_never_looks_back():
    model = WordPiece((UNKNOWN, *plain("a ab"), Piece(b"bc", Kind.CONTINUATION)), longest_word=5)
    assert [spelled(model, word) for word in ("abbc", "abc", "abbcbc")] == ["ab ##bc", "?", "?"]


def test_the_longest_last_piece_wins_a_unigram_tie():
    model = Unigram(plain("l ll"), (-1.0, -1.5))
    assert spelled(model, "lll") == "l ll"
    assert model.encode_all(["lll"]) == {"lll": (0, 1)}


@given(st.lists(st.floats(-9, -0.1), min_size=6, max_size=6), st.text("ab", min_size=1, max_size=8))
def test_viterbi_equals_trying_every_split(scores, word):
    score_of = dict(zip(["a", "b", "ab", "ba", "aab", "bb"], scores, strict=True))
    model = Unigram(plain(" ".join(score_of)), tuple(scores))
    splits = (
        "".join(c + gap for c, gap in zip(word, (*gaps, ""), strict=True)).split()
        for gaps in product(("", " "), repeat=len(word) - 1)
    )
    best = max(sum(score_of.get(part, -math.inf) for part in split) for split in splits)
    assert sum(scores[i] for i in model.encode(word)) == pytest.approx(best)


@pytest.fixture(
    scope="module",
    params=[
        ("bpe", {"pre_tokenizer": "none"}),
        ("bpe", {"pre_tokenizer": "metaspace", "base": "chars"}),
        ("bpe", {"end_of_word": True}),
        ("bpe", {"end_of_word": "attached", "base": "chars"}),
        ("unigram", {"byte_fallback": False}),
        ("wordpiece", {}),
    ],
    ids=str,
)
def model(request):
    algorithm, options = request.param
    corpus = "abab aab  bba ababab aaaa b " * 3
    model = tv.train(corpus, algorithm, vocab_size=280, **options).tokenizer.model
    return WordPiece(model.pieces, longest_word=10**6) if algorithm == "wordpiece" else model


@given(st.lists(words))
def test_the_quick_routes_agree_with_the_one_that_keeps_evidence(model, some):
    found = model.encode_all(some)
    for word in some:
        cuts = model.split(word) if isinstance(model, Unigram) else model.split(word, [])
        assert model.split(word) == cuts
        assert found[word] == tuple(cut[0] for cut in cuts)


@given(
    st.lists(st.text("abc", min_size=2, max_size=4), unique=True, max_size=15),
    st.text("abcx", min_size=1, max_size=30),
    st.sampled_from(["merges", "token ranks", "tied token ranks"]),
)
def test_the_two_bpe_loops_agree_on_any_ranking(texts, word, ranked_by):
    """A file's ranks needn't be in an order that training could make. "x" is dropped."""
    pieces = plain(" ".join(["a", "b", "c", *texts]))
    ids = {piece.data: i for i, piece in enumerate(pieces)}
    if ranked_by == "merges":
        pairs = [(a, b) for a, b in product(ids, repeat=2) if a + b in ids]
        model = BPE(pieces, {(ids[a], ids[b]): (k, ids[a + b]) for k, (a, b) in enumerate(pairs)})
    else:
        per_rank = 3 if ranked_by == "tied token ranks" else 1
        model = BPE(pieces, token_ranks={data: (i // per_rank, i) for data, i in ids.items()})
    assert model.encode(word) == tuple(cut[0] for cut in model.split(word, []) if cut[0] != DROPPED)


def test_a_very_long_word_takes_work_in_proportion(model):
    def calls(word):
        count = 0

        def note(*_):
            nonlocal count
            count += 1

        sys.setprofile(note)
        try:
            model.encode_all([word])
        finally:
            sys.setprofile(None)
        return count

    assert calls("aabb" * 25_000) < 120 * calls("aabb" * 250)


def test_decoding_tokens_instead_of_ids_says_what_to_give():
    tokenizer = tv.train("hug pug", merges=1).tokenizer
    with pytest.raises(tv.TokenvizError, match=r"decode\(encoding\.ids\)"):
        tokenizer.decode(tokenizer.encode("hug"))

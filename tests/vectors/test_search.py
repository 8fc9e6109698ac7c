from math import log, log2

import pytest

from tests.vectors.subjects import minilm
from tokenviz import TokenvizError
from tokenviz.vectors import search
from tokenviz.vectors.search import Collection, Index, fuse, ndcg, recall, reciprocal_rank

PETS = {"cat": "Cats purr", "dog": "Dogs bark, dogs dig", "fish": "Fish swim slowly"}


def test_recall_and_reciprocal_rank():
    ranking = ["x", "a", "y", "b"]
    assert [recall(ranking, {"a", "b", "c"}, k) for k in (1, 2, 4, 9)] == [0, 1 / 3, 2 / 3, 2 / 3]
    assert reciprocal_rank(ranking, ["b", "a"]) == 1 / 2
    assert reciprocal_rank(ranking, {"x": 0, "b": 1}) == 1 / 4
    assert reciprocal_rank(ranking, "absent") == 0


def test_ndcg():
    best = 2 + 1 / log2(3)
    assert ndcg(["b", "x", "a"], {"a": 2, "b": 1}, 3) == pytest.approx((1 + 2 / 2) / best)
    assert ndcg(["b", "x", "a"], {"a": 2, "b": 1}, 1) == 1 / 2
    # Wikipedia's worked example, in which two relevant documents aren't retrieved.
    graded = dict(zip("abcdefgh", [3, 2, 3, 0, 1, 2, 3, 2], strict=True))
    assert ndcg(list("abcdef"), graded, 6) == pytest.approx(0.785, abs=5e-4)


def test_fusion_prefers_what_both_rankings_like():
    fused = fuse([["a", "b"], ["c", "b"]])
    assert list(fused.items()) == [("b", 2 / 62), ("a", 1 / 61), ("c", 1 / 61)]


def test_bm25_matches_the_formula_and_finds_only_shared_words():
    pytest.importorskip("bm25s")
    (hit,) = Index(PETS).find("the DOGS", "bm25").hits
    rarity = log(1 + (3 - 1 + 0.5) / (1 + 0.5))
    assert (hit.name, hit.score) == (
        "dog",
        pytest.approx(rarity * 2 / (2 + 1.5 * (0.25 + 0.75 * 4 / 3))),
    )
    for query in ("puppy", "the", ""):
        assert Index(PETS).find(query, "bm25").hits == []
    assert Index(["", "a"]).find("cat", "bm25").hits == []


def test_a_table_is_the_mean_over_queries():
    pytest.importorskip("bm25s")
    collection = Collection(PETS, {"dogs": ["dog"], "kitten": ["cat"], "dogs dig fish": ["fish"]})
    row = search.compare_methods(None, collection, k=2).loc["bm25"]
    expected = {"recall@2": 2 / 3, "MRR": 1.5 / 3, "nDCG@2": (1 + 1 / log2(3)) / 3}
    assert row.to_dict() == pytest.approx(expected)


def test_vectors_find_what_shares_no_word():
    index = Index(list(PETS.values()), minilm())
    assert index.find("a noisy puppy", "dense", 1).ranking == ["1"]
    assert index.find("kitten", "fused", 1).ranking == ["0"]


def test_cutting_dimensions_saves_bytes_and_costs_quality():
    table = search.compare_dimensions(minilm(), search.sample_collection(), dimensions=[384, 6])
    assert list(table["bytes"]) == [1536, 24]
    assert table.loc[384, "MRR"] > 0.8 > 0.5 > table.loc[6, "MRR"]
    poolings = search.compare_pooling(minilm(), Collection(PETS, {"kitten": ["cat"]}), k=1)
    assert poolings.loc["mean", "MRR"] == 1


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Collection(PETS, {"q": ["bird"]}), "isn't a document"),
        (lambda: Collection(PETS, {"q": []}), "at least one relevant"),
        (lambda: Collection(PETS, {"q": {"cat": "high"}}), "A grade"),
        (lambda: Collection(PETS, {"q": 3}), "list of names"),
        (lambda: Index(iter(PETS)), "list of texts"),
        (lambda: Collection({}, {}), "needs documents"),
        (lambda: Index(PETS).find("cats", "dense"), "needs a model"),
        (lambda: Index(PETS).find("cats", "magic"), "The methods are"),
        (lambda: recall(["a", "a"], ["a"], 2), "twice"),
        (lambda: ndcg(["a"], ["a"], 0), "whole number"),
    ],
)
def test_bad_input_gets_a_sentence(attempt, message):
    with pytest.raises(TokenvizError, match=message):
        attempt()

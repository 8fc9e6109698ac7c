import math
from collections import Counter

import pytest

import tokenviz as tv
from tests.cases import TEXTS
from tests.explain.subjects import every_split, hug_bpe, hug_unigram, subject
from tokenviz.explain.sampling import sample, split_frequencies

# How often each seed piece occurs in the Hugging Face course's corpus, of 210 in all.
COUNTS = {"h": 15, "u": 36, "g": 20, "hu": 15, "ug": 20, "s": 5, "hug": 15, "gs": 5, "ugs": 5}


def within_chance(times, draws, chance):
    return abs(times - draws * chance) <= 4 * math.sqrt(draws * chance * (1 - chance))


@pytest.mark.parametrize("alpha", [0, 0.3, 1])
def test_sampled_splits_match_the_enumerated_probabilities(alpha):
    weights = {
        tuple(parts): math.prod(COUNTS[part] / 210 for part in parts) ** alpha
        for parts in every_split("hugs")
        if COUNTS.keys() >= set(parts)
    }
    counts = split_frequencies(hug_unigram().at(0), "hugs", alpha=alpha, draws=20_000, seed=1)
    assert len(counts) == len(weights) == 7
    for pieces, times, probability in counts:
        expected = weights[tuple(piece.label for piece in pieces)] / sum(weights.values())
        assert probability == pytest.approx(expected)
        assert within_chance(times, 20_000, expected)


def test_the_chances_of_several_words_multiply():
    counts = split_frequencies(hug_unigram().at(0), "ug hu", alpha=0)
    assert [count.probability for count in counts] == pytest.approx([0.25] * 4)


def test_dropout_skips_each_merge_with_its_probability():
    counts = split_frequencies(hug_bpe().tokenizer, "hug", dropout=0.3, draws=10_000)
    chances = {1: 0.7 * 0.7, 2: 0.7 * 0.3, 3: 0.3}  # u+g, then h+ug
    assert [count.probability for count in counts] == [None] * 3
    assert all(within_chance(times, 10_000, chances[len(pieces)]) for pieces, times, _ in counts)


@pytest.mark.parametrize("name", ["gpt2", "tekken", "mistral-v3", "bpe-word-end"])
def test_dropout_0_is_plain_encoding(name):
    for text in TEXTS:
        assert sample(subject(name), text, dropout=0).tokens == subject(name).encode(text).tokens


@pytest.mark.parametrize("name", ["gpt2", "tekken", "bpe"])
def test_dropout_1_gives_base_symbols(name):
    tokens = sample(subject(name), "the né", dropout=1).tokens
    assert [token.piece.data for token in tokens] == [bytes([byte]) for byte in "the né".encode()]


@pytest.mark.parametrize(("name", "setting"), [("bpe", "dropout"), ("unigram", "alpha")])
def test_a_seed_decides_the_split_and_no_text_is_lost(name, setting):
    tokenizer, text = subject(name), "the bananas 😀 sat in a nest"
    drawn = [sample(tokenizer, text, seed=seed % 10, **{setting: 0.05}) for seed in range(20)]
    assert drawn[:10] == drawn[10:]
    assert len(Counter(tuple(encoding.ids) for encoding in drawn)) > 1
    assert {tokenizer.decode(encoding.ids) for encoding in drawn} == {text}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("wordpiece", {}),
        ("bpe", {"alpha": 1}),
        ("bpe", {"dropout": 1.5}),
        ("bpe", {"dropout": "0.1"}),
        ("bpe", {"seed": None}),
        ("bpe", {"draws": 0}),
        ("unigram", {"dropout": 0.1}),
        ("unigram", {"alpha": math.nan}),
    ],
)
def test_bad_settings_get_a_sentence(name, settings):
    with pytest.raises(tv.TokenvizError):
        split_frequencies(subject(name), "the", **settings)

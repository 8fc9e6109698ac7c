import json
import random
from collections import Counter
from itertools import pairwise
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokenviz as tv
from tokenviz.core.tokens import Piece
from tokenviz.formats.huggingface.export import to_json
from tokenviz.textbook import bpe as textbook
from tokenviz.training.bpe.pairs import SHIFT, PairIndex
from tokenviz.training.events import Merge, StopReason

BY_HAND = {"base": "chars", "pre_tokenizer": "whitespace"}
HUG = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}
LOW = {"low": 5, "lower": 2, "newest": 6, "widest": 3}
tiny_corpora = st.dictionaries(
    st.text("abc", min_size=1, max_size=9), st.integers(1, 4), min_size=1
)


def merges(run):
    return [f"{r.left}+{r.right} {r.count}" for r in run.to_frame().itertuples()]


def pair_of(run, candidate):
    return run.pieces[candidate.left].label, run.pieces[candidate.right].label


def reference_merges(text, count):
    tokenizers = pytest.importorskip("tokenizers")
    byte_level = tokenizers.pre_tokenizers.ByteLevel
    reference = tokenizers.Tokenizer(tokenizers.models.BPE())
    reference.pre_tokenizer = byte_level(add_prefix_space=False)
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=256 + count, initial_alphabet=byte_level.alphabet(), show_progress=False
    )
    reference.train_from_iterator([text], trainer)
    return json.loads(reference.to_str())["model"]["merges"]


def our_merges(text, count):
    return json.loads(to_json(tv.train(text, merges=count).tokenizer))["model"]["merges"]


def test_4000_merges_equal_the_reference(novels):
    ours = our_merges(novels[:1_000_000], 4000)
    assert len(ours) == 4000
    assert ours == reference_merges(novels[:1_000_000], 4000)


@pytest.mark.parametrize("seed", range(40))
def test_merges_equal_the_reference_on_few_letters(seed):
    rng = random.Random(seed)
    letters = rng.choice(["ab", "abc"]) * rng.randint(1, 6) + " "
    text = "a" + "".join(rng.choices(letters, k=rng.randint(5, 3000)))
    assert our_merges(text, 300) == reference_merges(text, 300)


def test_the_course_example():
    assert merges(tv.train(HUG, merges=4, **BY_HAND)) == ["u+g 20", "u+n 16", "h+ug 15", "p+un 12"]


def test_sennrichs_example():
    run = tv.train(LOW, merges=10, end_of_word=True, tie_break="first_seen", **BY_HAND)
    assert merges(run) == [
        *("e+s 9", "es+t 9", "est+</w> 9", "l+o 7", "lo+w 7"),
        *("n+e 6", "ne+w 6", "new+est</w> 6", "low+</w> 5", "w+i 3"),
    ]
    encoding = run.tokenizer.encode("lowest  low")
    assert encoding.labels == ["low", "est</w>", "low</w>"]
    assert run.tokenizer.decode(encoding.ids) == "lowest low"


def test_the_cs336_example():
    run = tv.train(LOW, merges=12, tie_break="greatest_pair", **BY_HAND)
    assert " ".join(run.to_frame().token) == "st est ow low west ne newest wi wid widest lowe lower"


@pytest.mark.parametrize(
    ("rule", "tokens"), [("lowest_id", ["aa", "ab", "aaab"]), ("first_seen", ["aa", "aaa", "aaab"])]
)
def test_the_compression_example(rule, tokens):
    frame = tv.train("aaabdaaabac", merges=3, tie_break=rule, **BY_HAND).to_frame()
    assert (list(frame.token), frame["count"][0]) == (tokens, 4)


def test_overlapping_pairs_are_counted_but_not_all_replaced():
    run = tv.train("zzzzz no no no", merges=1, **BY_HAND)
    assert (merges(run), run.events[0].replaced, run.corpus_tokens) == (["z+z 4"], 2, (11, 9))


@pytest.mark.parametrize("text", ["ox be", "be ox"])
def test_a_tie_is_recorded_and_ignores_word_order(text):
    run = tv.train(text, merges=1, **BY_HAND)
    assert (merges(run), run.events[0].tied) == (["b+e 1"], 1)
    assert pair_of(run, run.events[0].runners_up[0]) == ("o", "x")


def test_running_out_of_pairs():
    run = tv.train("fig fig fin", vocab_size=1000, **BY_HAND)
    assert merges(run) == ["f+i 3", "fi+g 2", "fi+n 1"]
    assert run.stop_reason == "no pair is left"
    assert tv.train("fig fig fin", min_frequency=2, **BY_HAND).stop_reason is StopReason.TOO_RARE


def test_a_run_of_no_steps_still_works():
    run = tv.train("a b c", **BY_HAND)
    assert (run.steps, len(run.to_frame()), run.at(0).encode("c a").labels) == (0, 0, ["c", "a"])


def test_special_tokens_are_cut_out_of_the_corpus():
    run = tv.train("go <eos> go <eos> go", special_tokens=["<eos>"], **BY_HAND)
    assert merges(run) == ["g+o 3"]
    assert run.tokenizer.encode("go<eos>").labels == ["go", "<eos>"]


def test_part_of_a_character_is_shown_in_hex():
    run = tv.train("あいう", merges=1)
    assert merges(run) == ["⟨E3⟩+⟨81⟩ 3"]
    assert run.tokenizer.encode("あ").labels == ["⟨E3 81⟩", "⟨82⟩"]


def test_merges_that_hold_whitespace_survive_export(tmp_path):
    run = tv.train("a b\na b\na b", merges=3, base="chars", pre_tokenizer="none")
    run.tokenizer.save(tmp_path / "tokenizer.json")
    assert tv.load(tmp_path / "tokenizer.json").encode("a b\na b").labels == ["a·b", "↵a·b"]


def test_the_index_adds_to_a_token_that_a_merge_spells_again():
    a, b, c, x, y, both = range(6)
    start = [Piece(letter.encode()) for letter in "abcxy"]
    index = PairIndex({"abx": 2, "cyx": 3, "abxab": 1}, start, by_bytes=False)
    index.merge(c << SHIFT | y, both)
    index.merge(a << SHIFT | b, both)
    assert index.counts == {both << SHIFT | x: 6, x << SHIFT | both: 1}
    assert index.first_position(both << SHIFT | x) == 3


@pytest.mark.parametrize("rule", ["lowest_id", "first_seen", "greatest_pair"])
@given(tiny_corpora)
def test_the_textbook_trainer_makes_the_same_decisions(rule, words):
    run = tv.train(words, merges=25, tie_break=rule, **BY_HAND)
    assert [pair_of(run, e.winner) for e in run.events] == textbook.train(words, 25, rule)


@pytest.mark.parametrize("options", [{}, {"end_of_word": True}, {"superbpe_after": 150}])
def test_every_record_matches_a_recount(options):
    """Large enough that the ranking lowers its floor several times."""
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefghijklmnopqé", k=rng.randint(1, 7))) for _ in range(300)]
    text = " ".join(rng.choices(words, [1 / n for n in range(1, 301)], k=1500))
    run = tv.train(text, merges=400, **options)
    for step in range(0, run.steps, 7):
        model, pairs = run.at(step).model, Counter()
        for word, count in run.words_at(step).items():
            for pair in pairwise(cut[0] for cut in model.split(word)):
                pairs[pair] += count
        assert len(run.at(step).encode(text)) == run.corpus_tokens[step]
        if isinstance(event := run.events[step], Merge):
            best = sorted(pairs.items(), key=lambda item: (-item[1], item[0]))[:11]
            assert [(c[:2], c.count) for c in (event.winner, *event.runners_up)] == best
            assert event.tied == list(pairs.values()).count(event.winner.count) - 1


def test_superbpe_needs_fewer_held_out_tokens(novels):
    text, held_out = novels[:1_000_000], novels[1_000_000:1_200_000]
    plain = tv.train(text, vocab_size=8000)
    wide = tv.train(text, vocab_size=8000, superbpe_after=6000)
    assert wide.events[:6000] == plain.events[:6000]
    assert (wide.transition, wide.tokenizer.vocab_size) == (6001, 8000)
    assert wide.tokenizer.encode(" of the").labels == ["·of·the"]
    assert len(wide.tokenizer.encode(held_out)) < len(plain.tokenizer.encode(held_out))


@pytest.mark.parametrize("seed", range(30))
def test_forgetting_rare_pairs_changes_no_record(seed):
    rng = random.Random(seed)
    letters = "abcdefg"[: rng.randint(2, 7)]
    words = {
        "".join(rng.choices(letters, k=rng.randint(1, 30))): rng.randint(1, 9) for _ in range(80)
    }
    options = {
        "algorithm": rng.choice(["bpe", "wordpiece"]),
        "merges": 2000,
        "tie_break": rng.choice(["lowest_id", "first_seen", "greatest_pair"]),
        "min_frequency": rng.choice([1, 4]),
    }
    if options["algorithm"] == "wordpiece":
        options["score"] = "frequency"
    with patch("tokenviz.training.bpe.ranking._FEWEST_SORTED", 10**6):  # the floor stays lowest
        expected = tv.train(words, **options)
    with patch("tokenviz.training.bpe.ranking._FEWEST_SORTED", 12):
        assert tv.train(words, **options) == expected
    rare = options["min_frequency"] > 1
    assert expected.stop_reason is (StopReason.TOO_RARE if rare else StopReason.NO_PAIRS)


def test_a_token_that_is_spelled_again_gets_its_forgotten_pairs_back():
    a, b, c, x, y, both = range(6)
    start = [Piece(letter.encode()) for letter in "abcxy"]
    index = PairIndex({"abx": 2, "ab": 3, "cyx": 2, "cy": 3}, start, by_bytes=False)
    index.recount(lambda _: 3)
    index.merge(c << SHIFT | y, both)
    assert index.counts == {a << SHIFT | b: 5}
    index.merge(a << SHIFT | b, both)
    assert index.counts == {both << SHIFT | x: 4}

from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.real import real, reference
from tokenviz import TokenvizError, train
from tokenviz.analysis.baselines import baseline
from tokenviz.analysis.vocabulary.size import (
    hold_out,
    measure,
    size_curve,
    suited_unit,
)
from tokenviz.corpora import demos, udhr
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.corpora.held_out import MOST_MEASURED

STORY, UNSEEN = EXAMPLES["fable"].load(), EXAMPLES["fable"].held_out() + " Zoë's café 🦦🦦"
KINDS = {
    "bpe": ("bpe", {"merges": 200}),
    "bpe on characters": ("bpe", {"merges": 200, "base": "chars"}),
    "superbpe": ("bpe", {"merges": 200, "superbpe_after": 120}),
    "wordpiece": ("wordpiece", {"merges": 200}),
    "unigram": ("unigram", {"vocab_size": 450}),
    "unigram with unknowns": ("unigram", {"vocab_size": 200, "byte_fallback": False}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_curve_agrees_with_the_tokenizer_at_each_sampled_step(kind):
    algorithm, options = KINDS[kind]
    run = train(STORY, algorithm, **options)
    curve = size_curve(run, UNSEEN, STORY)
    turn = run.transition or 1
    assert len(curve.points) == run.steps + 1
    for step in {*range(0, run.steps, run.steps // 9), turn - 1, turn, turn + 1, run.steps}:
        tokenizer, point = run.at(step), curve.points[step]
        assert (point.size, point.tokens) == (tokenizer.vocab_size, len(tokenizer.encode(UNSEEN)))
        assert curve.measure_at(point) == measure(tokenizer, UNSEEN)
        if curve.seen:
            assert curve.seen["character"][step] == len(tokenizer.encode(STORY)) / len(STORY)
    assert all(one.size < next_one.size for one, next_one in pairwise(curve.by_size))
    assert curve.nearest(1) == curve.by_size[0] and curve.nearest(10**9) == curve.by_size[-1]


@settings(max_examples=40)
@given(st.text("ab ", min_size=1), st.text("abé ", min_size=1), st.booleans())
def test_what_is_lost_is_the_same_at_every_step(corpus, text, by_matching):
    run = train(f"ab {corpus}", "wordpiece" if by_matching else "bpe", merges=6, base="chars")
    curve = size_curve(run, text := f"b{text}")
    costs = [measure(run.at(step), text).cost for step in range(run.steps + 1)]
    assert [point.cost for point in curve.points] == costs


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece"])
def test_training_on_leaves_the_start_of_the_curve_as_it_was(algorithm):
    short, long = (size_curve(train(STORY, algorithm, merges=n), UNSEEN) for n in (50, 150))
    assert long.points[:51] == short.points


def test_lost_text_costs_a_token_a_byte():
    found = measure(baseline("words", "the cat"), "the émigré cat")
    assert (found.tokens, found.unknown, found.lost, found.cost) == (3, 1, 6, 2 + 8)
    assert found.per("word") == 10 / 3


def test_baselines_learn_from_the_corpus_and_not_from_the_measured_text():
    run = train({"hug": 3, "pug": 2}, merges=2)
    words, characters, by_bytes = size_curve(run, "hug bug").baselines
    assert (words.size, words.lost) == (3, 3)
    assert (characters.tokens, characters.lost) == (7, 1)
    assert (by_bytes.size, by_bytes.cost, by_bytes.lost) == (256, 7, 0)


def test_a_language_mix_gives_baselines_for_all_its_languages():
    mix = demos.udhr_mix({"eng": 5, "rus": 1})
    _, characters, _ = size_curve(train(mix, merges=5), "право right", mix).baselines
    assert characters.lost == 0


@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_a_reference_point_has_the_reference_library_s_count(name):
    ids = reference(name).encode(UNSEEN, add_special_tokens=False).ids
    found = measure(real(name), UNSEEN)
    assert (found.tokens, found.drops_layout) == (len(ids), name == "bert")
    assert found.unknown == ids.count(reference(name).token_to_id("[UNK]"))


@pytest.mark.parametrize(
    ("key", "unit"),
    [("eng", "word"), ("hin", "word"), ("tha2", "character"), ("cmn_hans", "character")],
)
def test_text_without_spaces_is_measured_by_the_character(key, unit):
    assert suited_unit("\n".join(udhr.articles(key))) == unit


def test_an_empty_text_is_refused():
    with pytest.raises(TokenvizError, match="no text to measure"):
        size_curve(train("ab ab", merges=1), " \n")


def test_a_text_that_normalizes_to_nothing_is_refused():
    with pytest.raises(TokenvizError, match="remove all of this text"):
        size_curve(train("ab ab", merges=1, normalize="strip_accents"), "\u0301")


@pytest.mark.parametrize("text", [STORY, STORY * 3, STORY.replace("\n", " ")])
def test_held_out_text_is_about_a_tenth_and_is_not_trained_on(text):
    training, held_out = hold_out(text)
    assert 0.03 < len(held_out) / len(STORY) < 0.35
    assert len(training) > 0.8 * len(text)
    assert set(held_out.split()) <= set(text.split())
    assert not any(line in training for line in held_out.splitlines() if len(line) > 30)


@given(st.lists(st.text("ab", min_size=1, max_size=6), max_size=60))
def test_no_held_out_line_occurs_anywhere_in_the_rest(lines):
    training, held_out = hold_out("".join(f"{line}\n" for line in lines))
    assert set(held_out.split()) <= set(lines)
    assert not any(line in training for line in held_out.split())


def test_a_text_that_only_repeats_itself_has_nothing_to_hold_out():
    text = "the same line again\n" * 500
    assert hold_out(text) == (text, "")


def test_a_long_text_gives_up_no_more_than_is_measured():
    text = "".join(f"line {number} of many.\n" for number in range(30_000))
    assert 0.8 < len(hold_out(text)[1]) / MOST_MEASURED < 1.1


@pytest.mark.parametrize(
    ("held_out", "corpus", "message"),
    [(None, None, "must be a str"), ("a", "", "corpus is empty"), ("a", Path("a"), "as its text")],
)
def test_a_wrong_text_or_corpus_is_named(held_out, corpus, message):
    with pytest.raises(TokenvizError, match=message):
        size_curve(train("a b", merges=1), held_out, corpus)

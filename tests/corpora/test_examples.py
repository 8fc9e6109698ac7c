import pytest

import tokenviz as tv
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.explain.lattice import Lattice

LARGE = ("pydoc", "code")


def merges(key, algorithm="bpe"):
    example = EXAMPLES[key]
    return list(tv.train(example.load(), algorithm, **example.options[algorithm]).to_frame().token)


def test_the_story_comes_first():
    assert next(iter(EXAMPLES)) == "fable"


@pytest.mark.parametrize("algorithm", ["bpe", "unigram", "wordpiece"])
@pytest.mark.parametrize("key", EXAMPLES)
def test_each_example_trains_with_its_options(key, algorithm):
    example = EXAMPLES[key]
    corpus = example.load()[:8000] if key in LARGE else example.load()
    run = tv.train(corpus, algorithm, **example.options[algorithm])
    assert len(run.to_frame()) > 0
    assert run.tokenizer.encode(example.sample).ids


def test_worked_examples_give_their_published_merges():
    assert merges("hug")[:4] == ["ug", "un", "hug", "pun"]
    assert merges("hug", "wordpiece")[:3] == ["##gs", "hu", "hugs"]
    assert merges("low")[:5] == ["es", "est", "est</w>", "lo", "low"]
    assert merges("cs336")[:6] == ["st", "est", "ow", "low", "west", "ne"]
    assert merges("renew") == ["ne", "new", "·r", "·re", "·new", "·renew", "se", "set"]
    assert merges("aaab") == ["aa", "ab", "aaab"]


def unigram(key):
    return tv.train(EXAMPLES[key].load(), "unigram", **EXAMPLES[key].options["unigram"])


def test_em_changes_a_best_split_in_the_first_small_example():
    assert list(EXAMPLES)[1] == "cats"
    run = unigram("cats")
    for step, split in enumerate([["ca", "ts"], ["cat", "s"]]):
        best, rival = Lattice.record(run.at(step).model, "cats").paths(2)
        assert run.at(step).encode("cats").labels == split
        assert best.share > 1.3 * rival.share  # and not by a tie


@pytest.mark.parametrize("key", ["cats", "hug"])
def test_some_removals_are_free_and_others_cost_something(key):
    losses = [loss for event in unigram(key).events for loss in event.removed.losses]
    assert min(losses) == 0
    assert max(losses) > 1


@pytest.mark.parametrize("key", [key for key in EXAMPLES if EXAMPLES[key].held_out])
def test_held_out_text_is_unseen(key):
    separator = "\n\n" if key in LARGE else "\n"
    seen = set(EXAMPLES[key].load().split(separator))
    passages = [text for text in EXAMPLES[key].held_out().split(separator) if len(text) > 60]
    assert passages
    assert seen.isdisjoint(passages)


def test_a_loaded_table_is_the_callers_own():
    EXAMPLES["hug"].load().clear()
    assert EXAMPLES["hug"].load()["hug"] == 10

"""What must hold for every algorithm in the table."""

import random
from itertools import islice
from typing import get_args

import pytest

import tokenviz as tv
from tokenviz.training import options
from tokenviz.training.algorithms import ALGORITHMS, algorithm_named
from tokenviz.training.bpe.pairs import PairIndex
from tokenviz.training.unigram.lattice import CorpusLattice

TEXT = "the cat sat on the mat, and the other cats sat together on that hat"
SIZES = {"bpe": 270, "unigram": 280, "wordpiece": 40}


def test_the_table_and_the_type_list_the_same_names():
    assert tuple(ALGORITHMS) == get_args(options.AlgorithmName) == tuple(SIZES)


@pytest.mark.parametrize("name", ["BPE", "word", None, ["bpe"]])
def test_an_unknown_name_is_an_error(name):
    with pytest.raises(tv.TokenvizError, match="one of bpe, unigram, wordpiece"):
        algorithm_named(name)


@pytest.mark.parametrize(
    ("name", "more"), [*((name, {}) for name in ALGORITHMS), ("bpe", {"superbpe_after": 3})]
)
def test_the_changes_add_up_to_each_steps_vocabulary(name, more):
    run = tv.train(TEXT, name, vocab_size=SIZES[name], **more)
    assert run.algorithm.title == run.model.name
    assert run.algorithm.merges_pairs == (run.vocab_sizes[-1] > run.vocab_sizes[0])
    assert run.algorithm.prunes_seeds == (run.vocab_sizes[-1] < run.vocab_sizes[0])
    alive = set()
    for step in range(run.steps + 1):
        added, removed = run.change_at(step)
        alive = alive.union(added).difference(removed)
        assert {run.pieces[i] for i in alive} == set(run.at(step).pieces)
        assert tuple(run.pieces[i] for i in run.vocabulary_at(step)) == run.at(step).pieces
        assert len(alive) == run.vocab_sizes[step]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_an_interrupted_training_continues(name, monkeypatch):
    whole = tv.train(TEXT, name, vocab_size=SIZES[name])
    training = tv.Training(TEXT, name, vocab_size=SIZES[name])
    list(islice(training, 3))

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(PairIndex, "_move", interrupt)  # halfway through a merge
        patch.setattr(CorpusLattice, "viterbi", interrupt)
        for _ in range(2):  # the second interruption comes during the recovery from the first
            with pytest.raises(KeyboardInterrupt):
                training.finish()
    assert training.progress < 1
    assert training.finish() == whole


@pytest.mark.parametrize("name", ["bpe", "wordpiece"])
def test_a_pair_of_high_ids_needs_more_than_32_bits(name):
    han = [chr(0x4E00 + i) for i in range(3000)]
    words = {a + b: 1 for a, b in zip(han, random.Random(0).sample(han, 3000), strict=True)}
    best = han[-1] + han[-2]
    run = tv.train({**words, best: 2**33}, name, merges=1, base="chars", pre_tokenizer="none",
                   min_frequency=2)  # fmt: skip
    assert run.pieces[-1].data.decode() == best and run.events[0].replaced == 2**33

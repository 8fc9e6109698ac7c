"""`check_trainer` with functions in the styles of minbpe and CS336."""

import threading
from functools import partial
from pathlib import Path

import pytest

from tests.analysis.homework.students import cs336, minbpe, train_bpe
from tokenviz import TokenvizError
from tokenviz.lessons import check_trainer
from tokenviz.textbook import bpe


class BasicTokenizer:
    def train(self, text, vocab_size, verbose=False):
        self.merges = minbpe(text, vocab_size, None)


class KeepsItsTables:
    """As minbpe's exercise is usually solved: the tables are made once, in `__init__`."""

    def __init__(self):
        self.merges, self.vocab = {}, list(range(256))

    def train(self, text, vocab_size, verbose=False):
        for pair in minbpe(text, vocab_size, None):
            self.merges[pair] = len(self.vocab)
            self.vocab.append(pair)


class HoldsALock(KeepsItsTables):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()


def test_each_corpus_gets_a_fresh_copy_of_the_students_object():
    new, used = KeepsItsTables(), KeepsItsTables()
    used.train("the otter took the stone", 260)
    for trainer in (new.train, used.train, partial(new.train, verbose=True), HoldsALock().train):
        assert check_trainer(trainer), check_trainer(trainer)
    assert (len(new.merges), len(used.merges)) == (0, 4)


def test_a_merge_that_is_never_applied_is_named_in_every_style():
    def in_a_dictionary(text, vocab_size):
        return {next(iter(minbpe(text, 257))): new for new in range(256, vocab_size)}

    def on_counts(counts, merges):
        return bpe.train(counts, 1, "first_seen") * merges

    for trainer in (in_a_dictionary, on_counts, from_file("never applied")):
        assert "never applied" in repr(check_trainer(trainer))


def from_file(*mistakes, reserved=1):
    def train(input_path, vocab_size, special_tokens):
        text = Path(input_path).read_text(encoding="utf-8")
        return {}, cs336(text, vocab_size - 256 - reserved, *mistakes)

    return train


@pytest.mark.parametrize(
    ("trainer", "title"),
    [
        (minbpe, "RegexTokenizer"),
        (BasicTokenizer().train, "BasicTokenizer"),
        (train_bpe, "CS336"),
        (lambda a, b, c: train_bpe(a, b, c), "CS336"),
        (lambda a, b: list(minbpe(a, 256 + b)), "RegexTokenizer"),
    ],
)
def test_a_correct_solution_passes_in_any_style(trainer, title):
    outcome = check_trainer(trainer)
    assert outcome, outcome
    assert title in outcome.message


@pytest.mark.parametrize(
    ("trainer", "words"),
    [
        (from_file("ids"), "comparing ids instead of bytes"),
        (from_file("special kept"), "counted as ordinary text"),
        (from_file("no overlaps"), "Overlapping pairs"),
        (from_file(reserved=0), "61 instead of 60"),
        (lambda text, vocab_size: [].sort(), "Return the merges"),
        (lambda text, vocab_size: 1 / 0, "ZeroDivisionError"),
        (lambda text, vocab_size: ["th"], "a merge is a pair"),
    ],
)
def test_a_faulty_solution_is_told_why(trainer, words):
    outcome = check_trainer(trainer)
    assert outcome.status == "failed"
    assert words in repr(outcome)


def test_a_named_convention_is_enforced():
    assert "they match minbpe's RegexTokenizer" in repr(check_trainer(minbpe, like="minbpe-basic"))
    with pytest.raises(TokenvizError, match="must be one of"):
        check_trainer(minbpe, like="karpathy")

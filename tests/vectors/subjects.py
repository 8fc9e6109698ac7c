"""Runs and models that several tests share."""

from functools import cache

import pytest

import tokenviz as tv
from tokenviz import vectors
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.errors import UnavailableError

ALGORITHMS = ("bpe", "unigram", "wordpiece")


@cache
def example_run(algorithm="bpe", key="fable"):
    example = EXAMPLES[key]
    return tv.train(example.load(), algorithm, **example.options[algorithm])


@cache
def toy():
    return vectors.train_model(example_run())


@cache
def minilm():
    try:
        return vectors.load_minilm()
    except UnavailableError as error:
        pytest.skip(str(error))

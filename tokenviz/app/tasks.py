"""Work for `jobs`. A worker imports this module, so it must not import Streamlit."""

from collections.abc import Callable, Generator
from typing import Any

from tokenviz.training.corpus import Corpus
from tokenviz.training.run import Run
from tokenviz.training.train import Training


def train(corpus: Corpus, algorithm: str, options: dict[str, Any]) -> Generator[float, None, Run]:
    training = Training(corpus, algorithm, **options)
    for _ in training:
        yield training.progress
    return training.finish()


def call(function: Callable[..., Any], *arguments: Any) -> Generator[float, None, Any]:
    """Any function as a job, with no progress to report."""
    yield 0.0
    return function(*arguments)

"""Long work that a host may run in another process."""

from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any

from tokenviz.api.run import Run
from tokenviz.api.train import Training
from tokenviz.pages.shared.option_labels import labelled_errors
from tokenviz.training.choices import Choice
from tokenviz.training.corpus import Corpus
from tokenviz.training.fork import forking
from tokenviz.views.replay import replay_data


def train(corpus: Corpus, algorithm: str, options: dict[str, Any]) -> Generator[float, None, Run]:
    with labelled_errors():
        training = Training(corpus, algorithm, **options)
        for _ in training:
            yield training.progress
        return training.finish()


def train_for_replay(
    corpus: Corpus, algorithm: str, options: dict[str, Any], sample: str | None
) -> Generator[float, None, tuple[Run, bytes]]:
    """Also the player's frames, which are slow enough to be felt by the server's other visitors."""
    run = yield from train(corpus, algorithm, options)
    return run, replay_data(replace(run), sample)  # on a copy, so that its caches aren't sent


def fork(run: Run, choices: list[Choice]) -> Generator[float, None, Run]:
    return Run.of((yield from forking(run, choices)))


def call(function: Callable[..., Any], *arguments: Any) -> Generator[float, None, Any]:
    """Any function as a job, with no progress to report."""
    yield 0.0
    return function(*arguments)

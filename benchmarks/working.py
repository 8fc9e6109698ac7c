"""How long a click waits for its working on a 1 MB run, as a share of the time to train it."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import tokenviz as tv
from benchmarks.cases import corpus
from tokenviz.views.replay import replay_data
from tokenviz.views.replay.workings import answer

TRAININGS: dict[str, dict[str, Any]] = {
    "bpe": {"merges": 4000},
    "wordpiece": {"merges": 4000},
    "unigram": {"vocab_size": 4000},
}
_STEPS = 12
_GOAL = 1 / 5


def report() -> None:
    text = corpus("1 MB")
    for algorithm, options in TRAININGS.items():
        train = partial(tv.train, text, algorithm, **options)
        run, training = train(), cpu_seconds(train)
        replay_data(run)  # a click comes from an open replay
        spread = (run.steps * n // _STEPS for n in range(_STEPS + 1))
        steps = sorted({1, 2, 3, *spread})
        shares = {k: cpu_seconds(partial(answer, run, k, ())) / training for k in steps}
        slowest = max(shares, key=shares.__getitem__)
        print(
            f"{algorithm}: training takes {training:.2f} s. A working takes "
            f"{statistics.median(shares.values()):.3f} of that at the median of {len(steps)} "
            f"steps, and {shares[slowest]:.3f} at most (step {slowest:,}). The goal is {_GOAL}."
        )


def cpu_seconds(call: Callable[[], object]) -> float:
    """The median of three. Nothing is cached, so each call does all of its work."""
    seconds = []
    for _ in range(3):
        started = time.process_time()
        call()
        seconds.append(time.process_time() - started)
    return statistics.median(seconds)

"""How long a fork of a 1 MB run takes, as a multiple of the time to train it afresh."""

from functools import partial
from typing import Any

import tokenviz as tv
from benchmarks.cases import corpus
from benchmarks.working import TRAININGS, cpu_seconds
from tokenviz.training.events import Merge

_GOAL = 1.3


def report() -> None:
    text = corpus("1 MB")
    for algorithm, options in TRAININGS.items():
        train = partial(tv.train, text, algorithm, **options)
        run, training = train(), cpu_seconds(train)
        steps = run.merge_steps or sorted(set(run.removed_at.values()))
        ratios = (
            f"{cpu_seconds(partial(run.fork, step, **_change(run, step))) / training:.2f} at "
            f"step {step:,}"
            for step in (steps[0], steps[len(steps) // 2], steps[-1])
        )
        print(
            f"{algorithm}: training takes {training:.2f} s. As a multiple of that, a fork takes "
            f"{', '.join(ratios)}. The goal is {_GOAL}."
        )


def _change(run: tv.Run, step: int) -> dict[str, Any]:
    event = run.events[step - 1]
    if isinstance(event, Merge):
        return {"merge": [run.pieces[half] for half in event.runners_up[-1][:2]]}
    return {"keep": run.pieces[event.removed_pieces()[-1]]}

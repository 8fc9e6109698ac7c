"""All of GPT-2's merges replayed on 1 MB, as a multiple of the time to train 4,000 merges on it."""

import time
from dataclasses import replace
from itertools import pairwise
from statistics import median

import tokenviz as tv
from benchmarks.cases import corpus
from tokenviz.views.replay import replay_data

_ROUNDS = 5
_MOST_TIMES, _MOST_MEGABYTES = 10, 3


def report() -> None:
    text, gpt2 = corpus("1 MB"), tv.load("gpt2")
    rounds = []
    for _ in range(_ROUNDS):
        fresh = replace(gpt2, model=replace(gpt2.model))  # with no cached tables
        marks = [time.process_time()]
        tv.train(text, merges=4000)
        marks.append(time.process_time())
        run = fresh.replay(text)
        marks.append(time.process_time())
        data = replay_data(run)
        marks.append(time.process_time())
        rounds.append([after - before for before, after in pairwise(marks)])
    training, replaying, drawing = map(median, zip(*rounds, strict=True))
    print(
        f"Training takes {training:.2f} s. Replaying {run.steps:,} merges takes "
        f"{replaying / training:.1f} times that (the goal is {_MOST_TIMES}). The player's data is "
        f"{len(data) / 1e6:.1f} MB (the goal is {_MOST_MEGABYTES}), and takes a further "
        f"{drawing / training:.1f} times the training's time to make."
    )

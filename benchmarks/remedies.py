"""Finding the remedies for a word in GPT-2, before side effects, beside loading GPT-2."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import tokenviz as tv

_SPLITS = (
    ["un", "happiness"],
    [" analyze", "s"],
    [" token", "iz", "ation"],
    [" light", "ho", "use"],
    [" kube", "rnetes"],
    [" inter", "national", "is", "ation"],
)
_REPEATS = 5


def _cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def report() -> None:
    gpt2 = tv.load("gpt2")
    load = statistics.median(_cpu_seconds(partial(tv.load, "gpt2")) for _ in range(_REPEATS))
    print(f"Loading GPT-2 takes {load * 1000:.0f} ms of CPU")
    for parts in _SPLITS:
        find = gpt2.why_not(parts).remedies
        seconds = statistics.median(_cpu_seconds(find) for _ in range(_REPEATS))
        print(f"{'|'.join(parts):28}{len(find())} found, {seconds / load:.2f} × loading")

"""The timeline that two runs share: each run's step at each position."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from tokenviz.api.run import Run
from tokenviz.training.events import Merge
from tokenviz.training.outcome import outcome


class Timeline(NamedTuple):
    unit: str  # what the positions count: "merges", "entries" or "steps"
    counts: list[int]  # how many of them, at each position
    steps: tuple[list[int], list[int]]
    first_shared: int  # the first position that both runs reach


def timeline(a: Run, b: Run) -> Timeline:
    """A run and its fork are lined up by step, runs that merge by merge, and others by size."""
    if outcome(a, b):
        steps_of_both = list(range(max(a.steps, b.steps) + 1))
        first, second = ([min(step, run.steps) for step in steps_of_both] for run in (a, b))
        return Timeline("steps", steps_of_both, (first, second), 0)
    if a.algorithm.merges_pairs and b.algorithm.merges_pairs:
        moments = _moments(a), _moments(b)
        shared = sorted({*moments[0], *moments[1]})
        first, second = ([bisect_right(own, moment) - 1 for moment in shared] for own in moments)
        return Timeline("merges", [merges for merges, _ in shared], (first, second), 0)
    both_shrink = a.algorithm.prunes_seeds and b.algorithm.prunes_seeds
    sizes = sorted({*a.vocab_sizes, *b.vocab_sizes}, reverse=both_shrink)
    smallest_shared = max(min(a.vocab_sizes), min(b.vocab_sizes))
    steps = _steps_by_size(a, sizes), _steps_by_size(b, sizes)
    return Timeline("entries", sizes, steps, 0 if both_shrink else sizes.index(smallest_shared))


def _moments(run: Run) -> list[tuple[int, int]]:
    """For each step: the merges so far, and the steps of other kinds since the last of them."""
    moments = [(0, 0)]
    for event in run.events:
        merges, others = moments[-1]
        moments.append((merges + 1, 0) if isinstance(event, Merge) else (merges, others + 1))
    return moments


def _steps_by_size(run: Run, sizes: list[int]) -> list[int]:
    """The run's step that is nearest to each size."""
    last_with = {size: step for step, size in enumerate(run.vocab_sizes)}
    last_with[run.vocab_sizes[0]] = 0 if len(last_with) > 1 else run.steps
    own = sorted(last_with)
    return [last_with[_nearest(own, size)] for size in sizes]


def _nearest(sizes: list[int], size: int) -> int:
    at = bisect_left(sizes, size)
    return min(sizes[max(at - 1, 0) : at + 1], key=lambda own: abs(own - size))

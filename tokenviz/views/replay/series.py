"""A number that changes at only a few steps, stored as its changes."""

from bisect import bisect_right
from collections.abc import Iterable

# (steps, values): each value holds from its step until the next.
Series = tuple[list[int], list[int]]


def series(values: Iterable[tuple[int, int]]) -> Series:
    """series(enumerate([7, 7, 5])) == ([0, 2], [7, 5])"""
    steps: list[int] = []
    kept: list[int] = []
    for step, value in values:
        if not kept or value != kept[-1]:
            steps.append(step)
            kept.append(value)
    return steps, kept


def value_at(changes: Series, step: int) -> int:
    steps, values = changes
    return values[bisect_right(steps, step) - 1]

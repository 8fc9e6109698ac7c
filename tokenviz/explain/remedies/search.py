"""A depth-first search for edits that meet a goal. It is not exhaustive."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from tokenviz.core.errors import InputError
from tokenviz.explain.remedies.edits import Edit, edited_model
from tokenviz.explain.remedies.goal import Goal
from tokenviz.explain.remedies.moves import Strategy, strategies
from tokenviz.models.base import Model

Edits = tuple[Edit, ...]

MOST_EDITS = 40
_MOST_TRIES = 120  # edits that one strategy may try


def find_edits(model: Model, goal: Goal) -> list[Edits]:
    """Different ways to meet the goal, with the fewest edits first."""
    small = goal.small_model(model)
    found: list[Edits] = []
    for group in strategies(small, goal):
        solutions = (_first_solution(small, goal, strategy) for strategy in group)
        trimmed = [_trimmed(small, goal, edits) for edits in dict.fromkeys(solutions) if edits]
        if trimmed:
            found.append(min(trimmed, key=len))
    found.sort(key=len)
    # A way that does all that another does, and more, is no use.
    return [
        edits
        for at, edits in enumerate(found)
        if not any(set(earlier) <= set(edits) for earlier in found[:at])
    ]


def _first_solution(model: Model, goal: Goal, strategy: Strategy) -> Edits | None:
    tries = iter(range(_MOST_TRIES))

    def extend(model: Model, done: Edits) -> Iterator[Edits]:
        target = goal.unmet(model)
        if target is None:
            yield done
        elif len(done) < MOST_EDITS:
            for edit, _ in zip(strategy(model, target, done), tries, strict=False):
                if edit.action != "remove_entry" or edit.pieces[0] not in goal.pieces:
                    with suppress(InputError):  # such as a probability above 1
                        yield from extend(edited_model(model, [edit]), (*done, edit))

    return next(extend(model, ()), None)


def _trimmed(model: Model, goal: Goal, edits: Edits) -> Edits:
    """Leave out each edit that the others have made unnecessary."""
    for at in reversed(range(len(edits) - 1)):
        others = edits[:at] + edits[at + 1 :]
        if _meets(model, goal, others):
            edits = others
    return edits


def _meets(model: Model, goal: Goal, edits: Sequence[Edit]) -> bool:
    try:
        return goal.unmet(edited_model(model, edits)) is None
    except InputError:  # an edit relied on the one that was left out
        return False

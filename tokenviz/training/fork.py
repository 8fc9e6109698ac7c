"""Fork a run: change one decision, and train on by the usual rule.

Training is deterministic, so a fork is the same training again, with the user deciding some steps.
"""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import InputError
from tokenviz.core.prose import quote
from tokenviz.core.tokens import Kind
from tokenviz.core.work import finish
from tokenviz.training.choices import Action, Choice
from tokenviz.training.events import Event, Merge, PhaseChange, StopReason
from tokenviz.training.start import reserved_pieces
from tokenviz.training.task import Task
from tokenviz.training.trace import Trace
from tokenviz.training.working.choose import TokenName, check_present, pair_named, piece_named

_DIFFERS = (
    "This run can't be forked, because training on its words doesn't give its own steps. It may "
    "have been edited, or saved by another version of tokenviz. Train it again, and fork that run."
)


def named_choice(run: Trace, step: int, **given: TokenName | None) -> Choice:
    """The choice that `Run.fork`'s arguments describe."""
    actions: tuple[Action, ...] = ("merge", "remove", "keep")
    named = [(action, name) for action in actions if (name := given.get(action)) is not None]
    if len(named) != 1:
        raise InputError("Give exactly one of merge=, remove= and keep=, to say what to change.")
    ((action, name),) = named
    _check_step(run, step, action)
    pieces = pair_named(run, step, name) if action == "merge" else (piece_named(run, name),)
    return Choice(int(step), action, pieces)


@collector_paused()
def fork(run: Trace, choice: Choice) -> Trace:
    """Choices before this one's step stay. Later ones are dropped, because those steps change."""
    _check_step(run, choice.step, choice.action)
    check_present(run, choice.step, choice.pieces)
    if choice.action != "merge":
        piece = run.pieces[choice.pieces[0]]
        if piece.kind is not Kind.PLAIN or len(piece.data.decode()) == 1:
            raise InputError(
                f"{quote([piece])} is always kept, so that every text can be encoded. Choose a "
                "learned piece of two or more characters."
            )
    return finish(forking(run, [choice]))


def forking(run: Trace, choices: Sequence[Choice]) -> Generator[float, None, Trace]:
    """Make several choices in one training, which reports its progress. They come in order."""
    first = choices[0]
    _check_step(run, first.step, first.action)
    for before, choice in pairwise([replace(first, step=0), *choices]):
        is_merge = choice.action == "merge"
        is_whole = len(choice.pieces) == (2 if is_merge else 1)
        if choice.step <= before.step or is_merge != run.algorithm.merges_pairs or not is_whole:
            raise InputError(f"The choice for step {choice.step:,} doesn't fit this training.")
    if run.options.parity and not run.yardsticks:  # an older file may have left its yardstick out
        yield from retraining(run, run.choices, same_before=run.steps + 1)
    earlier = [one for one in run.choices if one.step < first.step]
    return (yield from retraining(run, [*earlier, *choices], same_before=first.step))


@collector_paused()
def unfork(run: Trace) -> Trace:
    """A fork as it would be without its choices."""
    return finish(retraining(run, (), same_before=run.choices[0].step))


def retraining(
    run: Trace, choices: Iterable[Choice], same_before: int
) -> Generator[float, None, Trace]:
    """The run's training again, with these choices. The earliest steps are the run's own."""
    wanted = {choice.step: choice for choice in choices}
    task = _task_of(run)
    begin = run.algorithm.begin_from_start if task.start else run.algorithm.begin
    assert begin is not None
    start, source = begin(task)
    if start.pieces != run.start.pieces or not np.allclose(start.scores, run.start.scores):
        raise InputError(_DIFFERS)
    events: list[Event] = []
    made: list[Choice] = []
    for step in count(1):
        task.chooser.now, task.chooser.displaced = wanted.get(step), ()
        try:
            event = next(source)
        except StopIteration as end:
            stop_reason: StopReason = end.value
            break
        if step < same_before:
            if not _decides_alike(event, run.events[step - 1]):
                raise InputError(_DIFFERS)
            event = run.events[step - 1]
        events.append(event)
        if step in wanted and not isinstance(event, PhaseChange):
            made.append(replace(wanted.pop(step), instead_of=task.chooser.displaced))
        yield min(step / max(run.steps, 1), 1.0)
    if len(events) < same_before - 1:
        raise InputError(_DIFFERS)
    missed_transition = run.options.superbpe_after is not None and task.phrases is None
    if missed_transition and stop_reason is not StopReason.FULL:
        raise InputError(
            "This fork would reach SuperBPE's transition, but the run ended before it, and doesn't "
            "hold the groups of words. Train with more merges, and fork that run."
        )
    if wanted:
        raise InputError(f"This training makes no decision at step {min(wanted):,}.")
    return replace(run, events=tuple(events), stop_reason=stop_reason, choices=tuple(made))


def _check_step(run: Trace, step: int, action: Action) -> None:
    run.check_step(step)
    if run.start.replayed:
        raise InputError(
            "A replay can't be forked, because its later merges come from the tokenizer's file and "
            "not from a rule. To let your corpus decide from a step on, train with "
            "start=run.at(step)."
        )
    title = run.algorithm.title
    if run.algorithm.merges_pairs and action != "merge":
        raise InputError(f"{title} removes no pieces. Fork it with merge=(left, right).")
    if not run.algorithm.merges_pairs and action == "merge":
        raise InputError(f"{title} merges no pairs. Fork it with remove= or keep=.")
    if step == 0:
        raise InputError("Step 0 is the start, and makes no decision. The first is step 1.")
    if action == "merge" and not isinstance(run.events[step - 1], Merge):
        raise InputError(f"Step {step:,} merges no pair, so it has no choice to change.")


def _task_of(run: Trace) -> Task:
    start = run.start.tokenizer
    reserved = start.pieces if start else tuple(reserved_pieces(run.options))
    alphabet = run.start.pieces[len(reserved) :]
    phrases = next((event.words for event in run.events if isinstance(event, PhaseChange)), None)
    return Task(
        run.options, reserved, alphabet, run.words, run.languages, run.yardsticks, phrases, start
    )


def _decides_alike(first: Event, second: Event) -> bool:
    """Scores are not compared, because they may differ by rounding on another computer."""
    if isinstance(first, Merge) and isinstance(second, Merge):
        return first.winner[:3] == second.winner[:3]
    is_same_kind = type(first) is type(second)
    return is_same_kind and set(first.removed_pieces()) == set(second.removed_pieces())

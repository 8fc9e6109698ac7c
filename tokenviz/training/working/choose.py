"""Which working a step has, and which pair or piece a user means."""

from collections.abc import Sequence

import numpy as np

from tokenviz.core.errors import InputError
from tokenviz.core.labels import mark_for
from tokenviz.core.prose import quote, quote_text
from tokenviz.core.tokens import Kind, Piece
from tokenviz.files.text import check_text
from tokenviz.training.events import Finalize, Merge, PhaseChange, Prune, Reestimate
from tokenviz.training.trace import Trace
from tokenviz.training.working import pairs, probabilities, removals
from tokenviz.training.working.base import Working

# A piece, by its text or label. A pair is two of those, "u + g", or the token that it would make.
TokenName = str | Piece | Sequence[str | Piece]

_EXPLAINED = (Merge, PhaseChange, Reestimate, Prune, Finalize)


def explain(run: Trace, step: int, token: TokenName | None = None) -> Working:
    run.check_step(step)
    if token is None:
        return working(run, int(step))
    if run.algorithm.merges_pairs:
        return working(run, int(step), pair_named(run, step, token))
    return working(run, int(step), (piece_named(run, token),))


def working(run: Trace, step: int, indexes: Sequence[int] = ()) -> Working:
    """`indexes` are those of a pair or a piece in `run.pieces`. The default is the step's own."""
    run.check_step(step)
    if not has_working(run):
        raise InputError(f"{run.algorithm.title} has no working to show.")
    if not (indexes := indexes or own_choice(run, step)):
        if run.algorithm.merges_pairs:
            return pairs.length_working(run, step)
        return probabilities.loss_working(run, step)
    check_present(run, step, indexes)
    if run.algorithm.merges_pairs:
        return pairs.pair_working(run, step, *indexes)
    (piece,) = indexes
    _check_learned(run, step, piece)
    if step == 0:
        return probabilities.seed_working(run, piece)
    if isinstance(run.events[step - 1], Reestimate):
        return probabilities.em_working(run, step, piece)
    if run.options.prune == "exact":
        return removals.removal_working(run, step, piece)
    return removals.estimate_working(run, step, piece)


def has_working(run: Trace) -> bool:
    """False for an algorithm with a new kind of event, until that is given a working here."""
    return all(issubclass(kind, _EXPLAINED) for kind in run.algorithm.event_kinds)


def own_choice(run: Trace, step: int) -> tuple[int, ...]:
    """The merged pair, the piece whose probability changed most, or the costliest removal."""
    event = run.events[step - 1] if step else None
    if isinstance(event, Reestimate):
        _, pieces, scores, _ = run.scoring_at(step)
        changes = np.exp(scores) - run.scoring_at(step - 1).probabilities(pieces)
        return (int(pieces[np.abs(changes).argmax()]),)
    if isinstance(event, Prune | Finalize):
        return event.removed.pieces[-1:]
    return pairs.listed_pairs(run, step)[0][:2] if pairs.state_of(run, step) < step else ()


def check_present(run: Trace, step: int, indexes: Sequence[int]) -> None:
    is_pair = run.algorithm.merges_pairs
    if len(indexes) != (2 if is_pair else 1) or not all(0 <= i < len(run.pieces) for i in indexes):
        raise InputError(f"This run has no {'pair' if is_pair else 'piece'} {indexes!r:.60}.")
    for index in indexes:
        name, made = quote([run.pieces[index]]), run.made_at.get(index, 0)
        if made and made >= step:
            raise InputError(f"{name} is made at step {made:,}, so step {step:,} can't use it.")
        if (removed := run.removed_at.get(index, step)) < step:
            raise InputError(f"{name} was removed at step {removed:,}, before step {step:,}.")


def _check_learned(run: Trace, step: int, index: int) -> None:
    piece = run.pieces[index]
    if piece.kind is not Kind.PLAIN:
        raise InputError(f"{quote([piece])} is a reserved entry, which is not trained.")
    is_removal = step > 0 and isinstance(run.events[step - 1], Prune | Finalize)
    if is_removal and len(piece.data.decode()) == 1:
        raise InputError(
            f"{quote([piece])} is a single character. Those are never removed, so that every "
            f"word can be spelled, and step {step:,} works out no loss for it."
        )


def piece_named(run: Trace, name: object) -> int:
    if (index := _find(run, name)) is None:
        shown = quote([name]) if isinstance(name, Piece) else quote_text(str(name))
        raise InputError(f"This run has no piece {shown}.")
    return index


def _find(run: Trace, name: object) -> int | None:
    if isinstance(name, Piece):
        return run.pieces.index(name) if name in run.pieces else None
    if not isinstance(name, str):
        raise InputError(f'Name a piece by its text or its label, such as "ug", not {name!r:.60}.')
    check_text(name, "The token")
    for text in (name, name.replace(mark_for(" "), " ")):  # quicker than making every label
        if (index := _find(run, Piece(text.encode()))) is not None:
            return index
    return next((i for i, piece in enumerate(run.pieces) if piece.label == name), None)


def pair_named(run: Trace, step: int, name: object) -> tuple[int, ...]:
    if isinstance(name, tuple | list) and not isinstance(name, Piece) and len(name) == 2:
        return tuple(piece_named(run, half) for half in name)
    if not isinstance(name, str | Piece):
        raise InputError(f'Name a pair by its two tokens, such as ("u", "g"), not {name!r:.60}.')
    if isinstance(name, str):
        check_text(name, "The token")
    for pair in pairs.listed_pairs(run, step):
        left, right = run.pieces[pair.left], run.pieces[pair.right]
        made = left.joined(right)
        if name in (made, made.label) or (isinstance(name, str) and Piece(name.encode()) == made):
            return pair[:2]
    if isinstance(name, str) and name.count(" + ") == 1:
        return pair_named(run, step, name.split(" + "))
    shown = quote([name]) if isinstance(name, Piece) else quote_text(name)
    raise InputError(
        f"None of the best candidates at step {step:,} would make {shown}. To see the working "
        'for any other pair, give its two tokens, such as ("u", "g").'
    )

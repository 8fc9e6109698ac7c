"""How the user's choice in a fork changes what a Unigram step removes.

Pieces are numbered as the seeds are, so seed 0 has the index `first_id` in `Run.pieces`. Each
function also returns the piece that is removed only because the user chose it, if there is one.
"""

from tokenviz.core.errors import InputError
from tokenviz.training.choices import Chooser


def reordered(
    ranking: list[int], going: int, chooser: Chooser, first_id: int
) -> tuple[list[int], int | None]:
    """The first `going` pieces are removed, so the user's piece trades places across that line."""
    piece, is_kept, step = _wanted(chooser, ranking, first_id)
    if is_kept != (piece in ranking[:going]):  # the rule does what the user wants anyway
        return ranking, None
    others = [other for other in ranking if other != piece]
    if not is_kept:
        chooser.displaced = (first_id + others[going - 1],)
        return [*others[: going - 1], piece, *others[going - 1 :]], piece
    if len(others) < going:
        raise InputError(
            f"Step {step:,} can't keep that piece, because no other piece is left to be removed "
            "in its place. Train a larger vocabulary instead."
        )
    chooser.displaced = (first_id + others[going - 1],)
    return [*others[:going], piece, *others[going:]], None


def with_choice(
    rare: list[int], removable: list[int], spare: int, chooser: Chooser, first_id: int
) -> tuple[list[int], int | None]:
    """An EM pass removes no fixed number of pieces. At most `spare` more may be removed."""
    piece, is_kept, step = _wanted(chooser, removable, first_id)
    if is_kept:
        return [other for other in rare if other != piece], None
    if piece in rare:
        return rare, None
    if spare < 1:
        raise InputError(
            f"Step {step:,} can't remove that piece, because the vocabulary would then be smaller "
            "than the size that was asked for."
        )
    return [*rare, piece], piece


def _wanted(chooser: Chooser, removable: list[int], first_id: int) -> tuple[int, bool, int]:
    choice = chooser.now
    assert choice is not None
    piece = choice.pieces[0] - first_id
    if piece not in removable:
        raise InputError(f"Step {choice.step:,} has no such piece to {choice.action}.")
    return piece, choice.action == "keep", choice.step

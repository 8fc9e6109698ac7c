"""The vocabulary at every step, where ids or probabilities make it more than a growing list."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np

from tokenviz.api.run import Run
from tokenviz.views.replay.labels import probability
from tokenviz.views.replay.series import Series, series
from tokenviz.views.replay.texts import is_tiny

_LIKELIEST = 150  # pieces on show in the vocabulary


def sample_ids(run: Run, in_sample: Mapping[int, Collection[int]]) -> dict[int, Series]:
    """The ids of the sample's pieces. `in_sample` lists them at each step that changes them."""
    if replayed := run.start.replayed:
        drawn = sorted({index for indexes in in_sample.values() for index in indexes})
        return {index: series([(0, replayed.ids[index])]) for index in drawn}
    if not run.removed_at and not run.start.scores:  # each piece's id is its index
        return {}
    ids = defaultdict(list)
    used: list[int] = []
    id_of = np.zeros(len(run.pieces), int)
    for step in range(run.steps + 1):
        order, used = run.vocabulary_at(step), list(in_sample.get(step, used))
        id_of[order] = np.arange(len(order))
        for index, token_id in zip(used, id_of[used].tolist(), strict=True):
            ids[index].append((step, token_id))
    return {index: series(values) for index, values in sorted(ids.items())}


def likeliest(run: Run) -> dict[int, list[int]]:
    """The player hides removed pieces itself, so a new list is needed only now and then."""
    lists: dict[int, list[int]] = {}
    reserved = len(run.pieces) - len(run.start.scores)
    for step in range(run.steps + 1) if run.start.scores else ():
        head = run.vocabulary_at(step)[reserved : reserved + _LIKELIEST].tolist()
        unlisted = set(head).difference(next(reversed(lists.values()), []))
        if run.scoring_at(step).step == step or len(unlisted) > _LIKELIEST // 10:
            lists[step] = head
    return lists


def probabilities(run: Run) -> list[tuple[int, dict[int, str]]]:
    """For a tiny corpus, every piece's probability, from each step that changes them."""
    return [
        (step, dict(zip(pieces.tolist(), map(probability, np.exp(scores).tolist()), strict=True)))
        for step, pieces, scores, _ in (run.scorings if run.start.scores and is_tiny(run) else ())
    ]

"""A run's decisions as a table."""

from typing import TYPE_CHECKING

from tokenviz.training.events import Merge, UnigramEvent
from tokenviz.training.trace import Trace

if TYPE_CHECKING:
    import pandas as pd

ColumnsAndRows = tuple[list[str], list[list[object]]]

_MERGE_COLUMNS = ["step", "left", "right", "token", "count", "replaced", "tied", "corpus_tokens"]
_REMOVAL_COLUMNS = ["step", "token", "reason", "loss", "replacement", "uses"]


def to_frame(run: Trace) -> "pd.DataFrame":
    import pandas as pd  # late, because pandas is slow to import

    columns, rows = to_table(run)
    return pd.DataFrame(rows, columns=columns)


def to_table(run: Trace) -> ColumnsAndRows:
    """One row per merge, or for Unigram per removed piece. Tokens appear as labels."""
    labels = [piece.label for piece in run.pieces]
    return _merges(run, labels) if run.algorithm.merges_pairs else _removals(run, labels)


def _removals(run: Trace, labels: list[str]) -> ColumnsAndRows:
    return _REMOVAL_COLUMNS, [
        [step, labels[piece], str(reason), loss, " ".join(labels[i] for i in parts), uses]
        for step, event in enumerate(run.events, 1)
        if isinstance(event, UnigramEvent)
        for piece, reason, loss, uses, parts in event.removed
    ]


def _merges(run: Trace, labels: list[str]) -> ColumnsAndRows:
    merges = {step: event for step, event in enumerate(run.events, 1) if isinstance(event, Merge)}
    columns = [*_MERGE_COLUMNS, "id"]
    if any(merge.winner.score is not None for merge in merges.values()):
        columns.append("score")
    if run.options.parity:
        columns.append("language")
    if run.choices:
        columns.append("chosen")
    rows = []
    for step, merge in merges.items():
        cells: dict[str, object] = {
            "step": step,
            "left": labels[merge.winner.left],
            "right": labels[merge.winner.right],
            "token": labels[merge.token],
            "count": merge.winner.count,
            "replaced": merge.replaced,
            "tied": merge.tied,
            "corpus_tokens": merge.corpus_tokens,
            "id": run.start.replayed.ids[merge.token] if run.start.replayed else merge.token,
            "score": merge.winner.score,
            "language": merge.language,
            "chosen": run.choice_at(step) is not None,
        }
        rows.append([cells[column] for column in columns])
    return columns, rows

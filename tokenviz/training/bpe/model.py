"""The BPE model that a list of merges makes."""

from collections.abc import Iterable
from dataclasses import replace

from tokenviz.core.tokens import Piece
from tokenviz.models.bpe import BPE
from tokenviz.models.merge_table import Rule
from tokenviz.training.events import Event, Merge
from tokenviz.training.log import EventLog
from tokenviz.training.settings import Options


def model_at(log: EventLog, step: int) -> BPE:
    pieces, events = log.pieces[: log.vocab_sizes[step]], log.events[:step]
    if log.start.tokenizer is None:
        return build_model(log.options, pieces, events)
    old = log.start.tokenizer.model
    assert isinstance(old, BPE)
    merges = dict(old.merges.items()) | _rules(events, log.first_rank)
    return replace(old, pieces=pieces, merges=merges)


def build_model(options: Options, pieces: Iterable[Piece], events: Iterable[Event]) -> BPE:
    return BPE(tuple(pieces), _rules(events, 0), base=options.base, word_end=options.word_end)


def _rules(events: Iterable[Event], first_rank: int) -> dict[tuple[int, int], Rule]:
    """Merges are ranked in the order in which they were learned."""
    merges: dict[tuple[int, int], Rule] = {}
    for rank, merge in enumerate((e for e in events if isinstance(e, Merge)), first_rank):
        merges.setdefault((merge.winner.left, merge.winner.right), (rank, merge.token))
    return merges

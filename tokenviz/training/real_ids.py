"""A run numbers its pieces in the order they are made, but a real tokenizer's ids may be any.

So a replay works on a renumbered copy of the tokenizer, and gives the real ids back at the end.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from tokenviz.models.base import Model
from tokenviz.models.bpe import BPE, Join
from tokenviz.models.encoder import Encoder, Template
from tokenviz.models.merge_order import UNUSED, name_after
from tokenviz.training.log import EventLog

RealMerge = tuple[int, int, int]  # the ids of the left half, the right half and their token


def learned_merges(model: BPE) -> list[RealMerge]:
    """One merge for each token, after the merges that make its halves.

    For a file that a BPE trainer wrote, this is simply its list. A converted file may list every
    pair that spells a token, though only one of them is ever used, or list a token too early.
    """
    listed = _listed(model)
    ways = Counter(token for _, _, token in listed)
    usable = [merge for merge in listed if ways[merge[2]] == 1 or _is_used(model, merge)]
    return list(_after_their_halves(usable, set(ways)))


def is_as_listed(model: BPE, learned: list[RealMerge]) -> bool:
    return not model.has_equal_ranks and learned == _listed(model)


def _listed(model: BPE) -> list[RealMerge]:
    return [(*pair, token) for pair, (_, token) in model.in_order.merges.items()]


def _is_used(model: BPE, merge: RealMerge) -> bool:
    """Wherever a token is made, it is made by the same joins as in its own text."""
    left, _, token = merge
    if model.word_end or model.prefixed:  # the token's text alone would be marked differently
        return True
    joins: list[Join] = []
    model.in_order.merge_bytes(model.pieces[token].data, joins)
    return bool(joins) and (joins[-1].token, joins[-1].middle) == (
        token,
        len(model.pieces[left].data),
    )


def _after_their_halves(merges: list[RealMerge], unmade: set[int]) -> Iterator[RealMerge]:
    waiting_for: defaultdict[int, list[RealMerge]] = defaultdict(list)
    for listed in merges:
        ready = [listed]
        for merge in ready:  # this list grows as the merges that waited are released
            left, right, token = merge
            if left in unmade or right in unmade:
                waiting_for[left if left in unmade else right].append(merge)
            elif token in unmade:
                unmade.remove(token)
                ready += waiting_for.pop(token, ())
                yield merge


def with_real_ids(log: EventLog, model: Model, step: int) -> Encoder:
    """A replay's tokenizer at a step, given its model in the run's own numbering."""
    start, replayed = log.start.tokenizer, log.start.replayed
    assert start is not None and replayed is not None
    is_finished = step == replayed.merges and replayed.corpus_tokens == log.corpus_tokens[-1]
    name = start.name if is_finished and replayed.is_as_listed else name_after(start.name, step)
    ids = dict(enumerate(replayed.ids[: len(model.pieces)]))
    return renumbered(replace(start, model=model, name=name), ids)


def renumbered(tokenizer: Encoder, new_ids: Mapping[int, int]) -> Encoder:
    """The same tokenizer with other ids. A token that has no new id is left out."""
    model, pipeline, template = tokenizer.model, tokenizer.pipeline, tokenizer.template
    assert isinstance(model, BPE)
    pieces = [UNUSED] * (max(new_ids.values()) + 1)
    for old, new in new_ids.items():
        pieces[new] = tokenizer.pieces[old]
    merges = {
        (new_ids[left], new_ids[right]): (rank, new_ids[token])
        for (left, right), (rank, token) in model.merges.items()
    }
    lookalikes = {text: new_ids[old] for text, old in model.lookalikes.items()}
    added = tuple(replace(token, id=new_ids[token.id]) for token in pipeline.added_tokens)
    before, after = (tuple(new_ids[i] for i in ids) for ids in (template.before, template.after))
    return replace(
        tokenizer,
        model=replace(model, pieces=tuple(pieces), merges=merges, lookalikes=lookalikes),
        pipeline=replace(pipeline, added_tokens=added),
        template=Template(before, after),
    )

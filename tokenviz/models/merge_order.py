"""A BPE file records no counts, but it does keep its merges in the order they were learned."""

from dataclasses import replace
from itertools import accumulate, groupby
from numbers import Integral
from operator import itemgetter
from typing import TypeVar

from tokenviz.core.errors import InputError
from tokenviz.core.prose import counted
from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.base import Cut
from tokenviz.models.bpe import BPE, Join
from tokenviz.models.encoder import Encoder

EncoderT = TypeVar("EncoderT", bound=Encoder)

UNUSED = Piece(b"", Kind.UNUSED)  # holds the id of a token that isn't made yet
_WHY_NO_ORDER = {
    "Unigram": "its file keeps a probability for each piece, and not the steps that led to them",
    "WordPiece": "its file keeps only the finished vocabulary, and not the merges that made it",
    "WordLevel": "it looks up whole words",
}


def why_no_order(tokenizer: Encoder) -> str | None:
    """None if the tokenizer has merges in order."""
    model, name = tokenizer.model, tokenizer.name or "This tokenizer"
    if isinstance(model, BPE):
        return None
    why = _WHY_NO_ORDER.get(model.name, "it merges no pairs")
    return f"{name} has no merges to replay. It is a {model.name} tokenizer: {why}."


def ordered_model(tokenizer: Encoder) -> BPE:
    if why := why_no_order(tokenizer):
        raise InputError(f"{why} Choose a BPE tokenizer, such as GPT-2.")
    assert isinstance(tokenizer.model, BPE)
    return tokenizer.model


def check_merges(merges: int, total: int, name: str) -> None:
    if isinstance(merges, bool) or not isinstance(merges, Integral) or not 0 <= merges <= total:
        raise InputError(
            f"{name or 'This tokenizer'} has {counted(total, 'merge')}, so give a whole number "
            f"from 0 to {total:,}, not {merges!r:.60}."
        )


def name_after(name: str, merges: int) -> str:
    return f"{name or 'BPE'} after {counted(merges, 'merge')}"


def after_merges(tokenizer: EncoderT, merges: int) -> EncoderT:
    """The tokenizer with only its first merges. The ids of the later tokens are left unused."""
    model = ordered_model(tokenizer)
    rules = list(model.in_order.merges.items())
    check_merges(merges, len(rules), tokenizer.name)
    if merges == len(rules):
        return tokenizer
    kept = dict(rules[:merges])
    later = {token for _, (_, token) in rules[merges:]}
    later -= {token.id for token in tokenizer.pipeline.added_tokens}
    later -= {*tokenizer.template.before, *tokenizer.template.after, *model.lookalikes.values()}
    later.difference_update(*((*pair, token) for pair, (_, token) in kept.items()))
    pieces = [UNUSED if i in later else piece for i, piece in enumerate(model.pieces)]
    while len(pieces) - 1 in later:
        pieces.pop()
    earlier = replace(model.in_order, pieces=tuple(pieces), merges=kept)
    return replace(tokenizer, model=earlier, name=name_after(tokenizer.name, merges))


def splits_by_merges(model: BPE, word: str) -> list[tuple[int, list[Cut]]]:
    """A word's split before any merge, and after each number of merges that changes it."""
    joins: list[Join] = []
    symbols = model.symbols(word)
    model.in_order.merge_symbols(symbols, joins)
    # A join needs its own merge, and also the merges of all the joins before it.
    needed = accumulate((join.rank + 1 for join in joins), max)
    splits, by_start = [(0, symbols)], {cut[1]: cut for cut in symbols}
    for merges, together in groupby(zip(needed, joins, strict=True), key=itemgetter(0)):
        for _, join in together:
            by_start[join.start] = join.token, join.start, join.end
            del by_start[join.middle]
        splits.append((merges, list(by_start.values())))
    return splits

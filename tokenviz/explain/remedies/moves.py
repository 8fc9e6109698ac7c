"""For each model, the edits that get past the first thing that goes wrong in a word.

A strategy lists such edits, with its favourite first. It promises nothing: `search.py` makes an
edit, encodes the word again, and asks for the next edit until the split is right.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from tokenviz.core.tokens import Kind, Piece
from tokenviz.explain.evidence import GreedyMatch, MergeTree, Pair, Symbol
from tokenviz.explain.remedies.edits import Edit, edited_model
from tokenviz.explain.remedies.goal import Goal, Target
from tokenviz.models.base import DROPPED, Model
from tokenviz.models.bpe import BPE
from tokenviz.models.unigram import Unigram
from tokenviz.models.wordpiece import WordPiece

# Takes the model so far, a word that it splits wrongly, and the edits that made that model.
Strategy = Callable[[Model, Target, Sequence[Edit]], Iterator[Edit]]
_Escape = Callable[[MergeTree, int, Target], Iterator[Edit]]

_MOST_FAVOURITES = 8  # Unigram pieces that each get a search of their own
_MARGIN = 1e-4  # a score must win by more than any rounding error


def strategies(model: Model, goal: Goal) -> list[list[Strategy]]:
    """Groups of similar strategies. Each group gives at most one remedy."""
    if isinstance(model, BPE):
        groups: list[list[_Escape]] = [
            [_remove],
            [_get_ahead_on_left, _get_ahead_on_right],
            [_delay],
        ]
        return [[partial(_merge_moves, escape) for escape in group] for group in groups]
    if isinstance(model, Unigram):
        rarest_first = sorted(goal.pieces, key=partial(_score, model))[:_MOST_FAVOURITES]
        raising: list[Strategy] = [partial(_score_moves, "raise", p) for p in rarest_first]
        lowering: Strategy = partial(_score_moves, "lower", None)
        removing: Strategy = partial(_score_moves, "remove", None)
        return [raising, [lowering], [removing]]
    return [[_match_moves]]


def _merge_moves(
    favourite: _Escape, model: Model, target: Target, done: Sequence[Edit]
) -> Iterator[Edit]:
    assert isinstance(model, BPE)
    tree = MergeTree.record(model, target.word)
    if tree.looked_up:
        yield Edit("remove_entry", (tree.result[0].piece,))
    elif model.whole_word_first and target.wanted[0].piece.data == tree.word:
        yield Edit("add_entry", (target.wanted[0].piece,))
    elif symbol := _missing_symbol(tree, target):
        yield Edit("add_entry", (symbol,))
    else:
        # Undoing an earlier edit would go round in circles. Moving a merge earlier can't.
        touched = {edit.subject for edit in done}
        removed = {edit.subject for edit in done if edit.action == "remove_merge"}
        for edit in _merge_edits(favourite, tree, target):
            if edit.subject not in (removed if edit.action == "merge_before" else touched):
                yield edit


def _missing_symbol(tree: MergeTree, target: Target) -> Piece | None:
    """A character needs an entry of its own before it can be merged."""
    model, wanted = tree.model, {symbol[1:] for symbol in target.wanted}
    for leaf in tree.leaves:
        is_spelled = leaf.piece.kind is Kind.FALLBACK and leaf[1:] not in wanted
        if target.covers(leaf.start, leaf.end) and (leaf.is_lost or is_spelled):
            rest = tree.word[leaf.start :]
            data = rest[:1] if model.base == "bytes" else rest.decode()[:1].encode()
            if model.word_end == "attached" and data == rest:
                return Piece(data, Kind.WORD_END)
            return Piece(data, Kind.CONTINUATION if model.prefixed and leaf.start else Kind.PLAIN)
    return None


def _merge_edits(favourite: _Escape, tree: MergeTree, target: Target) -> Iterator[Edit]:
    """Stop the first merge that crosses a wanted cut. If none does, join what is still apart."""
    for done, merge in enumerate(tree.merges):
        if merge.right.start in target.cuts:
            for escape in dict.fromkeys(
                [favourite, _remove, _get_ahead_on_left, _get_ahead_on_right]
            ):
                yield from escape(tree, done, target)
            return
    apart = [
        (left.piece, right.piece)
        for left, right in pairwise(tree.result)
        if target.covers(right.start, right.end) and right.start not in target.cuts
    ]
    # A merge that makes a token that exists already needs no new id.
    for pair in sorted(apart, key=lambda pair: pair[0].joined(pair[1]) not in tree.model.ids):
        yield Edit("add_merge", pair)


def _pieces(merge: Pair) -> tuple[Piece, Piece]:
    return merge.left.piece, merge.right.piece


def _remove(tree: MergeTree, done: int, target: Target) -> Iterator[Edit]:
    yield Edit("remove_merge", _pieces(tree.merges[done]))


def _get_ahead(offset: int, tree: MergeTree, done: int, target: Target) -> Iterator[Edit]:
    """Let a neighbouring pair merge just before the crossing merge, and take one of its halves."""
    crossing, symbols = tree.merges[done], tree.after(done)
    at = symbols.index(crossing.left) + offset
    if 0 <= at < len(symbols) - 1 and symbols[at + 1].start not in target.cuts:
        pair = symbols[at].piece, symbols[at + 1].piece
        if pair != _pieces(crossing):
            yield Edit("merge_before", (*pair, *_pieces(crossing)))


_get_ahead_on_left: _Escape = partial(_get_ahead, -1)
_get_ahead_on_right: _Escape = partial(_get_ahead, +1)


def _delay(tree: MergeTree, done: int, target: Target) -> Iterator[Edit]:
    """Make the crossing merge wait until another merge has taken one of its halves."""
    crossing = tree.merges[done]
    without = edited_model(tree.model, _remove(tree, done, target))
    assert isinstance(without, BPE)
    merges = MergeTree.record(without, target.word).merges
    for count, merge in enumerate(merges, 1):
        if merge.right == crossing.left or merge.left == crossing.right:
            last = max(merges[:count], key=lambda one: one.rank)
            yield Edit("merge_after", (*_pieces(crossing), *_pieces(last)))
            return


def _match_moves(model: Model, target: Target, done: Sequence[Edit]) -> Iterator[Edit]:
    """WordPiece leaves no choice: each part needs an entry, and no longer entry may match there."""
    assert isinstance(model, WordPiece)
    if missing := _missing(model, target):
        yield Edit("add_entry", (missing.piece,))
        return
    searches = GreedyMatch.record(model, target.word).searches
    for symbol, search in zip(target.wanted, searches, strict=False):
        if search.found and search.found.end > symbol.end:
            yield Edit("remove_entry", (search.found.piece,))
            return


def _missing(model: Model, target: Target) -> Symbol | None:
    return next((symbol for symbol in target.wanted if symbol.piece not in model.ids), None)


def _score(model: Unigram, piece: Piece) -> float:
    return model.scores[model.ids[piece]] if piece in model.ids else -math.inf


def _score_moves(
    way: str, favourite: Piece | None, model: Model, target: Target, done: Sequence[Edit]
) -> Iterator[Edit]:
    """Close the gap between the best path's score and the wanted path's."""
    assert isinstance(model, Unigram)
    lowest = min(model.scores)
    if missing := _missing(model, target):
        yield Edit("set_score", (missing.piece,), math.ceil(lowest * 100) / 100)
        return
    gap, extra_uses = _gap(model, target)
    changed = {edit.pieces[0] for edit in done}

    def gentlest(piece: Piece) -> tuple[bool, bool, float]:
        """A rare piece is in few other words."""
        return piece not in changed, piece != favourite, _score(model, piece)

    moves: dict[str, list[Edit]] = {"raise": [], "lower": [], "remove": []}
    for piece in sorted(extra_uses, key=gentlest):
        needed = 100 * (_score(model, piece) + (gap + _MARGIN) / extra_uses[piece])
        if extra_uses[piece] > 0:
            moves["raise"].append(Edit("set_score", (piece,), math.ceil(needed) / 100))
        elif piece not in changed or way == "lower":
            moves["lower"].append(Edit("set_score", (piece,), math.floor(needed) / 100))
            if len(piece.data.decode()) > 1:  # without its characters, some text would be lost
                moves["remove"].append(Edit("remove_entry", (piece,)))
    for one in dict.fromkeys([way, "raise", "remove", "lower"]):
        yield from moves[one]


def _gap(model: Unigram, target: Target) -> tuple[float, dict[Piece, int]]:
    """How far the wanted path is behind, and how many more times it uses each piece."""
    start, end = target.wanted[0].start, target.wanted[-1].end
    in_bytes = {s.start for s in target.wanted if s.piece.kind is Kind.FALLBACK}
    spans = {(s.start, s.end) for s in target.wanted if s.start not in in_bytes}
    lattice = list(model.lattice(target.word))
    allowed = [
        (token, first, last, score)
        for token, first, last, score in lattice
        if last <= start
        or first >= end
        or (first in in_bytes if token == DROPPED else (first, last) in spans)
    ]
    best, wanted = model.best_path(lattice), model.best_path(allowed)
    uses = Counter(edge[0] for edge in wanted)
    uses.subtract(edge[0] for edge in best)
    gap = sum(edge[3] for edge in best) - sum(edge[3] for edge in wanted)
    return gap, {model.pieces[i]: times for i, times in uses.items() if times and i != DROPPED}

"""Which tokens did the model never learn? Find candidates, then ask the model to copy them."""

from dataclasses import dataclass
from math import exp
from typing import NamedTuple

import numpy as np

from tokenviz.core.display import Displayable
from tokenviz.core.tokens import Piece
from tokenviz.effects.model import Guess, LanguageModel, check_count
from tokenviz.explain.evidence import MergeTree, Symbol
from tokenviz.models.bpe import BPE

# The tested token goes between these two texts. A small model needs examples to see the task.
COPY_PROMPT = (
    "Copy each word.\nWord: river\nCopy: river\nWord: Tuesday\nCopy: Tuesday\n"
    "Word: purple\nCopy: purple\nWord:",
    "\nCopy:",
)

_MOST_TREES_TRIED = 50


class Copy(NamedTuple):
    """One token's distance (see `LanguageModel.distances`), and how well the model copies it."""

    id: int
    piece: Piece
    distance: float
    probability: float  # that the model's answer is this token


@dataclass(frozen=True)
class Node:
    """A token in a merge tree, and the two tokens that were merged to make it."""

    id: int
    piece: Piece
    distance: float
    parts: "tuple[Node, ...]"


@dataclass(frozen=True)
class CopyTest(Displayable):
    model: str
    token: Copy
    answer: Guess  # the model's most probable answer
    tree: Node | None  # of the longest token that BPE builds from this token


@dataclass(frozen=True)
class UndertrainedSurvey(Displayable):
    model: str
    suspects: tuple[Copy, ...]  # the tokens with the smallest distances
    controls: tuple[Copy, ...]  # tokens from the rest of the ranking, at equal intervals
    stepping_stones: int  # how many suspects are a step in the merge tree of a longer token
    median_distance: float


def copy_test(model: LanguageModel, token: str | bytes) -> CopyTest:
    """Ask the model to copy one token, and find a longer token that is built from it."""
    (token_id,) = model.ids_of([token])
    copy, answer = _ask_to_copy(model, token_id)
    return CopyTest(model.name, copy, answer, _tree_through(model, token_id))


def survey_undertrained(model: LanguageModel, k: int = 8) -> UndertrainedSurvey:
    """Run the copy test on the `k` tokens with the smallest distances, and on `k` controls."""
    check_count(k)
    ranking = model.ranking
    suspects = ranking[:k]
    controls = [ranking[len(ranking) * (i + 1) // (k + 1)] for i in range(k)]
    return UndertrainedSurvey(
        model.name,
        tuple(_ask_to_copy(model, token_id)[0] for token_id in suspects),
        tuple(_ask_to_copy(model, token_id)[0] for token_id in controls),
        sum(_tree_through(model, token_id) is not None for token_id in suspects),
        float(np.median(model.distances[ranking])),
    )


def _ask_to_copy(model: LanguageModel, token_id: int) -> tuple[Copy, Guess]:
    # The prompt is built from ids, so that the token can't merge with the text around it.
    before, after = (model.tokenizer.encode(text).ids for text in COPY_PROMPT)
    pieces = model.tokenizer.pieces
    scores = model.after([*before, token_id, *after])
    best = int(scores[: len(pieces)].argmax())
    copy = Copy(token_id, pieces[token_id], float(model.distances[token_id]), exp(scores[token_id]))
    return copy, Guess(best, pieces[best], exp(scores[best]))


def _tree_through(model: LanguageModel, token_id: int) -> Node | None:
    """The merge tree of the longest token that has this token as one of its steps."""
    bpe, pieces = model.tokenizer.model, model.tokenizer.pieces
    if not isinstance(bpe, BPE):
        return None
    longer = [pieces[i] for i in model.containing(token_id) if not pieces[i].is_partial]
    longer.sort(key=lambda piece: len(piece.data), reverse=True)
    for piece in longer[:_MOST_TREES_TRIED]:
        tree = MergeTree.record(bpe, piece.data.decode())
        steps = {part.id for merge in tree.merges for part in (merge.left, merge.right)}
        if token_id in steps and tree.merges[-1].joined.piece == piece:
            return _node(model, tree, tree.merges[-1].joined)
    return None


def _node(model: LanguageModel, tree: MergeTree, symbol: Symbol) -> Node:
    assert symbol.id is not None
    halves = next(((m.left, m.right) for m in tree.merges if m.joined == symbol), ())
    parts = tuple(_node(model, tree, half) for half in halves)
    return Node(symbol.id, symbol.piece, float(model.distances[symbol.id]), parts)

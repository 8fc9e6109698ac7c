"""A few words' lattices through a Unigram run, for `player/lattice.js`."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, pairwise
from typing import Any

from tokenviz.api.run import Run
from tokenviz.core.labels import label
from tokenviz.core.tokens import Piece
from tokenviz.explain.lattice import edge_shares
from tokenviz.models.unigram import Edge, Unigram
from tokenviz.views.replay.labels import probability
from tokenviz.views.replay.texts import is_tiny
from tokenviz.views.why.lattice import hanging_rows

_MOST_WORDS = 16
_LONGEST_WORD = 12  # characters of a word in the sample; a tiny corpus's words are all drawn
_MOST_LONGER_EDGES = 7  # of more than one character, unless best splits have needed more

_best_path = Unigram(()).best_path


class WordLattice:
    """One word's edges at each step that changes them. Their ends count characters."""

    def __init__(self, run: Run, word: str, index_of: Mapping[bytes, int]) -> None:
        self._word = word
        spans = [
            (index_of[data], start, end)
            for start, end, data in _substrings(word)
            if data in index_of
        ]
        indexes = [index for index, _, _ in spans]
        removals = [run.removed_at.get(index, math.inf) for index in indexes]
        changes = {scoring.step for scoring in run.scorings}
        changes.update(run.removed_at[index] for index in indexes if index in run.removed_at)
        self._edges: dict[int, list[Edge]] = {}
        for step in sorted(changes):
            living = [span for span, gone in zip(spans, removals, strict=True) if gone > step]
            scoring = run.scoring_at(step)
            found = scoring.pieces.searchsorted([index for index, _, _ in living])
            scored = zip(living, scoring.scores[found].tolist(), strict=True)
            self._edges[step] = [(*span, score) for span, score in scored]
        self._shares = {step: edge_shares(edges) for step, edges in self._edges.items()}
        self._best = {
            step: [edge[:3] for edge in _best_path(edges)] for step, edges in self._edges.items()
        }

    @property
    def interest(self) -> tuple[int, bool, int]:
        """A word is worth showing first if its best split changes, and it has room to be large."""
        changes = sum(before != after for before, after in pairwise(self._best.values()))
        return min(changes, 2), len(self._word) >= 4, -len(self._word)

    def data(self) -> dict[str, Any]:
        rows = hanging_rows(self._drawn())
        states = []
        for step, edges in self._edges.items():
            now = {
                edge[:3]: (
                    round(share, 2),
                    probability(math.exp(edge[3])),
                    int(edge[:3] in self._best[step]),
                )
                for edge, share in zip(edges, self._shares[step], strict=True)
            }
            states.append([now.get(edge[:3], ()) for edge in rows])
        return {
            "name": label(self._word),
            "edges": [(*edge[:3], row) for edge, row in rows.items()],
            "states": (list(self._edges), states),
            "all": len(self._edges[0]),
        }

    def _drawn(self) -> list[Edge]:
        """A crowded lattice keeps the edges that ever had the largest shares."""
        most: dict[tuple[int, int, int], float] = {}
        for step, edges in self._edges.items():
            for edge, share in zip(edges, self._shares[step], strict=True):
                most[edge[:3]] = max(most.get(edge[:3], 0), share)
        needed = {span for path in self._best.values() for span in path}
        needed.update(span for span in most if span[2] - span[1] == 1)
        others = sorted(most.keys() - needed, key=lambda span: (-most[span], span))
        room = _MOST_LONGER_EDGES + len(self._word) - len(needed)
        drawn = needed.union(others[: max(room, 0)])
        return [edge for edge in self._edges[0] if edge[:3] in drawn]


def lattices_data(run: Run, sample: str) -> dict[str, Any] | None:
    """A tiny corpus's words, or else some of the sample's. None if there is nothing to draw."""
    words = list(run.words if is_tiny(run) else islice(_sample_words(run, sample), 100))
    wanted = {Piece(data) for word in words for _, _, data in _substrings(word)}
    seeds = enumerate(run.pieces[-len(run.start.scores) :], len(run.pieces) - len(run.start.scores))
    index_of = {piece.data: index for index, piece in seeds if piece in wanted}
    # A character that training never saw has no piece, and so no probability to draw.
    words = [word for word in words if all(letter.encode() in index_of for letter in word)]
    lattices = [WordLattice(run, word, index_of) for word in words[:_MOST_WORDS]]
    if not lattices:
        return None
    opening = max(range(len(lattices)), key=lambda at: lattices[at].interest)
    return {"words": [lattice.data() for lattice in lattices], "opening": opening}


def pieces_in(lattices: dict[str, Any] | None) -> Iterable[int]:
    return (edge[0] for word in (lattices or {}).get("words", ()) for edge in word["edges"])


def _sample_words(run: Run, sample: str) -> Iterator[str]:
    *_, stage = run.pipeline_at(0).stages(sample)
    words = dict.fromkeys(word.text for word, _ in stage.segments)
    return (word for word in words if 1 < len(word) <= _LONGEST_WORD)


def _substrings(word: str) -> Iterator[tuple[int, int, bytes]]:
    for start in range(len(word)):
        for end in range(start + 1, len(word) + 1):
            yield start, end, word[start:end].encode()

"""The lattices of all words at once: forward-backward for EM, and Viterbi for the best splits.

Words stand side by side as lanes, longest first, and a sweep moves along all lanes together, one
character a step. A step is a small grid: a column for each lane that is still going, and a row for
each length of piece that could end here, from the longest down to one character.

Scores are log probabilities, one a piece, and -inf for a piece that was removed. They end with one
more -inf, which is where NO_PIECE points.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tokenviz.training.unigram.seeds import NO_PIECE, Floats, Ints, Table

LANE = 512  # a longer word is folded into several lanes, or it would take a step a character
_BATCH = 1 << 18  # characters swept together, which bounds the memory of a sweep
_RUN_UP = 96  # characters read before a fold, to guess the scores there
_GUESSES = 3


class _Batch(NamedTuple):
    lanes: Ints
    steps: list[Table]


class Splits(NamedTuple):
    """The best split of each word."""

    pieces: NDArray[np.int32]  # word after word, from left to right
    sizes: Ints  # how many of them each word has


class Lattice:
    def __init__(self, table: Table, starts: Ints, lengths: Ints, *, whole: bool = True) -> None:
        """Words are spans of the table's text. Without `whole`, none may stay in one piece."""
        self._table, self._starts, self._lengths = table, starts, lengths
        self._width = len(table)
        self._offsets = np.cumsum(lengths) - lengths  # with the words laid end to end

        lanes_per_word = -(-lengths // LANE)
        self._word = np.repeat(np.arange(len(lengths)), lanes_per_word)
        first_lane = np.cumsum(lanes_per_word) - lanes_per_word
        self._depth = (np.arange(len(self._word)) - first_lane[self._word]) * LANE
        self._folds = np.flatnonzero(self._depth)  # lanes that carry on from the lane before
        self._batches = list(self._make_batches(whole))

    def _make_batches(self, whole: bool) -> Iterator[_Batch]:
        lengths = np.minimum(self._lengths[self._word] - self._depth, LANE)
        waiting = np.argsort(-lengths, kind="stable")
        while len(waiting):
            longest = lengths[waiting[0]]
            lanes, waiting = np.split(waiting, [_BATCH // max(longest, self._width)])
            starts = self._starts[self._word[lanes]] + self._depth[lanes]
            going = np.searchsorted(-lengths[lanes], -np.arange(longest + 1))
            behind = self._width if self._depth[lanes].any() else 0
            steps = []
            for at in range(longest):
                step = self._table[: behind + at + 1][::-1, starts[: going[at]] + at]
                steps.append(np.ascontiguousarray(step))
                if not whole:
                    steps[-1][0, going[at + 1] :] = NO_PIECE
            yield _Batch(lanes, steps)

    def narrow(self, longest_piece: int) -> None:
        """Stop looking at lengths that no piece has any more."""
        self._width = longest_piece
        for batch in self._batches:
            batch.steps[:] = [step[-longest_piece:] for step in batch.steps]

    def _word_start(self, lanes: int) -> Floats:
        """The scores of the positions behind a lane, for lanes that no piece reaches into."""
        entry = np.full((self._width, lanes), -np.inf)
        entry[-1] = 0.0
        return entry

    def forward_backward(self, scores: Floats, word_counts: Floats) -> tuple[float, Floats]:
        """The corpus's loss over all splits, and each piece's expected number of uses.

        An approximation for words longer than LANE: no piece crosses a fold here, much as none
        crosses from one sentence to the next in SentencePiece.
        """
        loss, expected, width = 0.0, np.zeros(len(scores)), self._width
        for lanes, steps in self._batches:
            # Forward: the log probability of each prefix, and each last piece's share of it.
            forward = np.empty((width + len(steps), len(lanes)))
            forward[:width] = self._word_start(len(lanes))
            shares = []
            for at, step in enumerate(steps, width):
                reach, going = step.shape
                share = scores.take(step)
                share += forward[at - reach : at, :going]
                top = share.max(axis=0)
                share -= top
                total = np.exp(share, out=share).sum(axis=0)
                forward[at, :going] = top + np.log(total)
                shares.append((share, total))

            # Backward: pour each word's count in at its end, and divide it by those shares.
            counts = word_counts[self._word[lanes]]
            flow, ended = np.zeros_like(forward), 0
            for at, step in reversed(list(enumerate(steps, width))):
                reach, going = step.shape
                if going > ended:
                    flow[at, ended:going] = counts[ended:going]
                    loss -= float((counts[ended:going] * forward[at, ended:going]).sum())
                    ended = going
                share, total = shares.pop()
                share *= flow[at, :going] / total
                flow[at - reach : at, :going] += share
                np.add.at(expected, step.ravel(), share.ravel())
        return loss, expected

    def viterbi(self, scores: Floats) -> Splits:
        """The best splits, exactly as the encoder finds them, folds or no folds."""
        last_piece = np.zeros(self._lengths.sum(), dtype=np.uint8)  # its length, at each character
        entries = self._word_start(len(self._word))
        if not len(self._folds):
            self._sweep_all(scores, entries, last_piece)
            return self._trace_back(last_piece)

        # A lane needs the scores that the lane before it ends on. Best paths soon forget how they
        # began, so guess those scores from a short run-up, sweep, and check the guess.
        exits = np.zeros_like(entries)
        for lanes, steps in self._full_lanes():
            exits[:, lanes] = self._sweep(steps[-_RUN_UP:], scores, exits[:, lanes])
        for _ in range(_GUESSES):
            entries[:, self._folds] = self._carried(exits)
            exits = self._sweep_all(scores, entries, last_piece)
            if np.array_equal(entries[:, self._folds], self._carried(exits)):
                break
        else:  # text as regular as "abababab" never forgets
            self._sweep_all(scores, self._chain_entries(scores), last_piece)
        return self._trace_back(last_piece)

    def _carried(self, exits: Floats) -> Floats:
        """What each fold hands on. Only differences between scores decide a path."""
        before = exits[:, self._folds - 1]
        return before - before[-1:]

    def _full_lanes(self) -> Iterator[_Batch]:
        for lanes, steps in self._batches:
            if len(steps) == LANE:
                full = steps[-1].shape[1]
                yield _Batch(lanes[:full], [step[:, :full] for step in steps])

    def _chain_entries(self, scores: Floats) -> Floats:
        """Without guessing: find the best score from each way into a lane to each way out."""
        width, count = self._width, len(self._word)
        across = np.empty((width, width, count))
        ways_in = np.where(np.eye(width, dtype=bool), 0.0, -np.inf)
        for lanes, steps in self._full_lanes():
            for way, entry in enumerate(ways_in):
                across[:, way, lanes] = self._sweep(steps, scores, entry[:, None])
        entries = self._word_start(count)
        for lane in self._folds.tolist():
            entries[:, lane] = (across[:, :, lane - 1] + entries[:, lane - 1]).max(axis=1)
        return entries

    def _sweep_all(self, scores: Floats, entries: Floats, last_piece: NDArray[np.uint8]) -> Floats:
        exits = np.empty_like(entries)
        for lanes, steps in self._batches:
            choices: list[NDArray[np.uint8]] = []
            ends = self._sweep(steps, scores, entries[:, lanes], choices)
            if len(steps) == LANE:
                exits[:, lanes] = ends
            offsets = self._offsets[self._word[lanes]] + self._depth[lanes]
            for at, choice in enumerate(choices):
                last_piece[at:][offsets[: len(choice)]] = choice
        return exits

    def _sweep(
        self,
        steps: list[Table],
        scores: Floats,
        entry: Floats,
        choices: list[NDArray[np.uint8]] | None = None,
    ) -> Floats:
        """The best scores at the last positions. `choices` collects the winning lengths."""
        width = self._width
        best = np.empty((width + len(steps), steps[0].shape[1]))
        best[:width] = entry
        lengths = np.arange(width, 0, -1, dtype=np.uint8)[:, None]
        for at, step in enumerate(steps, width):
            reach, going = step.shape
            totals = scores.take(step)
            totals += best[at - reach : at, :going]
            top = totals.max(axis=0, out=best[at, :going])
            if choices is not None:  # the longest last piece wins a tie
                choices.append(((totals == top) * lengths[-reach:]).max(axis=0))
        return best[-width:]

    def _trace_back(self, last_piece: NDArray[np.uint8]) -> Splits:
        ends_token = np.zeros(len(last_piece), dtype=bool)
        firsts, lasts = self._offsets, self._offsets + self._lengths - 1
        while len(lasts) > 16:  # all words together, while there are enough to pay for NumPy
            ends_token[lasts] = True
            lasts = lasts - last_piece[lasts]
            unfinished = lasts >= firsts
            firsts, lasts = firsts[unfinished], lasts[unfinished]
        length_at, marks = last_piece.data, ends_token.data
        for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
            while last >= first:
                marks[last] = True
                last -= length_at[last]
        lasts = np.flatnonzero(ends_token)
        sizes = np.add.reduceat(ends_token, self._offsets, dtype=np.intp)
        in_text = lasts + np.repeat(self._starts - self._offsets, sizes)
        return Splits(self._table[last_piece[lasts] - 1, in_text], sizes)

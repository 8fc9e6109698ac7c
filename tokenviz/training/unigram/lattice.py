"""The lattices of all words at once: forward-backward for EM, and Viterbi for the best splits.

Words stand side by side as lanes, longest first, and a sweep moves along all lanes together, one
character per step. A step is a small grid. It has a column for each lane that has not ended, and a
row for each length of piece that could end here, from the longest down to one character.

Scores are log probabilities, one per piece, and -inf for a piece that was removed. One more -inf
follows them, for the cells that hold no piece.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tokenviz.training.unigram.arrays import Floats, Ints
from tokenviz.training.unigram.seeds import Occurrences

Grid = NDArray[np.int32]  # piece numbers: one row per length, and one column per lane

LANE = 512  # a longer word is folded into several lanes, or it would need a step per character
_BATCH = 1 << 17  # characters swept together, which bounds the memory of a sweep
_RUN_UP = 96  # characters read before a fold, to guess the scores there
_GUESSES = 3


class _Batch(NamedTuple):
    lanes: Ints
    steps: list[Grid]


class Splits(NamedTuple):
    """The best split of each word."""

    pieces: NDArray[np.int32]  # word after word, from left to right
    sizes: Ints  # how many of them each word has


class CorpusLattice:
    def __init__(
        self, seeds: Occurrences, starts: Ints, lengths: Ints, *, whole: bool = True
    ) -> None:
        """Words are spans of the corpus's text. Without `whole`, none may stay in one piece."""
        self._seeds, self._no_piece = seeds, seeds.no_piece
        self._starts, self._lengths = starts, lengths
        self._width = len(seeds.suffixes)
        self._offsets = np.cumsum(lengths, dtype=np.int32) - lengths  # of the words, end to end

        lanes_per_word = (lengths + LANE - 1) // LANE  # rounded up
        self._word = np.repeat(np.arange(len(lengths), dtype=np.int32), lanes_per_word)
        first_lane = np.cumsum(lanes_per_word, dtype=np.int32) - lanes_per_word
        self._depth = (np.arange(len(self._word), dtype=np.int32) - first_lane[self._word]) * LANE
        self._folds = np.flatnonzero(self._depth)  # lanes that carry on from the lane before
        self._batches = list(self._make_batches(whole))

    def _make_batches(self, whole: bool) -> Iterator[_Batch]:
        lengths = np.minimum(self._lengths[self._word] - self._depth, LANE)
        waiting = np.argsort(-lengths, kind="stable")
        while len(waiting):
            longest = int(lengths[waiting[0]])
            lanes, waiting = np.split(waiting, [_BATCH // max(longest, self._width)])
            starts = self._starts[self._word[lanes]] + self._depth[lanes]
            active = np.searchsorted(-lengths[lanes], -np.arange(longest + 1, dtype=np.int32))
            behind = self._width if self._depth[lanes].any() else 0
            steps = []
            for at in range(longest):
                step = self._seeds.ending_at(starts[: active[at]] + at, behind + at + 1)
                if not whole:
                    step[-1, active[at + 1] :] = self._no_piece
                steps.append(step[::-1].copy())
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

    def forward_backward(
        self, scores: Floats, word_counts: Floats, word_losses: Floats | None = None
    ) -> tuple[float, Floats]:
        """The corpus's loss over all splits, and each piece's expected number of uses.

        An approximation for words longer than LANE: no piece crosses a fold here, much as none
        crosses from one sentence to the next in SentencePiece.

        Given `word_losses`, it puts each word's loss there, and leaves out the expected numbers.
        """
        probabilities, width = np.exp(scores), self._width
        loss, expected = 0.0, np.zeros(len(scores))
        for lanes, steps in self._batches:
            # Forward: each prefix's probability, and each last piece's share of it. Rescaling so
            # that the newest prefix has 1 prevents underflow, as logarithms would, but faster.
            counts = word_counts[self._word[lanes]]
            forward = np.zeros((width + len(steps), len(lanes)))
            forward[width - 1] = 1.0
            shares = []
            for at, step in enumerate(steps, width):
                reach, active = step.shape
                behind = forward[at - reach : at, :active]
                share = probabilities.take(step)
                share *= behind
                scale = 1 / share.sum(axis=0)
                behind *= scale
                forward[at, :active] = 1.0
                losses = counts[:active] * np.log(scale)
                loss += float(losses.sum())
                if word_losses is not None:
                    np.add.at(word_losses, self._word[lanes[:active]], losses)
                shares.append((share, scale))
            if word_losses is not None:
                continue

            # Backward: pour each word's count in at its end, and divide it by those shares.
            flow, ended = np.zeros(forward.shape), 0
            for at, step in reversed(list(enumerate(steps, width))):
                reach, active = step.shape
                flow[at, ended:active], ended = counts[ended:active], active
                share, scale = shares.pop()
                share *= flow[at, :active] * scale
                flow[at - reach : at, :active] += share
                np.add.at(expected, step.ravel(), share.ravel())
        return loss, expected

    def viterbi(self, scores: Floats) -> Splits:
        """The best splits, exactly as the encoder finds them, folds or no folds."""
        last_piece = np.zeros(int(self._lengths.sum()), dtype=np.uint8)  # its length, per character
        entries = self._word_start(len(self._word))
        if not len(self._folds):
            self._sweep_all(scores, entries, last_piece)
            return self._trace_back(last_piece)

        # A lane needs the scores that the lane before it ends on. Best paths soon forget how they
        # began, so guess those scores from a short run-up, sweep, and check the guess.
        exits = np.zeros_like(entries)
        for lanes, steps in self._batches:
            if len(steps) == LANE:
                full = lanes[: steps[-1].shape[1]]
                run_up = [step[:, : len(full)] for step in steps[-_RUN_UP:]]
                exits[:, full] = self._sweep(run_up, scores, exits[:, full])
        for _ in range(_GUESSES):
            entries[:, self._folds] = _relative(exits[:, self._folds - 1])
            exits = self._sweep_all(scores, entries, last_piece)
            if np.array_equal(entries[:, self._folds], _relative(exits[:, self._folds - 1])):
                break
        else:  # text as regular as "abababab" never forgets
            self._correct_entries(scores, entries, exits)
            self._sweep_all(scores, entries, last_piece)
        return self._trace_back(last_piece)

    def _correct_entries(self, scores: Floats, entries: Floats, exits: Floats) -> None:
        """Go through the folds in order, and put right each lane that began on a wrong guess.

        That takes the best score from each way into the lane to each way out of it. Regular text
        has few distinct lanes, so those scores are kept.
        """
        width, folds = self._width, self._folds.tolist()
        carried_on = {lane - 1 for lane in folds}
        ways_in = np.where(np.eye(width, dtype=bool), 0.0, -np.inf)
        across: dict[bytes, Floats] = {}
        for lane in folds:
            entry = _relative(exits[:, lane - 1])
            if lane in carried_on and not np.array_equal(entry, entries[:, lane]):
                start = self._starts[self._word[lane]] + self._depth[lane]
                cells = self._seeds.ending_at(np.arange(start, start + LANE, dtype=np.int32), width)
                if (key := self._seeds.longest_at[start : start + LANE].tobytes()) not in across:
                    steps = list(np.repeat(cells.T[:, ::-1, None], width, axis=2))
                    across[key] = self._sweep(steps, scores, ways_in).copy()
                exits[:, lane] = (across[key] + entry).max(axis=1)
            entries[:, lane] = entry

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
        steps: list[Grid],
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
            reach, active = step.shape
            totals = scores.take(step)
            totals += best[at - reach : at, :active]
            top = totals.max(axis=0, out=best[at, :active])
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
        sizes = np.add.reduceat(ends_token, self._offsets, dtype=np.int32)
        in_text = lasts + np.repeat(self._starts - self._offsets, sizes)
        longest = self._seeds.longest_at[in_text]
        return Splits(self._seeds.suffixes[last_piece[lasts] - 1, longest], sizes)


def _relative(exits: Floats) -> Floats:
    """What a lane hands on to the next. Only the differences between scores decide a path."""
    relative: Floats = exits - exits[-1]
    return relative

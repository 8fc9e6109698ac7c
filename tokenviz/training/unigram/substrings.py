"""Find a corpus's substrings, one length at a time, without making a string for each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tokenviz.training.unigram.arrays import Floats, Ints, Mask, PackedWords


class Level(NamedTuple):
    """The substrings of one length, numbered from 0, and where they occur."""

    length: int
    counts: Floats  # for each substring
    lasts: Ints  # for each occurrence: the position of its last character
    numbers: Ints  # for each occurrence: which substring it is

    def only(self, wanted: Mask) -> "Level":
        """The level with the wanted substrings alone, numbered again."""
        occurs = wanted[self.numbers]
        new_numbers = np.cumsum(wanted, dtype=np.int32) - 1
        numbers = new_numbers[self.numbers[occurs]]
        return Level(self.length, self.counts[wanted], self.lasts[occurs], numbers)

    def one_last(self) -> Ints:
        """For each substring, the position of its last character in one of its occurrences."""
        last = np.empty(len(self.counts), dtype=np.int32)
        last[self.numbers] = self.lasts
        return last


def every_substring(corpus: PackedWords, longest: int, least: int = 1) -> Iterator[Level]:
    """All characters, and the longer substrings that occur at least `least` times."""
    code_points, weights = corpus.code_points(), corpus.weights()
    word_goes_on = np.ones(len(code_points), dtype=bool)
    word_goes_on[corpus.ends - 1] = False
    lasts: Ints = np.arange(len(code_points), dtype=np.int32)
    prefixes: Ints = np.zeros(len(lasts), dtype=np.int32)
    for length in range(1, longest + 1):
        numbers = _number(prefixes, code_points[lasts])
        counts = np.bincount(numbers, weights[lasts]).astype(np.float64, copy=False)
        level = Level(length, counts, lasts, numbers)
        if length > 1:
            level = level.only(counts >= least)
        yield level
        grows = word_goes_on[level.lasts]
        lasts, prefixes = level.lasts[grows] + 1, level.numbers[grows]


def branching_substrings(corpus: PackedWords, longest: int) -> Iterator[Level]:
    """All characters, and the repeated substrings that aren't always followed by one character.

    If "ligh" is always followed by "t", then "light" can do everything that "ligh" could.
    """
    levels = every_substring(corpus, longest, least=2)
    yield next(levels)
    if (level := next(levels, None)) is None:
        return
    for longer in levels:
        # A substring doesn't branch if one of its extensions has all of its occurrences.
        prefixes = level.numbers[np.searchsorted(level.lasts, longer.one_last() - 1)]
        branches = np.ones(len(level.counts), dtype=bool)
        branches[prefixes[longer.counts == level.counts[prefixes]]] = False
        yield level.only(branches)
        level = longer
    yield level


def given_substrings(corpus: PackedWords, texts: Sequence[str], length: int) -> Level:
    """Where these texts of one length occur. A text that never occurs gets a count of 0."""
    number_of = {text: number for number, text in enumerate(texts)}
    in_word = np.arange(len(corpus.text), dtype=np.int32) - np.repeat(corpus.starts, corpus.lengths)
    lasts = np.flatnonzero(in_word >= length - 1)
    found = (number_of.get(corpus.text[end - length : end], -1) for end in map(int, lasts + 1))
    numbers = np.fromiter(found, np.int32, len(lasts))
    lasts, numbers = lasts[numbers >= 0], numbers[numbers >= 0]
    counts = np.bincount(numbers, corpus.weights()[lasts], len(texts)).astype(np.float64)
    return Level(length, counts, lasts, numbers)


def _number(prefixes: Ints, last_characters: NDArray[np.uint32]) -> Ints:
    """Number the distinct (prefix, character) pairs in alphabetical order.

    This is `np.unique(..., return_inverse=True)`, in half the memory.
    """
    keys = prefixes.astype(np.int64)
    keys <<= 21  # a code point has up to 21 bits
    keys |= last_characters
    order = np.argsort(keys)
    keys = keys[order]
    numbers = np.zeros(len(keys), dtype=np.int32)
    numbers[order[1:]] = np.cumsum(keys[1:] != keys[:-1], dtype=np.int32)
    return numbers

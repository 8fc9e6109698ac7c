"""BPE's merge loop for thousands of words at once, in NumPy.

Words with the same number of tokens are the rows of one array. Every row makes its best merge,
becomes one token shorter, and joins the array of the words that are that much shorter.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from tokenviz.models.merge_table import LOW, NO_RULE, SHIFT, Ints, MergeTable


def merge_all(
    table: MergeTable, symbols: Ints, sizes: Sequence[int]
) -> Iterator[tuple[list[int], Ints]]:
    """Yields the numbers of some words, and a row of ids for each, until all are merged.

    `symbols` holds the words end to end, and `sizes` says how many symbols each word has.
    """
    lengths = np.array(sizes, np.intp)
    starts = np.cumsum(lengths) - lengths
    first_rules = table.packed_rules(symbols[:-1], symbols[1:])
    longest = max(sizes)
    words = np.zeros(0, np.intp)
    ids, rules = np.zeros((0, longest), np.int64), np.zeros((0, longest - 1), np.int64)
    for length in range(longest, 0, -1):
        joining = np.flatnonzero(lengths == length)
        positions = starts[joining, None] + np.arange(length)
        words = np.concatenate([words, joining])
        ids = np.concatenate([ids, symbols[positions]])
        rules = np.concatenate([rules, first_rules[positions[:, :-1]]])
        if length == 1:
            break
        best = (rules >> SHIFT).argmin(axis=1)  # the lowest rank, and then the leftmost
        is_done = rules[np.arange(len(words)), best] == NO_RULE
        yield words[is_done].tolist(), ids[is_done]
        words = words[~is_done]
        ids, rules = _merge_once(table, ids[~is_done], rules[~is_done], best[~is_done])
    yield words.tolist(), ids


def _merge_once(
    table: MergeTable, ids: Ints, rules: Ints, at: NDArray[np.intp]
) -> tuple[Ints, Ints]:
    """In each row, merge the pair that starts in column `at`."""
    rows, gaps = np.arange(len(ids)), rules.shape[1]
    tokens = rules[rows, at] & LOW
    is_before = np.arange(gaps) < at[:, None]
    ids = np.where(is_before, ids[:, :-1], ids[:, 1:])
    rules = np.where(is_before[:, :-1], rules[:, :-1], rules[:, 1:])
    ids[rows, at] = tokens
    for gap in (at - 1, at):  # only the pairs on each side of the new token have changed
        exists = (gap >= 0) & (gap < gaps - 1)
        row, column = rows[exists], gap[exists]
        rules[row, column] = table.packed_rules(ids[row, column], ids[row, column + 1])
    return ids, rules

"""BPE's merges as arrays, which load faster than a dictionary and can be searched in bulk."""

from array import array
from bisect import bisect_left
from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Pair = tuple[int, int]  # (left id, right id)
Rule = tuple[int, int]  # (rank, the id that it makes)

# Two numbers are packed into one: a pair as left << SHIFT | right, and a rule in the same way.
SHIFT = 32
LOW = (1 << SHIFT) - 1
NO_RULE = (1 << 63) - 1


class MergeTable(Mapping[Pair, Rule]):
    """The rule for each pair. Encoding needs only `find` and `packed_rules`.

    A pair that is listed twice has its later rule, as in the `tokenizers` library.
    """

    def __init__(self, lefts: Ints, rights: Ints, ranks: Ints, tokens: Ints) -> None:
        pairs, rules = lefts << SHIFT | rights, ranks << SHIFT | tokens
        self._listed = pairs, rules
        order = np.argsort(pairs)
        if not np.diff(pairs[order]).all():  # some pair is listed twice
            order = len(pairs) - 1 - np.unique(pairs[::-1], return_index=True)[1]
        # The last entry is greater than any pair, so every search ends inside the array.
        self._pairs = array("q", pairs[order].tobytes()) + array("q", [NO_RULE])
        self._rules = array("q", rules[order].tobytes()) + array("q", [NO_RULE])

    @classmethod
    def of(cls, merges: Mapping[Pair, Rule]) -> "MergeTable":
        if isinstance(merges, cls):
            return merges
        pairs, rules = (
            np.fromiter(chain.from_iterable(column), np.int64, 2 * len(merges))
            for column in (merges.keys(), merges.values())
        )
        return cls(pairs[::2], pairs[1::2], rules[::2], rules[1::2])

    def find(self, pair: Pair) -> Rule | None:
        packed = pair[0] << SHIFT | pair[1]
        at = bisect_left(self._pairs, packed)
        return divmod(self._rules[at], 1 << SHIFT) if self._pairs[at] == packed else None

    def packed_rules(self, lefts: Ints, rights: Ints) -> Ints:
        """The rules for many pairs at once, with `NO_RULE` for a pair that doesn't merge."""
        pairs, known = lefts << SHIFT | rights, np.asarray(self._pairs)
        order, at = np.argsort(pairs), np.empty(len(pairs), np.intp)
        at[order] = np.searchsorted(known, pairs[order])  # searching in order is much faster
        return np.where(known[at] == pairs, np.asarray(self._rules)[at], np.int64(NO_RULE))

    def columns(self) -> Ints:
        """A new array of four rows, which are the arguments that would make this table."""
        pairs, rules = np.asarray(self._pairs)[:-1], np.asarray(self._rules)[:-1]
        return np.array([pairs >> SHIFT, pairs & LOW, rules >> SHIFT, rules & LOW], np.int64)

    @cached_property
    def _dictionary(self) -> dict[Pair, Rule]:
        """For code that goes through all the merges, such as an export."""
        pairs, rules = (
            zip((packed >> SHIFT).tolist(), (packed & LOW).tolist(), strict=True)
            for packed in self._listed
        )
        return dict(zip(pairs, rules, strict=True))

    def __getstate__(self) -> dict[str, object]:
        """A table is sent to another process without its dictionary."""
        return {"_listed": self._listed, "_pairs": self._pairs, "_rules": self._rules}

    def __getitem__(self, pair: Pair) -> Rule:
        return self._dictionary[pair]

    def __iter__(self) -> Iterator[Pair]:
        return iter(self._dictionary)

    def __len__(self) -> int:
        return len(self._pairs) - 1

    def items(self) -> ItemsView[Pair, Rule]:
        return self._dictionary.items()

    def values(self) -> ValuesView[Rule]:
        return self._dictionary.values()

"""Group many gaps of the corpus at once, by the pair or the token that each one has."""

from array import array
from collections.abc import Iterator, MutableSequence, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Gaps = MutableSequence[int]
Group = tuple[int, Gaps, int]  # a token or a pair, the gaps that have it, and their total weight
Totals = NDArray[np.int64]


class GapGroups:
    """The gaps that share each key. They must be given in the order of their keys."""

    def __init__(self, keys: NDArray[Any], gaps: NDArray[np.int32], weights: Sequence[int]) -> None:
        is_bound = np.ones(len(keys) + 1, bool)
        is_bound[1:-1] = keys[1:] != keys[:-1]
        bounds = is_bound.nonzero()[0]
        self._gaps, self._starts, self._ends = gaps, bounds[:-1], bounds[1:]
        self.keys = keys[self._starts]
        self.totals: Totals = np.add.reduceat(np.asarray(weights)[gaps], self._starts)

    def where(self, wanted: NDArray[np.bool_]) -> Iterator[Group]:
        """Only the wanted groups are turned into Python objects, which is the slow part."""
        every_gap = array("i", self._gaps.tobytes())
        spans = zip(self._starts[wanted].tolist(), self._ends[wanted].tolist(), strict=True)
        groups = [every_gap[start:end] for start, end in spans]
        return zip(self.keys[wanted].tolist(), groups, self.totals[wanted].tolist(), strict=True)

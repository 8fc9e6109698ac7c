"""The array types of Unigram training, and the corpus as arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
# Positions, lengths and piece numbers. These are np.int32, or np.intp where NumPy returns an index.
# Under Pyodide np.intp has 32 bits too, so a key made of two such numbers must ask for np.int64.
Ints = NDArray[np.signedinteger[Any]]


class PackedWords:
    """The distinct words laid end to end. They are sorted, so their first order can't matter."""

    def __init__(self, word_counts: Mapping[str, int]) -> None:
        self.words = sorted(filter(None, word_counts))
        self.text = "".join(self.words)
        self.counts = np.fromiter(map(word_counts.__getitem__, self.words), np.float64)
        self.lengths = np.fromiter(map(len, self.words), np.int32)
        self.ends = np.cumsum(self.lengths, dtype=np.int32)
        self.starts = self.ends - self.lengths

    def code_points(self) -> NDArray[np.uint32]:
        return np.frombuffer(self.text.encode("utf-32-le"), dtype="<u4")

    def weights(self) -> Floats:
        """For each character of the text, the count of its word."""
        return np.repeat(self.counts, self.lengths)

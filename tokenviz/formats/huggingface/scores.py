"""Unigram scores as the `tokenizers` library reads them, which is not quite as Python does.

Its JSON parser rounds twice: first a number's digits, and then their quotient by a power of ten.
So about a quarter of T5's scores differ in their last bit. That bit decides between splits such as
`l ll` and `ll l`, whose scores are the same numbers added in a different order.
"""

from collections.abc import Sequence
from decimal import Decimal

import msgspec
import numpy as np

_TENS = [10.0**places for places in range(23)]
_LARGEST_DIGITS = 2**64 - 1  # the parser ignores any digits that don't fit in 64 bits


def as_tokenizers_reads(score: float) -> float:
    """The library's value for a score that a file writes in the usual, shortest way.

    >>> as_tokenizers_reads(-3.6114840507507324)
    -3.611484050750733
    """
    whole, _, fraction = repr(score).partition(".")
    if not fraction.isdigit():  # it has an exponent, so it is too tiny or huge for a real score
        return score
    return float(whole + fraction) / 10.0 ** len(fraction)


def all_as_tokenizers_reads(scores: Sequence[float]) -> tuple[float, ...]:
    """The same for a whole vocabulary, in a tenth of the time."""
    written = msgspec.json.encode(scores)[1:-1]
    if b"e" in written:
        return tuple(map(as_tokenizers_reads, scores))
    digits = np.fromstring(written.replace(b".", b""), np.int64, sep=",")
    characters = np.frombuffer(written + b",", np.uint8)
    places = np.flatnonzero(characters == ord(",")) - np.flatnonzero(characters == ord(".")) - 1
    return tuple((digits / np.take(_TENS, places)).tolist())


def for_tokenizers(score: float) -> Decimal:
    """A way to write a score that the library and Python both read back to the last bit.

    About one score in a thousand has none, and is written in the usual way.
    """
    if as_tokenizers_reads(score) != score and abs(score) < 1e15:
        for places in range(14, 23):
            digits = int(score * 10.0**places)
            if abs(digits) <= _LARGEST_DIGITS and digits / 10.0**places == score:
                return Decimal(f"{digits}e-{places}")
    return Decimal(repr(score))

"""How good is one ranking? Each measure runs from 0 to 1.

`relevant` holds the right documents; or maps each to a grade, where more is better and 0 is wrong.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

from tokenviz.core.errors import InputError
from tokenviz.vectors.table import check_whole

Relevant = Mapping[str, float] | Iterable[str]


def recall(ranking: Sequence[str], relevant: Relevant, k: int) -> float:
    """The share of the relevant documents that are in the top k."""
    right = grades(relevant)
    return sum(name in right for name in _top(ranking, k)) / len(right)


def reciprocal_rank(ranking: Sequence[str], relevant: Relevant) -> float:
    """1 if the first result is relevant, 1/2 if the second is, and so on. Its mean is MRR."""
    right = grades(relevant)
    return next((1 / rank for rank, name in enumerate(ranking, 1) if name in right), 0.0)


def ndcg(ranking: Sequence[str], relevant: Relevant, k: int) -> float:
    """The top k's grades, each divided by log2(rank + 1), as a share of the best possible sum."""
    right = grades(relevant)
    found = _discounted(right.get(name, 0) for name in _top(ranking, k))
    return found / _discounted(sorted(right.values(), reverse=True)[:k])


def grades(relevant: Relevant) -> dict[str, float]:
    if not isinstance(relevant, Iterable):
        raise InputError(f"Give the relevant documents as a list of names, not {relevant!r:.30}.")
    if not isinstance(relevant, Mapping):
        relevant = dict.fromkeys([relevant] if isinstance(relevant, str) else relevant, 1)
    for grade in relevant.values():
        if not isinstance(grade, Real) or not 0 <= float(grade) < math.inf:
            raise InputError(f"A grade is a number from 0 up, not {grade!r:.30}.")
    if not (right := {name: grade for name, grade in relevant.items() if grade}):
        raise InputError("A query needs at least one relevant document to be scored against.")
    return right


def _top(ranking: Sequence[str], k: int) -> Sequence[str]:
    check_whole(k, "number of results, k,", 1, 1_000_000)
    if len(set(top := ranking[:k])) < len(top):
        raise InputError("A ranking can't hold the same document twice.")
    return top


def _discounted(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))

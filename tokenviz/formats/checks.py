"""Checks that every reader shares, so that a bad file gets a clear message, not a traceback."""

import operator
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeVar

from tokenviz.core.errors import FormatError, InputError, TokenvizError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.formats.split_patterns import PatternNeededError, PatternNotNeededError

Json = dict[str, Any]
BytePair = tuple[bytes, bytes]
T = TypeVar("T")

HOLE = Piece(b"", Kind.UNUSED)
_MOST_HOLES = 250_000  # a small minbpe model may use the ids of o200k's special tokens
_WRONG_SHAPE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, struct.error)


@contextmanager
def part(name: str) -> Iterator[None]:
    """Data of the wrong shape, met while reading this part of a file, becomes a FormatError."""
    try:
        yield
    except (PatternNeededError, PatternNotNeededError):
        raise
    except InputError as error:
        raise FormatError(str(error)) from None
    except TokenvizError:
        raise
    except (*_WRONG_SHAPE, RecursionError) as error:
        raise FormatError(f"The tokenizer's {name} is missing or damaged.") from error


def value(source: Json, key: str, kind: type[T], default: T | None = None) -> T:
    """A field of this type. If it is absent or null, there must be a default."""
    found = default if source.get(key) is None else source[key]
    if type(found) is not kind:
        raise FormatError(f"The tokenizer's {key!r} is missing or damaged.")
    if isinstance(found, str):
        found.encode()  # JSON can spell half of a surrogate pair
    return found


def unsupported(what: str, name: object) -> FormatError:
    return FormatError(
        f"The {what} {name!r:.60} isn't one that tokenviz can reproduce exactly. Load the model's "
        "tokenizer in another format if it has one, or use the library that made this file."
    )


def check_id(token_id: int, size: int) -> None:
    """Gaps between ids are kept, but a huge gap would fill the memory."""
    if token_id < 0:
        raise FormatError("The tokenizer's ids aren't all whole numbers from 0.")
    if token_id > size + _MOST_HOLES:
        raise FormatError(f"The id {token_id!s:.30} is too high for {size:,} entries.")


def check_scores(scores: Iterable[float]) -> None:
    """Unigram adds up its scores, and the sum must not overflow."""
    if not sum(map(abs, scores)) < 1e30:  # written so that NaN fails too
        raise FormatError("The tokenizer's scores aren't all numbers of a possible size.")


def in_id_order(ids: Iterable[int], pieces: Iterable[Piece]) -> list[Piece]:
    """Pieces as a list by id. An id that no piece has is marked as unused."""
    ids, pieces = list(ids), list(pieces)
    if not ids:
        raise FormatError("The tokenizer's vocabulary is empty.")
    are_whole = set(map(type, ids)) == {int}
    if are_whole and all(map(operator.eq, ids, count())):
        return pieces
    if not are_whole or min(ids) < 0:
        raise FormatError("The tokenizer's ids aren't all whole numbers from 0.")
    check_id(max(ids), len(ids))
    by_id: Mapping[int, Piece] = dict(zip(ids, pieces, strict=True))
    if len(by_id) < len(ids):
        raise FormatError("Two entries of the tokenizer's vocabulary have the same id.")
    return [by_id.get(i, HOLE) for i in range(max(ids) + 1)]

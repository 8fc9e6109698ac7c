"""Limits the time and memory of a chat template, which is a program from someone else's file.

Three rules bound the memory. No value may be larger than a limit. The values built in one render
have a total limit. And an operation is refused before it runs if its result could be too large.
"""

import re
import string
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from inspect import isgenerator
from typing import Any

from tokenviz.core import limits
from tokenviz.core.errors import InputError, LimitError

_ITEM = 8  # the size of a list's entry without its contents, in characters
_LARGEST_NUMBER = 10**30

# The result of these is at most a few times the size of what they are given. Any operation that is
# not named in this module is assumed to multiply the sizes of its subject and its arguments.
_MODEST = re.compile(
    r"trim|[lr]?strip|(starts|ends)with|remove(pre|suf)fix|r?(find|index|partition)|is\w+|upper"
    r"|lower|capitalize|count|length|first|last|d|default|string|safe|e|escape|int|float|items"
    r"|tojson"  # which checks its result as it grows
)
# These are modest too, but may first turn a text into a list of its characters.
_ON_ITEMS = re.compile(r"list|map|(select|reject)(attr)?|(dict)?sort|unique|reverse|min|max")


@dataclass
class _Budget:
    deadline: float
    characters: int = limits.CHAT_WORK


_budget: ContextVar[_Budget] = ContextVar("budget")


def begin(variables: Mapping[str, Any]) -> None:
    """A template may copy the whole chat a few times for each message, so the budget grows."""
    budget = _Budget(time.monotonic() + limits.CHAT_SECONDS)
    _budget.set(budget)
    budget.characters += 4 * (len(variables["messages"]) + 4) * size_of(variables)


def built(value: Any) -> Any:
    """Count a value that the template has just made."""
    if isgenerator(value):
        return _generated(value)
    if isinstance(value, int) and abs(value) > _LARGEST_NUMBER:
        raise LimitError("The chat template was stopped because it computed a huge number.")
    size = size_of(value)
    check_size(size)
    budget = _budget.get()
    budget.characters -= size + _ITEM
    if budget.characters < 0:
        raise LimitError("The chat template was stopped because it built too much text in all.")
    return value


def looped(items: Iterable[Any]) -> Iterator[Any]:
    for count, item in enumerate(items):
        check_size(count * _ITEM)  # `loop.length` puts all of them in a list
        yield item


def joined(parts: Iterable[str]) -> str:
    kept, size = [], 0
    for part in parts:
        size += len(part)
        check_size(size)
        kept.append(part)
    return "".join(kept)


def _generated(items: Iterable[Any]) -> Iterator[Any]:
    """A generator has the same limit as the list that it could be turned into."""
    size = 0
    for item in items:
        size += size_of(item) + _ITEM
        check_size(size)
        yield item


def foresee_operator(operator: str, left: Any, right: Any) -> None:
    if operator == "%":
        foresee_filter("%", left, [right])
    elif operator == "**":
        check_size(int(abs(right)) * 1000)
    elif isinstance(left, int) != isinstance(right, int):  # it repeats a text or a list
        times, repeated = (left, right) if isinstance(left, int) else (right, left)
        if isinstance(repeated, Collection):
            check_size(times * size_of(repeated))


def foresee_method(name: str, subject: str | int, others: list[Any]) -> None:
    """`subject.name(*others)` is like the filter of that name, except that `join` is reversed."""
    if name == "join" and others:
        foresee_filter(name, others[0], [subject])
    else:
        foresee_filter(name, subject, others)


def foresee_filter(name: str, subject: Any, others: list[Any]) -> None:
    """Refuse an operation whose result could be too large, before it takes the memory."""
    if _MODEST.fullmatch(name):
        return
    if _ON_ITEMS.fullmatch(name):
        check_size(len(subject) * _ITEM if isinstance(subject, str) else 0)
        return
    size, extra = size_of(subject), size_of(others) - _ITEM * len(others)
    texts = [other for other in others if isinstance(other, str)]
    if name == "join":
        count = len(subject) if isinstance(subject, Collection) else size
        check_size(size + count * (extra + (_ITEM if isinstance(subject, str) else 0)))
    elif name == "replace":
        # Keywords can put the old text and the new one in either order.
        check_size(extra)
        text, olds = str(subject), map(str, others)
        check_size(max(text.count(old) * (extra - len(old)) for old in olds))
    elif name in ("split", "rsplit") and isinstance(subject, str) and texts:
        check_size(subject.count(texts[0]) * _ITEM)
    elif name in ("split", "rsplit"):
        check_size(size // 2 * _ITEM)
    elif name in ("%", "format", "format_map"):
        check_size(0 if isinstance(subject, int | float) else _formatted(name, str(subject), extra))
    elif name == "pprint":  # it indents each line by the keys that lead to it
        check_size(size * size // _ITEM)
    else:
        widths = sum(abs(other) for other in others if isinstance(other, int))
        check_size((size + 1) * (_ITEM + extra + widths))


def _formatted(name: str, pattern: str, arguments: int) -> int:
    """The largest size if each field printed every argument, and each number were a width."""
    check_size(len(pattern) * _ITEM)
    if name == "%":
        fields, has_computed_width = pattern.count("%"), re.search(r"[%)][-+ #.0-9]*\*", pattern)
    else:
        specs = [spec for _, _, spec, _ in string.Formatter().parse(pattern) if spec is not None]
        fields, has_computed_width = len(specs), re.search("{", "".join(specs))
    if has_computed_width:
        raise LimitError("The chat template was stopped because it computes the width of a format.")
    widths = sum(min(float(number), _LARGEST_NUMBER) for number in re.findall(r"\d+", pattern))
    return int(widths) + fields * arguments


def size_of(value: Any) -> int:
    """Roughly the number of characters that this value would print as."""
    if isinstance(value, str):
        return len(value)
    _check_time()
    if isinstance(value, bytes):
        raise InputError("The chat template was stopped because it made bytes instead of text.")
    if isinstance(value, Mapping):
        return sum(_ITEM + size_of(key) + size_of(entry) for key, entry in value.items())
    if isinstance(value, range):
        return len(value) * _ITEM
    if isinstance(value, Collection):
        return sum(_ITEM + size_of(item) for item in value)
    return len(repr(value))


def check_size(size: int) -> None:
    _check_time()
    if size > limits.CHAT_TEXT.most:
        raise LimitError(
            "The chat template was stopped because it could build a text that is longer than the "
            f"limit of {limits.CHAT_TEXT}."
        )


def _check_time() -> None:
    if time.monotonic() > _budget.get().deadline:
        seconds = f"{limits.CHAT_SECONDS:g} seconds"
        raise LimitError(f"The chat template was stopped because it ran for more than {seconds}.")

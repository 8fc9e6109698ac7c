"""A page's state is a frozen dataclass, and each of its fields is a URL parameter.

A field's type says which values a URL may give it. A field with a default is left out of the URL
while it has that value. A field with no default is worked out by the page's `resolve`, perhaps from
what this computer has downloaded, so it is always in the URL.
"""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

import msgspec

Record = TypeVar("Record")

_PREFIX = "prefix"
_IN_BROWSER = "in_browser"
_LONGEST_VALUE = 4000  # characters, once percent-encoded

# Metadata for a field that the browser changes in the URL by itself, such as the player's step.
CHANGED_IN_BROWSER = {_IN_BROWSER: True}


def nested(prefix: str = "") -> dict[str, str]:
    """Metadata for a field that holds another record, or None. Its parameters get this prefix."""
    return {_PREFIX: prefix}


class Given:
    """The user's choices as URL text, oldest first. A page reads them with their types."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self.invalid: list[str] = []  # the names whose text didn't fit their type

    def get(self, name: str, kind: Any, default: Any = None) -> Any:
        if name not in self._texts:
            return default
        try:
            return _parse(self._texts[name], kind)
        except (msgspec.MsgspecError, RecursionError, UnicodeError):
            if name not in self.invalid:
                self.invalid.append(name)
            return default

    def record(self, kind: type[Record], prefix: str = "", /, **defaults: Any) -> Record:
        """Build a record. Each field takes the user's choice, or else its value in `defaults`."""
        values = dict(defaults)
        for field in _fields(kind):
            if _PREFIX not in field.metadata:
                value = self.get(prefix + field.name, field.type, MISSING)
                if value is not MISSING:
                    values[field.name] = value
        return kind(**values)

    def is_newest(self, name: str, *rivals: str) -> bool:
        """Whether `name` has been chosen, and more recently than any of its rivals."""
        chosen = [one for one in self._texts if one == name or one in rivals]
        return chosen[-1:] == [name]


class Parameter(NamedTuple):
    name: str
    text: str
    is_default: bool
    is_changed_in_browser: bool


def parameters(state: object, prefix: str = "") -> Iterator[Parameter]:
    """Every field of a state as URL text, in the order in which the fields are declared."""
    for field in _fields(state):
        value = getattr(state, field.name)
        if _PREFIX not in field.metadata:
            is_default = value == _default(field)
            in_browser = _IN_BROWSER in field.metadata
            yield Parameter(prefix + field.name, as_text(value), is_default, in_browser)
        elif value is not None:
            yield from parameters(value, prefix + field.metadata[_PREFIX])


def as_text(value: object) -> str:
    """A string stands for itself, and any other value is written as JSON.

    >>> as_text("hug"), as_text(True), as_text(("gpt2", "bert"))
    ('hug', 'true', '["gpt2","bert"]')
    """
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def is_too_long(text: str) -> bool:
    """Whether this value has to stay out of a URL."""
    return len(text) > _LONGEST_VALUE or len(quote(text, errors="replace")) > _LONGEST_VALUE


def _parse(text: str, kind: Any) -> Any:
    try:
        return msgspec.convert(text, kind, strict=False)
    except msgspec.ValidationError:
        return msgspec.json.decode(text, type=kind)


def _fields(record: object) -> tuple[Field[Any], ...]:
    assert is_dataclass(record)
    return fields(record)


def _default(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()

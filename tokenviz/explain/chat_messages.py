"""Prepares a chat's messages as transformers does, and finds the texts that a user put in them."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

import numpy as np

from tokenviz.core.errors import InputError

Path = tuple[str | int, ...]  # the keys and indexes that lead to a value

_REASONING = ("reasoning_content", "thinking", "reasoning")  # three names for one field
_LABELS = ("type", "id")  # keys whose values are not text that someone wrote


class MessagePart(NamedTuple):
    message: int  # counted from 1
    what: str  # "text", "reasoning" or "tool call"
    position: int  # among the message's parts of that kind


class TypedText(NamedTuple):
    part: MessagePart
    path: Path
    text: str


def read_messages(messages: object) -> list[dict[str, Any]]:
    """A null field counts as absent, or a template would print it as the word "None"."""
    plain = plain_data(messages)
    if not plain or not is_list_of_dictionaries(plain):
        example = '[{"role": "user", "content": "Hi there"}]'
        raise InputError(f"Give a chat as a list of one or more messages, such as {example}.")
    return [{key: value for key, value in one.items() if value is not None} for one in plain]


def with_reasoning_names(message: dict[str, Any]) -> dict[str, Any]:
    """Most templates read `reasoning_content`, and some read `thinking`, so fill in both."""
    for name in _REASONING:
        if name in message:
            return {"thinking": message[name], **message, "reasoning_content": message[name]}
    return message


def plain_data(value: object) -> Any:
    """Only JSON's types, so that a template can't call an image's methods, for example."""
    try:
        return _plain(value)
    except RecursionError:
        raise InputError("The chat is nested too deeply, or contains itself.") from None


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str):
        return str.__str__(value)
    if value is None or type(value) in (bool, int, float):
        return value
    if isinstance(value, Mapping):
        return {_plain(key): _plain(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "model_dump"):  # a Pydantic model, such as a reply from OpenAI's library
        return _plain(value.model_dump())
    return f"<{type(value).__name__}>"


def is_list_of_dictionaries(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(one, Mapping) for one in value)


def typed_texts(messages: list[dict[str, Any]]) -> Iterator[TypedText]:
    """Every text in the messages' content, reasoning and tool calls."""
    kinds = {"content": "text", "tool_calls": "tool call"} | dict.fromkeys(_REASONING, "reasoning")
    for index, message in enumerate(messages):
        for key in filter(message.__contains__, kinds):
            for path, text in _texts_in(message[key]):
                if key == "content" and len(path) > 1 and path[1] != "text":
                    continue  # such as an image's URL
                position = path[0] if path and isinstance(path[0], int) else 0
                part = MessagePart(index + 1, kinds[key], position)
                yield TypedText(part, (index, key, *path), text)


def _texts_in(value: object) -> Iterator[tuple[Path, str]]:
    if isinstance(value, str) and value.strip():
        yield (), value
    elif isinstance(value, dict | list | tuple):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in _LABELS:
                yield from (((key, *path), text) for path, text in _texts_in(inner))


def replaced(value: Any, path: Path, new: str) -> Any:
    """A copy in which the value at this path is new.

    >>> replaced([{"content": "Hi"}], (0, "content"), "Bye")
    [{'content': 'Bye'}]
    """
    if not path:
        return new
    copy: Any = dict(value) if isinstance(value, dict) else list(value)
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy

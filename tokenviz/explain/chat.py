"""What a chat model really receives: the user's messages inside the model's chat template."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from tokenviz.core import limits
from tokenviz.core.errors import InputError, LimitError
from tokenviz.core.prose import Sentence, counted, listed, say
from tokenviz.core.tokens import Encoding, Kind, Span, Token
from tokenviz.explain.chat_messages import (
    TypedText,
    is_list_of_dictionaries,
    plain_data,
    read_messages,
    replaced,
    typed_texts,
    with_reasoning_names,
)
from tokenviz.files.extras import optional
from tokenviz.files.text import check_text
from tokenviz.models.encoder import Encoder

Message = Mapping[str, Any]

_MARKER = "\ue000\ue001"  # private-use characters, which stand in for one message's text
_MOST_TRACED = 100  # messages
_RENDERS_OF_TIME = 3  # tracing renders the chat many times, within this many renders' time limits


class TokenSource(StrEnum):
    """Where a token of a chat came from."""

    MESSAGE = "message"
    TEMPLATE = "template"
    SPECIAL = "special"
    TYPED_SPECIAL = "typed special"  # a special token that was matched inside a message


@dataclass(frozen=True)
class Chat:
    tokenizer: Encoder
    messages: Sequence[Message]
    add_generation_prompt: bool = True
    tools: Sequence[Mapping[str, Any]] | None = None

    def __post_init__(self) -> None:
        for number, message in enumerate(self._messages, 1):
            if not isinstance(message.get("role"), str):
                raise InputError(f'Message {number} needs a "role", such as "user" or "assistant".')
        if self.tools is not None and not is_list_of_dictionaries(plain_data(self.tools)):
            raise InputError("Give the tools as a list, with one JSON schema for each tool.")

    @cached_property
    def _messages(self) -> list[dict[str, Any]]:
        return read_messages(self.messages)

    @cached_property
    def text(self) -> str:
        """The conversation as the one text that the template makes of it."""
        templates = self.tokenizer.chat_templates
        name = "tool_use" if self.tools is not None and "tool_use" in templates else "default"
        if name not in templates:
            raise InputError(
                f"{self.tokenizer.name or 'This tokenizer'} has no chat template. A chat model "
                "keeps its template in tokenizer_config.json or chat_template.jinja."
            )
        optional("jinja2", "Rendering a chat template")
        from tokenviz.text.chat_template import render

        variables = {
            **self.tokenizer.named_tokens,
            "messages": list(map(with_reasoning_names, self._messages)),
            "tools": plain_data(self.tools),
            "documents": None,
            "add_generation_prompt": self.add_generation_prompt,
        }
        text = render(templates[name], variables)
        check_text(text, "The chat")
        return text

    @cached_property
    def encoding(self) -> Encoding:
        """The template writes its own start and end tokens, so no others are added."""
        return self.tokenizer.encode(self.text)

    @cached_property
    def sources(self) -> list[TokenSource]:
        """Where each token came from. A token that is partly in a message counts as message."""
        typed = {at for spans in self._spans.values() for span in spans for at in range(*span)}
        added = {token.id for token in self.tokenizer.pipeline.added_tokens}

        def source(token: Token) -> TokenSource:
            is_typed = any(
                at in typed and not (token.id in added and self.text[at].isspace())
                for at in range(token.start, token.end)
            )
            if token.piece.kind is Kind.SPECIAL:
                return TokenSource.TYPED_SPECIAL if is_typed else TokenSource.SPECIAL
            return TokenSource.MESSAGE if is_typed else TokenSource.TEMPLATE

        return [source(token) for token in self.encoding]

    @property
    def headline(self) -> Sentence:
        count = self.sources.count
        return say(
            "The model receives {}: {} from your messages, and {} that the template adds.",
            counted(len(self.sources), "token"),
            count(TokenSource.MESSAGE) + count(TokenSource.TYPED_SPECIAL),
            count(TokenSource.TEMPLATE) + count(TokenSource.SPECIAL),
        )

    @property
    def warnings(self) -> Iterator[Sentence]:
        pairs = zip(self.encoding, self.sources, strict=True)
        typed = dict.fromkeys(t.piece for t, source in pairs if source is TokenSource.TYPED_SPECIAL)
        if typed:
            yield say(
                "Text that was typed inside a message became a special token: {}. The model can't "
                "tell such a token from one that the template wrote, so a user could fake the end "
                "of a message.",
                listed(typed),
            )
        shown = {text.part for text, spans in self._spans.items() if spans}
        absent = dict.fromkeys(text.part for text in self._spans if text.part not in shown)
        for what in dict.fromkeys(part.what for part in absent):
            numbers = dict.fromkeys(part.message for part in absent if part.what == what)
            verb = "leaves out or rewrites" if what == "text" else "leaves out"
            yield say("The template {} the {} of message {}.", verb, what, listed(numbers))
        if self.tools and not self._uses_tools():
            yield say("This template doesn't use tools, so the model never sees them.")

    def _uses_tools(self) -> bool:
        with suppress(InputError):
            return replace(self, tools=None).text != self.text
        return True

    @cached_property
    def _spans(self) -> dict[TypedText, list[Span]]:
        """For each text in the messages, where it is in the rendered chat."""
        if len(self.messages) > _MOST_TRACED:
            raise InputError(f"A chat can be explained only up to {_MOST_TRACED} messages.")
        spans, deadline = {}, time.monotonic() + _RENDERS_OF_TIME * limits.CHAT_SECONDS
        for typed in typed_texts(self._messages):
            if time.monotonic() > deadline:
                raise LimitError("This chat takes too long to explain. Use fewer messages.")
            spans[typed] = self._find(typed)
        return spans

    def _find(self, typed: TypedText) -> list[Span]:
        """Render again with a marker as this text. A search could find the template's words."""
        with suppress(InputError):
            messages = replaced(self._messages, typed.path, _MARKER)
            around = replace(self, messages=messages).text.split(_MARKER)
            if (spans := _gaps(self.text, around)) is not None:
                return spans
        # The template reads the message to decide what to write, so a search is all that is left.
        content = typed.text.strip()
        start = self.text.find(content)
        return [(start, start + len(content))] if start >= 0 else []


def _gaps(text: str, parts: list[str]) -> list[Span] | None:
    """The spans between these parts, or None if the text isn't made of them.

    >>> _gaps("<u>Hi</u>", ["<u>", "</u>"])
    [(3, 5)]
    """
    if len(parts) == 1:
        return [] if text == parts[0] else None
    first, *middle, last = parts
    start, end = len(first), len(text) - len(last)
    if start > end or not text.startswith(first) or not text.endswith(last):
        return None
    spans = []
    for part in middle:
        at = text.find(part, start, end)
        if at < 0:
            return None
        spans.append((start, at))
        start = at + len(part)
    return [*spans, (start, end)]

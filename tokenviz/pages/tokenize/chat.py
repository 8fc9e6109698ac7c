"""Tokenize's chat editor: what does a chat model really receive?"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError
from tokenviz.explain.chat import Chat
from tokenviz.pages.shared.blocks import Block, Change, Columns, Fold, Note, Row, View
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button, Choice, Text, Toggle, titled
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.text import check_typed
from tokenviz.pages.shared.tokenizers import Picked, title_of
from tokenviz.views.tokenize import chat as views

CHAT_MODEL = "smollm2"

_Role = Literal["system", "user", "assistant", "tool"]
_MOST_MESSAGES = 12
_EXAMPLE_TOKENS = ["<|im_start|>", "<|im_end|>"]
_EXAMPLE_TEMPLATE = (
    "{% for message in messages %}"
    "<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


@dataclass(frozen=True, kw_only=True)
class Conversation:
    messages: Annotated[tuple[tuple[_Role, str], ...], Meta(max_length=_MOST_MESSAGES)] = (
        ("user", "Hi there"),
    )
    generation_prompt: bool = True
    tools: str = ""  # JSON


def editor(chat: Conversation) -> Iterator[Block]:
    messages = chat.messages

    def edit(index: int, role: _Role, content: str) -> Change:
        return Change({"messages": (*messages[:index], (role, content), *messages[index + 1 :])})

    for i, (role, content) in enumerate(messages):
        roles = titled(get_args(_Role))
        set_role, set_content = partial(edit, i, content=content), partial(edit, i, role)
        chooser = Choice(f"role-{i}", f"Role {i + 1}", role, roles, on_change=set_role)
        rows = 3 if "\n" in content else 1
        box = Text(f"message-{i}", f"Message {i + 1}", content, rows=rows, on_change=set_content)
        yield Columns([chooser, box], [1, 4])
    buttons: list[Block] = []
    if len(messages) < _MOST_MESSAGES:
        next_role: _Role = "assistant" if messages and messages[-1][0] == "user" else "user"
        buttons.append(Button("add-message", "Add a message", edit(len(messages), next_role, "")))
    if len(messages) > 1:
        shorter = Change({"messages": messages[:-1]})
        buttons.append(Button("remove-message", "Remove the last message", shorter))
    about = "End the chat with the start of the assistant's turn, so that the model answers."
    prompt = Toggle("generation_prompt", "Generation prompt", chat.generation_prompt, help=about)
    yield Row([*buttons, prompt])


def tools_box(chat: Conversation) -> Fold:
    label = 'A JSON list of tools, such as [{"type": "function", "function": {"name": "add"}}]'
    return Fold("tools-fold", "Tools", [Text("tools", label, chat.tools, rows=4)])


def result(chat: Conversation, picked: Picked, host: Host) -> Iterator[Block]:
    tokenizer = picked.tokenizer
    if not tokenizer.chat_templates:
        tokenizer = cached(("example template", picked.digest), lambda: _with_example(picked))
        yield Row(list(_about_the_example(picked, host)))
    if not chat.messages:
        yield Note("Add a message to see its tokens.")
        return
    check_typed("".join(content for _, content in chat.messages) + chat.tools)
    messages = [{"role": role, "content": content} for role, content in chat.messages]
    rendered = Chat(tokenizer, messages, chat.generation_prompt, _parsed(chat.tools))
    yield View("chat", views.chat_html(rendered), views.STYLES)


def _about_the_example(picked: Picked, host: Host) -> Iterator[Block]:
    yield Note(
        f"{picked.title} has no chat template. This is an example template in the ChatML format, "
        f"and {' and '.join(_EXAMPLE_TOKENS)} were added to the vocabulary for it."
    )
    if picked.key != CHAT_MODEL and host.offers(CHAT_MODEL):
        yield Button("use-chat", f"Use {title_of(CHAT_MODEL)}", Change({"tokenizer": CHAT_MODEL}))


def _with_example(picked: Picked) -> Tokenizer:
    extended = picked.tokenizer.add_tokens(_EXAMPLE_TOKENS, special=True)
    return replace(extended, chat_templates={"default": _EXAMPLE_TEMPLATE})


def _parsed(tools: str) -> Any:
    try:
        return json.loads(tools) if tools.strip() else None
    except (ValueError, RecursionError) as error:
        raise InputError(f"The text under Tools isn't valid JSON: {error}") from None

"""`tokenviz chat` and `decode`: what a chat model receives, and how its ids become text."""

import json
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer

from tokenviz.cli.arguments import Pattern, TokenizerName, file_text, open_tokenizer
from tokenviz.cli.output import AsJson, print_json, print_table, print_text
from tokenviz.cli.tokenize import Step
from tokenviz.core.errors import InputError
from tokenviz.core.labels import label
from tokenviz.explain.chat import Chat
from tokenviz.explain.streaming import parse_ids, stream

_SAVE_AS_UTF8 = "If that is wrong, save it as UTF-8."  # These commands have no --encoding.


def chat(
    tokenizer: TokenizerName,
    message: Annotated[str | None, typer.Argument(help="One message from the user.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(help='A JSON list of messages, or an object with "messages" and "tools".'),
    ] = None,
    generation_prompt: Annotated[
        bool, typer.Option(help="End with the start of the assistant's turn.")
    ] = True,
    as_json: AsJson = False,
) -> None:
    """Show the tokens that a model's chat template really sends."""
    if message is not None and file:
        raise InputError("Give a message or --file, not both.")
    loaded = open_tokenizer(tokenizer, None)
    if message is None:
        messages, tools = _conversation(file_text(file or Path("-"), advice=_SAVE_AS_UTF8))
    else:
        messages, tools = [{"role": "user", "content": message}], None
    rendered = Chat(loaded, messages, generation_prompt, tools)
    encoding, sources = rendered.encoding, rendered.sources
    warnings = [str(warning) for warning in rendered.warnings]
    if as_json:
        tokens = {"ids": encoding.ids, "labels": encoding.labels, "sources": sources}
        print_json({"text": encoding.text, **tokens, "warnings": warnings})
        return
    runs = groupby(zip(sources, encoding.labels, strict=True), key=lambda pair: pair[0])
    rows = [(source, " ".join(text for _, text in run)) for source, run in runs]
    print_table(["From", "Tokens"], rows)
    print_text("\n".join([" ".join(map(str, encoding.ids)), str(rendered.headline), *warnings]))


def _conversation(text: str) -> tuple[Any, Any]:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The chat isn't valid JSON: {error}") from None
    if isinstance(found, dict):
        return found.get("messages"), found.get("tools")
    return found, None


def decode(
    tokenizer: TokenizerName,
    ids: Annotated[
        list[str] | None,
        typer.Argument(help="The ids, with spaces or commas between them. You can also pipe them."),
    ] = None,
    show_steps: Annotated[
        bool, typer.Option("--stream", help="Show what each id adds, and the bytes held back.")
    ] = False,
    skip_special_tokens: Annotated[
        bool, typer.Option("--skip-special-tokens", help="Leave special tokens out of the text.")
    ] = False,
    step: Step = None,
    pattern: Pattern = None,
    as_json: AsJson = False,
) -> None:
    """Turn ids into text."""
    loaded = open_tokenizer(tokenizer, step, pattern)
    numbers = parse_ids(" ".join(ids) if ids else file_text(Path("-"), advice=_SAVE_AS_UTF8))
    steps = stream(loaded, numbers, skip_special_tokens=skip_special_tokens)
    pieces = [one.text for one in steps]
    if as_json:
        print_json({"text": "".join(pieces), "ids": numbers, "stream": pieces})
        return
    if show_steps:
        rows = [(s.id, s.piece.label, label(s.text), s.held.hex(" ").upper()) for s in steps]
        print_table([">Id", "Token", "Shown", "Held back"], rows)
    print_text("".join(pieces))

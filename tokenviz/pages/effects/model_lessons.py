"""The three lessons that measure the model."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tokenviz.core.labels import mark_for
from tokenviz.core.prose import quote_text, say
from tokenviz.effects import examples, recorded
from tokenviz.effects.prompts import compare_prompts
from tokenviz.effects.splits import compare_splits, read_parts
from tokenviz.effects.undertrained import COPY_PROMPT, copy_test, survey_undertrained
from tokenviz.explain.notation import write_split
from tokenviz.pages.effects import measuring
from tokenviz.pages.effects.example_choice import example_choice
from tokenviz.pages.effects.measuring import check_prompts, measure, source_note
from tokenviz.pages.effects.state import EffectsState
from tokenviz.pages.shared.blocks import Block, Change, Columns, Group, Note, Row, View
from tokenviz.pages.shared.controls import Text, Toggle
from tokenviz.pages.shared.host import Host
from tokenviz.views import effects as views
from tokenviz.views import markup
from tokenviz.views.effects.undertrained import clickable, survey_notes, survey_picture
from tokenviz.views.sentences import sentence_html

_HEAL_HELP = (
    "Token healing removes the last token of the prompt, and then allows only the tokens that "
    "start with the removed text."
)
_SPLIT_HELP = "Put | between the tokens, and write a space as · or as a space. Example: ·happ|iness"
_ONLY_EXAMPLES = "Choose an example. To measure your own text, run tokenviz on your own computer."
_COPY_HELP = (
    "Type one token, or click a token in the tables. Most words are a token only with a space "
    "before them. The model continues this prompt: "
    + "TOKEN".join(COPY_PROMPT).replace("\n", " ↵ ")
)


def prompt(state: EffectsState, host: Host) -> Iterator[Block]:
    choices = {title: {"prompt_a": a, "prompt_b": b} for title, (a, b) in examples.PROMPTS.items()}
    heal = Toggle("heal", "Token healing for prompt B", state.heal, help=_HEAL_HELP)
    yield Row([example_choice(state, choices), heal])
    boxes = [
        _box(Text("prompt_a", "Prompt A", state.prompt_a), host),
        _box(Text("prompt_b", "Prompt B", state.prompt_b), host),
    ]
    yield Columns(boxes, [1, 1])
    check_prompts(state.prompt_a, state.prompt_b)
    result = measure(state, host, compare_prompts, state.prompt_a, state.prompt_b, state.heal)
    yield View("prompts", views.html(result), views.STYLES)
    yield from source_note(host)


def split(state: EffectsState, host: Host) -> Iterator[Block]:
    choices = {
        title: {"before": context, "parts": write_split(parts)}
        for title, (context, parts) in examples.SPLITS.items()
    }
    yield example_choice(state, choices)
    context = Text("before", "Context", state.before)
    parts = Text(
        "parts", "Your split of the next text", state.parts, one_line=True, help=_SPLIT_HELP
    )
    yield Columns([_box(context, host), _box(parts, host)], [1, 1])
    check_prompts(state.before, state.parts)
    if not (typed := read_parts(state.parts)):
        yield Note("Type a split, such as ·happ|iness.")
        return
    result = measure(state, host, compare_splits, state.before, typed)
    yield View("splits", views.html(result), views.STYLES)
    yield from source_note(host)


def undertrained(state: EffectsState, host: Host) -> Iterator[Block]:
    # The survey takes seconds and has no input, so measuring it again would give the same tables.
    survey = recorded.result(survey_undertrained)
    assert survey
    on_click = _choose_token if host.has_downloads else None
    yield View("survey", survey_picture(survey), views.STYLES, on_click)
    titles = (write_split([token]) for token in examples.TOKENS)
    choice = example_choice(state, {title: {"copied": title} for title in titles})
    box = Text("copied", "Token to test", state.copied, one_line=True, help=_COPY_HELP)
    yield Columns([_box(box, host), choice], [1, 2], align="bottom")
    yield Group(_copy_test(state, host))
    yield View("survey-notes", survey_notes(survey))
    if measuring.has_weights(host):
        yield Note(
            f"The two tables were recorded earlier from the real {survey.model}. "
            "“Token to test” is measured on this computer."
        )
    else:
        yield from source_note(host)


def _box(box: Text, host: Host) -> Text:
    """Where the model can't run, a box only shows the chosen example."""
    return box if host.has_downloads else replace(box, disabled=True, help=_ONLY_EXAMPLES)


def _copy_test(state: EffectsState, host: Host) -> Iterator[Block]:
    check_prompts(state.copied)
    # Here a bar is part of the token, and not a boundary.
    token = b"".join(read_parts(state.copied.replace("|", mark_for("|"))))
    if not token:
        yield Note("Type a token, or click one in the tables above.")
    elif measuring.has_weights(host) and measuring.shared_model().find(token) is None:
        yield View("copy", _not_a_token(token), views.STYLES, _choose_token)
    else:
        yield View("copy", views.html(measure(state, host, copy_test, token)), views.STYLES)


def _not_a_token(data: bytes) -> str:
    """Says so, and offers tokens to click: the text after a space, or the text's own tokens."""
    model = measuring.shared_model()
    spaced = model.find(b" " + data)
    ids = [spaced] if spaced else model.tokenizer.encode(data.decode(errors="ignore")).ids[:20]
    offered = " ".join(clickable(model.tokenizer.pieces[token_id]) for token_id in ids)
    problem = sentence_html(say("{} isn't a single token of {}.", quote_text(data), model.name))
    return markup.sentence(f"{problem} Click a token to test it: {offered}" if ids else problem)


def _choose_token(clicked: Mapping[str, Any]) -> Change:
    return Change({"copied": clicked["token"]})

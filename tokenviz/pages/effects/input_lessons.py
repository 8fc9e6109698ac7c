"""Letters, digits and indentation: what the model is given. These need tokenizers only."""

from collections.abc import Iterator

from tokenviz.core.errors import TokenvizError
from tokenviz.effects import examples
from tokenviz.effects.digits import group_digits
from tokenviz.pages.effects.example_choice import example_choice
from tokenviz.pages.effects.measuring import (
    MODEL,
    RELEASE,
    check_prompts,
    recorded_tokens_note,
    tokens_of,
)
from tokenviz.pages.effects.state import EffectsState
from tokenviz.pages.shared.blocks import Block, Columns, Note, Row, View, error_blocks
from tokenviz.pages.shared.controls import Choice, Text, titled
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.tokenizers import title_of
from tokenviz.views.effects import STYLES, inputs

_LONGEST_WORD = 50  # characters


def screen(state: EffectsState, host: Host) -> Iterator[Block]:
    topics = {"letters": _letters, "digits": _digits, "indentation": _indentation}
    choice = Choice(
        "topic", "Topic", state.topic, titled(list(topics)), "segments", hide_label=True
    )
    yield from topics[state.topic](state, host, choice)
    yield Note("This shows what a model is given. It doesn't measure how well a model does a task.")


def _letters(state: EffectsState, host: Host, topics: Choice) -> Iterator[Block]:
    yield topics
    yield Text("spelled", "Word to spell", state.spelled, one_line=True)
    check_prompts(state.spelled)
    word = state.spelled.strip()
    if not 0 < len(word) <= _LONGEST_WORD:
        yield Note(f"Type a word of up to {_LONGEST_WORD} characters.")
        return
    spellings = examples.spellings(word)
    tokens = {how: tokens_of(MODEL, text, host) for how, text in spellings.items()}
    yield View("letters", inputs.letters_html(RELEASE.title, word, tokens), STYLES)
    yield from recorded_tokens_note([MODEL], host)


def _digits(state: EffectsState, host: Host, topics: Choice) -> Iterator[Block]:
    yield topics
    yield Text("numbers", "Text with numbers", state.numbers, one_line=True)
    check_prompts(state.numbers)
    groupings = group_digits(state.numbers, RELEASE.title, tokens_of(MODEL, state.numbers, host))
    yield View("digits", inputs.digits_html(groupings), STYLES)
    yield from recorded_tokens_note([MODEL], host)


def _indentation(state: EffectsState, host: Host, topics: Choice) -> Iterator[Block]:
    choices = {title: {"text_a": a, "text_b": b} for title, (a, b) in examples.LAYOUTS.items()}
    yield Row([topics, example_choice(state, choices)])
    texts = [state.text_a, state.text_b]
    boxes = [Text("text_a", "Text A", texts[0], rows=4), Text("text_b", "Text B", texts[1], rows=4)]
    yield Columns(boxes, [1, 1])
    check_prompts(*texts)
    tokens = {}
    problems: list[Block] = []
    for key in examples.LAYOUT_TOKENIZERS:
        try:
            tokens[key] = [tokens_of(key, text, host) for text in texts]
        except TokenvizError as error:
            problems += error_blocks(error)
    if tokens:
        by_title = {title_of(key): both for key, both in tokens.items()}
        yield View("layouts", inputs.layouts_html(texts, by_title), STYLES)
    yield from recorded_tokens_note(tokens, host)
    yield from problems

"""What the Effects page shows, from top to bottom."""

from collections.abc import Iterator

from tokenviz.pages.effects import input_lessons, model_lessons
from tokenviz.pages.effects.state import EffectsState
from tokenviz.pages.shared.blocks import Block, Heading
from tokenviz.pages.shared.controls import Choice
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.page import Page
from tokenviz.pages.shared.state import Given

_LESSONS = {
    "prompt": ("The end of a prompt", model_lessons.prompt),
    "split": ("Same text, other tokens", model_lessons.split),
    "undertrained": ("Tokens that were never learned", model_lessons.undertrained),
    "inputs": ("Letters, digits and indentation", input_lessons.screen),
}


def resolve(given: Given, host: Host) -> EffectsState:
    return given.record(EffectsState)


def screen(state: EffectsState, host: Host) -> Iterator[Block]:
    yield Heading("What does a split do to a real language model?")
    titles = {key: title for key, (title, _) in _LESSONS.items()}
    yield Choice("effect", "Lesson", state.effect, titles, "tabs", hide_label=True)
    _, lesson = _LESSONS[state.effect]
    yield from lesson(state, host)


PAGE = Page(EffectsState, resolve, screen)

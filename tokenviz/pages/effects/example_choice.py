"""The row of built-in examples above a lesson."""

from collections.abc import Mapping

from tokenviz.pages.effects.state import EffectsState
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.controls import Choice


def example_choice(state: EffectsState, examples: Mapping[str, Mapping[str, str]]) -> Choice:
    """Each example gives values to some fields. It is selected while they have those values."""

    def is_shown(title: str) -> bool:
        return all(getattr(state, name) == value for name, value in examples[title].items())

    return Choice(
        f"example-{state.effect}",
        "Examples",
        next(filter(is_shown, examples), None),
        {title: title for title in examples},
        "pills",
        hide_label=True,
        on_change=lambda title: Change(examples.get(title, {})),
    )

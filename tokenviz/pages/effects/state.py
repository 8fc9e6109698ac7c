"""Everything that decides what the Effects page shows."""

from dataclasses import dataclass
from typing import Literal

from tokenviz.effects import examples
from tokenviz.explain.notation import write_split

_PROMPTS = examples.PROMPTS["A trailing space"]
_CONTEXT, _PARTS = examples.SPLITS["happiness"]
_LAYOUTS = examples.LAYOUTS["Spaces or tabs"]


@dataclass(frozen=True, kw_only=True)
class EffectsState:
    effect: Literal["prompt", "split", "undertrained", "inputs"] = "prompt"

    prompt_a: str = _PROMPTS[0]
    prompt_b: str = _PROMPTS[1]
    heal: bool = False

    before: str = _CONTEXT
    parts: str = write_split(_PARTS)

    copied: str = write_split(examples.TOKENS[:1])

    topic: Literal["letters", "digits", "indentation"] = "letters"
    spelled: str = examples.WORD
    numbers: str = examples.SUM
    text_a: str = _LAYOUTS[0]
    text_b: str = _LAYOUTS[1]

    fetch: str = ""  # the `visit_id` of the host whose user asked for the weights

"""The "Why not…?" view: the user splits the word another way, and learns why that split loses."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from tokenviz.core.errors import LimitError, TokenvizError
from tokenviz.core.tokens import Piece
from tokenviz.explain.neighbours import rival_split, rival_word_split
from tokenviz.explain.notation import typed_parts, write_split
from tokenviz.explain.why_not import OtherTextError, Verdict, why_not_in
from tokenviz.pages.shared.blocks import Block, Change, Columns, Group, Problem, Row, View
from tokenviz.pages.shared.controls import Button, Text
from tokenviz.pages.why import remedies
from tokenviz.pages.why.state import Subject, ask_about
from tokenviz.pages.why.word_views import with_step_links
from tokenviz.views import markup, why
from tokenviz.views.why import controls

_SHORT_TEXT = 32  # characters; a text this short can be cut as a whole
_LONGEST_SPLIT = 2000


def why_not(subject: Subject) -> Iterator[Block]:
    parts: Sequence[bytes] = _suggested(subject)
    below: list[Block]
    try:
        verdict = verdict_of(subject)
    except TokenvizError as error:
        below = [Problem(str(error)), Row(list(_ways_out(subject, error)))]
    else:
        parts = verdict.parts
        panel = why.verdict_panel(verdict, controls.step_button)
        buttons = [*_whole_text_button(subject, verdict), *_effects_button(subject, verdict)]
        below = [with_step_links("verdict", panel, subject), Row(buttons)]
        below.append(Group(remedies.remedy_blocks(subject, verdict)))

    def cut(clicked: Mapping[str, Any]) -> Change:
        return _use(subject, write_split(controls.toggled(parts, int(clicked["cut"]))))

    box = Text(
        "split",
        "Or type it, with | between parts and · for a space",
        _typed(subject),
        one_line=True,  # or Enter would add a line break to the split
        on_change=lambda typed: _use(subject, typed),
    )
    yield Columns([View("cutter", controls.cutter_html(parts), why.STYLES, cut), box], [3, 1.4])
    yield Group(below)


def saved_html(subject: Subject) -> str:
    try:
        verdict = verdict_of(subject)
        return why.verdict_panel(verdict) + remedies.saved_html(subject, verdict)
    except TokenvizError as error:
        return markup.note(escape(str(error)))


def _suggested(subject: Subject) -> list[bytes]:
    return [part.encode() for part in rival_word_split(subject.evidence)]


def _typed(subject: Subject) -> str:
    own = subject.state.split
    return write_split(_suggested(subject)) if own is None else own


def verdict_of(subject: Subject) -> Verdict:
    own = subject.state.split
    if own is not None and len(own) > _LONGEST_SPLIT:
        raise LimitError(f"A split can have up to {_LONGEST_SPLIT:,} characters on this page.")
    parts = _suggested(subject) if own is None else typed_parts(own)
    return why_not_in(subject.explanation, parts, subject.word)


def _use(subject: Subject, split: str | None) -> Change:
    """The text is chosen together with the split, so that they stay together."""
    return Change({"word": subject.state.word, "split": split})


def _ways_out(subject: Subject, error: TokenvizError) -> Iterator[Block]:
    if isinstance(error, OtherTextError):
        change = Change({**ask_about(error.spelled).values, "split": subject.state.split})
        yield Button("ask-other", "Ask about the text that I typed", change)
    yield Button("reset-split", "Start again", _use(subject, None))


def _whole_text_button(subject: Subject, verdict: Verdict) -> Iterator[Block]:
    """With the whole text to cut, the user can also try to join two words."""
    explanation, word = subject.explanation, subject.word
    is_one_of_several = len(explanation.segments) > 1 and verdict.text == word.text
    if is_one_of_several and len(explanation.text) <= _SHORT_TEXT:
        parts = rival_split(
            explanation.tokenizer,
            explanation.text,
            (word.start, word.end),
            match_special_tokens=explanation.match_special_tokens,
        )
        split = write_split(part.encode() for part in parts)
        yield Button("whole-text", "Cut the whole text", _use(subject, split))


def _effects_button(subject: Subject, verdict: Verdict) -> Iterator[Block]:
    """The Effects page runs GPT-2, so it can score only a split into GPT-2's own tokens."""
    known = verdict.tokenizer.model.ids
    runs_it = subject.host.has_downloads and subject.picked.key == "gpt2"
    if runs_it and all(Piece(part) in known for part in verdict.parts):
        is_one_word = verdict.text == subject.word.text
        before = subject.explanation.text[: subject.word.start] if is_one_word else ""
        values = {"effect": "split", "before": before, "parts": write_split(verdict.parts)}
        yield Button("effects", "See what GPT-2 makes of your split", Change(values, "effects"))

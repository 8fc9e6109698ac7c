"""The table of what a continued training saves, beside what `add_tokens` would save."""

from collections.abc import Mapping
from html import escape

from tokenviz.core.prose import counted
from tokenviz.training.gain import Gain
from tokenviz.views import assets
from tokenviz.views.markup import notes, panel, table_html

_ADD_TOKENS = (
    "add_tokens is the usual shortcut. Here it gets the most frequent words of the same corpus. "
    "It matches each of them whole, even inside another word, and it learns no merges."
)
_FEW_WORDS = " The corpus has too few words with no token to give it the same number."


def gains_html(gains: Mapping[str, Gain]) -> str:
    """One row for each text, by its name. All the gains come from one run."""
    first = next(iter(gains.values()))
    headings = [
        "Text",
        escape(first.name),
        f"Continued, with {counted(first.new_entries, 'new token')}",
        f"With add_tokens of {counted(len(first.added_words), 'word')}",
        "Lowest count that merges can reach",
    ]
    rows = [
        [
            escape(name),
            f"{gain.before:,}",
            _cell(gain, gain.after),
            _cell(gain, gain.with_add_tokens),
            f"{gain.floor:,}",
        ]
        for name, gain in gains.items()
    ]
    limited = [name for name, gain in gains.items() if gain.is_limited_by_pattern]
    remarks = [gain.method for gain in gains.values() if gain.method]
    if limited:  # explain the text that has come closest to its limit
        name = max(limited, key=lambda name: gains[name].floor / max(gains[name].after, 1))
        remarks.append(gains[name].limit_sentence(f"“{name}”"))
    has_few = len(first.added_words) < first.new_entries
    remarks.append(_ADD_TOKENS + (_FEW_WORDS if has_few else ""))
    table = table_html(headings, rows, "Token counts before and after")
    heading = "Token counts after the last step"
    return panel(heading, table + notes(remarks))


def notebook_html(gain: Gain) -> str:
    name = "Held-out text" if gain.method else "Your text"
    return assets.fragment(gains_html({name: gain}))


def _cell(gain: Gain, tokens: int) -> str:
    return f"{tokens:,} ({gain.change(tokens)})"

"""A vocabulary's entries as chips, and two small charts of its scripts and lengths."""

from collections.abc import Sequence
from html import escape
from typing import Any

from tokenviz.analysis.vocabulary import RARE, EntryIndex, Role, TokenUsage, roles
from tokenviz.core.prose import counted, listed, percent
from tokenviz.views.charts import figure_data, named_axis
from tokenviz.views.markup import sentence
from tokenviz.views.names import name_html
from tokenviz.views.palette import ACCENT, SERIES
from tokenviz.views.tokens import chip, hex_text, label_html
from tokenviz.views.vocabulary.markup import small_title

PAGE = 300  # entries drawn at once
_MOST_SCRIPTS = 7
_LONGEST = 16  # characters; longer entries share the last bar
_HINT = "Point at a token for its id and bytes."

ROLE_NOTES = {
    Role.RARE: f"These tokens are used at most {RARE} times in the whole corpus, so a model could "
    "learn little about them.",
    Role.STEPPING_STONE: "Each of these tokens was made by a merge, and is always merged into a "
    "longer token. It stays in the vocabulary, because encoding passes through it.",
    Role.UNUSED: "The corpus never uses these tokens. Most are there so that other text can be "
    "encoded.",
}


def sentence_html(name: str, index: EntryIndex, usages: Sequence[TokenUsage] = ()) -> str:
    total = len(index.pieces)
    told = f"{name_html(name)} has <b>{counted(total, 'entry', 'entries')}</b>"
    if usages:
        found = roles(usages)
        stones = counted(found[Role.STEPPING_STONE], "is a stepping stone", "are stepping stones")
        told += (
            f". Its training corpus uses <b>{found[Role.RARE]:,}</b> of them only 1 to {RARE} "
            f"times, and never uses <b>{found[Role.UNUSED] + found[Role.STEPPING_STONE]:,}</b>"
        )
        told += f"; of those, {stones}." if found[Role.STEPPING_STONE] else "."
    else:
        script, entries = next(iter(index.by_script.items()))
        lengths = index.by_length
        told += (
            f". The largest group is {script}, with <b>{percent(entries / total, rough=True)}</b>"
        )
        if lengths:
            usual = counted(max(lengths, key=lengths.__getitem__), "character")
            told += f", and the most common length is <b>{usual}</b>"
        told += "."
    return sentence(told)


def entries_html(
    index: EntryIndex,
    ids: Sequence[int],
    usages: Sequence[TokenUsage] = (),
    *,
    start: int = 0,
    hint: str = _HINT,
) -> str:
    """One page of these entries, from the index `start`. Under each is its count, or its id."""
    shown = ids[start : start + PAGE]
    if not shown:
        return '<div class="tv-panel tv-entries"><p class="tv-note">No entry matches.</p></div>'
    only_stones = bool(usages) and all(usages[i].role is Role.STEPPING_STONE for i in shown)
    entry = _stone if only_stones else _entry
    chips = "".join(entry(index, token, usages) for token in shown)
    extent = counted(len(ids), "entry", "entries")
    if len(shown) < len(ids):
        extent = f"Showing {start + 1:,} to {start + len(shown):,} of {extent}"
    under = "its count in the corpus" if usages else "its id"
    return (
        f'<h2 class="tv-heading">{extent}. Under each token is {under}.</h2>'
        f'<div class="tv-panel tv-entries"><div class="tv-chips">{chips}</div></div>'
        f'<p class="tv-note tv-pointed" data-readout>{escape(hint)}</p>'
    )


def script_plot(index: EntryIndex, height: int = 220) -> dict[str, Any]:
    groups = list(index.by_script.items())
    if len(groups) > _MOST_SCRIPTS:
        kept, rest = groups[: _MOST_SCRIPTS - 1], groups[_MOST_SCRIPTS - 1 :]
        groups = [*kept, (f"{len(rest)} others", sum(entries for _, entries in rest))]
    counts = [entries for _, entries in groups]
    bars = {
        "type": "bar",
        "x": counts,
        "y": list(range(len(groups))),
        "orientation": "h",
        "marker": {"color": ACCENT},
        "text": [f"{entries:,}" for entries in counts],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return figure_data(
        bars,
        height=height,
        title=small_title("Entries by script"),
        yaxis=named_axis([name for name, _ in groups], downward=True),
        xaxis={"showticklabels": False, "showgrid": False, "range": [0, max(counts) * 1.25]},
    )


def length_plot(index: EntryIndex, height: int = 200) -> dict[str, Any]:
    lengths = index.by_length
    last = min(max(lengths, default=1), _LONGEST)
    positions = list(range(1, last + 1))
    counts = [lengths.get(length, 0) for length in positions[:-1]]
    counts.append(sum(entries for length, entries in lengths.items() if length >= last))
    names = [f"{length}+" if length == _LONGEST else str(length) for length in positions]
    bars = {
        "type": "bar",
        "x": positions,
        "y": counts,
        "marker": {"color": SERIES[2]},
        "customdata": names,
        "hovertemplate": "Length %{customdata}: %{y:,} entries<extra></extra>",
    }
    every = 3 if last > 10 else 1
    return figure_data(
        bars,
        height=height,
        title=small_title("Entries by length in characters"),
        xaxis={"tickvals": positions[::every], "ticktext": names[::every], "showgrid": False},
        yaxis={"nticks": 4},
    )


def _entry(index: EntryIndex, token: int, usages: Sequence[TokenUsage]) -> str:
    piece = index.pieces[token]
    facts = [piece.label, f"id {token}"]
    if usages:
        uses, role, step, grew_into, _ = usages[token]
        facts.append(f"used {counted(uses, 'time')}")
        facts += [f"made at step {step:,}"] if step else []
        if role is Role.STEPPING_STONE:
            facts.append(f"merged into {listed((index.pieces[i].label for i in grew_into), 5)}")
    facts.append(f"bytes {hex_text(piece.data)}")
    tip = escape("\n".join(facts))
    # A span of its own lets the arrow keys reach it, and says which entry was clicked.
    more = f' data-span="{token} {token + 1}" title="{tip}"'
    return chip(piece, usages[token].uses if usages else token, more=more)


def _stone(index: EntryIndex, token: int, usages: Sequence[TokenUsage]) -> str:
    longer = usages[token].grew_into
    names = " ".join(label_html(index.pieces[made]) for made in longer[:3])
    if len(longer) > 3:
        names += " …"
    made = f'<span class="tv-label">→ {names}</span>'
    return f'<span class="tv-stone">{_entry(index, token, usages)}{made}</span>'

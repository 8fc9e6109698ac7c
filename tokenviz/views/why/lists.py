"""The pictures that are lists: greedy attempts, a word's history, neighbours and random splits."""

from collections.abc import Callable, Sequence
from html import escape

from tokenviz.core.prose import TrainingStep, counted, percent, quote, say
from tokenviz.explain.evidence import Evidence, GreedyMatch, Search
from tokenviz.explain.neighbours import Neighbour
from tokenviz.explain.sampling import SplitCount
from tokenviz.training import history
from tokenviz.training.history import Origin
from tokenviz.views.markup import bar
from tokenviz.views.sentences import (
    StepLink,
    headline_html,
    notes_html,
    sentence_html,
    split_html,
    text_html,
)
from tokenviz.views.tokens import chip, label_html

_MOST_MISSES = 12  # drawn for one search
_MOST_SPLITS = 8


def greedy_html(match: GreedyMatch) -> str:
    """A column for each search: its tries, from the longest down to the first that fits."""
    columns = "".join(
        f'<div class="tv-panel"><p class="tv-heading">From character '
        f"{len(match.word[: search.start].decode()) + 1}</p><ol>{_tries(search)}</ol></div>"
        for search in match.searches
    )
    return f'<div class="tv-searches">{columns}</div>'


def _tries(search: Search) -> str:
    cross = '<span class="tv-bad" role="img" aria-label="not in the vocabulary">✗</span>'
    tick = '<span class="tv-good" role="img" aria-label="in the vocabulary">✓</span>'
    rows = [f'{cross}<span class="tv-label">{label_html(miss)}</span>' for miss in search.misses]
    if (hidden := len(rows) - _MOST_MISSES) > 1:
        half = _MOST_MISSES // 2
        rows[half:-half] = [f'{cross}<span class="tv-aside">{hidden} more</span>']
    if search.found:
        found = chip(search.found.piece)
        rows.append(f'{tick}{found}<span class="tv-aside">{search.found.id}</span>')
    return "".join(f"<li>{row}</li>" for row in rows)


def history_html(origin: Origin, evidence: Evidence, link: StepLink = str) -> str:
    """Each step of training that changed the word's split."""
    moments = history.timeline(origin, evidence)
    if not moments:
        return '<p class="tv-note">This word is too long to follow through training.</p>'
    rows = "".join(
        f"<li><span>{link(TrainingStep(step))}</span><span>{split_html(pieces)}</span>"
        f'<span class="tv-aside">{sentence_html(cause, link)}</span></li>'
        for step, pieces, cause in moments
    )
    changes = len(moments) - 1
    changed = {0: "never changed", 1: "changed once"}.get(changes, f"changed {changes:,} times")
    summary = say("In {} of training, this word's split {}.", counted(origin.step, "step"), changed)
    afterword = notes_html(history.trainer_disagrees(origin, evidence))
    return f'{headline_html(summary)}<ol class="tv-rows tv-history">{rows}</ol>{afterword}'


def neighbours_html(
    neighbours: Sequence[Neighbour], draw_text: Callable[[bytes], str] = text_html
) -> str:
    """`draw_text` lets a host make each text something to click."""
    rows = "".join(
        f'<li><span class="tv-aside">{escape(change)}</span>'
        f"<span>{draw_text(encoding.text.encode())}</span>"
        f"<span>{split_html([t.piece for t in encoding], list(map(str, encoding.ids)))}</span>"
        f"<b>{counted(len(encoding), 'token')}</b></li>"
        for change, encoding in neighbours
    )
    lengths = [len(neighbour.encoding) for neighbour in neighbours]
    sequences = len({tuple(neighbour.encoding.ids) for neighbour in neighbours})
    span = counted(max(lengths), "token")
    if min(lengths) < max(lengths):
        span = f"{min(lengths)} to {span}"
    summary = say(
        "To a model, {} of one word {} {} of ids, with {}.",
        counted(len(neighbours), "spelling"),
        "is" if len(neighbours) == 1 else "are",
        counted(sequences, "different sequence" if sequences > 1 else "sequence"),
        span,
    )
    return f'{headline_html(summary)}<ol class="tv-rows tv-neighbours">{rows}</ol>'


def frequencies_html(counts: Sequence[SplitCount]) -> str:
    """A bar for each split, with a tick at its exact probability where that is known."""
    draws, shown = sum(count.times for count in counts), counts[:_MOST_SPLITS]
    top = max(max(count.times / draws, count.probability or 0) for count in shown)
    rows = []
    for pieces, times, probability in shown:
        tick = None if probability is None else probability / top
        exact = "" if probability is None else f"probability {percent(probability)}"
        rows.append(
            f"<li><span>{split_html(pieces)}</span>{bar(times / draws / top, tick)}"
            f'<b>{times:,}</b><span class="tv-aside">{exact}</span></li>'
        )
    summary = say(
        "{} gave {}. The most frequent, {}, was drawn {}.",
        counted(draws, "draw"),
        counted(len(counts), "split"),
        quote(counts[0].pieces),
        counted(counts[0].times, "time"),
    )
    notes = []
    if rest := counts[_MOST_SPLITS:]:
        others = counted(len(rest), "rarer split"), counted(sum(c.times for c in rest), "draw")
        notes.append(say("The list leaves out {}, from {}.", *others))
    if counts[0].probability is not None:
        notes.append(say("The tick on a bar is that split's exact probability, from the lattice."))
    chart = f'<ol class="tv-rows tv-frequencies">{"".join(rows)}</ol>'
    return headline_html(summary) + chart + notes_html(notes)

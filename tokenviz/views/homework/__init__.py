"""A check of a student's merges: the verdict, its cause, and where the two counts come from."""

from html import escape

from tokenviz.analysis.homework.evidence import CountedPair, Occurrence, piece_of
from tokenviz.analysis.homework.result import MergeCheck
from tokenviz.analysis.homework.segmentation import Pair
from tokenviz.core.prose import shortened
from tokenviz.views import markup
from tokenviz.views.assets import fragment
from tokenviz.views.names import marked, name_html
from tokenviz.views.sentences import sentence_html, with_plain_text
from tokenviz.views.tokens import chip

STYLES = ("homework/homework.css",)


def notebook_html(check: MergeCheck) -> str:
    plain = "\n".join(map(marked, str(check).split("\n")))
    return fragment(with_plain_text(check_html(check), plain), *STYLES)


def check_html(check: MergeCheck) -> str:
    mood, mark = ("right", "✓") if check.ok else ("wrong", "✗")
    verdict = markup.sentence(
        f'<b><span aria-hidden="true">{mark}</span> {escape(check.headline)}</b>'
    )
    panels = ""
    if not check.ok:
        details = "".join(f"<li>{name_html(detail)}</li>" for detail in check.details)
        verdict += f"<p>{sentence_html(check.difference)}</p><p>{escape(check.finding)}</p>"
        verdict += f"<ul>{details}</ul>" if details else ""
        verdict += f"<p>{escape(check.correction)}</p>" if check.correction else ""
        verdict += (
            f'<p class="tv-check-valid">{escape(check.validity)}</p>' if check.validity else ""
        )
        sides = {"Your merge": check.yours, "The expected merge": check.expected}
        panels = "".join(_panel(title, side) for title, side in sides.items() if side)
    verdict += markup.notes(map(marked, check.notes))
    return (
        f'<div class="tv-check"><div class="tv-panel tv-check-verdict tv-check-{mood}">{verdict}'
        f"</div>{panels}</div>"
    )


def _panel(title: str, side: CountedPair) -> str:
    """The pair, its true count, and the words that add the most to that count."""
    rows = [(_word(word, side.pair), word.adds) for word in side.words]
    rows += [("The rest of the corpus", side.elsewhere)] if side.elsewhere else []
    headings = sentence_html(side.name), f"Count {side.count:,}"
    table = markup.table(headings, ((word, f"{adds:,}") for word, adds in rows), "tv-figures")
    absent = "" if rows else markup.note("No word holds this pair at that step.")
    return markup.panel(title, table + absent)


def _word(word: Occurrence, pair: Pair) -> str:
    """The word's tokens, with only those of the pair in colour."""
    tokens = word.tokens
    starts = [i for i in range(len(tokens)) if tokens[i : i + 2] == pair]
    in_pair = {*starts, *(start + 1 for start in starts)}
    chips = "".join(
        chip(shortened(piece_of(token)), more="" if i in in_pair else " data-context")
        for i, token in enumerate(tokens)
    )
    return f'<span class="tv-split">{f"…{chips}…" if word.is_excerpt else chips}</span>'

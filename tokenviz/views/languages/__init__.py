"""A comparison of languages, drawn: one sentence, one chart, and the figures behind them."""

from base64 import b64encode
from typing import TYPE_CHECKING

from tokenviz.analysis.languages import LanguageComparison
from tokenviz.views import chart_still, charts
from tokenviz.views.assets import fragment, themed
from tokenviz.views.languages import wording
from tokenviz.views.languages.chart import clicked_measure, figure, figure_data
from tokenviz.views.languages.closeup import factors_html, passages_html
from tokenviz.views.languages.tables import costs_html, csv_file, figures_html
from tokenviz.views.markup import notes
from tokenviz.views.names import marked, name_html

if TYPE_CHECKING:  # the static site has no pandas
    import pandas as pd

__all__ = [
    "STYLES",
    "all_figures_html",
    "caption_html",
    "clicked_measure",
    "comparison_html",
    "costs_html",
    "csv_file",
    "factors_html",
    "figure",
    "figure_data",
    "figures_html",
    "notes_html",
    "passages_html",
    "sentence_html",
    "show",
]

STYLES = ("languages/languages.css",)


def sentence_html(comparison: LanguageComparison, language: str | None = None) -> str:
    """What the chart shows about a language, then any caveat about the text it was measured on."""
    parts = enumerate(map(name_html, wording.headline(comparison, language)))
    sentence = "".join(f"<b>{part}</b>" if at % 2 else part for at, part in parts)
    caveats = notes(map(marked, comparison.texts.notes))
    return f'<p class="tv-sentence tv-lead">{sentence}</p>{caveats}'


def caption_html(comparison: LanguageComparison, metric: str = "premium") -> str:
    """How to read the chart."""
    sentences = []
    if metric == "premium":
        base = comparison.reference_name
        sentences.append(f"The premium is the token count (in brackets) divided by {base}'s.")
    elif metric == "tokens":
        sentences.append(f"Each number counts the tokens in the same {wording.extent(comparison)}.")
    if len(comparison.by_tokenizer) > 1:
        sentences.append("Darker cells are worse.")
    return notes([marked(" ".join(sentences))] if sentences else [])


def notes_html(comparison: LanguageComparison) -> str:
    return notes(map(marked, wording.notes(comparison)))


def all_figures_html(comparison: LanguageComparison) -> str:
    return figures_html(comparison) + notes(wording.statistics_notes(comparison))


def comparison_html(comparison: LanguageComparison) -> str:
    """The whole comparison, with the chart as a picture that needs no script."""
    still = b64encode(chart_still.svg(figure_data(comparison)).encode()).decode()
    image = f'<img alt="Premium by language" src="data:image/svg+xml;base64,{still}">'
    return fragment(sentence_html(comparison) + image + _details(comparison), *STYLES)


def show(comparison: "LanguageComparison | pd.DataFrame") -> None:
    """Draw it in a notebook, with an interactive chart. A DataFrame is shown as a table."""
    from IPython.display import display

    if not isinstance(comparison, LanguageComparison):
        display(comparison)  # type: ignore[no-untyped-call]
        return
    # A style sheet serves the whole notebook, so the last part needs no second copy.
    opening = {
        "text/html": fragment(sentence_html(comparison), *STYLES, *charts.NOTEBOOK_STYLES),
        "text/plain": repr(comparison.to_frame()),
    }
    closing = {"text/html": themed(_details(comparison))}
    display(opening, charts.notebook_forms(figure_data(comparison)), closing, raw=True)  # type: ignore[no-untyped-call]


def _details(comparison: LanguageComparison) -> str:
    table = f"<details><summary>All the figures</summary>{all_figures_html(comparison)}</details>"
    return caption_html(comparison) + notes_html(comparison) + table

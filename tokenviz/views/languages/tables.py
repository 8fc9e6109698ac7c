"""A comparison's figures and costs, as rows of text, as HTML tables and as CSV."""

import math
from collections.abc import Iterable, Sequence

from tokenviz.analysis.languages import LanguageComparison, LanguageMeasure
from tokenviz.analysis.languages.cost import Cost, Usage, cost
from tokenviz.views import markup
from tokenviz.views.languages import wording
from tokenviz.views.languages.wording import METRICS, written
from tokenviz.views.names import name_html
from tokenviz.views.spreadsheet import rows_to_csv

COLUMNS = (
    *("Language", "Tokens", "Premium", "95% interval"),
    *(METRICS[key].title for key in ("characters_per_token", "bytes_per_token", "partial_share")),
    "Characters lost",
)


def cells(measure: LanguageMeasure) -> list[str]:
    """A row under `COLUMNS`."""
    return [
        wording.language_label(measure),
        f"{measure.tokens:,}",
        "lost text" if measure.lost else written(measure, "premium"),
        wording.interval(measure),
        written(measure, "characters_per_token"),
        written(measure, "bytes_per_token"),
        written(measure, "partial_share"),
        wording.lost_share(measure),
    ]


def figures_html(comparison: LanguageComparison) -> str:
    """A table for each tokenizer."""
    return "".join(
        _table(
            f"{name} on {wording.extent(comparison)} ({wording.gini_label(comparison, name)})",
            COLUMNS,
            ((one, list(map(name_html, cells(one)))) for one in comparison.ranked(name)),
        )
        for name in comparison.by_tokenizer
    )


def costs_html(comparison: LanguageComparison, chosen: LanguageMeasure, usage: Usage) -> str:
    """Each language's bill with the chosen tokenizer, and how much of the document fits."""
    ranked = comparison.ranked(chosen.tokenizer)
    most = max((one.tokens for one in ranked if not one.lost), default=1)

    def row(measure: LanguageMeasure) -> list[str]:
        name, own = name_html(wording.language_label(measure)), cost(measure, usage)
        if measure.lost:
            return [name, wording.lost_label(measure), wording.NOTHING]
        return [
            name,
            _meter(wording.bill(own), measure.tokens / most),
            _meter(wording.fit(own), min(own.documents_in_context, 1)),
        ]

    caption = (
        f"With {chosen.tokenizer}, at a price of {usage.price:,.12g} per million tokens, for "
        f"{usage.volume:,.0f} documents per day and a context of {usage.context:,} tokens. "
        f"One document is the whole text ({wording.extent(comparison)})."
    )
    columns = ("Language", "Cost per day", "How much of a document fits in the context")
    table = _table(caption, columns, ((one, row(one)) for one in ranked))
    return f'{_cost_sentence(comparison, chosen, usage)}<div class="tv-costs">{table}</div>'


def csv_file(comparison: LanguageComparison, usage: Usage) -> bytes:
    """Every figure, with the reference, price, volume and context size that it depends on."""
    settings = {
        "reference": comparison.reference,
        "price_per_million_tokens": usage.price,
        "documents_per_day": usage.volume,
        "context_tokens": usage.context,
    }
    rows = ((*one, *cost(one, usage), *settings.values()) for one in comparison.measures)
    return rows_to_csv([*LanguageMeasure._fields, *Cost._fields, *settings], rows)


def _cost_sentence(comparison: LanguageComparison, chosen: LanguageMeasure, usage: Usage) -> str:
    base = comparison.by_tokenizer[chosen.tokenizer][comparison.reference]
    if math.isnan(chosen.premium) or chosen.language == base.language:
        return ""
    own, usual = cost(chosen, usage), cost(base, usage)
    name, base_name = (f"<bdi>{name_html(one.language_name)}</bdi>" for one in (chosen, base))
    own_fit, usual_fit = (wording.fit(one).partition(",")[0] for one in (own, usual))
    context = (
        f"The context holds <b>{own_fit}</b> of the document in {name}, and <b>{usual_fit}</b> of "
        f"it in {base_name}."
    )
    if own_fit == usual_fit == "all":
        context = "The whole document fits in the context in both languages."
    return markup.sentence(
        f"One day costs <b>{wording.bill(own)}</b> in {name} and <b>{wording.bill(usual)}</b> in "
        f"{base_name}. {context}"
    )


def _meter(text: str, share: float) -> str:
    return f'<span class="tv-meter"><span>{text}</span>{markup.bar(share)}</span>'


def _table(
    caption: str, columns: Sequence[str], rows: Iterable[tuple[LanguageMeasure, list[str]]]
) -> str:
    """The rows' cells are HTML."""
    named = (
        [f'<bdi class="tv-lost">{name}</bdi>' if measure.lost else f"<bdi>{name}</bdi>", *rest]
        for measure, (name, *rest) in rows
    )
    title = name_html(caption)
    return markup.scrolling(markup.table(columns, named, "tv-figures tv-measures", title), title)

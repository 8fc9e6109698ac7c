"""One language up close: its premium as three factors, and one passage beside the reference's."""

import math

from tokenviz.analysis.languages import LanguageComparison, LanguageMeasure
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.prose import counted
from tokenviz.views.glossary import term
from tokenviz.views.languages import wording
from tokenviz.views.markup import side_by_side
from tokenviz.views.names import name_html
from tokenviz.views.tokens import counts_note, reading_html

_WORTH_SAYING = 0.01  # of the characters lost


def factors_html(comparison: LanguageComparison, measure: LanguageMeasure) -> str:
    base = comparison.by_tokenizer[measure.tokenizer][comparison.reference]
    if math.isnan(measure.premium):
        return _lost_html(measure, base)
    both = (measure, base)
    boxes = (
        _factor(measure.characters_factor, "characters", [f"{m.characters:,}" for m in both]),
        "<i>×</i>",
        _factor(
            measure.bytes_per_character_factor,
            f"{term('byte', 'bytes')} per character",
            [f"{m.bytes / m.characters:.2f}" for m in both],
        ),
        "<i>×</i>",
        _factor(
            measure.tokens_per_byte_factor,
            "tokens per byte",
            [f"{m.tokens / m.bytes:.2f}" for m in both],
        ),
        "<i>=</i>",
        _factor(measure.premium, term("premium"), [f"{m.tokens:,}" for m in both]),
    )
    note = (
        f"Each factor is <bdi>{name_html(measure.language_name)}</bdi> divided by "
        f"<bdi>{name_html(base.language_name)}</bdi>, over {wording.extent(comparison)}. The first "
        "depends on the translation, the second on UTF-8, and only the third on the tokenizer."
    )
    factors = (
        measure.characters_factor,
        measure.bytes_per_character_factor,
        measure.tokens_per_byte_factor,
    )
    if f"{math.prod(round(factor, 2) for factor in factors):.2f}" != f"{measure.premium:.2f}":
        note += " They are multiplied before rounding."
    if measure.unknown_share >= _WORTH_SAYING:
        note += (
            f" {wording.lost_share(measure)} of the characters are lost, so the count is too low."
        )
    return f'<div class="tv-factors">{"".join(boxes)}</div><p class="tv-note">{note}</p>'


def _factor(factor: float, name: str, amounts: list[str]) -> str:
    ratio = " ÷ ".join(amounts)
    return (
        f'<div class="tv-factor"><b>{factor:.2f}</b><span>{name}</span><small>{ratio}</small></div>'
    )


def _lost_html(measure: LanguageMeasure, base: LanguageMeasure) -> str:
    lossy = measure if measure.lost else base
    looks = ""
    if measure.lost and not base.lost:
        looks = (
            f" It only seems to take {measure.apparent_premium:.2f} times the reference's tokens."
        )
    return (
        f'<p class="tv-lost-box"><b>✗ {term("lost text", "Lost text")}.</b> '
        f"{name_html(lossy.tokenizer)} loses {wording.lost_share(lossy)} of the characters of "
        f"<bdi>{name_html(lossy.language_name)}</bdi>.{looks} A model can't read lost text, so "
        "no premium is given.</p>"
    )


def passages_html(
    comparison: LanguageComparison, tokenizer: Tokenizer, language: str, index: int
) -> str:
    """The passage with this index, in the reference language and in `language`, both coloured."""
    texts, panels = comparison.texts, []
    for key in dict.fromkeys((comparison.reference, language)):
        encoding = tokenizer.encode(texts.passages[key][index], match_special_tokens=False)
        body = reading_html(encoding.text, encoding.tokens, dropped=encoding.dropped)
        counts = counted(len(encoding), "token")
        if lost := encoding.lost_characters:
            counts += f", {lost:,} of {len(encoding.text):,} characters lost"
        panels.append(
            f'<section class="tv-panel" data-group><h2 class="tv-heading">'
            f"<bdi>{name_html(texts.names[key])}</bdi>: {counts}</h2>{body}</section>"
        )
    drawn = "".join(panels)
    return side_by_side(drawn, kind="tv-passages") + counts_note(drawn)

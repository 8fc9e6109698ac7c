"""The order, colours and labels that the chart on the page and the saved figure share."""

import math
from collections.abc import Sequence
from typing import Any

from tokenviz.analysis.languages import LanguageComparison, LanguageMeasure
from tokenviz.views.languages import wording
from tokenviz.views.languages.wording import METRICS, value
from tokenviz.views.palette import ACCENT, SERIES

# The same in both themes. Dark ink passes AA up to the jump in the middle, and white ink after it.
HEAT: list[list[Any]] = [[0, "#f1f0ff"], [0.55, "#9b97ee"], [0.5501, "#6660d6"], [1, "#2b2580"]]
_DARK_FROM = 0.55
INK, LOST_INK, LOST_FILL = "#1c2024", "#7a2406", "#fcd9cb"
BLANK_FILL = "#dedfe6"  # a cell that has no premium, because the reference is lost


def bar_order(comparison: LanguageComparison, metric: str) -> list[LanguageMeasure]:
    """The only tokenizer's languages, from best to worst."""
    (tokenizer,) = comparison.by_tokenizer
    return sorted(comparison.ranked(tokenizer), key=lambda one: _badness(one, metric))


def languages_in_order(comparison: LanguageComparison) -> list[str]:
    """Fewest tokens first, over all tokenizers. Lost text counts as a tokenizer's highest count."""
    highest = {
        name: max((one.tokens for one in own.values() if not one.lost), default=1)
        for name, own in comparison.by_tokenizer.items()
    }

    def expense(language: str) -> tuple[bool, float]:
        across = comparison.across(language)
        sizes = [highest[one.tokenizer] if one.lost else one.tokens for one in across]
        return all(one.lost for one in across), sum(map(math.log, sizes))

    return sorted(comparison.texts.passages, key=expense)


def cell_heats(cells: Sequence[LanguageMeasure], metric: str) -> list[float | None]:
    """From 0 for the best cell to 1 for the worst. Ratios are on a log scale."""
    scale = float if metric == "partial_share" else math.log
    sign = 1 if METRICS[metric].more_is_worse else -1
    levels = [sign * scale(value(one, metric)) for one in cells]
    known = [level for level in levels if not math.isnan(level)] or [0]
    # At least a doubling, so that small differences don't look large.
    low, span = min(known), max(max(known) - min(known), math.log(2))
    return [None if math.isnan(level) else round((level - low) / span, 3) for level in levels]


def cell_ink(measure: LanguageMeasure, heat: float | None) -> str:
    if measure.lost:
        return LOST_INK
    return "#fff" if (heat or 0) > _DARK_FROM else INK


def cell_label(measure: LanguageMeasure, metric: str, separator: str) -> str:
    """A premium comes with its token count, because a ratio can't show that both counts are bad."""
    if measure.lost:
        return "✗ lost text"
    count = f"{separator}({measure.tokens:,})" if metric == "premium" else ""
    return wording.written(measure, metric) + count


def bar_colour(
    measure: LanguageMeasure, comparison: LanguageComparison, chosen: LanguageMeasure | None
) -> str:
    if measure.lost:
        return LOST_FILL
    if chosen and measure.language == chosen.language:
        return SERIES[1]
    return "#b9bbc6" if measure.language == comparison.reference else ACCENT


def or_zero(number: float) -> float:
    return 0 if math.isnan(number) else number


def _badness(measure: LanguageMeasure, metric: str) -> float:
    if measure.lost:
        return math.inf
    return or_zero(value(measure, metric)) * (1 if METRICS[metric].more_is_worse else -1)

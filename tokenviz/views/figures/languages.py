"""The figure of a language comparison: bars for one tokenizer, and a heat map for several."""

from collections.abc import Iterator

from tokenviz.analysis.languages import LanguageComparison, LanguageMeasure
from tokenviz.core.errors import InputError
from tokenviz.core.prose import listed
from tokenviz.views.chart_still.marks import blended
from tokenviz.views.figures.layout import END, MIDDLE, START, Box, column, row, table
from tokenviz.views.figures.sheet import BODY, GAP, SMALL, WIDTH, Figure, Sheet
from tokenviz.views.languages import appearance, wording
from tokenviz.views.languages.wording import METRICS
from tokenviz.views.palette import SERIES

_WIDEST_NAME = 330
_NARROWEST_CELL = 150


def languages_figure(
    sheet: Sheet,
    comparison: LanguageComparison,
    metric: str = "premium",
    chosen: LanguageMeasure | None = None,
) -> Figure:
    if metric not in METRICS:
        raise InputError(f"There is no metric {metric!r}. The metrics are {listed(METRICS, None)}.")
    headline = "".join(wording.headline(comparison, chosen.language if chosen else None))
    draw = _bars if len(comparison.by_tokenizer) == 1 else _heat_map
    parts = [
        sheet.sentence(headline, size=28),
        draw(sheet, comparison, metric, chosen),
        sheet.notes([" ".join(_key(comparison, metric)), *_caveats(comparison)]),
    ]
    return Figure(column(parts, GAP), headline)


def _key(comparison: LanguageComparison, metric: str) -> Iterator[str]:
    """A slide has no page around it, so the figure says what was measured."""
    source = " of the Universal Declaration of Human Rights" * comparison.texts.is_udhr
    yield f"Measured on {wording.extent(comparison)}{source}."
    if metric == "premium":
        base = comparison.reference_name
        yield f"The premium is the token count (in brackets) divided by {base}'s."
    if len(comparison.by_tokenizer) > 1:
        yield "Darker cells are worse."
    elif metric == "premium" and any(one.premium_high > 0 for one in comparison.measures):
        yield "A thin line shows a 95% bootstrap interval."


def _caveats(comparison: LanguageComparison) -> Iterator[str]:
    yield from comparison.texts.notes
    noted = {one.language_name: one.note for one in comparison.measures if one.note}
    yield from (f"† {name}: {note}" for name, note in noted.items())


def _size(comparison: LanguageComparison) -> float:
    return BODY if len(comparison.texts.passages) <= 14 else SMALL


def _name(sheet: Sheet, measure: LanguageMeasure, size: float) -> Box:
    return sheet.text(wording.language_label(measure), size).within(_WIDEST_NAME)


def _bars(
    sheet: Sheet, comparison: LanguageComparison, metric: str, chosen: LanguageMeasure | None
) -> Box:
    (tokenizer,), size = comparison.by_tokenizer, _size(comparison)
    measures = appearance.bar_order(comparison, metric)
    names = [_name(sheet, one, size) for one in measures]
    labels = [sheet.text(appearance.cell_label(one, metric, " "), size) for one in measures]
    values = [appearance.or_zero(wording.value(one, metric)) for one in measures]
    tips = [
        max(value, appearance.or_zero(one.premium_high) * (metric == "premium"))
        for one, value in zip(measures, values, strict=True)
    ]
    room = WIDTH - max(name.width for name in names) - 14
    scale = (room - max(label.width for label in labels) - 10) / (max(tips) or 1)
    rows, height = [], size * 1.15
    for one, name, label, value, tip in zip(measures, names, labels, values, tips, strict=True):
        if one.lost:  # It runs from side to side, so that it can't be read as a short bar.
            words = sheet.text(wording.lost_label(one), size, appearance.LOST_INK).padded(10, 0)
            rows.append([name, sheet.framed(words.placed(room), appearance.LOST_FILL, 4)])
            continue
        colour = appearance.bar_colour(one, comparison, chosen)
        svg = sheet.rectangle(value * scale, height, colour, 4).svg if value else ""
        if metric == "premium" and one.premium_high > one.premium_low:
            interval = sheet.rectangle((one.premium_high - one.premium_low) * scale, 2, "text")
            svg += interval.at(one.premium_low * scale, height / 2 - 1)
        rows.append([name, row([Box(tip * scale, height, svg), label], 10)])
    title = f"{METRICS[metric].title} with {tokenizer}"
    return column([sheet.heading(title), column(table(rows, [END, START], 14), 2)], 10)


def _heat_map(
    sheet: Sheet, comparison: LanguageComparison, metric: str, chosen: LanguageMeasure | None
) -> Box:
    size, columns = _size(comparison), len(comparison.by_tokenizer)
    rows = [comparison.across(language) for language in appearance.languages_in_order(comparison)]
    names = [_name(sheet, own[0], size) for own in rows]
    corner = sheet.heading(METRICS[metric].title, 200)
    names_width = max(box.width for box in (corner, *names)) + 10
    width = max((WIDTH - names_width) / columns - 4, _NARROWEST_CELL)
    heats = iter(appearance.cell_heats([one for own in rows for one in own], metric))

    def cell(measure: LanguageMeasure) -> Box:
        heat = next(heats)
        fill = appearance.LOST_FILL if measure.lost else appearance.BLANK_FILL
        if heat is not None:
            fill = "#" + bytes(blended(appearance.HEAT, heat)).hex()
        written = "lost text" if measure.lost else appearance.cell_label(measure, metric, " ")
        text = sheet.text(written, size, appearance.cell_ink(measure, heat)).within(width - 12)
        edge = SERIES[1] if chosen and measure[:2] == chosen[:2] else ""
        return sheet.framed(text.placed(width, size * 1.45, MIDDLE), fill, 4, edge)

    def heading(tokenizer: str) -> Box:
        name = sheet.sentence(tokenizer, width - 8, size, style="bold")
        return name.placed(width, across=MIDDLE)

    def line(name: Box, cells: list[Box], down: float = MIDDLE) -> Box:
        return row([name.padded(5, 0).placed(names_width, across=END), *cells], 4, down)

    top = line(corner, list(map(heading, comparison.by_tokenizer)), END)
    lines = [line(name, list(map(cell, own))) for name, own in zip(names, rows, strict=True)]
    return column([top, *lines], 3)

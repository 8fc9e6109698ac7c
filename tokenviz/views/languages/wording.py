"""What a comparison of languages says, as plain text for a page, a chart or a terminal."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from tokenviz.analysis.languages import LOST_SHARE, LanguageComparison, LanguageMeasure
from tokenviz.analysis.languages.cost import Cost
from tokenviz.analysis.languages.counts import RESAMPLES
from tokenviz.core.prose import counted, listed, percent
from tokenviz.corpora import udhr

NOTHING = "–"
GINI = (
    "The Gini coefficient says how unequally a tokenizer treats these languages. It is 0 if they "
    "all need the same number of tokens, and near 1 if one needs far more than all the others. "
    "Languages with lost text are left out of it."
)


class Metric(NamedTuple):
    title: str
    style: str
    more_is_worse: bool = True


# By column of the table.
METRICS = {
    "premium": Metric("Premium", "{:.2f}×"),
    "tokens": Metric("Tokens", "{:,.0f}"),
    "characters_per_token": Metric("Characters per token", "{:.2f}", more_is_worse=False),
    "bytes_per_token": Metric("Bytes per token", "{:.2f}", more_is_worse=False),
    "partial_share": Metric("Partial-character tokens", "{:.0%}"),
}


def value(measure: LanguageMeasure, metric: str) -> float:
    return math.nan if measure.lost else float(getattr(measure, metric))


def written(measure: LanguageMeasure, metric: str) -> str:
    number = value(measure, metric)
    return NOTHING if math.isnan(number) else METRICS[metric].style.format(number)


def interval(measure: LanguageMeasure) -> str:
    if math.isnan(measure.premium_low):
        return NOTHING
    return f"{measure.premium_low:.2f}–{measure.premium_high:.2f}"


def lost_label(measure: LanguageMeasure) -> str:
    return f"lost text ({lost_share(measure)})"


def lost_share(measure: LanguageMeasure) -> str:
    return percent(measure.unknown_share) if measure.unknown_share else "none"


def language_label(measure: LanguageMeasure) -> str:
    return measure.language_name + (" †" if measure.note else "")


def gini_label(comparison: LanguageComparison, tokenizer: str) -> str:
    own = comparison.ranked(tokenizer)
    figure = NOTHING if math.isnan(own[0].gini) else f"{own[0].gini:.2f}"
    lost = sum(one.lost for one in own)
    return f"Gini {figure}" + (f", {lost} lost" if lost else "")


def bill(cost: Cost) -> str:
    if math.isnan(amount := cost.daily_bill):
        return NOTHING
    return f"{amount:.2g}" if 0 < amount < 0.01 else f"{amount:,.2f}"


def fit(cost: Cost) -> str:
    if math.isnan(documents := cost.documents_in_context):
        return NOTHING
    if documents >= 1:
        copies = math.floor(documents * 10) / 10
        return "all" if copies == 1 else f"all, {copies:,.1f} times over"
    # Rounded down, so that a document that doesn't fit never reads as 100%.
    return f"{math.floor(documents * 100)}%" if documents >= 0.01 else "under 1%"


def extent(comparison: LanguageComparison) -> str:
    """How much was measured, such as "28 articles"."""
    size = len(comparison.texts.numbers)
    return counted(size, comparison.texts.unit)


def headline(comparison: LanguageComparison, language: str | None = None) -> list[str]:
    """The most expensive language, and the premiums of `language`. Stress every second part."""
    if len(comparison.texts.passages) == 1:
        base = comparison.reference_name
        return [f"There is only {base} here. Add a language to compare it with."]
    if language is None or language == comparison.reference:
        language = comparison.highlight.language
    first, *rest = _premiums(comparison, language)
    return [f"{_most_expensive(comparison)} {first}".lstrip(), *rest]


def _most_expensive(comparison: LanguageComparison) -> str:
    worst = comparison.highlight
    if math.isnan(worst.premium):
        return ""  # the sentence about the premiums says why there are none
    name = worst.language_name
    if worst.premium <= 1:
        name = f"{comparison.reference_name}, the reference,"
    measured = [one for one in comparison.measures if not one.lost]
    marked = [one for one in measured if one.note and one.language != worst.language]
    measured = [one for one in measured if one not in marked]
    counts = [one.tokens for one in measured if one.tokenizer == worst.tokenizer]
    rank = "the" if counts.count(max(counts)) == 1 else "tied for"
    sentence = f"{name} is {rank} most expensive language here"
    if any(one.tokens > _count(comparison, one.tokenizer, worst) for one in measured):
        sentence += f" with {worst.tokenizer}"
    if lost := [one.language_name for one in comparison.ranked(worst.tokenizer) if one.lost]:
        sentence += f", not counting {listed(lost)}, whose text is lost"
    if any(one.tokens >= _count(comparison, one.tokenizer, worst) for one in marked):
        sentence += ", apart from the translations marked †"
    return sentence + "."


def _count(comparison: LanguageComparison, tokenizer: str, worst: LanguageMeasure) -> int:
    """This tokenizer's count for the language that is called the most expensive."""
    language = worst.language if worst.premium > 1 else comparison.reference
    return comparison.by_tokenizer[tokenizer][language].tokens


def _premiums(comparison: LanguageComparison, language: str) -> list[str]:
    across, base = comparison.across(language), comparison.reference_name
    name = across[0].language_name
    known = sorted((one for one in across if not math.isnan(one.premium)), key=lambda m: m.premium)
    losers = [one.tokenizer for one in across if one.lost]
    if not known:
        gone, who = (name, losers) if losers else (base, [one.tokenizer for one in across])
        return [
            f"With {listed(who, most=None)}, {gone} is ",
            "lost text",
            f", so {name} can't be compared with {base}.",
        ]
    least, most = known[0], known[-1]
    parts = ["The same text takes ", f"{most.premium:.2f} times"]
    parts.append(f" as many tokens in {name} as in {base} with {most.tokenizer}")
    if least is not most:
        parts[-1] += ", and "
        parts += [f"{least.premium:.2f} times", f" with {least.tokenizer}"]
    parts[-1] += f"; with {listed(losers, most=None)} it is lost text." if losers else "."
    if most.note:
        parts[-1] += " This translation exaggerates the difference: see the note marked †."
    return parts


def notes(comparison: LanguageComparison) -> Iterator[str]:
    """What the user needs to know about the figures, apart from `texts.notes`."""
    for tokenizer, own in comparison.by_tokenizer.items():
        if own[comparison.reference].lost:
            yield (
                f"{tokenizer} loses {comparison.reference_name}, the reference, so it has no "
                "premiums. Choose another reference language."
            )
    if any(one.lost for one in comparison.measures):
        yield (
            f"“Lost text” means that over {LOST_SHARE:.0%} of the characters became the unknown "
            "token or were dropped. Such text only looks cheap, so it gets no rank and no cost."
        )
    texts = comparison.texts
    for note in dict.fromkeys(texts.language_notes.values()):
        names = [texts.names[key] for key, own in texts.language_notes.items() if own == note]
        yield f"† {listed(names, most=None)}: {note}"
    if texts.is_udhr:
        yield udhr.CREDIT


def statistics_notes(comparison: LanguageComparison) -> Iterator[str]:
    """What the statistics in the full table mean."""
    if len(comparison.texts.numbers) > 1:
        yield (
            f"Each premium has a 95% bootstrap interval: the {extent(comparison)} were resampled "
            f"at random {RESAMPLES:,} times, and 95% of the resulting premiums fell inside it."
        )
    yield GINI

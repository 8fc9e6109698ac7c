"""A mix of languages: each one's token count on held-out text, and which ones a merge helped."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tokenviz.api.run import Run
from tokenviz.core.prose import Sentence, say
from tokenviz.training.follow import language_savings, token_counts
from tokenviz.training.trace import Language
from tokenviz.views.replay.series import Series, series
from tokenviz.views.replay.wire import Phrasebook

_MOST_LOST = 0.1  # of a text's characters; if more is lost, a low token count means nothing
_ABOUT_STRIPS = say(
    "The strip under a bar has a line for each merge that shortens that language's text, placed as "
    "on the slider."
)


class LanguageBar(NamedTuple):
    """One language at every step."""

    name: str
    tokens: Series
    premium: Series | None  # over the first language, in hundredths
    lost: bool


class LanguageChart(NamedTuple):
    """What the player and the figures draw."""

    title: Sentence
    bars: list[LanguageBar]


def language_chart(run: Run) -> LanguageChart | None:
    languages = [language for language in run.languages if language.held_out]
    if not languages:
        return None
    counts = [_held_out_tokens(run, language) for language in languages]
    lost = [_loses_text(run, language) for language in languages]
    bars = []
    for language, tokens, is_lost in zip(languages, counts, lost, strict=True):
        hundredths = (round(100 * n / max(of, 1)) for n, of in zip(tokens, counts[0], strict=True))
        premium = None if is_lost or lost[0] else series(enumerate(hundredths))
        bars.append(LanguageBar(language.name, series(enumerate(tokens)), premium, is_lost))
    title = say("[[Held-out|held-out]] tokens, and [[premium]] over {}", languages[0].name)
    if run.start.replayed:  # its own training text is unknown, so nothing is known to be held out
        title = say("Tokens for the same text, and [[premium]] over {}", languages[0].name)
    return LanguageChart(title, bars)


def steps_waited(bar: LanguageBar) -> int | None:
    """How long a language waits until its text is a tenth shorter than at the start."""
    steps, counts = bar.tokens
    shorter = (at for at, count in zip(steps, counts, strict=True) if 10 * count <= 9 * counts[0])
    return next(shorter, None)


def languages_data(run: Run, book: Phrasebook) -> dict[str, Any] | None:
    """The chart for the player, which also says which languages each merge served."""
    if not (chart := language_chart(run)):
        return None
    row_of = {bar.name: i for i, bar in enumerate(chart.bars)}
    if run.start.replayed:
        return _waits(chart, book)
    served = {
        step: [[row_of[name] for name in saved if name in row_of], book.pack(_served(saved))]
        for step, saved in sorted(language_savings(run).items())
    }
    rows = [bar._asdict() for bar in chart.bars]
    return {"title": book.pack(chart.title), "rows": rows, "served": served}


def _waits(chart: LanguageChart, book: Phrasebook) -> dict[str, Any]:
    """A real tokenizer's merges serve a language when they shorten the text that its bar counts."""
    rows, note = [], book.pack(_ABOUT_STRIPS)
    served: dict[int, tuple[list[int], list[Any]]] = {}
    for row, bar in enumerate(chart.bars):
        step = steps_waited(bar)
        wait = say("10% shorter at step {}", step) if step else say("not 10% shorter by the end")
        rows.append(bar._asdict() | {"wait": book.pack(wait)})
        for step in bar.tokens[0][1:]:
            served.setdefault(step, ([], note))[0].append(row)
    return {"title": book.pack(chart.title), "rows": rows, "served": served, "note": note}


def _held_out_tokens(run: Run, language: Language) -> list[int]:
    """The count at each step. Each passage is encoded alone, as on the Languages page."""
    return token_counts(run, *language.held_out.split("\n"))


def _loses_text(run: Run, language: Language) -> bool:
    if run.start.tokenizer is None and (run.options.base == "bytes" or run.options.byte_fallback):
        return False
    lost = run.tokenizer.encode(language.held_out).lost_characters
    return lost > _MOST_LOST * len(language.held_out)


def _served(saved: Mapping[str, int]) -> Sentence:
    name = max(saved, key=saved.__getitem__)
    if len(saved) == 1:
        return say("In the training text, this merge applies only to {}.", name)
    return say(
        "In the training text, this merge applies to {} languages. {} has {} of its {} uses.",
        *(len(saved), name, saved[name], sum(saved.values())),
    )

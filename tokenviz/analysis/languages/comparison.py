"""Measure each tokenizer on each language, against a reference language."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tokenviz.analysis.languages.counts import Counts, counts
from tokenviz.analysis.languages.texts import Texts, unseen
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.labels import with_controls_marked

if TYPE_CHECKING:
    import pandas as pd

LOST_SHARE = 0.10  # if a larger share of the characters is lost, the token count means nothing


class LanguageMeasure(NamedTuple):
    """One tokenizer on one language. If the text is lost, figures that would mislead are NaN."""

    tokenizer: str
    language: str
    language_name: str
    tokens: int
    premium: float
    premium_low: float  # the ends of the 95% bootstrap interval
    premium_high: float
    unknown_share: float  # of the characters
    lost: bool
    apparent_premium: float  # the ratio of the token counts, even if text was lost
    characters: int
    bytes: int
    characters_per_token: float
    bytes_per_token: float
    partial_share: float  # of the tokens: those that hold only part of some character
    # Each is this language's figure over the reference's, and the three multiply to the premium.
    characters_factor: float
    bytes_per_character_factor: float
    tokens_per_byte_factor: float
    gini: float  # the tokenizer's Gini coefficient, over the languages that aren't lost
    note: str


@dataclass(frozen=True, eq=False)
class LanguageComparison:
    texts: Texts
    reference: str
    by_tokenizer: Mapping[str, Mapping[str, LanguageMeasure]]  # then by language

    @cached_property
    def measures(self) -> list[LanguageMeasure]:
        return [one for own in self.by_tokenizer.values() for one in own.values()]

    @property
    def reference_name(self) -> str:
        return self.texts.names[self.reference]

    def across(self, language: str) -> list[LanguageMeasure]:
        """One language, with each tokenizer."""
        return [own[language] for own in self.by_tokenizer.values()]

    def ranked(self, tokenizer: str) -> list[LanguageMeasure]:
        """Fewest tokens first. Lost text has no rank, and comes after all the rest."""
        own = self.by_tokenizer[tokenizer].values()
        return sorted(own, key=lambda one: math.inf if one.lost else one.tokens)

    @cached_property
    def highlight(self) -> LanguageMeasure:
        """The highest premium, apart from the reference's and those known to be too high."""

        def interest(one: LanguageMeasure) -> tuple[bool, bool, bool, float]:
            is_known = not math.isnan(one.premium)
            premium = one.premium if is_known else 0
            return one.language != self.reference, is_known, not one.note, premium

        return max(self.measures, key=interest)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each tokenizer and language."""
        import pandas as pd

        frame = pd.DataFrame(self.measures)
        for column in ("tokenizer", "language", "language_name", "note"):
            frame[column] = frame[column].map(with_controls_marked)
        frame.attrs = {"reference": self.reference, "notes": list(self.texts.notes)}
        return frame


def compare(
    tokenizers: Mapping[str, Tokenizer], texts: Texts, reference: str | None = None
) -> LanguageComparison:
    texts = unseen(texts, tokenizers)
    base = texts.language(reference)
    measured = {name: _measure(name, one, texts, base) for name, one in tokenizers.items()}
    return LanguageComparison(texts, base, measured)


def gini(amounts: Sequence[float]) -> float:
    """Half the mean difference between two amounts, divided by the mean amount.

    >>> gini([1, 3])
    0.25
    """
    if len(amounts) < 2:
        return math.nan
    gaps = np.abs(np.subtract.outer(amounts, amounts))
    return float(gaps.mean() / 2 / np.mean(amounts))


def _measure(
    name: str, tokenizer: Tokenizer, texts: Texts, reference: str
) -> dict[str, LanguageMeasure]:
    counted = {language: counts(tokenizer, texts, language) for language in texts.passages}
    base = counted[reference]
    inequality = gini([own.tokens for own in counted.values() if not _is_lost(own)])
    intervals = _intervals(list(counted.values()), base)
    measures = {}
    for (language, own), (low, high) in zip(counted.items(), intervals, strict=True):
        tokens = math.nan if _is_lost(own) else own.tokens
        premium = math.nan if _is_lost(base) else tokens / base.tokens
        has_interval = len(texts.numbers) > 1 and not math.isnan(premium)
        measures[language] = LanguageMeasure(
            tokenizer=name,
            language=language,
            language_name=texts.names[language],
            tokens=own.tokens,
            premium=premium,
            premium_low=low if has_interval else math.nan,
            premium_high=high if has_interval else math.nan,
            unknown_share=_lost_share(own),
            lost=_is_lost(own),
            apparent_premium=own.tokens / base.tokens if base.tokens else math.nan,
            characters=own.characters,
            bytes=own.bytes,
            characters_per_token=own.characters / tokens,
            bytes_per_token=own.bytes / tokens,
            partial_share=own.partial_tokens / tokens,
            characters_factor=own.characters / base.characters,
            bytes_per_character_factor=own.bytes * base.characters / (own.characters * base.bytes),
            tokens_per_byte_factor=premium * base.bytes / own.bytes,
            gini=inequality,
            note=texts.language_notes.get(language, ""),
        )
    return measures


def _is_lost(own: Counts) -> bool:
    return _lost_share(own) > LOST_SHARE


def _lost_share(own: Counts) -> float:
    return own.lost_characters / own.characters if own.tokens else 1.0


def _intervals(counted: Sequence[Counts], base: Counts) -> list[list[float]]:
    usable = base.resampled > 0  # a resampling may draw only empty passages
    if not usable.any():
        return [[math.nan, math.nan]] * len(counted)
    premiums = np.array([own.resampled[usable] for own in counted]) / base.resampled[usable]
    intervals: list[list[float]] = np.percentile(premiums, [2.5, 97.5], axis=1).T.tolist()
    return intervals

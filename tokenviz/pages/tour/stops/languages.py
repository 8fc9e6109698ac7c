"""Two stops: the language tax, and the training that reduces it."""

from collections.abc import Mapping
from html import escape

from tokenviz.analysis.languages import LanguageComparison, LanguageMeasure, compare
from tokenviz.analysis.languages.texts import udhr_texts
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.corpora import demos, udhr
from tokenviz.pages.shared import mix_tokenizers
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.tokenizers import STORIES
from tokenviz.pages.tour.stops.cast import Cast, name_of
from tokenviz.pages.tour.stops.slide import Notes, Slide, card, cards, labelled_bar, link
from tokenviz.views.glossary import term
from tokenviz.views.languages import STYLES, passages_html, wording

_LANGUAGES = list(demos.EQUAL)
_CREDIT = f'<p class="tv-note">{escape(udhr.CREDIT)}</p>'


def tax(word: str, cast: Cast) -> Slide:
    if cast.bpe in STORIES:  # that one was trained on English alone
        tokenizer = mix_tokenizers.training("mix-english").run.tokenizer
        key, name = "mix-english", "a BPE trained mostly on English"
    else:
        tokenizer = cast.tokenizer(cast.bpe)
        key, name = cast.bpe, name_of(cast.bpe)
    comparison = _compare(tokenizer)
    worst, english = comparison.highlight, comparison.texts.passages[comparison.reference]
    index = min(range(len(english)), key=lambda at: len(english[at]))
    ranked = comparison.ranked(worst.tokenizer)
    rows = (
        _row(one, one.premium / worst.premium, f"{one.premium:.2f}×", one is worst)
        for one in ranked
    )
    view = cards(
        card(
            f"Tokens for the same {wording.extent(comparison)}, relative to English", _bars(*rows)
        ),
        f"<div>{passages_html(comparison, tokenizer, worst.language, index)}</div>",
    )
    language = escape(worst.language_name)
    sentence = (
        f"With {escape(name)}, the same text takes <b>{worst.premium:.2f} "
        f"times</b> as many tokens in {language} as in English."
    )
    notes = Notes(
        "Prices and context windows are counted in tokens. So for the same content, some people "
        "pay several times as much, and much less of their text fits in the context window.",
        f"Isn't {language} just longer?",
        f"It takes {worst.characters_factor:.2f} times the characters. UTF-8 needs "
        f"{worst.bytes_per_character_factor:.2f} times the bytes per character, and this tokenizer "
        f"{worst.tokens_per_byte_factor:.2f} times the tokens per byte. Before rounding, the "
        f"three multiply to {worst.premium:.2f}. Only the third depends on training.",
    )
    article = comparison.texts.numbers[index]
    opened = link(
        "languages",
        languages=_LANGUAGES,
        focus=worst.language,
        article=article,
        tokenizers=[key],
        metric="premium",
    )
    headline = "The same meaning costs more in other languages"
    return Slide(headline, view + _CREDIT, sentence, notes, opened, STYLES)


def cure(word: str, cast: Cast) -> Slide:
    heavy, equal, parity = map(_measures, mix_tokenizers.TITLES)
    order = sorted(heavy, key=lambda language: heavy[language].tokens)
    longest = max(one.tokens for own in (heavy, equal, parity) for one in own.values())

    def bars(own: Mapping[str, LanguageMeasure]) -> str:
        worst = None if own is parity else _worst(own)
        rows = (
            _row(one, one.tokens / longest, f"{one.premium:.2f}×", one is worst)
            for one in map(own.__getitem__, order)
        )
        return _bars(*rows)

    view = cards(
        card(f"Train on {mix_tokenizers.english_share():.0%} English", bars(heavy)),
        card("Weight every language equally", bars(equal)),
        card("Parity: merge for the worst-off language", bars(parity), chosen=True),
    ) + (
        f'<p class="tv-note">Three BPE tokenizers of {demos.MERGES} merges each, trained here. '
        f"The bars show tokens on {term('held-out')} articles, all on one scale. The figures "
        "are relative to English.</p>"
    )
    sentence = (
        f"With the same number of merges, {term('parity', 'parity-aware BPE')} brings the highest "
        f"{term('premium')} from {_worst(heavy).premium:.2f} down to "
        f"<b>{_worst(parity).premium:.2f} times</b> English."
    )
    before, after = (sum(one.tokens for one in own.values()) for own in (heavy, parity))
    notes = Notes(
        "Prices and context windows are counted in tokens, so on the left some people pay several "
        "times as much for the same text. BPE merges whatever is frequent, so balancing the mix "
        "helps. Parity-aware BPE gives each merge to the language that now needs the most tokens. "
        "To close: we changed only which pair is merged, and that decided who pays.",
        "What does English pay for that?",
        f"English goes from {heavy['eng'].tokens:,} tokens to {parity['eng'].tokens:,}, which is "
        f"part of why the ratios fall. All {len(heavy)} languages together go from {before:,} to "
        f"{after:,}. A model already trained can't benefit, because it needs its own tokenizer.",
    )
    opened = link("languages", tokenizers=list(mix_tokenizers.TITLES), metric="premium")
    headline = "Other languages pay more, and training can close the gap"
    return Slide(headline, view, sentence, notes, opened)


def _compare(tokenizer: Tokenizer) -> LanguageComparison:
    return compare({"shown": tokenizer}, udhr_texts(_LANGUAGES))


def _measures(key: str) -> Mapping[str, LanguageMeasure]:
    tokenizer = mix_tokenizers.training(key).run.tokenizer
    return cached(("tour measures", key), lambda: _compare(tokenizer).by_tokenizer["shown"])


def _worst(measures: Mapping[str, LanguageMeasure]) -> LanguageMeasure:
    return max(measures.values(), key=lambda one: one.tokens)


def _row(measure: LanguageMeasure, share: float, figure: str, is_worst: bool) -> str:
    tone = "quiet" if measure.language == "eng" else "warm" if is_worst else ""
    return f"<span>{escape(measure.language_name)}</span>{labelled_bar(share, figure, tone)}"


def _bars(*rows: str) -> str:
    return f'<div class="tvt-bars">{"".join(rows)}</div>'

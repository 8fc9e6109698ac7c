"""A survey of a corpus: a card for each tokenizer, with its total and its most costly words."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from tokenviz.analysis.vocabulary.survey import TokenizerSurvey, WordCost
from tokenviz.core.prose import counted, listed, shortened
from tokenviz.views.assets import fragment
from tokenviz.views.markup import bar, note, running_text, sentence, side_by_side, table_html
from tokenviz.views.names import name_html
from tokenviz.views.tokens import chip, label_html
from tokenviz.views.vocabulary import STYLES

if TYPE_CHECKING:
    from tokenviz.analysis.vocabulary.survey_table import SurveyTable

MOST_WORDS = 15  # in each card
_MOST_PIECES = 8  # a word with more tokens is shown whole, with their number
_LONGEST_NAME = 20  # characters
_WHITESPACE = {" ": "space", "\n": "line break", "\t": "tab", "\r": "carriage return"}


def notebook_html(table: "SurveyTable") -> str:
    return fragment(survey_html(table.surveys), *STYLES)


def survey_html(surveys: Mapping[str, TokenizerSurvey], *, clickable: bool = False) -> str:
    """With `clickable`, a click on a word reports its card as `owner` and its index as `row`."""
    most = max(one.tokens for one in surveys.values()) or 1
    cards = (
        _card(owner, name, one, most, clickable)
        for owner, (name, one) in enumerate(surveys.items())
    )
    hint = " Click a word to ask why." if clickable else ""
    return (
        sentence(_headline(surveys) + hint)
        + side_by_side(*cards, kind="tv-surveys")
        + note(
            "A word's extra tokens are its tokens beyond the first, added up over the corpus. A "
            "word that is split into 3 tokens and occurs 10 times costs 20 extra tokens. A run of "
            "punctuation or of whitespace is listed like a word. Each word is shown with its most "
            "common split."
        )
    )


def _headline(surveys: Mapping[str, TokenizerSurvey]) -> str:
    """A tokenizer that loses text may need few tokens, so it is never named as the best."""
    whole = {name: one for name, one in surveys.items() if not one.losses}
    candidates = whole or surveys
    fewest = min(one.tokens for one in candidates.values())
    names = [name for name, one in candidates.items() if one.tokens == fewest]
    best, shown = surveys[names[0]], running_text(names[0], 80)
    winners = listed((running_text(name, 80) for name in names), most=None)
    tokens = f"<b>{counted(best.tokens, 'token')}</b>"
    if not whole:
        said = f"{shown} encodes this corpus in {tokens}, but loses {' and '.join(best.losses)}."
    elif len(surveys) == 1:
        said = f"{shown} encodes this corpus in {tokens}."
    elif len(whole) == len(surveys):
        said = f"The shortest encoding of this corpus is {tokens}, by {winners}."
    else:
        said = f"The shortest encoding that loses no text is {tokens}, by {winners}."
    if best.extra_tokens:
        worst = best.rows[0]
        whom = "it" if len(names) == 1 else shown
        said += (
            f" The word that costs {whom} most is {_name(worst.word)}, with "
            f"<b>{counted(worst.extra_tokens, 'extra token')}</b>."
        )
    return said


def _card(owner: int, name: str, one: TokenizerSurvey, most: int, clickable: bool) -> str:
    costly = [row for row in one.rows[:MOST_WORDS] if row.extra_tokens]
    rows = [
        (_word(index, row, clickable), f"{row.occurrences:,}", f"<b>{row.extra_tokens:,}</b>")
        for index, row in enumerate(costly)
    ]
    label = f"The most costly words for {name_html(name)}"
    table = table_html(["Word", "Count", "Extra tokens"], rows, label)
    per_word, per_character = one.tokens / one.words, one.tokens / one.characters
    remarks = f"{per_word:.2f} tokens per word, {per_character:.2f} per character."
    if one.losses:
        lost = " and ".join(one.losses)
        remarks += f' <span class="tv-bad">It loses {lost}, which saves tokens.</span>'
    return (
        f'<section class="tv-panel" data-owner="{owner}">'
        f'<h2 class="tv-heading">{running_text(name, 80)}</h2>'
        f'<p class="tv-rate"><b>{one.tokens:,}</b> tokens</p>'
        + bar(one.tokens / most)
        + note(remarks)
        + (table if rows else note("No word is split into more than one token."))
        + "</section>"
    )


def _word(index: int, row: WordCost, clickable: bool) -> str:
    pieces = row.split
    if len(pieces) > _MOST_PIECES or row.word.isspace():
        shown = f"{_name(row.word)} <small>({counted(len(pieces), 'token')})</small>"
    else:
        shown = " ".join(chip(shortened(piece)) for piece in pieces)
        # Chips that show bytes, or a normalized form, don't spell out the word.
        spelled = b"".join(piece.data for piece in pieces).strip()
        if spelled != row.word.encode() or any(piece.is_partial for piece in pieces):
            shown = f"{_name(row.word)} {shown}"
    if not clickable:
        return f'<span class="tv-word">{shown}</span>'
    return f'<button type="button" class="tv-word" data-click data-row="{index}">{shown}</button>'


def _name(word: str) -> str:
    """Whitespace is described, because a row of marks is hard to count."""
    if set(word) <= _WHITESPACE.keys():
        parts = (counted(times, _WHITESPACE[one]) for one, times in Counter(word).items())
        return f'<span class="tv-word-name">{" + ".join(parts)}</span>'
    cut = "…" if len(word) > _LONGEST_NAME else ""
    return f'<span class="tv-word-name tv-label">{label_html(word[:_LONGEST_NAME])}{cut}</span>'

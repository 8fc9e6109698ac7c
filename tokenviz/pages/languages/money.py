"""The daily cost and the share of the context, from numbers that the user types."""

import re
from collections.abc import Iterator

from tokenviz.analysis.languages import LanguageComparison, LanguageMeasure
from tokenviz.analysis.languages.cost import LARGEST, Usage
from tokenviz.core.errors import InputError
from tokenviz.pages.languages.state import LanguagesState
from tokenviz.pages.shared.blocks import Block, Download, Row, View
from tokenviz.pages.shared.controls import Text
from tokenviz.views import languages as views

_PRICE, _VOLUME, _CONTEXT = (
    "Price per million tokens",
    "Documents per day",
    "Context size, in tokens",
)
_DECIMAL = re.compile(r"([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,3})?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([,. '\u00a0\u202f])[0-9]{3}(\1[0-9]{3})*")


def section(
    state: LanguagesState, comparison: LanguageComparison, chosen: LanguageMeasure
) -> Iterator[Block]:
    # Text boxes, because a browser's number box drops the comma of "2,5" and gives 25.
    about = {
        "price": (_PRICE, "The default of 1 is a placeholder. Enter your provider's price."),
        "volume": (_VOLUME, "One document is the whole text that is measured above."),
        "context": (_CONTEXT, "The largest number of tokens that the model can read at once."),
    }
    yield Row(
        [
            Text(key, label, getattr(state, key), live=False, help=text, width=220)
            for key, (label, text) in about.items()
        ]
    )
    yield View("costs", views.costs_html(comparison, chosen, _usage(state)), views.STYLES)


def table_download(state: LanguagesState, comparison: LanguageComparison) -> Iterator[Block]:
    usage = _usage(state)
    yield Download("The table as CSV", "languages.csv", lambda: views.csv_file(comparison, usage))


def _usage(state: LanguagesState) -> Usage:
    return Usage(
        read_price(state.price),
        read_count(state.volume, _VOLUME, least=0),
        read_count(state.context, _CONTEXT, least=1),
    )


def read_price(typed: str) -> float:
    """A number with a decimal point or a decimal comma.

    >>> read_price("2,5"), read_price("0,125"), read_price("1.250")
    (2.5, 0.125, 1.25)
    """
    text = typed.strip()
    if _THOUSANDS.fullmatch(text) and text.count(",") == 1:
        raise InputError(
            f"{_PRICE}: “{text}” could mean {text.replace(',', '')} or {text.replace(',', '.')}. "
            "Type one of those."
        )
    if not _DECIMAL.fullmatch(text) or (price := float(text.replace(",", "."))) > LARGEST:
        raise InputError(f"{_PRICE}: “{text:.30}” isn't a price. Type a number, such as 2.5.")
    return price


def read_count(typed: str, label: str, least: int) -> int:
    """A whole number, whose thousands may be marked in any of the usual ways.

    >>> [read_count(text, "Count", least=0) for text in ("10,000", "10.000", "10 000")]
    [10000, 10000, 10000]
    """
    text = typed.strip()
    digits = re.sub(r"\D", "", text) if _THOUSANDS.fullmatch(text) else text
    if not re.fullmatch(r"[0-9]{1,13}", digits) or not least <= int(digits) <= LARGEST:
        raise InputError(f"{label}: “{text:.30}” isn't a whole number from {least} to {LARGEST:,}.")
    return int(digits)

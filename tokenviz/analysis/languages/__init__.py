"""The token tax: how many more tokens the same content needs in one language than in another."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from tokenviz.analysis.languages.comparison import (
    LOST_SHARE,
    LanguageComparison,
    LanguageMeasure,
    compare,
    gini,
)
from tokenviz.analysis.languages.texts import Texts, own_texts, udhr_texts
from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.core.errors import InputError
from tokenviz.corpora import udhr
from tokenviz.files.text import check_text, checked_texts
from tokenviz.formats.objects import is_foreign

if TYPE_CHECKING:
    from tokenviz.analysis.languages.table import LanguageTable

__all__ = [
    "LOST_SHARE",
    "LanguageComparison",
    "LanguageMeasure",
    "choose_texts",
    "compare",
    "compare_languages",
    "gini",
]


def compare_languages(
    tokenizers: Mapping[str, Tokenizer] | Tokenizer,
    texts: Mapping[str, str | Sequence[str]] | None = None,
    reference: str | None = None,
    *,
    languages: Sequence[str] | None = None,
) -> "LanguageTable":
    """Count each tokenizer's tokens for the same content in each language.

    `texts` holds a list of passages for each language. Passages with the same index must be
    translations of each other. By default the text is the Universal Declaration of Human Rights.
    `languages` chooses some languages, by key, name or ISO 639 code. Premiums are measured against
    `reference`, which is English by default, or the first language if there is no English.
    """
    from tokenviz.analysis.languages.table import table_of

    if isinstance(tokenizers, Tokenizer) or is_foreign(tokenizers):
        only = as_tokenizer(tokenizers)
        tokenizers = {only.name or "tokenizer": only}
    if not isinstance(tokenizers, Mapping) or not tokenizers:
        raise InputError('Give tokenizers by name, such as {"gpt2": tv.load("gpt2")}.')
    for name, tokenizer in tokenizers.items():
        check_text(name, "A tokenizer's name")
        if not isinstance(tokenizer, Tokenizer) and not is_foreign(tokenizer):
            raise InputError(
                f"{name!r} is a {type(tokenizer).__name__}, not a Tokenizer; use tv.load(name), or "
                "a run's .tokenizer."
            )
    tokenizers = {name: as_tokenizer(one) for name, one in tokenizers.items()}
    chosen = choose_texts(None if texts is None else own_texts(texts), languages, reference)
    return table_of(compare(tokenizers, chosen, reference), tokenizers)


def choose_texts(
    own: Texts | None, languages: Iterable[str] | None, reference: str | None
) -> Texts:
    """These languages and the reference, from the user's own text or else from the UDHR."""
    wanted = [] if languages is None else checked_texts(languages, "Each language")
    if reference is not None:
        check_text(reference, "The reference language")
    if own is None:
        listed = udhr_texts(wanted or udhr.DEFAULT_LANGUAGES).passages
        (base,) = udhr_texts([reference or "eng"]).passages
        return udhr_texts(listed if base in listed else [base, *listed])
    if not wanted:
        return own
    keys = [own.language(one) for one in (reference, *wanted)]
    return own_texts({key: own.passages[key] for key in keys}, own.notes)

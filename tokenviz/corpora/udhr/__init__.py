"""The Universal Declaration of Human Rights: the same articles in hundreds of languages."""

from tokenviz.corpora.udhr.collection import (
    ARTICLE_NUMBERS,
    CREDIT,
    DEFAULT_LANGUAGES,
    Translation,
    articles,
    key_for,
    language_name,
    language_names,
    search,
    split_articles,
    translation,
    translations,
)

__all__ = [
    "ARTICLE_NUMBERS",
    "CREDIT",
    "DEFAULT_LANGUAGES",
    "Translation",
    "articles",
    "key_for",
    "language_name",
    "language_names",
    "search",
    "split_articles",
    "translation",
    "translations",
]

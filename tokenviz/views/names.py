"""Names that come from a user's file, such as those of a tokenizer or a language."""

from html import escape

import regex

from tokenviz.core.labels import mark_for

_CONTROL = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufffe\uffff]")


def marked(text: str) -> str:
    r"""Plain text, with a mark for each character that could hide or reorder the text around it.

    >>> marked("my\x1b file")
    'my⟨U+001B⟩ file'
    """
    return _CONTROL.sub(lambda found: mark_for(found[0]), text)


def name_html(text: str) -> str:
    """A name, or a sentence that holds one. It has no tags, so it also suits an attribute."""
    return escape(marked(text))

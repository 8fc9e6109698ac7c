"""A click on a token, anywhere, opens Why on the word around it."""

import regex

from tokenviz.app import picker
from tokenviz.app.settings import Setting
from tokenviz.app.shell import go_to

# What Why is asked about. It is apart from the reader's text, which a click must not replace.
WORD = Setting[str]("word", str)

_REACH = 40  # characters to look each way for the word's edges


def ask_why(tokenizer_key: str, text: str, start: int, end: int) -> None:
    before, token = text[max(start - _REACH, 0) : start], text[start:end]
    opening = "" if token[:1].isspace() else regex.findall(r"(?r) ?\S*\Z", before)[0]
    closing = (
        ""
        if token[-1:].isspace() and token != " "
        else regex.findall(r"\S*", text[end : end + _REACH])[0]
    )
    WORD.set(opening + token + closing)
    picker.choose(tokenizer_key)
    go_to("why")

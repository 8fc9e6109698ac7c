"""One file that a user brought, and the input that every reader is given."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import cast

import msgspec

from tokenviz.core.errors import FormatError
from tokenviz.formats.checks import Json


@dataclass(frozen=True)
class TokenizerFile:
    name: str
    data: bytes = field(repr=False)
    path: Path | None = None  # set when the file is too large to read whole; `data` is its start

    @cached_property
    def exact_text(self) -> str:
        """The text with its line ends as they were saved. Empty if it isn't Unicode text."""
        try:
            # Only Unicode is accepted: a wrong guess at another encoding would change the tokens.
            return self.data.decode(json.detect_encoding(self.data)).lstrip("\ufeff")
        except UnicodeDecodeError:
            return ""

    @cached_property
    def text(self) -> str:
        """The text with "\\n" for every line end."""
        return _with_plain_line_ends(self.exact_text)

    @cached_property
    def start(self) -> str:
        """Enough of the text to recognise its format."""
        text = self.data[:16000].decode(errors="ignore") if self._is_plain_json else self.exact_text
        return _with_plain_line_ends(text[:8000])[:4000].lstrip()

    @cached_property
    def document(self) -> Json:
        """The JSON object in the file. Empty if the file holds something else."""
        is_template = self.start.startswith(("{%", "{{", "{#")) or self.name.endswith(".jinja")
        if not self.start.startswith("{") or is_template or "merges.txt" in self.name:
            return {}
        with suppress(ValueError, RecursionError):  # faster, but stricter than Python's own reader
            return cast(Json, msgspec.json.decode(self.data))
        if not self.exact_text:
            raise FormatError(f"{self.name!r} isn't UTF-8 text. Save it as UTF-8 and try again.")
        try:
            document: Json = json.loads(self.exact_text)
        except json.JSONDecodeError as error:
            if error.msg == "Extra data" and self.exact_text[error.pos] == "{":
                raise FormatError(
                    f"{self.name!r} is a JSON Lines file, not a tokenizer. To learn a tokenizer "
                    "from its text, use it as a training corpus."
                ) from None
            raise FormatError(
                f"{self.name!r} is damaged or cut short: its JSON is invalid at line "
                f"{error.lineno:,}."
            ) from None
        except (ValueError, RecursionError):
            raise FormatError(f"{self.name!r} is damaged: its JSON can't be read.") from None
        return document

    @property
    def _is_plain_json(self) -> bool:
        """Most JSON files start like this, which saves checking and decoding all of their text."""
        return self.data.startswith((b'{"', b"{\n "))


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True)
class ReaderInput:
    """Everything that one tokenizer is read from."""

    file: TokenizerFile
    merges: TokenizerFile | None = None
    settings: Json = field(default_factory=dict)  # see huggingface/settings.py
    pattern: str | None = None

"""Reads users' files, and explains in plain words whatever goes wrong."""

import codecs
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.core.limits import CORPUS, Limit
from tokenviz.files import sniff
from tokenviz.files.binaries import NotTextError, count_controls, refuse_binary

_LOSSY = "utf-8-lossy"  # UTF-8, leaving out any damaged bytes.
ENCODINGS = ("utf-8", _LOSSY, *sniff.WIDE, *sniff.LATIN_ALPHABETS, *sniff.OTHER_SCRIPTS)

_MARKS = {  # UTF-32's little-endian mark starts with UTF-16's, so it comes first.
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str
    encoding: str
    guessed: bool

    @property
    def note(self) -> str:
        """A sentence for the user if the encoding was guessed, and otherwise an empty string."""
        return f"Read {self.name!r} as {self.encoding}, which is a guess." if self.guessed else ""


def read_text(
    path: str | os.PathLike[str], encoding: str | None = None, limit: Limit = CORPUS
) -> TextFile:
    """A text file, however it was saved: see `decode_text`."""
    return decode_text(read_bytes(path, limit), Path(path).name, encoding)


def decode_text(data: bytes, name: str, encoding: str | None = None) -> TextFile:
    """A file's text, with no byte-order mark and with "\\n" for every line end.

    A byte-order mark decides the encoding. Without one, `encoding` is used, or else it is guessed.
    """
    refuse_binary(data, name)
    marked = next((_MARKS[mark] for mark in _MARKS if data.startswith(mark)), None)
    if marked and not (marked == "utf-8" and encoding == _LOSSY):
        encoding = marked
    guessed = not encoding
    encoding = encoding or _guess_encoding(data, name)
    text = _decode(data, name, encoding).lstrip("\ufeff")
    check_text(text, repr(name))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return TextFile(name, text, encoding, guessed and encoding != "utf-8")


def read_bytes(path: str | os.PathLike[str], limit: Limit) -> bytes:
    """A file's bytes. A file that is larger than the limit is refused before it is read."""
    with open_file(path, limit) as stream:
        # A pipe reports no size, and may never end.
        data = stream.read(limit.most + 1)
    limit.check(len(data))
    return data


@contextmanager
def open_file(path: str | os.PathLike[str], limit: Limit) -> Iterator[BinaryIO]:
    """Open a file for reading, and turn the system's errors into an `InputError`."""
    file = as_path(path)
    try:
        if file.is_dir():
            raise InputError(f"{str(file)!r} is a folder. Choose a file inside it.")
        limit.check(file.stat().st_size)
        with file.open("rb") as stream:
            yield stream
    except TokenvizError:
        raise
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"There is no file at {str(file)!r}.") from None
    except PermissionError:
        raise InputError(f"You don't have permission to read {str(file)!r}.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Can't read {str(file)!r}: {reason_for(error)}.") from error


def check_text(text: str, what: str = "The text") -> None:
    """Refuse anything that isn't a str, and any str that can't be encoded as UTF-8."""
    if not isinstance(text, str):
        raise InputError(f"{what} must be a str, not {type(text).__name__}.")
    if text.isascii():
        return
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{what} has a lone surrogate (U+{ord(text[error.start]):04X}, half of a character) "
            f"at position {error.start:,}. Remove it, or read the text again as UTF-8."
        ) from None


def checked_texts(texts: str | Iterable[str], what: str) -> list[str]:
    """One text or several, as a list. A set is sorted, so that the hash seed decides nothing."""
    is_one = isinstance(texts, str | bytes) or not isinstance(texts, Iterable)
    listed: list[Any] = [texts] if is_one else list(texts)
    for text in listed:
        check_text(text, what)
    return sorted(listed) if isinstance(texts, set | frozenset) else listed


def as_path(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"A file's path must be a str or a pathlib.Path, not {type(path).__name__}."
        )
    return Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)


def refuse_file_name(corpus: object) -> None:
    """A str that names a file was almost surely meant as its path, not as a text."""
    if isinstance(corpus, str) and len(corpus) < 260 and os.path.isfile(corpus):  # noqa: PTH113
        raise InputError(f"A str is the corpus's text. To read a file, pass Path({corpus!r}).")


def _guess_encoding(data: bytes, name: str) -> str:
    # Before UTF-8, because English or Thai in UTF-16 is valid UTF-8 too.
    if wide := sniff.guess_wide(data):
        return wide
    head = data[:8192]
    if count_controls(head) > 2 + len(head) // 20:
        raise NotTextError(f"{name!r} holds binary data, not plain text. Choose a text file.")
    if sniff.is_meant_as_utf8(data):
        return "utf-8"
    if legacy := sniff.guess_legacy(data):
        return legacy
    raise InputError(f"Can't tell the encoding of {name!r}. Choose one, or save the file as UTF-8.")


def _decode(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode("utf-8", "ignore") if encoding == _LOSSY else data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len((data[: error.start] + b".").splitlines())
        if encoding in sniff.WIDE:
            line = data[: error.start].decode(encoding).count("\n") + 1
        if encoding == "utf-8" and sniff.is_meant_as_utf8(data):
            raise InputError(
                f"{name!r} is UTF-8 with a damaged or cut-off character on line {line:,}. Repair "
                f"that line, or choose the encoding {_LOSSY} to skip the damaged bytes."
            ) from None
        raise InputError(
            f"Line {line:,} of {name!r} isn't valid {encoding}. Choose another encoding, or "
            "save the file as UTF-8."
        ) from None
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} isn't a text encoding. Try one such as utf-8 or windows-1252."
        ) from None


def reason_for(error: Exception) -> str:
    """The system's reason for an error, such as "no space left on device"."""
    return str(getattr(error, "strerror", None) or error).lower()

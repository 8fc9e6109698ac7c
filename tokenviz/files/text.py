"""Reads users' files, and explains in plain words whatever goes wrong."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.core.limits import Limit
from tokenviz.files.binaries import NotTextError, refuse_binary

_LOSSY = "utf-8-lossy"  # UTF-8, leaving out any damaged bytes.
# The app offers these. Elsewhere, any of Python's encodings can be named.
ENCODINGS = (
    *("utf-8", _LOSSY, "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"),
    *(f"windows-{page}" for page in range(1250, 1258)),
    *("iso-8859-2", "iso-8859-5", "iso-8859-15", "mac-roman", "koi8-r", "cp850", "cp866", "cp874"),
    *("cp932", "euc-jp", "iso-2022-jp", "gb18030", "big5", "cp949"),
)
_MARKED = ("utf-8-sig", "utf-16", "utf-32")  # chardet's names for text with a byte-order mark.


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


def decode_text(data: bytes, name: str, encoding: str | None = None) -> TextFile:
    """A file's text, with no byte-order mark and with "\\n" for every line end."""
    encoding, guessed = encoding_of(data, name, encoding)
    text = _decode(data, name, encoding).lstrip("\ufeff")
    check_text(text, repr(name))
    return TextFile(name, text.replace("\r\n", "\n").replace("\r", "\n"), encoding, guessed)


def encoding_of(data: bytes, name: str, chosen: str | None) -> tuple[str, bool]:
    """The encoding, and whether it is a guess. Only a byte-order mark overrules `chosen`."""
    import chardet

    refuse_binary(data, name)
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,  # The only accent may come late in the file.
        prefer_superset=True,
        exclude_encodings=("utf-7", "hz"),  # Ordinary ASCII can look like these.
    )
    encoding = (found["encoding"] or "").lower()
    if chosen and (encoding not in _MARKED or (chosen, encoding) == (_LOSSY, "utf-8-sig")):
        return chosen, False
    if not encoding:
        raise NotTextError(
            f"{name!r} seems to hold binary data, not plain text. Choose a text file or, if this "
            "is one, choose its encoding."
        )
    if encoding == "windows-1252" and data.isascii():
        return "utf-8", False
    if not encoding.startswith("utf"):
        _refuse_damaged_utf8(data, name)
    return encoding, encoding not in ("utf-8", *_MARKED)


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
        raise InputError(f"Can't read {str(file)!r}: {reason_for(error)}.") from None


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


def _refuse_damaged_utf8(data: bytes, name: str) -> None:
    """One bad byte makes chardet rule out UTF-8, which would garble every other accent."""
    text = data.decode("utf-8", "replace")
    faults = text.count("\ufffd")
    whole_characters = len(text) - len(text.encode("ascii", "ignore")) - faults
    if whole_characters >= faults:
        _decode(data, name, "utf-8")


def _decode(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode("utf-8", "ignore") if encoding == _LOSSY else data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        advice = "Repair that line, or choose another encoding."
        if encoding.startswith("utf-8"):
            advice += f" The encoding {_LOSSY} skips damaged or cut-off characters."
        raise InputError(f"Line {line:,} of {name!r} isn't valid {encoding}. {advice}") from None
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} isn't a text encoding. Try one such as utf-8 or windows-1252."
        ) from None


def reason_for(error: Exception) -> str:
    """The system's reason for an error, such as "no space left on device"."""
    return str(getattr(error, "strerror", None) or error).lower()

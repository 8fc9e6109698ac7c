"""Reading and writing users' files, with one plain sentence for each way that it goes wrong."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from tokenviz.errors import InputError
from tokenviz.limits import Limit


def read_bytes(path: str | os.PathLike[str], limit: Limit) -> bytes:
    """A file's bytes. One past the limit is refused before it is read."""
    file = Path(path)
    try:
        if file.is_dir():
            raise InputError(f"{str(file)!r} is a folder, so name a file inside it.")
        limit.check(file.stat().st_size)
        with file.open("rb") as stream:
            # A pipe reports no size, and may never end.
            data = stream.read(limit.most + 1)
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"There is no file at {str(file)!r}.") from None
    except PermissionError:
        raise InputError(f"You don't have permission to read {str(file)!r}.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Can't read {str(file)!r}: {_reason(error)}.") from error
    limit.check(len(data))
    return data


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Write a whole file or nothing: an interrupted save leaves the old file as it was."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # A pipe or device must not be replaced; a folder fails.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except FileNotFoundError:
        raise InputError(f"Can't save {str(path)!r}: its folder doesn't exist.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Can't save {str(path)!r}: {_reason(error)}.") from error


def check_text(text: str, what: str = "The text") -> None:
    """Refuse what has no UTF-8 form: anything but a str, and half of a surrogate pair."""
    if not isinstance(text, str):
        raise InputError(f"{what} must be a str, not {type(text).__name__}.")
    if text.isascii():
        return
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{what} has a lone surrogate (U+{ord(text[error.start]):04X}, half of a character) "
            f"at position {error.start:,}, so remove it or read the text again as UTF-8."
        ) from None


def _replace(target: Path, data: bytes) -> None:
    # Not tempfile, whose files only their owner can read.
    draft = target.with_name(f".tokenviz-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as stream:
            with suppress(OSError):
                shutil.copymode(target, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()

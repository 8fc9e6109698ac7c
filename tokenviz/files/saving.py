"""Writes users' files. A save replaces only what an earlier save of the same kind wrote."""

import os
import re
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.files.text import as_path, reason_for

_is_forced = ContextVar("is_forced", default=False)


@dataclass(frozen=True)
class OutputKind:
    title: str
    signature: bytes  # a regular expression that is found only in our own files of this kind


RUN = OutputKind("a saved run", rb'\A\W*\{\s*"format"\s*:\s*"tokenviz-run"')
TOKENIZER = OutputKind(
    "a tokenizer.json saved by tokenviz", rb'(?s)\A\W*\{.*"model"\s*:\s*\{\s*"tokenviz"\s*:'
)
PAGE = OutputKind(
    "a page saved by tokenviz",
    rb'(?s)\A<!doctype html>\n<html lang="en"><head><meta charset="utf-8">.*class="tv[ "]',
)
FIGURE = OutputKind(
    "a figure saved by tokenviz",
    rb'(?s)\A<svg [^>]*class="tokenviz"|\A%PDF.*/Creator \(tokenviz\)'
    rb"|\A\x89PNG.*Software\x00tokenviz|\AGIF8.*\xfe\x08tokenviz",
)


def table_kind(title: str, columns: str) -> OutputKind:
    """A CSV file with our exact header, whose names `columns` matches as a regular expression.

    We quote every name. A table that someone has saved again from a spreadsheet is their own.
    """
    quoted = re.sub(r"\w+", r'"\g<0>"', columns)
    return OutputKind(f"{title} saved by tokenviz", f"\\A\ufeff(?:{quoted})\r?\n".encode())


def write_atomically(path: str | os.PathLike[str], data: bytes, kind: OutputKind) -> None:
    """Write a whole file or nothing: an interrupted save leaves the old file as it was."""
    file = as_path(path)
    check_replaceable(path, kind)
    try:
        if file.exists() and not file.is_file():
            file.write_bytes(data)  # A pipe or a device must be written to, not replaced.
        else:
            _replace(Path(os.path.realpath(file)), data)
    except FileNotFoundError:
        raise InputError(f"Can't save {str(path)!r}: its folder doesn't exist.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Can't save {str(path)!r}: {reason_for(error)}.") from error


def check_replaceable(
    path: str | os.PathLike[str],
    kind: OutputKind,
    advice: str = "Choose another name, or delete that file first.",
) -> None:
    """Refuse to lose a file that is read-only, or that holds anything but this kind of output."""
    file = as_path(path)
    if _is_forced.get() or not os.path.isfile(file):  # noqa: PTH113 (never raises)
        return
    if _is_read_only(file):
        raise InputError(f"{str(path)!r} is read-only. {advice}")
    try:
        with file.open("rb") as stream:
            data = stream.read(limits.FILE.most)
    except OSError as error:
        raise InputError(f"Can't save {str(path)!r}: {reason_for(error)}.") from error
    if data and not re.search(kind.signature, data):
        raise InputError(f"{str(path)!r} already exists and is not {kind.title}. {advice}")


@contextmanager
def replacing_any_file() -> Iterator[None]:
    """Inside this block, saving replaces whatever file is there, as `--force` asks."""
    before = _is_forced.set(True)
    try:
        yield
    finally:
        _is_forced.reset(before)


def _is_read_only(file: Path) -> bool:
    # An administrator may write to any file, so the permission bits are checked too.
    has_write_bit = file.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
    return not (has_write_bit and os.access(file, os.W_OK))


def _replace(target: Path, data: bytes) -> None:
    # The tempfile module is not used, because only their owner can read its files.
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

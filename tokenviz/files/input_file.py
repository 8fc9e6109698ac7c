"""One file that a user gave us, from disk or from an upload, unpacked if it is gzipped."""

import gzip
import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Self, cast

from tokenviz.core.errors import InputError, LimitError, TokenvizError
from tokenviz.core.limits import CORPUS, Limit
from tokenviz.files.text import as_path, decode_text, encoding_of, open_file, read_bytes, reason_for

_Opener = Callable[[], AbstractContextManager[IO[bytes]]]

_GZIP_SIGNATURE = b"\x1f\x8b\x08"
_STRICT_OPEN_XML = b"purl.oclc.org/ooxml"
_CHUNK = 1 << 20
_HEAD = 8192
# Windows hides its own files, and Office's "~$" lock files, without a dot in their names.
_HIDDEN_FILE = re.compile(r"\.|~\$|(thumbs\.db|desktop\.ini)$", re.IGNORECASE)


class InputFile:
    """A reader takes the contents from here, and adds to `notes` whatever it guessed or skipped."""

    def __init__(self, name: str, opener: _Opener, encoding: str | None, limit: Limit) -> None:
        self.name = name
        self.limit = limit
        self.notes: list[str] = []
        self.encoding_note = ""  # Empty unless the encoding had to be guessed.
        self._encoding = encoding
        self._open = opener
        with opener() as stream:
            self._is_gzipped = stream.read(len(_GZIP_SIGNATURE)) == _GZIP_SIGNATURE
            self.size = stream.seek(0, os.SEEK_END)
        limit.check(self.size)
        if self._is_gzipped:
            self.size = self._unpacked_size()

    @classmethod
    def from_bytes(
        cls, name: str, data: bytes, encoding: str | None = None, limit: Limit = CORPUS
    ) -> Self:
        return cls(name, partial(io.BytesIO, data), encoding, limit)

    @classmethod
    def from_path(
        cls,
        path: str | os.PathLike[str],
        encoding: str | None = None,
        limit: Limit = CORPUS,
        name: str = "",
    ) -> Self:
        file = as_path(path)
        if not os.path.isfile(file):  # noqa: PTH113 (never raises)
            # A pipe can be read only once. For anything else, this raises the right error.
            return cls.from_bytes(name or file.name, read_bytes(file, limit), encoding, limit)
        return cls(name or file.name, partial(open_file, file, limit), encoding, limit)

    @property
    def unpacked_name(self) -> PurePath:
        """The name without a final ".gz"."""
        return PurePath(re.sub(r"(?i)\.gz$", "", self.name))

    @property
    def all_notes(self) -> list[str]:
        return [self.encoding_note, *self.notes] if self.encoding_note else self.notes

    @contextmanager
    def stream(self) -> Iterator[IO[bytes]]:
        with self._open() as stream:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if self._is_gzipped else stream

    def head(self) -> bytes:
        with self.stream() as stream:
            return stream.read(_HEAD)

    def data(self) -> bytes:
        with self.stream() as stream:
            return stream.read()

    def text(self, declared_encoding: str | None = None) -> str:
        decoded = decode_text(self.data(), self.name, self._encoding or declared_encoding)
        self.encoding_note = decoded.note
        return decoded.text

    def lines(self) -> Iterator[str]:
        """The text, line by line. A UTF-8 file is streamed, so it is never in memory as a whole."""
        with self.stream() as stream:
            encoding, _ = encoding_of(stream.read(_CHUNK), self.name, self._encoding)
        if encoding not in ("utf-8", "utf-8-sig"):
            yield from io.StringIO(self.text())
            return
        try:
            with self.stream() as stream, io.TextIOWrapper(stream, encoding) as text:
                yield from text
        except UnicodeDecodeError:
            self.text(encoding)  # This raises the error that names the line.

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Guard a call to a library, which may raise almost anything on a damaged file."""
        try:
            yield
        except TokenvizError:
            raise
        except Exception as error:
            raise InputError(
                f"{self.name!r} can't be read as {kind}. It may be damaged or incomplete, so save "
                "or download it again."
            ) from error

    def check_office_archive(self, limit: Limit) -> None:
        """Word and Excel files are zip archives, and a small one can unpack to a huge one."""
        with self.stream() as stream, zipfile.ZipFile(stream) as archive:
            limit.check(sum(member.file_size for member in archive.infolist()))
            if _STRICT_OPEN_XML in archive.read("_rels/.rels"):
                raise InputError(
                    f"{self.name!r} was saved as Strict Open XML, which tokenviz can't read. Use "
                    "Save As, and choose the ordinary Word Document or Excel Workbook format."
                )

    def _unpacked_size(self) -> int:
        size = 0
        with self.stream() as stream, self.parsing("a gzip archive"):
            while chunk := stream.read(_CHUNK):
                size += len(chunk)
                if size > self.limit.most:
                    raise LimitError(
                        f"The limit for {self.limit.subject} is {self.limit}, and {self.name!r} is "
                        "larger than that once it is unpacked."
                    )
        return size


def files_in(folder: Path) -> list[Path]:
    """Every file in a folder and its subfolders, sorted by name, without the hidden ones."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Can't read the folder {error.filename!r}: {reason_for(error)}.")

    found = []
    for parent, subfolders, names in os.walk(folder, onerror=refuse):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__pycache__"))]
        found += [Path(parent, name) for name in names if not _HIDDEN_FILE.match(name)]
    files = sorted((path for path in found if path.is_file()), key=lambda path: path.parts)
    if not files:
        raise InputError(f"The folder {str(folder)!r} has no files in it.")
    return files

"""Names the files that aren't plain text, and says what to do with each."""

import re

from tokenviz.core.errors import InputError

WORKBOOK = "an Excel workbook"

_SAVE_AS = "save it as plain text (.txt)"
_SAVE_AS_CSV = "save it as CSV"
_COPY = "copy any text in it into a .txt file"
_UNPACK = "unpack it and choose a text file inside"

# Each kind has a pattern for its media type. The first that matches is used.
_KINDS = (
    ("pdf", "a PDF", _COPY),
    ("wordprocessingml", "a Word document", _SAVE_AS),
    ("spreadsheetml", WORKBOOK, _SAVE_AS_CSV),
    ("presentationml", "a PowerPoint deck", _COPY),
    ("opendocument.spreadsheet", "an OpenDocument spreadsheet", _SAVE_AS_CSV),
    ("opendocument", "an OpenDocument file", _SAVE_AS),
    ("epub", "an EPUB book", "convert it to plain text (.txt)"),
    ("/zip", "a zip archive", _UNPACK),
    ("gzip", "a gzip archive", _UNPACK),
    ("x-tar", "a tar archive", _UNPACK),
    ("bzip2|xz|7z|rar|zstd", "a compressed archive", _UNPACK),
    ("^image/", "an image", _COPY),
    ("^audio/|^video/", "a sound or video file", ""),
    ("parquet", "a Parquet table", "export its text as .txt or CSV"),
    ("sqlite", "a SQLite database", "export its text as .txt or CSV"),
    ("x-elf|mach-binary|executable", "a program", ""),
)


class NotTextError(InputError):
    """The file is a picture, an archive or other binary data."""


def binary_kind(data: bytes) -> tuple[str, str] | None:
    """What the file is and what to do with it, such as ("a PDF", "copy any text ...")."""
    import chardet

    # chardet has no media type for these two.
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return "an old or password-protected Word or Excel file", f"{_SAVE_AS} or CSV"
    if data.startswith(rb"{\rtf"):
        return "a Rich Text (RTF) document", _SAVE_AS
    media_type = chardet.detect(data, max_bytes=8192)["mime_type"] or ""
    return next(((kind, how) for names, kind, how in _KINDS if re.search(names, media_type)), None)


def refuse_binary(data: bytes, name: str) -> None:
    if found := binary_kind(data):
        kind, advice = found
        advice = f"To use it here, {advice}." if advice else "Choose a text file instead."
        raise NotTextError(f"{name!r} is {kind}, not plain text. {advice}")

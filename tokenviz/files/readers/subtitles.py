"""Subtitles, without their numbers, times and styling."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tokenviz.core.errors import InputError
from tokenviz.files.extras import optional
from tokenviz.files.input_file import InputFile

_TIME = r"(\d+:)?\d\d?:\d\d[.,]\d+"
_TIMING_LINE = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_LIKE_TIMING_LINE = re.compile(r"\s*[\d:.,]+\s*-+>|\s*\d+:\d\d:\d\d[.,]\d|.*-->\s*\d+:\d")
_WORD_TIME = re.compile(rf"<{_TIME}>")
_ENDS_WITH_CUE_NUMBER = re.compile(r"\n *\n\d+\s*\Z")
# pysubs2 would take "< b and c >" for a tag. A real tag has its name straight after the bracket.
_LESS_THAN = re.compile(r"<(?![A-Za-z/]| +(?:/ *)?[biu] *>)")
_RUBY_TEXT = re.compile(r"<rt>[^<]*(</rt>)?")


class Cue(NamedTuple):
    """One subtitle. The times are in milliseconds."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Subtitles:
    cues: list[Cue]


def read_srt(file: InputFile) -> Subtitles:
    return _parse(file, _checked_text(file), "srt")


def read_webvtt(file: InputFile) -> Subtitles:
    # pysubs2 reads WebVTT as if it were SRT, so it would count comments, styles and the names of
    # cues as text. Each block is therefore cut down to its timing line and what follows.
    kept: list[str] = []
    for block in re.split(r"\n\n+|\n[ \t]+\n(?=NOTE|STYLE|.*\n?.*-->)", _checked_text(file)):
        lines = block.split("\n")
        timing = next((n for n, line in enumerate(lines) if _TIMING_LINE.match(line)), None)
        if timing is not None:
            kept.append("\n".join([str(len(kept) + 1), *lines[timing:]]))
    text = _RUBY_TEXT.sub("", _WORD_TIME.sub("", "\n\n".join(kept)))
    return _parse(file, text, "vtt")


def read_substation(file: InputFile) -> Subtitles:
    pysubs2 = optional("pysubs2", "Reading subtitles")
    with file.parsing("SubStation Alpha subtitles"):
        events = pysubs2.SSAFile.from_string(file.text(), file.unpacked_name.suffix[1:].lower())
    # The other events are comments and drawings.
    return _spoken(
        Cue(event.start, event.end, event.plaintext) for event in events if event.is_text
    )


def _checked_text(file: InputFile) -> str:
    """pysubs2 would take a damaged timing line for text."""
    text = file.text()
    for number, line in enumerate(text.split("\n"), 1):
        if _LIKE_TIMING_LINE.match(line) and not _TIMING_LINE.match(line):
            raise InputError(
                f"Line {number:,} of {file.name!r} should give a subtitle's start and end, as in "
                "00:00:01,000 --> 00:00:02,500, but it is damaged."
            )
    return text


def _parse(file: InputFile, text: str, format_name: str) -> Subtitles:
    pysubs2 = optional("pysubs2", "Reading subtitles")
    if not _ENDS_WITH_CUE_NUMBER.search(text[-100:]):
        # pysubs2 takes a number on a subtitle's last line for the next subtitle's number.
        text += "\n\n0\n"
    with file.parsing("subtitles"):
        events = pysubs2.SSAFile.from_string(_LESS_THAN.sub("&lt;", text), format_name)
    if not events or len(events) != sum(1 for _ in filter(_TIMING_LINE.match, text.split("\n"))):
        raise InputError(
            f"{file.name!r} is named as {format_name.upper()} subtitles, but its timing lines are "
            "missing or are in another format."
        )
    return _spoken(Cue(event.start, event.end, html.unescape(event.plaintext)) for event in events)


def _spoken(cues: Iterable[Cue]) -> Subtitles:
    """The cues that have text, without empty lines and the spaces around each line."""
    kept = []
    for cue in cues:
        if text := "\n".join(filter(None, map(str.strip, cue.text.split("\n")))):
            kept.append(cue._replace(text=text))
    return Subtitles(kept)

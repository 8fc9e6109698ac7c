"""Parallel text with one file for each language, aligned by line or, for subtitles, by time."""

import re
from collections import Counter
from collections.abc import Sequence

from tokenviz.core.errors import InputError
from tokenviz.core.prose import counted
from tokenviz.files.input_file import InputFile
from tokenviz.files.readers import resembled_by
from tokenviz.files.readers.bilingual import HOW_TO_CONVERT
from tokenviz.files.readers.subtitles import Cue

Passages = list[tuple[str, ...]]  # For each file, its passages.

_LEAST_OVERLAP = 0.3  # Two subtitles match if they share this much of the shorter one's time.
_MARKUP_SUFFIX = re.compile(
    r"(?i)\.(strings|stringsdict|xcstrings|res[xw]|rc|ftl|dtd|ini|toml|lang|php|js|json[5c]"
    r"|mdx?|markdown|rst|tex|sgml?)"
)
_COMMENT = ("#", "//", "/*", ";")
_KEY_OR_MARKUP = re.compile(
    r"</?[A-Za-z?!][^>]*>|[{}\[\]][,;]?$|\{ ?\""  # A tag, or JSON.
    r"|(\"[^\"]+\"|'[^']+'|[!-~]+) *=|[!-~]+\t"  # key = text, or a key and a tab.
    r"|(\"[^\"]+\"|'[^']+'|[a-z][\w-]*|\w+[._][\w.-]+) *:",  # key: text, but not "Ann: Hello".
    re.ASCII,
)


def refuse_keys_and_markup(file: InputFile, text: str) -> None:
    """Keys and tags are the same in every language, so counting them would shrink each premium."""
    if other := resembled_by(file):
        raise InputError(
            f"{file.name!r} looks like {other.title}, whose syntax would be counted as text. "
            f"Rename it to end in {other.suffixes[0]}."
        )
    lines = [line for line in lines_of(text[:100_000]) if line and not line.startswith(_COMMENT)]
    marked = sum(bool(_KEY_OR_MARKUP.match(line[:500])) for line in lines)
    if _MARKUP_SUFFIX.fullmatch(file.unpacked_name.suffix) or marked > len(lines) / 2:
        raise InputError(
            f"{file.name!r} has keys or markup, which would be counted as text. {HOW_TO_CONVERT}"
        )


def lines_of(text: str) -> list[str]:
    # Not splitlines(), which also breaks at separators that a sentence may contain.
    return [line.strip() for line in text.rstrip().split("\n")]


def align_lines(names: Sequence[str], lines: Sequence[list[str]], notes: list[str]) -> Passages:
    passages = [tuple(filter(None, file_lines)) for file_lines in lines]
    if not all(passages):
        raise InputError(f"{names[passages.index(())]!r} is empty.")
    if len(set(map(len, lines))) == 1:
        _refuse_missing_lines(names, lines)
    else:
        _refuse_unequal(names, [len(file_passages) for file_passages in passages])
        notes.append("Skipped empty lines that only some of the files have.")
    return passages


def _refuse_missing_lines(names: Sequence[str], lines: Sequence[list[str]]) -> None:
    for number, across in enumerate(zip(*lines, strict=True), 1):
        if any(across) and not all(across):
            raise InputError(
                f"Line {number:,} of {names[across.index('')]!r} is empty where another file has "
                "text. Add its translation, or remove that line from every file."
            )


def _refuse_unequal(names: Sequence[str], lengths: list[int]) -> None:
    usual = Counter(lengths).most_common(1)[0][0]
    for name, length in zip(names, lengths, strict=True):
        if length != usual:
            raise InputError(
                f"{name!r} has {counted(length, 'line')} of text and "
                f"{names[lengths.index(usual)]!r} has {usual:,}, but each line must translate "
                "the same line of the other files."
            )


def one_line(cue: Cue) -> str:
    """A subtitle's line breaks are there to fit the screen, so they are not part of its text."""
    return cue.text.replace("\n", " ")


def align_subtitles(files: Sequence[list[Cue]], notes: list[str]) -> Passages:
    """Translators split and join subtitles, so those that are on screen together form a passage."""
    if len(set(map(len, files))) == 1 and files[0]:
        rows = list(zip(*files, strict=True))
        apart = sum(not all(_overlap(row[0], cue) for cue in row) for row in rows)
        # If none of the times match, one file is probably just delayed.
        if apart in (0, len(rows)):
            if apart:
                notes.append("The subtitles' times don't match, so they were paired in order.")
            return [tuple(map(one_line, cues)) for cues in files]
    groups = _groups_by_time(files)
    complete = [group for group in groups if all(group)]
    if not complete or len(complete) < len(groups) / 2:
        raise InputError(
            "Fewer than half of these subtitles are shown at the same time in every language. "
            "Choose subtitles that were made for the same version of the video."
        )
    notes.append("Aligned the subtitles by time, joining those that are on screen together.")
    if skipped := sum(len(cues) for group in groups if not all(group) for cues in group):
        notes.append(f"Skipped {counted(skipped, 'subtitle')} with no match in every language.")
    return [
        tuple(" ".join(map(one_line, group[index])) for group in complete)
        for index in range(len(files))
    ]


def _groups_by_time(files: Sequence[list[Cue]]) -> list[list[list[Cue]]]:
    """Each group has one list of cues for each file."""
    groups: list[list[list[Cue]]] = []
    ends_last = None
    for cue, index in sorted((cue, index) for index, cues in enumerate(files) for cue in cues):
        if ends_last is None or not _overlap(ends_last, cue):
            groups.append([[] for _ in files])
            ends_last = cue
        groups[-1][index].append(cue)
        if cue.end > ends_last.end:
            ends_last = cue
    return groups


def _overlap(one: Cue, other: Cue) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared >= _LEAST_OVERLAP * min(one.end - one.start, other.end - other.start)

"""Reads minbpe's .model: a version line, a pattern, special tokens, then pairs of ids.

Learners' copies of minbpe often leave out the version line, the pattern or the special tokens.
"""

import re
from typing import NamedTuple

from tokenviz.core import limits
from tokenviz.core.errors import FormatError
from tokenviz.core.tokens import Piece
from tokenviz.formats.checks import BytePair, check_id, unsupported
from tokenviz.formats.file import ReaderInput, TokenizerFile
from tokenviz.formats.split_patterns import PatternNotNeededError, split_for
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.special import AddedToken

_MERGE = re.compile(r"\s*([0-9]{1,9})[ \t]+([0-9]{1,9})(?:[ \t]+([0-9]{1,9}))?\s*")
_SPECIAL = re.compile(r"(.+) ([0-9]{1,9})\s*")
_COUNT = re.compile(r"\s*[0-9]{1,6}\s*")


class _ModelHeader(NamedTuple):
    pattern: str | None  # None if the line is missing, and empty for "don't split"
    special: dict[str, int]
    length: int  # in lines


def looks_like(file: TokenizerFile) -> bool:
    if file.start.startswith("minbpe "):
        return True
    if file.name.endswith(".model"):  # any header is allowed, if the file ends with a merge
        last_line = file.text.rstrip().rpartition("\n")[2]
        if _MERGE.fullmatch(last_line):
            return True
    first_lines = file.start.split("\n")[:20]
    return bool(file.start) and all(_MERGE.fullmatch(line) for line in first_lines if line)


def read(source: ReaderInput) -> Encoder:
    lines = source.file.text.rstrip().split("\n")
    header = _header(lines)
    tokens, listed = _merges(lines, header.length, may_repeat=False)
    merges = {pair: (rank, 256 + rank) for rank, pair in enumerate(listed)}
    if header.pattern and source.pattern:
        raise PatternNotNeededError(source.file.name)
    for text, token_id in header.special.items():
        check_id(token_id, len(tokens))
        if token_id < len(tokens) or list(header.special.values()).count(token_id) > 1:
            raise FormatError(f"The special token {text!r:.40} has the id of another token.")
    pattern = header.pattern or source.pattern
    notes = []
    if header.pattern is None and not pattern:
        notes.append(
            f"{source.file.name!r} has no pattern, so text is not split into words before merging. "
            "If the tokenizer was trained with a pattern, give that pattern."
        )
    added = tuple(AddedToken(text, token_id) for text, token_id in header.special.items())
    pipeline = Pipeline((), (split_for(pattern),) if pattern else (), added)
    return Encoder(BPE(tuple(map(Piece, tokens)), merges), pipeline, notes=tuple(notes))


def pairs(file: TokenizerFile) -> list[BytePair]:
    lines = file.text.rstrip().split("\n")
    tokens, merges = _merges(lines, _header(lines).length, may_repeat=True)  # homework can
    return [(tokens[left], tokens[right]) for left, right in merges]


def _header(lines: list[str]) -> _ModelHeader:
    def line(index: int) -> str:
        return lines[index] if index < len(lines) else ""

    at = next((i for i, text in enumerate(lines) if text.strip()), 0)
    has_version = line(at).startswith("minbpe ")
    if has_version:
        if line(at).strip() != "minbpe v1":
            raise unsupported("minbpe version", line(at))
        at += 1
    pattern = None
    if not _MERGE.fullmatch(line(at)) and not _COUNT.fullmatch(line(at)):
        pattern = line(at).strip()  # minbpe strips it too
        at += 1
    elif at and not has_version:
        pattern = ""  # the blank first line was the pattern
    special = {}
    if _COUNT.fullmatch(line(at)):
        count = int(line(at))
        at += 1
        for _ in range(count):
            if not (match := _SPECIAL.fullmatch(line(at))):
                raise FormatError(f"Line {at + 1:,} should be a special token and its id.")
            special[match[1]] = int(match[2])
            at += 1
    return _ModelHeader(pattern, special, at)


def _merges(
    lines: list[str], first: int, may_repeat: bool
) -> tuple[list[bytes], list[tuple[int, int]]]:
    """Ids 0 to 255 are the bytes, and each merge takes the next id."""
    tokens = [bytes([byte]) for byte in range(256)]
    merges: list[tuple[int, int]] = []
    seen = set()
    size = 0
    for number, line in enumerate(lines[first:], first + 1):
        if not line.strip():
            continue
        if not (match := _MERGE.fullmatch(line)):
            raise FormatError(f"Line {number:,} should be the two ids of a merge.")
        left, right = int(match[1]), int(match[2])
        if max(left, right) >= len(tokens):
            raise FormatError(
                f"Line {number:,} merges id {max(left, right)}, which no earlier merge has made."
            )
        if (left, right) in seen and not may_repeat:
            raise FormatError(f"Line {number:,} repeats an earlier merge.")
        if match[3] and int(match[3]) != len(tokens):
            raise FormatError(f"Line {number:,} should make id {len(tokens)}, not {match[3]}.")
        size += len(tokens[left]) + len(tokens[right])
        limits.FILE.check(size)  # each line can double a token's length
        merges.append((left, right))
        seen.add((left, right))
        tokens.append(tokens[left] + tokens[right])
    return tokens, merges

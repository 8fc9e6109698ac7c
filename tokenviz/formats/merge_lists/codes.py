"""Reads the codes of subword-nmt and fastBPE: merges of characters, with </w> at a word's end."""

import re

from tokenviz.core.errors import FormatError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.formats.checks import BytePair
from tokenviz.formats.file import ReaderInput, TokenizerFile
from tokenviz.formats.spelling import Spelling
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.models.merge_table import Rule
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import Split

_END = "</w>"
_SPELLING = Spelling(word_end=_END)
_LINE = re.compile(r" *([^ ]+) +([^ ]+)(?: +[0-9]+)? *")  # fastBPE adds the pair's count
_SPACES = Split(r"[ \r\n]+", "removed", name="the split at spaces")
# The file lists only the characters that take part in a merge, so we add ASCII and Latin-1.
_COMMON_CHARACTERS = "".join(map(chr, [*range(0x21, 0x7F), *range(0xA1, 0x100)]))
_NOTE = (
    "A codes file has merges but no ids, so the splits are exact but the ids are tokenviz's own. "
    "The last token of a word ends in </w>: “ott er</w>” is what subword-nmt writes as “ott@@ er”."
)


def looks_like(file: TokenizerFile) -> bool:
    starts_like_codes = re.search(r"\A(?:#version.*|\S+ +\S+(?: +[0-9]+)? *)\n", file.start + "\n")
    return bool(starts_like_codes) and (_END in file.text or "codes" in file.name.lower())


def read(source: ReaderInput) -> Encoder:
    spelled = _spelled_pairs(source.file)
    # Version 0.1 has </w> as a symbol of its own. Later, it is attached to the last character.
    separate = any(right == _END for _, right in spelled)
    used = {character for pair in spelled for character in "".join(pair).removesuffix(_END)}
    alphabet = sorted(used.union(_COMMON_CHARACTERS))
    ends = [_END] if separate else [character + _END for character in alphabet]
    merged = (text for left, right in spelled for text in (left, right, left + right))
    texts = list(dict.fromkeys([*alphabet, *ends, *merged]))
    ids = {text: token_id for token_id, text in enumerate(texts, 1)}
    merges: dict[tuple[int, int], Rule] = {}
    for left, right in spelled:
        merges.setdefault((ids[left], ids[right]), (len(merges), ids[left + right]))
    pieces = (Piece(b"<unk>", Kind.UNKNOWN), *_SPELLING.read_all(texts))
    model = BPE(pieces, merges, base="chars", word_end="separate" if separate else "attached")
    return Encoder(model, Pipeline((), (_SPACES,)), notes=(_NOTE,))


def pairs(file: TokenizerFile) -> list[BytePair]:
    return [(left.encode(), right.encode()) for left, right in _spelled_pairs(file)]


def _spelled_pairs(file: TokenizerFile) -> list[tuple[str, str]]:
    spelled = []
    for number, line in enumerate(file.text.split("\n"), 1):
        if not line.strip(" \t") or line.startswith("#version:"):
            continue
        if not (match := _LINE.fullmatch(line)):
            raise FormatError(f"Line {number:,} of {file.name!r} should be two symbols to merge.")
        spelled.append((match[1], match[2]))
    return spelled

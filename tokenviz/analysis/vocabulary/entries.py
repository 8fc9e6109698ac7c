"""What is in a vocabulary: each entry's script and length, and a search over the entries."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import regex

from tokenviz.analysis.vocabulary.query import read_query
from tokenviz.analysis.vocabulary.usage import TokenUsage
from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.core.tokens import Kind, Piece
from tokenviz.files.text import check_text

if TYPE_CHECKING:
    import pandas as pd

SPECIAL, BYTES = "Special", "Raw bytes"

_SCRIPTS = (
    "Latin Cyrillic Han Arabic Devanagari Greek Hebrew Hangul Hiragana Katakana Thai Lao Khmer "
    "Myanmar Tibetan Bengali Gurmukhi Gujarati Oriya Tamil Telugu Kannada Malayalam Sinhala "
    "Ethiopic Georgian Armenian"
)
_SCRIPT = regex.compile("|".join(rf"(?P<{name}>\p{{sc={name}}})" for name in _SCRIPTS.split()))
_LETTER = regex.compile(r"(?![\p{sc=Common}\p{sc=Inherited}])[\p{L}\p{M}]")
_NOT_TEXT = frozenset({Kind.SPECIAL, Kind.UNKNOWN, Kind.UNUSED})
_WHOLE_FORMS = ("{}", " {}", "##{}", "{}</w>")
_TYPED_MARKS = str.maketrans("·↵⇥", " \n\t")


@dataclass(frozen=True, repr=False)
class EntryIndex:
    """Facts about each entry, indexed by id. Labels are slow, so they are made only when drawn."""

    pieces: tuple[Piece, ...]
    scripts: tuple[str, ...]  # the first letter's script, or a group such as "Digits"
    lengths: tuple[int, ...]  # characters; a stray byte counts as one, and a special token as none
    _folded: tuple[str, ...]  # the text that a search looks in, with case folded
    tokenizer: Tokenizer | None = None  # a search normalizes its query as this does

    @cached_property
    def by_script(self) -> dict[str, int]:
        """How many entries each script has, the most first."""
        return dict(Counter(self.scripts).most_common())

    @cached_property
    def by_length(self) -> dict[int, int]:
        return {length: n for length, n in sorted(Counter(self.lengths).items()) if length}

    def search(self, query: str = "", script: str | None = None) -> Sequence[int]:
        """The ids of the entries that contain `query`, in upper or lower case.

        Exact matches come first, then a number's own id, then matches of a whole entry. The query
        may be spelled as in "·the", "Ġthe", "▁the" or "##ing"; `query.read_query` has the rules.
        """
        found: Sequence[int] = range(len(self.pieces))
        if query:
            check_text(query, "The search")
            wanted = read_query(query, self.tokenizer).pieces
            hits = sorted({i for piece in wanted for i in self._containing(piece)})
            exact = [i for piece in wanted for i in hits if _is_exactly(self.pieces[i], piece)]
            is_id = query.isdecimal() and len(query) < 10 and int(query) < len(self.pieces)
            by_id = [int(query)] if is_id else []
            texts = [_entry(piece)[2] for piece in wanted]
            whole = {form.format(text) for text in texts for form in _WHOLE_FORMS}
            nearly = [i for i in hits if self._folded[i] in whole]
            found = list(dict.fromkeys(exact + by_id + nearly + hits))
        return [i for i in found if self.scripts[i] == script] if script else found

    def _containing(self, wanted: Piece) -> list[int]:
        if wanted.is_partial or wanted.kind is Kind.FALLBACK:
            # Whole characters are left out, or one byte would match every character that has it.
            raw = (i for i, script in enumerate(self.scripts) if script == BYTES)
            return [i for i in raw if wanted.data in self.pieces[i].data]
        _, _, text = _entry(wanted)
        return [i for i, folded in enumerate(self._folded) if text in folded]

    def to_frame(
        self, ids: Iterable[int] | None = None, usages: Sequence[TokenUsage] = ()
    ) -> "pd.DataFrame":
        import pandas as pd  # here, so that a worker that only counts needn't load it

        ids = list(self.search() if ids is None else ids)
        pieces = [self.pieces[i] for i in ids]
        columns: dict[str, object] = {
            "id": ids,
            "token": [piece.label for piece in pieces],
            "bytes": [piece.data.hex(" ") for piece in pieces],
            "kind": [piece.kind.value for piece in pieces],
            "script": [self.scripts[i] for i in ids],
            "length": [self.lengths[i] for i in ids],
        }
        if usages:
            columns["count"] = [usages[i].uses for i in ids]
            columns["role"] = [usages[i].role.value for i in ids]
            columns["step"] = pd.array([usages[i].step for i in ids], dtype="Int64")
        return pd.DataFrame(columns)


def index(tokenizer: Tokenizer) -> EntryIndex:
    tokenizer = as_tokenizer(tokenizer)
    pieces = tokenizer.pieces
    scripts, lengths, folded = zip(*map(_entry, pieces), strict=True)
    return EntryIndex(pieces, scripts, lengths, folded, tokenizer)


def _is_exactly(entry: Piece, wanted: Piece) -> bool:
    """Text typed with no ## or </w> also stands for a special token or a byte."""
    marks = (Kind.CONTINUATION, Kind.WORD_END)
    is_unmarked = entry.kind not in marks and wanted.kind not in marks
    return entry.data == wanted.data and (entry.kind is wanted.kind or is_unmarked)


def _entry(piece: Piece) -> tuple[str, int, str]:
    """(script, length, the text that a search looks in)"""
    data, kind = piece
    if kind in _NOT_TEXT:
        return SPECIAL, 0, data.decode(errors="ignore").casefold()
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = None
    if text is None or kind is Kind.FALLBACK:
        length = len(data.decode(errors="surrogateescape"))
        return BYTES, length, piece.label.translate(_TYPED_MARKS).casefold()
    spelled = text if kind is Kind.PLAIN else _with_marks(text, kind)
    if letter := _LETTER.search(text):
        return _script_of(letter[0]), len(text), spelled.casefold()
    if any(map(str.isdigit, text)):
        return "Digits", len(text), spelled.casefold()
    return "Symbols" if text.strip() else "Whitespace", len(text), spelled.casefold()


def _with_marks(text: str, kind: Kind) -> str:
    if kind is Kind.CONTINUATION:
        return f"##{text}"
    return f"{text}</w>" if kind is Kind.WORD_END else text


@lru_cache(maxsize=1 << 15)
def _script_of(letter: str) -> str:
    match = _SCRIPT.match(letter)
    return str(match.lastgroup) if match else "Other scripts"

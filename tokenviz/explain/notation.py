"""How a split is written down, and the splits that a written one may mean."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import regex

from tokenviz.core import labels
from tokenviz.core.errors import InputError
from tokenviz.core.prose import Sentence, quote_text, say
from tokenviz.core.tokens import Kind, Piece
from tokenviz.explain import spellings
from tokenviz.explain.spellings import Interpretation
from tokenviz.files.text import check_text
from tokenviz.models.base import Model
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.models.wordpiece import WordPiece

# Bytes are taken literally, and can hold part of a character.
Part = str | bytes

_BROKEN_CHARACTER = "Joined together, the parts' bytes don't make whole characters."
_TYPED_PART = regex.compile(r"(?:⟨[0-9A-F ]+⟩|\S)+")
# Marks where other tools put them. A dot in the middle of a part may well be Catalan's "l·l".
_CLEAR_MARK = regex.compile(r"^[·▁ĠĊ↵⇥]|^##.|</w>$|⟨.+⟩|^<0x..>$")


@dataclass(frozen=True)
class WrittenSplit:
    """One reading of the parts that a user gave."""

    parts: tuple[bytes, ...]
    notes: tuple[Sentence, ...] = ()  # how the parts were read
    has_clear_marks: bool = False
    # For each part that was typed with </w>: whether </w> was a part of its own.
    end_alone: Mapping[int, bool] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return b"".join(self.parts).decode()

    @property
    def is_literal(self) -> bool:
        return not self.notes

    def after_space(self) -> "WrittenSplit":
        return replace(self, parts=(b" " + self.parts[0], *self.parts[1:]))


def marks_continuations(model: Model) -> bool:
    """Whether the pieces that continue a word are written with ##."""
    return isinstance(model, WordPiece) or (isinstance(model, BPE) and model.prefixed)


def typed_parts(typed: str) -> list[str]:
    """Bars separate the parts. If there is no bar, spaces do.

    >>> typed_parts("·un|happy"), typed_parts("·un happy")
    (['·un', 'happy'], ['·un', 'happy'])
    """
    check_text(typed, "The split")
    if "|" not in typed:
        return _TYPED_PART.findall(typed)
    # In "un | happy" the spaces are only for looks. In "don't| stop" the space is text.
    separator = " | " if typed.count(" | ") == typed.count("|") else "|"
    return [part for part in typed.split(separator) if part]


def parse_split(typed: str, tokenizer: Encoder | None = None) -> list[Part]:
    """The typed parts, with the marks of labels read back, so that ⟨F0 9F⟩ is two bytes.

    Given a WordPiece tokenizer, the ## of a later part is dropped.

    >>> parse_split("·un|happy")
    [' un', 'happy']
    """
    parts = typed_parts(typed)
    if tokenizer and marks_continuations(tokenizer.model):
        parts[1:] = [part.removeprefix("##") or part for part in parts[1:]]
    pieces = [spellings.as_label(part).piece for part in parts]
    return [piece.data if piece.is_partial else piece.data.decode() for piece in pieces]


def write_split(parts: Iterable[bytes]) -> str:
    """Write a split so that it reads back as the same parts.

    >>> write_split([b" a", b"|"])
    '·a|⟨U+007C⟩'
    """

    def written(part: labels.Part) -> str:
        if part.is_mark:
            return part.text
        return regex.sub(r"[|·⇥↵⟨]|^#(?=#)", lambda match: labels.mark_for(match[0]), part.text)

    return "|".join("".join(map(written, labels.label_parts(data))) for data in parts)


def splits_meant(
    tokenizer: Encoder, parts: Sequence[Part], *, as_words_too: bool = False
) -> list[WrittenSplit]:
    """Each reading of these parts that spells whole characters, the literal reading first.

    WordPiece's ## also says that a part without it starts a word. `as_words_too` tries that
    reading even if no part has ##, which is safe only where the text is known.
    """
    given = _checked(parts)
    found: dict[tuple[bytes, ...], WrittenSplit] = {}
    for read in _readings(tokenizer, given):
        continues = any(part.piece.kind is Kind.CONTINUATION for part in read)
        ways = [True, False] if continues else [False]
        if as_words_too and not continues and marks_continuations(tokenizer.model):
            ways.append(True)
        for unmarked_starts_word in ways:
            split = _joined(tokenizer, read, unmarked_starts_word)
            if split.parts and not Piece(b"".join(split.parts)).is_partial:
                found.setdefault(split.parts, split)
    if not found:
        raise InputError(_BROKEN_CHARACTER)
    return list(found.values())


def check_whole_characters(parts: Sequence[Part]) -> None:
    """Refuse parts such as ["⟨F0⟩"], whose labels stand for only part of a character."""
    read = (p if isinstance(p, bytes) else spellings.as_label(p).piece.data for p in parts)
    if Piece(b"".join(read)).is_partial:
        raise InputError(_BROKEN_CHARACTER)


def _checked(parts: Sequence[Part]) -> list[Part]:
    if isinstance(parts, str | bytes | set | frozenset) or not isinstance(parts, Iterable):
        raise InputError('Give the split as a list of its parts, such as ["un", "happy"].')
    given = list(parts)
    for part in given:
        if not isinstance(part, bytes):
            check_text(part, "Each part")
    if not any(given):
        raise InputError("The split is empty. Give at least one part with some text in it.")
    return [part for part in given if part]


def _readings(tokenizer: Encoder, parts: list[Part]) -> Iterator[list[Interpretation]]:
    """All parts in one notation, for each notation, and then each part in the one that fits it."""
    readers = [spellings.literal, spellings.as_label, spellings.with_marks]
    if any(isinstance(part, str) and spellings.looks_byte_level(part) for part in parts):
        readers.append(lambda typed: spellings.as_byte_level(typed) or spellings.literal(typed))
    readers.append(lambda typed: spellings.read_spelling(typed, tokenizer))
    for read in readers:
        yield [Interpretation("", Piece(p)) if isinstance(p, bytes) else read(p) for p in parts]


def _joined(
    tokenizer: Encoder, read: list[Interpretation], unmarked_starts_word: bool
) -> WrittenSplit:
    """Turn marks such as ## and </w> into the spaces that they imply."""
    parts: list[bytes] = []
    end_alone: dict[int, bool] = {}
    word_ended = False
    for data, kind in (part.piece for part in read):
        if data:
            starts_word = word_ended or (unmarked_starts_word and kind is not Kind.CONTINUATION)
            needs_space = parts and starts_word and not data.startswith(b" ")
            parts.append(b" " + data if needs_space else data)
        if kind is Kind.WORD_END:
            end_alone[len(parts) - 1] = not data
        word_ended = kind is Kind.WORD_END and tokenizer.decoder.space_after_word_end
    notes = [sentence] if (sentence := spellings.reading_sentence(read)) else []
    if unmarked_starts_word and parts != [part.piece.data for part in read]:
        notes.append(say("Each part without ## is read as the start of a word."))
    if read[0].piece.kind is Kind.CONTINUATION:
        template = "Nothing comes before {}, so it is judged as the start of a word."
        notes.append(say(template, quote_text(read[0].typed)))
    has_clear_marks = any(part.rules and _CLEAR_MARK.search(part.typed) for part in read)
    return WrittenSplit(tuple(parts), tuple(notes), has_clear_marks, end_alone)

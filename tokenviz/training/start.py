"""Step 0: the pipeline and the vocabulary that a training starts from."""

from collections.abc import Collection, Mapping

from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.encoder import Encoder
from tokenviz.text.byte_alphabet import BYTE_ORDER
from tokenviz.text.normalizers import NORMALIZERS
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import PHRASES, PRE_TOKENIZERS, Split
from tokenviz.text.special import AddedToken
from tokenviz.training.algorithms import algorithm_named
from tokenviz.training.continued.start import missing_characters
from tokenviz.training.settings import Options
from tokenviz.training.task import Task

_UNKNOWN_SPELLINGS = ("<unk>", "[UNK]")


def special_pieces(options: Options) -> list[Piece]:
    """The user's special tokens. A character-level vocabulary also needs an unknown token."""
    texts = list(options.special_tokens)
    unknown = None
    if options.base == "chars":
        usual = algorithm_named(options.algorithm).unknown_token
        unknown = next((text for text in texts if text in _UNKNOWN_SPELLINGS), usual)
        if unknown not in texts:
            texts.insert(0, unknown)
    return [Piece(t.encode(), Kind.UNKNOWN if t == unknown else Kind.SPECIAL) for t in texts]


def reserved_pieces(options: Options) -> list[Piece]:
    """The entries that aren't learned: special tokens, then the bytes to fall back on."""
    fallback = range(256) if options.byte_fallback else ()
    return special_pieces(options) + [Piece(bytes([byte]), Kind.FALLBACK) for byte in fallback]


def alphabet(options: Options, words: Collection[str]) -> list[Piece]:
    """The single symbols, in the order that Hugging Face numbers them."""
    if options.base == "bytes":
        pieces = [Piece(bytes([byte])) for byte in BYTE_ORDER]
    else:
        pieces = [Piece(character.encode()) for character in sorted(set("".join(words)))]
    if algorithm_named(options.algorithm).marks_continuations:
        inner = sorted(set("".join(word[1:] for word in words)))
        pieces += [Piece(character.encode(), Kind.CONTINUATION) for character in inner]
    if options.word_end == "separate":
        pieces.append(Piece(b"", Kind.WORD_END))
    elif options.word_end == "attached":  # in new text, any symbol might end a word
        pieces += [Piece(piece.data, Kind.WORD_END) for piece in pieces]
    return pieces


def build_pipeline(options: Options, *, phrases: bool = False) -> Pipeline:
    """`phrases` gives the pipeline that follows SuperBPE's transition."""
    cutters = PRE_TOKENIZERS[options.pre_tokenizer]
    if options.pattern:
        cutters = (Split(options.pattern, name="your pattern"),)
    return Pipeline(
        tuple(rule for name in options.normalize for rule in NORMALIZERS[name]),
        (PHRASES,) if phrases else cutters,
        tuple(AddedToken(p.data.decode(), i) for i, p in enumerate(special_pieces(options))),
    )


def task_for(options: Options, words: Mapping[str, int], start: Encoder | None) -> Task:
    """A training on these words, from nothing or from a starting tokenizer."""
    if start is None:
        reserved, symbols = tuple(reserved_pieces(options)), alphabet(options, words)
    else:
        reserved, symbols = start.pieces, missing_characters(start, words)
    return Task(options, reserved, tuple(symbols), words, start=start)

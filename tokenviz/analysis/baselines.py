"""Three simple tokenizers to compare subwords with: words, characters and bytes."""

from typing import Literal

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.bpe import BPE
from tokenviz.models.word_level import WordLevel
from tokenviz.text.decoding import Decoder
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import PRE_TOKENIZERS

Baseline = Literal["words", "characters", "bytes"]
_UNKNOWN = Piece(b"<unk>", Kind.UNKNOWN)


def baseline(kind: Baseline, corpus: str) -> Tokenizer:
    """A token for each word or character of the corpus, or for each of the 256 bytes."""
    if kind == "bytes":
        return Tokenizer(BPE(tuple(Piece(bytes([byte])) for byte in range(256))), name="Bytes")
    if kind == "characters":
        pieces = (Piece(character.encode()) for character in sorted(set(corpus)))
        return Tokenizer(BPE((_UNKNOWN, *pieces), base="chars"), name="Characters")
    pipeline = Pipeline(pre_tokenizers=PRE_TOKENIZERS["bert"])
    words = pipeline.count_words(corpus)
    model = WordLevel((_UNKNOWN, *(Piece(word.encode()) for word in words)))
    return Tokenizer(model, pipeline, decoder=Decoder(space_between_words=True), name="Words")

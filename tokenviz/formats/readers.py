"""The table of tokenizer formats. Detection, messages, the Hub and the docs all follow it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from tokenviz.formats import gguf_header, ranks, sentencepiece_model
from tokenviz.formats.checks import BytePair
from tokenviz.formats.file import ReaderInput, TokenizerFile
from tokenviz.formats.huggingface import rule_settings, tokenizer_json, vocab_files
from tokenviz.formats.merge_lists import codes, cs336, minbpe
from tokenviz.models.encoder import Encoder


@dataclass(frozen=True)
class Reader:
    title: str  # as messages and docs/tokenizers.md name the format
    recognises: Callable[[TokenizerFile], bool]
    read: Callable[[ReaderInput], Encoder]
    names: tuple[str, ...] = ()  # the usual file names, looked for in a folder and on the Hub
    wildcards: tuple[str, ...] = ()  # other names, looked for in a folder
    package: str = ""  # what it needs beyond the standard library
    needs_merges: bool = False
    takes_pattern: bool = False
    has_rules: bool = False  # the file holds the whole pipeline, so its class adds little
    pairs: Callable[[TokenizerFile], list[BytePair]] | None = (
        None  # for a file that is a list of merges
    )


def _read_json(source: ReaderInput) -> Encoder:
    document, notes = rule_settings.with_settings(source.file.document, source.settings)
    encoder = tokenizer_json.read(document)
    return replace(encoder, notes=(*encoder.notes, *notes))


TOKENIZER_JSON = Reader(
    "tokenizer.json",
    lambda file: isinstance(file.document.get("model"), dict),
    _read_json,
    names=("tokenizer.json",),
    wildcards=("*.json",),
    has_rules=True,
)
CODES = Reader(
    "subword-nmt or fastBPE codes",
    codes.looks_like,
    codes.read,
    wildcards=("*codes*",),
    pairs=codes.pairs,
)

# When a folder holds several formats, the first in this order is read.
READERS = (
    TOKENIZER_JSON,
    Reader(
        "Tekken",
        ranks.looks_like_tekken,
        ranks.read_tekken,
        names=("tekken.json",),
        has_rules=True,
    ),
    Reader(
        "SentencePiece .model",
        sentencepiece_model.looks_like,
        sentencepiece_model.read,
        names=("tokenizer.model", "spiece.model", "sentencepiece.bpe.model", "spm.model"),
        wildcards=("*.model", "*.model.v*", "*.spm"),
        package="sentencepiece",
    ),
    Reader(
        "vocab.json with merges.txt",
        vocab_files.looks_like_bpe,
        vocab_files.read_bpe,
        names=("vocab.json",),
        needs_merges=True,
    ),
    Reader(
        "vocab.txt",
        vocab_files.looks_like_wordpiece,
        vocab_files.read_wordpiece,
        names=("vocab.txt",),
        wildcards=("*vocab.txt",),
    ),
    Reader(
        "tiktoken ranks",
        ranks.looks_like_tiktoken,
        ranks.read_tiktoken,
        names=(
            *("tiktoken.model", "tokenizer.tiktoken", "qwen.tiktoken"),
            *("cl100k_base.tiktoken", "o200k_base.tiktoken"),
        ),
        wildcards=("*.tiktoken",),
        takes_pattern=True,
    ),
    Reader(
        "GGUF",
        gguf_header.looks_like,
        gguf_header.read,
        wildcards=("*.gguf",),
        package="gguf",
        takes_pattern=True,
        has_rules=True,
    ),
    Reader("minbpe .model", minbpe.looks_like, minbpe.read, takes_pattern=True, pairs=minbpe.pairs),
    Reader(
        "CS336 vocabulary with merges",
        cs336.looks_like,
        cs336.read,
        needs_merges=True,
        takes_pattern=True,
    ),
    CODES,
)

WHAT_WE_READ = "tokenviz reads these formats: " + ", ".join(r.title for r in READERS) + "."

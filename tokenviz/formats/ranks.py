"""Reads the byte-level formats that rank tokens instead of listing merges: .tiktoken and Tekken."""

import hashlib
import re
from binascii import a2b_base64
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tokenviz.core.errors import FormatError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.formats.checks import HOLE, in_id_order, part, value
from tokenviz.formats.file import ReaderInput, TokenizerFile
from tokenviz.formats.published_ranks import PUBLISHED, Published
from tokenviz.formats.split_patterns import PatternNeededError, split_for
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder, Template
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import Split
from tokenviz.text.special import AddedToken

# Tekken files before version 11 don't name their control tokens.
_TEKKEN_CONTROLS = """
    <unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS]
    [/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX]
    [SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CONTENT]
"""
_MOST_CONTROLS = 100_000
_LINE = re.compile(r"\s*([A-Za-z0-9+/]+=*|=)[ \t]+([0-9]{1,12})\s*")


def looks_like_tiktoken(file: TokenizerFile) -> bool:
    """The first tokens are single bytes, whose base64 is like "IQ==". A word list has no "="."""
    first = _LINE.fullmatch(file.start.partition("\n")[0])
    return bool(first) and ("= " in file.start.expandtabs() or file.name.endswith(".tiktoken"))


def looks_like_tekken(file: TokenizerFile) -> bool:
    return isinstance(file.document.get("config"), dict) and "vocab" in file.document


def read_tiktoken(source: ReaderInput) -> Encoder:
    rows = []
    for number, line in enumerate(source.file.text.split("\n"), 1):
        if match := _LINE.fullmatch(line):
            rows.append(match.groups())
        elif line.strip():
            raise FormatError(f"Line {number:,} isn't a token in base64 followed by its rank.")
    clean = "".join([f"{token} {rank}\n" for token, rank in rows])
    known = PUBLISHED.get(hashlib.sha256(clean.encode()).hexdigest()[:16], Published("", {}, ""))
    if source.settings.get("added_tokens_decoder"):  # the model has special tokens of its own
        known = Published(known.pattern, {}, "")
    with part("list of tokens"):
        tokens = [Piece(a2b_base64(token)) for token, _ in rows]
        pieces = in_id_order([int(rank) for _, rank in rows], tokens)
    if not (pattern := source.pattern or known.pattern):
        _model(pieces, first=0)  # an incomplete file is the first thing to report
        raise PatternNeededError("A tiktoken file doesn't say how to split text into words")
    named = {"bos_token": known.start, "eos_token": known.end}
    return replace(
        from_ranks(pieces, known.special, split_for(pattern)),
        template=Template((known.special[known.start],) if known.start else ()),
        named_tokens={role: text for role, text in named.items() if text},
    )


def from_ranks(pieces: list[Piece], special: Mapping[str, int], split: Split) -> Encoder:
    """The pieces are in the order of their ranks, with a hole for each rank that is left out."""
    for text, token_id in special.items():
        if token_id < len(pieces) and pieces[token_id] == HOLE:
            pieces[token_id] = Piece(text.encode(), Kind.SPECIAL)
    added = tuple(AddedToken(text, token_id) for text, token_id in special.items())
    return Encoder(_model(pieces, first=0), Pipeline((), (split,), added))


def read_tekken(source: ReaderInput) -> Encoder:
    """As in Mistral's own library, control tokens hold the first ids and can't be typed."""
    document = source.file.document
    with part("configuration"):
        config = value(document, "config", dict)
        split = split_for(value(config, "pattern", str))
        reserved = value(config, "default_num_special_tokens", int)
        size = value(config, "default_vocab_size", int)
        listed = [value(e, "token_str", str) for e in value(document, "special_tokens", list, [])]
        names = listed or _TEKKEN_CONTROLS.split()
        if not len(names) <= reserved <= min(size, _MOST_CONTROLS):
            raise ValueError("control tokens don't fit")
    names += [f"<SPECIAL_{i}>" for i in range(len(names), reserved)]
    with part("vocabulary"):
        entries = value(document, "vocab", list)[: size - reserved]
        ranks = [entry["rank"] for entry in entries]
        if len(entries) < size - reserved or ranks != list(range(len(entries))):
            raise ValueError("ranks are missing")
        tokens = [Piece(a2b_base64(entry["token_bytes"], strict_mode=True)) for entry in entries]
    model = _model([*(Piece(name.encode(), Kind.SPECIAL) for name in names), *tokens], reserved)
    start = (names.index("<s>"),) if "<s>" in names else ()
    usual = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
    named = {role: text for role, text in usual.items() if text in names}
    return Encoder(model, Pipeline((), (split,)), Template(start), named_tokens=named)


def _model(pieces: Sequence[Piece], first: int) -> BPE:
    """`first` is the id of the token ranked 0."""
    ranks = {data: (i - first, i) for i, (data, kind) in enumerate(pieces) if kind is Kind.PLAIN}
    if missing := sum(bytes([byte]) not in ranks for byte in range(256)):
        raise FormatError(f"The vocabulary lacks {missing} of the 256 bytes, so it is incomplete.")
    return BPE(tuple(pieces), token_ranks=ranks, whole_word_first=True)

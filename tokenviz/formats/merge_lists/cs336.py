"""Reads a vocab.json that maps ids to tokens, with its merges, as CS336 homework saves them."""

import re
from contextlib import suppress
from typing import Any

from tokenviz.core.errors import FormatError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.formats.checks import in_id_order, part
from tokenviz.formats.file import ReaderInput, TokenizerFile
from tokenviz.formats.merge_lists import byte_merges
from tokenviz.formats.split_patterns import split_for
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.special import AddedToken

_BYTES = {bytes([byte]) for byte in range(256)}
_BRACKETED = re.compile(rb"<.+>|\[.+\]")


def looks_like(file: TokenizerFile) -> bool:
    entries = file.document.items()
    return bool(entries) and all(k.isdecimal() and isinstance(v, str | list) for k, v in entries)


def read(source: ReaderInput) -> Encoder:
    assert source.merges
    with part("vocabulary"):
        tokens = _tokens(list(source.file.document.values()))
        pieces = in_id_order(map(int, source.file.document), map(Piece, tokens))
    ids = {piece.data: i for i, piece in enumerate(pieces) if piece.data}
    pairs = byte_merges.pairs(source.merges, ids)
    if missing := [t for a, b in pairs for t in (a, b, a + b) if t not in ids]:
        raise FormatError(f"A merge needs {missing[0]!r:.40}, which isn't in the vocabulary.")
    merges = {(ids[a], ids[b]): (rank, ids[a + b]) for rank, (a, b) in enumerate(pairs)}
    made = _BYTES.union(left + right for left, right in pairs)
    added = []
    for token in (token for token in ids if token not in made):
        if not _BRACKETED.fullmatch(token):
            raise FormatError(
                f"No merge makes {token!r:.40}, so the merges are cut short or belong to another "
                "vocabulary."
            )
        pieces[ids[token]] = Piece(token, Kind.SPECIAL)
        with part("list of special tokens"):
            added.append(AddedToken(token.decode(), ids[token]))
    note = (
        "These files don't say how to split text into words, so GPT-2's pattern is used, as in "
        "CS336. If the tokenizer was trained with another pattern, give that pattern."
    )
    pipeline = Pipeline((), (split_for(source.pattern or "gpt2"),), tuple(added))
    return Encoder(BPE(tuple(pieces), merges), pipeline, notes=() if source.pattern else (note,))


def _tokens(written: list[Any]) -> list[bytes]:
    """The right way to read the tokens is the one that finds all 256 single bytes among them."""
    for spelling in byte_merges.TOKEN_SPELLINGS:
        with suppress(ValueError):
            tokens = [bytes(t) if isinstance(t, list) else spelling(t) for t in written]
            if None not in tokens and _BYTES.issubset(tokens):
                return [token or b"" for token in tokens]
    raise FormatError(
        "The vocabulary doesn't have all 256 single bytes. If it was saved with "
        'decode("utf-8", errors="replace"), some were lost; save it with decode("latin-1") instead.'
    )

"""A description of a tokenizer that doesn't depend on its file format, and a hash of it."""

import hashlib
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import msgspec

from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.bpe import BPE
from tokenviz.models.unigram import Unigram
from tokenviz.text.pre_tokenizers import PUNCTUATION
from tokenviz.text.special import AddedToken

Pair = tuple[Piece, Piece]
Settings = dict[str, Any]

_ROLES = (Kind.SPECIAL, Kind.UNKNOWN, Kind.ADDED, Kind.UNUSED)
_TABLES = ("pieces", "merges", "token_ranks", "scores")


@dataclass(frozen=True)
class Identity:
    """Only `tokens` depends on ids, so that renumbering a vocabulary changes nothing else."""

    tokens: list[Piece]  # by id, without their roles
    algorithm: Settings
    merges: dict[Pair, int]  # in order, with ranks that count from 0 and leave no gaps
    scores: dict[Piece, float]
    roles: dict[Piece, Settings]  # special, unknown and added tokens
    template: tuple[list[Piece], list[Piece]]
    normalizers: list[Settings]
    pre_tokenizers: list[Settings]
    decoder: Settings

    @cached_property
    def ids(self) -> dict[Piece, int]:
        return {token: i for i, token in enumerate(self.tokens) if token != Piece(b"")}

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for field in fields(self):
            part = getattr(self, field.name)
            digest.update(
                msgspec.json.encode(list(part.items()) if isinstance(part, dict) else part)
            )
        return digest.hexdigest()[:16]


_known: WeakKeyDictionary[Tokenizer, Identity] = WeakKeyDictionary()


def fingerprint(tokenizer: Tokenizer) -> str:
    """Sixteen hex digits that depend on what a tokenizer does, and not on its file's layout."""
    return identity(as_tokenizer(tokenizer)).fingerprint


def identity(tokenizer: Tokenizer) -> Identity:
    if tokenizer not in _known:
        _known[tokenizer] = _describe(tokenizer)
    return _known[tokenizer]


def _describe(tokenizer: Tokenizer) -> Identity:
    model, pipeline, template = tokenizer.model, tokenizer.pipeline, tokenizer.template
    tokens = [Piece(p.data) if p.kind in _ROLES else p for p in tokenizer.pieces]
    scores = model.scores if isinstance(model, Unigram) else ()
    return Identity(
        tokens,
        _settings(model) | {"lookalikes": _lookalikes(tokenizer)},
        _merges(model, tokens) if isinstance(model, BPE) else {},
        {token: score + 0.0 for token, score in zip(tokens, scores, strict=False)},
        _roles(tokenizer, tokens),
        ([tokens[i] for i in template.before], [tokens[i] for i in template.after]),
        [_settings(rule) for rule in pipeline.normalizers],
        [_settings(rule) for rule in pipeline.pre_tokenizers],
        _settings(tokenizer.decoder),
    )


def _settings(rule: Any) -> Settings:
    own = (field.name for field in fields(rule) if field.compare and field.name not in _TABLES)
    return {"type": type(rule).__name__} | {name: getattr(rule, name) for name in own}


def _merges(model: BPE, tokens: list[Piece]) -> dict[Pair, int]:
    """A file that ranks tokens is read as the list of merges that does the same."""
    ranked = sorted((rank, (tokens[a], tokens[b])) for rank, a, b in model.ranked_pairs())
    index_of = {rank: i for i, rank in enumerate(dict.fromkeys(rank for rank, _ in ranked))}
    return {pair: index_of[rank] for rank, pair in ranked}


def _roles(tokenizer: Tokenizer, tokens: list[Piece]) -> dict[Piece, Settings]:
    added: tuple[AddedToken, ...] = tokenizer.pipeline.added_tokens
    if not tokenizer.pipeline.normalizers and len({token.normalized for token in added}) == 1:
        added = tuple(replace(token, normalized=False) for token in added)  # it changes nothing
    roles: dict[int, Settings] = {
        i: {"kind": piece.kind}
        for i, piece in enumerate(tokenizer.pieces)
        if piece.kind in _ROLES and piece.data
    }
    for token in added:
        is_unknown = tokenizer.pieces[token.id].kind is Kind.UNKNOWN
        kind = Kind.UNKNOWN if is_unknown else Kind.SPECIAL if token.special else Kind.ADDED
        roles[token.id] = {"kind": kind} | {k: v for k, v in _settings(token).items() if k != "id"}
    return {tokens[i]: roles[i] for i in sorted(roles)}


def _lookalikes(tokenizer: Tokenizer) -> list[str]:
    """Spellings, such as "##ing", that the model would take for an entry if they were typed."""
    model, pipeline = tokenizer.model, tokenizer.pipeline
    texts = {data.decode(errors="replace") for data in model.lookalikes}
    texts -= {token.text for token in pipeline.added_tokens}
    if isinstance(model, BPE) and not model.whole_word_first:
        texts = {text for text in texts if len(text) == 1}
    if PUNCTUATION in pipeline.pre_tokenizers:
        texts = {text for text in texts if len(PUNCTUATION.split(text)) == 1}
    return sorted(texts)

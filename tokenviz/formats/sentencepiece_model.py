"""Reads a SentencePiece .model: Unigram or BPE, with or without byte fallback."""

import math
from dataclasses import replace
from typing import Any

from tokenviz.core.errors import FormatError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.files.extras import optional
from tokenviz.formats.checks import check_scores, part, unsupported, value
from tokenviz.formats.file import ReaderInput, TokenizerFile
from tokenviz.formats.huggingface import classes
from tokenviz.formats.spelling import FALLBACK_BYTES, Spelling
from tokenviz.models.base import Model
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder, Template
from tokenviz.models.unigram import Unigram
from tokenviz.text.character_map import CharacterMap, SentencePieceRules
from tokenviz.text.decoding import Decoder
from tokenviz.text.normalizers import Lowercase, Normalizer, Prepend, Replace
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import Metaspace
from tokenviz.text.special import AddedToken

# In the order of their numbers in SentencePiece's schema.
_KINDS = (None, Kind.PLAIN, Kind.UNKNOWN, Kind.SPECIAL, Kind.ADDED, Kind.UNUSED, Kind.FALLBACK)
_ALGORITHMS = (None, "unigram", "bpe", "word", "char")
_SPELLING = Spelling(space="▁")


def looks_like(file: TokenizerFile) -> bool:
    """A model starts with its first piece: its text, then a score, a type or the next piece."""
    data = file.data
    if len(data) < 5 or not data[0] == data[2] == 0x0A or data[1] < data[3] + 2:
        return False
    following = data[4 + data[3] :][:1]
    return following in (b"\x15", b"\x18") or (following == b"\n" and data[1] == data[3] + 2)


def read(source: ReaderInput) -> Encoder:
    proto, settings = parse(source.file.data), source.settings
    with part("settings file"):
        family = classes.family_of(settings)
        if family is classes.XLM_R:
            _renumber_as_fairseq(proto)
        if not value(settings, "add_prefix_space", bool, True):
            proto.normalizer_spec.add_dummy_prefix = False
        lowercases = value(settings, "do_lower_case", bool, False)
        if source.file.name == "sentencepiece.bpe.model" and not classes.class_name(settings):
            raise FormatError(
                "Models that use the name sentencepiece.bpe.model, such as XLM-R, usually renumber "
                f"its ids, so load the model's whole folder. {classes.OWN_IDS_ADVICE}"
            )
    # transformers' other classes, such as T5's, ignore this setting.
    is_new = settings.get("legacy") is False and family in (classes.LLAMA, None)
    encoder = from_proto(proto, space_only_first=is_new)
    normalizers = (Lowercase(),) if lowercases else ()
    pipeline = replace(encoder.pipeline, normalizers=normalizers + encoder.pipeline.normalizers)
    return replace(encoder, pipeline=pipeline)


def _renumber_as_fairseq(proto: Any) -> None:
    """XLM-R starts with <s> <pad> </s> <unk> where its file has <unk> <s> </s>."""
    unknown, start, end = proto.pieces[:3]
    unknown.piece, start.piece, end.piece = "<s>", "<pad>", "</s>"
    unknown.type = start.type = end.type = unknown.CONTROL
    proto.pieces.insert(3, type(unknown)(piece="<unk>", type=unknown.UNKNOWN))


def from_proto(proto: Any, *, space_only_first: bool = False) -> Encoder:
    """With `space_only_first`, text after a special token gets no space in front."""
    trainer, spec = proto.trainer_spec, proto.normalizer_spec
    if trainer.treat_whitespace_as_suffix:
        raise unsupported("SentencePiece option", "treat_whitespace_as_suffix")
    if not spec.escape_whitespaces:
        raise unsupported("SentencePiece option", "escape_whitespaces=false")
    if proto.denormalizer_spec.precompiled_charsmap:
        raise unsupported("SentencePiece option", "denormalization_rule_tsv")
    with part("list of pieces"):
        pieces = tuple(_piece(entry.piece, _KINDS[entry.type]) for entry in proto.pieces)
        own = {
            entry.piece: i for i, entry in enumerate(proto.pieces) if pieces[i].kind is Kind.ADDED
        }
        model = _model(_ALGORITHMS[trainer.model_type], pieces, [e.score for e in proto.pieces])
    # Unigram scores user-defined symbols like other pieces, but BPE always matches them whole.
    added = tuple(
        AddedToken(pieces[i].data.decode(), i, special=False, normalized=True)
        for i in (own.values() if isinstance(model, BPE) else ())
    )
    pipeline = _pipeline(spec, tuple(own), added, space_only_first)
    controls = model.ids_of_kind(Kind.SPECIAL)
    roles = {"bos": trainer.bos_piece, "eos": trainer.eos_piece, "pad": trainer.pad_piece}
    named = {
        f"{role}_token": text
        for role, text in roles.items()
        if isinstance(text, str) and text.encode() in controls
    }
    before, after = (
        (controls[named[role].encode()],) if role in named else ()
        for role in ("bos_token", "eos_token")
    )
    decoder = Decoder(strip_first_space=spec.add_dummy_prefix or spec.remove_extra_whitespaces)
    return Encoder(model, pipeline, Template(before, after), decoder, named_tokens=named)


def _pipeline(
    spec: Any, symbols: tuple[str, ...], added: tuple[AddedToken, ...], space_only_first: bool
) -> Pipeline:
    table, squeeze = spec.precompiled_charsmap, spec.remove_extra_whitespaces
    CharacterMap(table)  # a damaged table is refused now, not at the first text
    if spec.add_dummy_prefix and space_only_first:
        rules = (SentencePieceRules(table, squeeze, False, symbols),) if table or squeeze else ()
        return Pipeline(rules, (Metaspace("first", cut=False, marker="▁"),), added)
    normalizers: tuple[Normalizer, ...] = (Replace("▁", " "),)
    if table or squeeze or (added and spec.add_dummy_prefix):
        normalizers = (SentencePieceRules(table, squeeze, spec.add_dummy_prefix, symbols),)
    elif spec.add_dummy_prefix:
        normalizers = (Prepend(" "), *normalizers)
    return Pipeline(normalizers, (), added)


def empty_proto() -> Any:
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    return ModelProto()


def parse(data: bytes) -> Any:
    optional("sentencepiece", "Reading a SentencePiece model")
    from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

    try:
        proto = empty_proto().FromString(data)
    except DecodeError:
        proto = None
    # The normalizer comes last, so a file cut short between two fields lacks it.
    if proto is None or not proto.HasField("normalizer_spec"):
        raise FormatError("The SentencePiece model is damaged or cut short.")
    return proto


def _piece(text: str, kind: Kind | None) -> Piece:
    if kind is Kind.FALLBACK:
        return Piece(FALLBACK_BYTES[text], kind)
    data = _SPELLING.text_bytes(text) if kind in (Kind.PLAIN, Kind.ADDED) else text.encode()
    if not text or not kind:
        raise ValueError("empty piece")
    return Piece(text.encode(), Kind.UNUSED) if data is None else Piece(data, kind)


def _model(algorithm: str | None, pieces: tuple[Piece, ...], scores: list[float]) -> Model:
    if not math.isfinite(sum(scores)):
        raise FormatError("The tokenizer's scores aren't all numbers.")
    plain = {i: scores[i] for i, piece in enumerate(pieces) if piece.kind is Kind.PLAIN}
    if algorithm == "unigram":
        check_scores(scores)
        own = {piece.data: i for i, piece in enumerate(pieces) if piece.kind is Kind.ADDED}
        bonus = {i: 0.1 * (len(data) - 1) for data, i in own.items()}
        used = tuple(plain.get(i, bonus.get(i, 0.0)) for i in range(len(pieces)))
        return Unigram(pieces, used, single_precision=True, lookalikes=own)
    if algorithm != "bpe":
        raise unsupported("SentencePiece model type", algorithm)
    if any(piece.kind is Kind.UNUSED for piece in pieces):
        raise unsupported("SentencePiece feature", "BPE with unused pieces")
    ranks = {score: rank for rank, score in enumerate(sorted(set(plain.values()), reverse=True))}
    token_ranks = {pieces[i].data: (ranks[score], i) for i, score in plain.items()}
    return BPE(pieces, token_ranks=token_ranks, base="chars", fuse_unknown=True)

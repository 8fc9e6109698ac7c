"""Writes a tokenizer.json (format 1.0) that gives the same ids in Hugging Face's `tokenizers`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike

import msgspec

from tokenviz.core.tokens import Kind, Piece
from tokenviz.files.saving import TOKENIZER, write_atomically
from tokenviz.formats.checks import HOLE, Json
from tokenviz.formats.huggingface import dialect, export_rules, word_end
from tokenviz.formats.huggingface.export_rules import refusal, sequence
from tokenviz.formats.huggingface.json_rules import MARKER
from tokenviz.formats.huggingface.scores import for_tokenizers
from tokenviz.formats.huggingface.tokenizer_json import ADDED_FLAGS
from tokenviz.formats.spelling import Spelling
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.models.unigram import Unigram
from tokenviz.models.word_level import WordLevel
from tokenviz.models.wordpiece import WordPiece
from tokenviz.text.pre_tokenizers import PUNCTUATION, Metaspace, Split

_OTHER_PREFIXES = ("♯♯", "⧺", "⋕")


def save(tokenizer: Encoder, path: str | PathLike[str]) -> None:
    write_atomically(path, to_json(tokenizer), TOKENIZER)


def to_json(tokenizer: Encoder) -> bytes:
    """The file's bytes, or a FormatError if the format can't describe this tokenizer."""
    model, pipeline = tokenizer.model, tokenizer.pipeline
    end_symbol = _end_symbol(tokenizer)
    spelling = _spelling(tokenizer, end_symbol)
    normalizers = export_rules.write_normalizers(pipeline.normalizers, spelling)
    if end_symbol:
        normalizer, pre_tokenizers = word_end.rules_for(pipeline.pre_tokenizers, end_symbol)
        normalizers.append(normalizer)
        pre_tokenizers += [export_rules.byte_level()] if spelling.byte_level else []
    else:
        pre_tokenizers = export_rules.write_pre_tokenizers(pipeline.pre_tokenizers, spelling)
    texts = [spelling.write(piece) for piece in tokenizer.pieces]
    byte_fallback = any(piece.kind is Kind.FALLBACK for piece in model.pieces)
    decoders = export_rules.write_decoders(
        tokenizer.decoder, spelling, byte_fallback=byte_fallback, end_symbol=end_symbol
    )
    # With no decoder, the library puts a space between tokens.
    joins_words = isinstance(model, WordLevel) and tokenizer.decoder.space_between_words
    document = {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [
            {"id": token.id, "content": token.text, **{f: getattr(token, f) for f in ADDED_FLAGS}}
            for token in pipeline.added_tokens
        ],
        "normalizer": sequence(normalizers, "normalizers"),
        "pre_tokenizer": sequence(pre_tokenizers, "pretokenizers"),
        "post_processor": export_rules.write_template(tokenizer.template, texts),
        "decoder": None if joins_words else sequence(decoders, "decoders"),
        # The library refuses a key of ours at the top level, but ignores one inside the model.
        "model": {"tokenviz": _note(tokenizer)} | _model(tokenizer, spelling, texts, byte_fallback),
    }
    data = msgspec.json.Encoder(decimal_format="number").encode(document)
    return msgspec.json.format(data, indent=2) + b"\n"


def _note(tokenizer: Encoder) -> Json:
    """An entry that only tokenviz reads, so that the file loads back as the same tokenizer."""
    cutters = tokenizer.pipeline.pre_tokenizers
    reads_markers = any(isinstance(rule, Metaspace) and rule.marker for rule in cutters)
    own = [rule.pattern for rule in cutters if isinstance(rule, Split)]
    typed = {token.id for token in tokenizer.pipeline.added_tokens}
    special = tokenizer.model.ids_of_kind(Kind.SPECIAL).values()
    size = len(tokenizer.model.pieces)
    note = {
        "entries": size if tokenizer.vocab_size > size else 0,  # the rest are added tokens
        "markers_are_text": not reads_markers and not tokenizer.model.lookalikes,
        "patterns": [p for p in own if dialect.to_file(p) != p],
        "control_tokens": [token_id for token_id in special if token_id not in typed],
        "named_tokens": dict(tokenizer.named_tokens),
        "chat_templates": dict(tokenizer.chat_templates),
    }
    return {key: content for key, content in note.items() if content}


def _first_unused(markers: Iterable[str], tokenizer: Encoder) -> str:
    everything = b"\0".join(p.data for p in tokenizer.pieces if p.kind is not Kind.FALLBACK)
    for marker in markers:
        if marker.encode() not in everything:
            return marker
    raise refusal("its vocabulary holds every character that could serve as a marker")


def _end_symbol(tokenizer: Encoder) -> str:
    model, pipeline = tokenizer.model, tokenizer.pipeline
    if not isinstance(model, BPE) or model.word_end != "separate":
        return ""
    if pipeline.pre_tokenizers not in word_end.WORD_PATTERNS:
        rule = pipeline.pre_tokenizers[0].description
        raise refusal(f"it has no way to add a separate end-of-word symbol after {rule}")
    if any(token.normalized for token in pipeline.added_tokens):
        raise refusal("added tokens can't be found once the end-of-word symbols are put in")
    symbols = word_end.TWO_BYTE_CHARACTERS if model.base == "bytes" else word_end.CHARACTERS
    return _first_unused(symbols, tokenizer)


def _spelling(tokenizer: Encoder, end_symbol: str) -> Spelling:
    model = tokenizer.model
    if isinstance(model, BPE):
        byte_level = model.base == "bytes"
        prefix = _prefix(tokenizer) if model.prefixed else ""
        spelling = Spelling(byte_level, "" if byte_level else _space(tokenizer), prefix)
        end = "</w>" if model.word_end == "attached" else spelling.write(Piece(end_symbol.encode()))
        return replace(spelling, word_end=end)
    prefix = _prefix(tokenizer) if model.name == WordPiece.name else ""
    return Spelling(space=_space(tokenizer), continuation=prefix)


def _space(tokenizer: Encoder) -> str:
    """▁ where that is usual, unless it would be mistaken for text; a space then stays a space."""
    pipeline, pieces = tokenizer.pipeline, tokenizer.model.pieces
    markers = [rule.marker for rule in pipeline.pre_tokenizers if isinstance(rule, Metaspace)]
    if export_rules.marks_spaces(pipeline.normalizers) and all(markers):
        return MARKER
    if not markers or markers[0]:
        return markers[0] if markers else ""
    # An added token finds its id by its spelling.
    shares_id = any(" " in token.text and token.id < len(pieces) for token in pipeline.added_tokens)
    in_use = any(MARKER.encode() in piece.data for piece in tokenizer.pieces)
    return "" if shares_id or in_use or len(pipeline.pre_tokenizers) > 1 else MARKER


def _prefix(tokenizer: Encoder) -> str:
    """##, unless a word can start with that: the library would take "##ing" for a continuation."""
    model, cutters = tokenizer.model, tokenizer.pipeline.pre_tokenizers
    for typed, token_id in model.lookalikes.items():  # a loaded file keeps its own prefix
        if model.pieces[token_id].kind is Kind.CONTINUATION:
            return typed.removesuffix(model.pieces[token_id].data).decode()
    others = (piece.data for piece in model.pieces if piece.kind is not Kind.CONTINUATION)
    is_taken = any(data.startswith(b"##") for data in others)  # by a special token
    if not is_taken and (PUNCTUATION in cutters or Metaspace() in cutters):
        return "##"
    return _first_unused(_OTHER_PREFIXES, tokenizer)


def _model(tokenizer: Encoder, spelling: Spelling, texts: list[str], byte_fallback: bool) -> Json:
    model = tokenizer.model
    vocabulary = _vocabulary(tokenizer, spelling, texts)
    unknown = None if model.unknown_id is None else texts[model.unknown_id]
    if isinstance(model, Unigram):
        if model.single_precision:
            raise refusal("SentencePiece adds scores in single precision, and the format doesn't")
        entries = list(zip(texts, map(for_tokenizers, model.scores), strict=False))
        options = {"unk_id": model.unknown_id, "byte_fallback": byte_fallback}
        return {"type": "Unigram", **options, "vocab": entries}
    if isinstance(model, WordLevel):
        return {"type": "WordLevel", "unk_token": unknown or "[UNK]", "vocab": vocabulary}
    if isinstance(model, WordPiece):
        return {
            "type": "WordPiece",
            "unk_token": unknown,
            "continuing_subword_prefix": spelling.continuation,
            "max_input_chars_per_word": model.longest_word,
            "vocab": vocabulary,
        }
    if not isinstance(model, BPE):
        raise refusal(f"the format has no {model.name} model")
    merges = [[texts[left], texts[right]] for left, right in _merges(model)]
    if model.word_end == "separate" and spelling.byte_level:
        merges.insert(0, list(spelling.word_end))
    return {
        "type": "BPE",
        "dropout": None,
        "unk_token": unknown,
        "continuing_subword_prefix": spelling.continuation or None,
        "end_of_word_suffix": spelling.word_end if model.word_end == "attached" else None,
        "fuse_unk": model.fuse_unknown,
        "byte_fallback": byte_fallback,
        "ignore_merges": model.whole_word_first,
        "vocab": vocabulary,
        "merges": merges,
    }


def _vocabulary(tokenizer: Encoder, spelling: Spelling, texts: list[str]) -> dict[str, int]:
    """The model's entries. The library numbers added tokens itself, unless they are listed here."""
    pieces, added = tokenizer.model.pieces, tokenizer.pipeline.added_tokens
    entries = [(texts[i], i) for i, piece in enumerate(pieces) if piece != HOLE]
    aliased = any(token.id < len(pieces) and texts[token.id] != token.text for token in added)
    if aliased and not spelling.byte_level:
        raise refusal("its added tokens would be given other ids")
    everything = list(dict.fromkeys(entries + [(token.text, token.id) for token in added]))
    text, times = Counter(text for text, _ in everything).most_common(1)[0]
    if times > 1:
        raise refusal(f"two different entries would both be spelled {text!r:.40}")
    return dict(everything if aliased or HOLE in tokenizer.pieces else entries)


def _merges(model: BPE) -> list[tuple[int, int]]:
    ranked = model.ranked_pairs()
    if len({rank for rank, _, _ in ranked}) < len(ranked):
        raise refusal("some of its tokens have equal ranks, which a list of merges can't express")
    return [(left, right) for _, left, right in ranked]

"""Reads the tokenizer in a GGUF file's header, as llama.cpp does. The weights stay unread."""

from dataclasses import replace
from typing import Any

from tokenviz.core import limits
from tokenviz.core.errors import FormatError
from tokenviz.files.extras import optional
from tokenviz.formats import gguf_rules, sentencepiece_model
from tokenviz.formats.checks import Json, part, unsupported, value
from tokenviz.formats.file import ReaderInput, TokenizerFile
from tokenviz.formats.huggingface import apply_settings, dialect, tokenizer_json, vocab_files
from tokenviz.formats.split_patterns import PatternNeededError, PatternNotNeededError, split_for
from tokenviz.models.encoder import Encoder
from tokenviz.models.unigram import Unigram
from tokenviz.text.normalizers import NORMALIZERS

MAGIC = b"GGUF"

# The numbers in `token_type`, which are SentencePiece's.
_NORMAL, _UNKNOWN, _CONTROL, _USER_DEFINED, _UNUSED, _BYTE = 1, 2, 3, 4, 5, 6
_ROLES = {
    "bos_token": "bos_token_id",
    "eos_token": "eos_token_id",
    "unk_token": "unknown_token_id",
    "sep_token": "seperator_token_id",  # the format's own spelling
    "pad_token": "padding_token_id",
    "mask_token": "mask_token_id",
}
_ANY_LENGTH = limits.CORPUS.most  # unlike BERT, llama.cpp splits a word however long it is
_PREPEND = "metaspace.prepend_scheme"


def looks_like(file: TokenizerFile) -> bool:
    return file.data.startswith(MAGIC) and b"\0" in file.data[:8]


def read(source: ReaderInput) -> Encoder:
    with part("GGUF header"):
        fields = _tokenizer_fields(source.file)
        if "tokens" not in fields:
            raise FormatError(
                f"{source.file.name!r} is a GGUF file without a tokenizer. If the model is split "
                "into several files, choose the first."
            )
        tokens, model = value(fields, "tokens", list), value(fields, "model", str)
        types = value(fields, "token_type", list, [_NORMAL] * len(tokens))
        if len(types) != len(tokens):
            raise ValueError("each token needs a type")
        if model not in gguf_rules.DEFAULT_IDS:
            raise unsupported("GGUF tokenizer model", model)
        _refuse_other_rules(fields)
        if model == "gpt2":
            encoder = _byte_level(fields, types, source.pattern)
        elif source.pattern:
            raise PatternNotNeededError(source.file.name)
        else:
            encoder = (_wordpiece if model == "bert" else _sentencepiece)(fields, types)
        if value(fields, "normalizer.nfc", bool, False):
            normalizers = (*NORMALIZERS["nfc"], *encoder.pipeline.normalizers)
            encoder = replace(encoder, pipeline=replace(encoder.pipeline, normalizers=normalizers))
        return apply_settings.apply(encoder, _settings(fields, types), has_template=model == "bert")


def _refuse_other_rules(fields: Json) -> None:
    """A key that asks for a step which we don't take would give wrong ids."""
    followed = {
        "bert": ("normalizer.lowercase", "normalizer.strip_accents"),
        "llama": (_PREPEND,),
    }.get(fields["model"], ())
    for key, setting in fields.items():
        is_rule = key.startswith(("normalizer.", "metaspace.")) and setting not in (False, "never")
        if is_rule and key not in ("normalizer.nfc", *followed):
            raise unsupported("GGUF setting", f"tokenizer.ggml.{key}")


def _tokenizer_fields(file: TokenizerFile) -> Json:
    import numpy as np

    gguf = optional("gguf", "Reading a GGUF file")

    # The library only maps a file into memory, but an upload must stay off the disk. For an upload
    # it is given a file that is sure to exist, and `_get` reads the upload's bytes instead.
    class HeaderReader(gguf.GGUFReader):  # type: ignore[misc, name-defined]
        def _get(self, offset: int, dtype: Any, count: int = 1, override_order: Any = None) -> Any:
            """Unlike the library's own, this fails at the end of the file, and is much faster."""
            if offset > limits.FILE.most:
                raise ValueError("the header is too long")
            ordered = np.dtype(dtype).newbyteorder(override_order or self.byte_order)
            return np.frombuffer(
                self.data if file.path else file.data, ordered, int(count), int(offset)
            )

        def _build_tensor_info(self, offs: int, count: int) -> tuple[int, list[Any]]:
            return offs, []

    return {
        name.removeprefix("tokenizer.").removeprefix("ggml."): field.contents()
        for name, field in HeaderReader(file.path or __file__).fields.items()
        if name.startswith("tokenizer.") or name in ("general.name", "general.architecture")
    }


def _byte_level(fields: Json, types: list[int], pattern: str | None) -> Encoder:
    name = value(fields, "pre", str, "default")
    rules = gguf_rules.PRE_TOKENIZERS.get(name)
    if pattern:
        rules = [
            gguf_rules.split_rule(dialect.to_file(split_for(pattern).pattern)),
            gguf_rules.BYTES,
        ]
    if not rules:
        raise PatternNeededError(f"tokenviz doesn't know the GGUF pre-tokenizer {name!r:.40}")
    # Padding entries such as [PAD151700] fill the embedding matrix, and are not tokens.
    vocabulary = {text: i for i, text in enumerate(fields["tokens"]) if types[i] != _UNUSED}
    added = [
        {"content": text, "special": types[i] == _CONTROL}
        for text, i in vocabulary.items()
        if types[i] in (_CONTROL, _USER_DEFINED)
    ]
    model = {"type": "BPE", "vocab": vocabulary, "merges": value(fields, "merges", list)}
    document = {
        "added_tokens": added,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": rules},
        "model": model | {"ignore_merges": name in gguf_rules.MATCHES_WHOLE_WORDS},
    }
    return tokenizer_json.read(document)


def _sentencepiece(fields: Json, types: list[int]) -> Encoder:
    proto = sentencepiece_model.empty_proto()
    is_bpe = fields["model"] == "llama"
    proto.trainer_spec.model_type = proto.trainer_spec.BPE if is_bpe else proto.trainer_spec.UNIGRAM
    for text, score, kind in zip(fields["tokens"], fields["scores"], types, strict=True):
        # llama.cpp has byte fallback only for BPE.
        is_never_made = kind == _UNUSED or (kind == _BYTE and not is_bpe)
        piece = text.replace(" ", "▁") if kind == _USER_DEFINED else text
        proto.pieces.add(piece=piece, score=score, type=_CONTROL if is_never_made else kind)
    spec = proto.normalizer_spec
    spec.add_dummy_prefix = value(fields, "add_space_prefix", bool, is_bpe)
    spec.remove_extra_whitespaces = value(fields, "remove_extra_whitespaces", bool, False)
    spec.precompiled_charsmap = bytes(b % 256 for b in fields.get("precompiled_charsmap", []))
    encoder = sentencepiece_model.from_proto(
        proto, space_only_first=fields.get(_PREPEND) == "first"
    )
    if isinstance(encoder.model, Unigram):  # llama.cpp adds scores in double precision
        return replace(encoder, model=replace(encoder.model, single_precision=False))
    return encoder


def _wordpiece(fields: Json, types: list[int]) -> Encoder:
    """GGUF writes BERT's "play" and "##ing" as "▁play" and "ing"."""

    def respelled(text: str, kind: int) -> str:
        if text.startswith("▁"):
            return text[1:]
        is_bracketed = text.startswith("[") and text.endswith("]")
        return text if kind != _NORMAL or is_bracketed else "##" + text

    named = _named_tokens(fields)
    config = {
        "cls_token": named["bos_token"],
        "sep_token": named["sep_token"],
        "unk_token": named["unk_token"],
        "do_lower_case": value(fields, "normalizer.lowercase", bool, True),
        "strip_accents": fields.get("normalizer.strip_accents"),
    }
    lines = "\n".join(map(respelled, fields["tokens"], types))
    document = vocab_files.wordpiece_document(lines, config)
    document["model"]["max_input_chars_per_word"] = _ANY_LENGTH
    return tokenizer_json.read(document)


def _named_tokens(fields: Json) -> dict[str, str]:
    given = {role: fields[key] for role, key in _ROLES.items() if key in fields}
    ids = gguf_rules.DEFAULT_IDS[fields["model"]] | given
    return {role: fields["tokens"][i] for role, i in ids.items() if 0 <= i < len(fields["tokens"])}


def _settings(fields: Json, types: list[int]) -> Json:
    """The same facts as a tokenizer_config.json would give."""
    model = fields["model"]
    # llama.cpp finds all of these in the text before it does anything else.
    matched_whole = {
        str(i): {"content": text, "special": kind != _USER_DEFINED, "normalized": False}
        | gguf_rules.stripping(fields, text)
        for i, (text, kind) in enumerate(zip(fields["tokens"], types, strict=True))
        if kind in (_CONTROL, _UNKNOWN) or (kind == _USER_DEFINED and not text.startswith("▁"))
    }
    templates = {
        key.partition(".")[2] or "default": template
        for key, template in fields.items()
        if key.partition(".")[0] == "chat_template" and template
    }
    starts = model == "llama" or fields.get("pre") in gguf_rules.ADDS_START_TOKEN
    ends = {
        "add_bos_token": value(fields, "add_bos_token", bool, starts),
        "add_eos_token": value(fields, "add_eos_token", bool, model == "t5"),
    }
    rest = {"added_tokens_decoder": matched_whole, "chat_template": templates}
    return _named_tokens(fields) | rest | ({} if model == "bert" else ends)

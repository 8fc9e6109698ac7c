"""Reads the tokenizer in the header of a GGUF file, llama.cpp's format. The weights stay unread."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tokenviz.core import limits
from tokenviz.core.errors import FormatError
from tokenviz.files.extras import optional
from tokenviz.formats import sentencepiece_model
from tokenviz.formats.checks import Json, part, unsupported, value
from tokenviz.formats.file import ReaderInput, TokenizerFile
from tokenviz.formats.huggingface import apply_settings, dialect, tokenizer_json, vocab_files
from tokenviz.formats.split_patterns import PatternNeededError, PatternNotNeededError, split_for
from tokenviz.models.encoder import Encoder
from tokenviz.text import patterns

MAGIC = b"GGUF"

# The numbers in `token_type`, which are SentencePiece's.
_NORMAL, _UNKNOWN, _CONTROL, _USER_DEFINED, _UNUSED = 1, 2, 3, 4, 5
_ROLES = {
    "bos_token": "bos_token_id",
    "eos_token": "eos_token_id",
    "unk_token": "unknown_token_id",
    "sep_token": "seperator_token_id",  # the format's own spelling
    "pad_token": "padding_token_id",
    "mask_token": "mask_token_id",
}


def _split(pattern: str) -> Json:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}


_GPT2 = {"type": "ByteLevel", "add_prefix_space": False}
_BYTES = _GPT2 | {"use_regex": False}
_LLAMA_3 = ("llama3", "llama-v3", "llama-bpe")
_QWEN = ("qwen2", "deepseek-r1-qwen")
# A GGUF file only names its pre-tokenizer. These are the rules in those models' tokenizer.json.
_PRE_TOKENIZERS: dict[tuple[str, ...], list[Json]] = {
    ("gpt-2", "phi-2", "roberta-bpe"): [_GPT2],
    (*_LLAMA_3, "dbrx", "smaug-bpe"): [_split(patterns.GPT4), _BYTES],
    _QWEN: [_split(patterns.QWEN), _BYTES],
    ("gpt-4o", "llama4"): [_split(patterns.O200K), _BYTES],
    ("tekken",): [_split(patterns.TEKKEN), _BYTES],
    ("smollm", "starcoder", "refact"): [{"type": "Digits", "individual_digits": True}, _GPT2],
    ("deepseek-v3",): [*map(_split, patterns.DEEPSEEK), _BYTES],
    ("falcon",): [
        {"type": "Punctuation", "behavior": "Contiguous"},
        _GPT2,
        {"type": "Digits", "individual_digits": False},
        _split("[0-9][0-9][0-9]"),
    ],
}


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
        if model == "gpt2":
            encoder = _byte_level(fields, types, source.pattern)
        elif source.pattern:
            raise PatternNotNeededError(source.file.name)
        elif model in ("llama", "t5"):
            encoder = _sentencepiece(fields, types)
        elif model == "bert":
            encoder = _wordpiece(tokens, types)
        else:
            raise unsupported("GGUF tokenizer model", model)
        return apply_settings.apply(encoder, _settings(fields, types), has_template=model == "bert")


def _tokenizer_fields(file: TokenizerFile) -> Json:
    if file.path:
        return _read_header(file.path)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # the library needs a path
        path = Path(folder, "header.gguf")
        path.write_bytes(file.data[: limits.FILE.most])
        return _read_header(path)


def _read_header(path: Path) -> Json:
    import numpy as np

    gguf = optional("gguf", "Reading a GGUF file")

    class HeaderReader(gguf.GGUFReader):  # type: ignore[misc, name-defined]
        def _get(self, offset: int, dtype: Any, count: int = 1, override_order: Any = None) -> Any:
            """Unlike the library's own, this fails at the end of the file, and is much faster."""
            if offset > limits.FILE.most:
                raise ValueError("the header is too long")
            ordered = np.dtype(dtype).newbyteorder(override_order or self.byte_order)
            return np.frombuffer(self.data, ordered, int(count), int(offset))

        def _build_tensor_info(self, offs: int, count: int) -> tuple[int, list[Any]]:
            return offs, []

    return {
        name.removeprefix("tokenizer.").removeprefix("ggml."): field.contents()
        for name, field in HeaderReader(path).fields.items()
        if name.startswith("tokenizer.")
    }


def _byte_level(fields: Json, types: list[int], pattern: str | None) -> Encoder:
    name = value(fields, "pre", str, "default")
    rules = next((rules for names, rules in _PRE_TOKENIZERS.items() if name in names), None)
    if pattern:
        rules = [_split(dialect.to_file(split_for(pattern).pattern)), _BYTES]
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
        "normalizer": {"type": "NFC"} if name in _QWEN else None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": rules},
        "model": model | {"ignore_merges": name in (*_LLAMA_3, "tekken", "gpt-4o", "llama4")},
    }
    return tokenizer_json.read(document)


def _sentencepiece(fields: Json, types: list[int]) -> Encoder:
    proto = sentencepiece_model.empty_proto()
    is_bpe = fields["model"] == "llama"
    proto.trainer_spec.model_type = proto.trainer_spec.BPE if is_bpe else proto.trainer_spec.UNIGRAM
    for text, score, kind in zip(fields["tokens"], fields["scores"], types, strict=True):
        proto.pieces.add(piece=text, score=score, type=_CONTROL if kind == _UNUSED else kind)
    spec = proto.normalizer_spec
    spec.add_dummy_prefix = value(fields, "add_space_prefix", bool, is_bpe)
    spec.remove_extra_whitespaces = value(fields, "remove_extra_whitespaces", bool, False)
    spec.precompiled_charsmap = bytes(b % 256 for b in fields.get("precompiled_charsmap", []))
    return sentencepiece_model.from_proto(proto)


def _wordpiece(tokens: list[str], types: list[int]) -> Encoder:
    """GGUF writes BERT's "play" and "##ing" as "▁play" and "ing"."""

    def respelled(text: str, kind: int) -> str:
        if text.startswith("▁"):
            return text[1:]
        is_bracketed = text.startswith("[") and text.endswith("]")
        return text if kind != _NORMAL or is_bracketed else "##" + text

    lines = "\n".join(map(respelled, tokens, types))
    return tokenizer_json.read(vocab_files.wordpiece_document(lines, {}))


def _settings(fields: Json, types: list[int]) -> Json:
    """The same facts as a tokenizer_config.json would give."""
    tokens, model = fields["tokens"], fields["model"]
    starts = model == "llama" or fields.get("pre") in (*_LLAMA_3, "tekken")  # llama.cpp's defaults
    named = {role: tokens[fields[key]] for role, key in _ROLES.items() if key in fields}
    controls = [t for t, kind in zip(tokens, types, strict=True) if kind in (_CONTROL, _UNKNOWN)]
    ends = {
        "add_bos_token": value(fields, "add_bos_token", bool, starts),
        "add_eos_token": value(fields, "add_eos_token", bool, model == "t5"),
    }
    rest = {"extra_special_tokens": controls, "chat_template": fields.get("chat_template")}
    return named | rest | ({} if model == "bert" else ends)

"""GGUF headers, written by llama.cpp's own library from tokenizers whose ids we know."""

import json

import gguf
import pytest
import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import Regex
from tokenizers import pre_tokenizers as cut

import tokenviz as tv
from tests.formats.comparing import assert_same_ids, awkward_texts
from tests.formats.test_built import BYTES, FAMILIES, build, train_sentencepiece
from tests.real import reference
from tokenviz.api.read import parse_tokenizer
from tokenviz.core.errors import FormatError
from tokenviz.formats.split_patterns import PatternNeededError
from tokenviz.text.patterns import TEKKEN

MORE_FAMILIES = {
    "GPT-2": lambda: build([], [cut.ByteLevel(False)]),
    "Command R": lambda: build([], [cut.Digits(True), cut.ByteLevel(False)]),
    "Tekken": lambda: build([], [cut.Split(Regex(TEKKEN), "isolated"), BYTES], ignore_merges=True),
}


def write(path, keys=(), **fields):
    """`keys` are those that the `gguf` package has no method for."""
    writer = gguf.GGUFWriter(path, "llama")
    for key, content in dict(keys).items():
        writer.add_key_value(f"tokenizer.{key}", content, gguf.GGUFValueType.get_type(content))
    for name, content in fields.items():
        getattr(writer, f"add_{name}")(content)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    return path


def write_bpe(path, theirs, pre, **more):
    model = json.loads(theirs.to_str())["model"]
    tokens = sorted(model["vocab"], key=model["vocab"].get)
    return write(
        path,
        tokenizer_model="gpt2",
        tokenizer_pre=pre,
        token_list=tokens,
        token_types=[3, 3, 3] + [1] * (len(tokens) - 3),
        token_merges=[" ".join(pair) for pair in model["merges"]],
        bos_token_id=1,
        eos_token_id=2,
        add_bos_token=True,
        chat_template="{{ messages }}",
        **more,
    )


@pytest.mark.parametrize(
    ("family", "pre"),
    [
        ("Llama 3", "llama-bpe"),
        ("Llama 3", "falcon3"),
        ("Qwen", "qwen2"),
        ("Falcon", "falcon"),
        ("GPT-2", "mpt"),
        ("GPT-2", "olmo"),
        ("Command R", "command-r"),
        ("Tekken", "pixtral"),
    ],
)
def test_byte_level_bpe(family, pre, tmp_path, monkeypatch):
    theirs = (FAMILIES | MORE_FAMILIES)[family]()
    keys = {"ggml.normalizer.nfc": family == "Qwen"}
    path = write_bpe(tmp_path / "model.gguf", theirs, pre, keys=keys)
    with monkeypatch.context() as patch:  # an upload never touches the disk
        patch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
        uploaded = parse_tokenizer({"upload": path.read_bytes()})
    with path.open("r+b") as file:
        file.truncate(5_000_000_000)  # stands for the weights, and takes no disk space
    ours = tv.load(path)
    path.unlink()
    assert_same_ids(ours, theirs, awkward_texts(200))
    assert (ours.chat_template, ours.named_tokens["eos_token"]) == ("{{ messages }}", "</s>")
    assert uploaded.model == ours.model


def test_an_unknown_pre_tokenizer_needs_a_pattern(tmp_path):
    theirs = FAMILIES["GPT-4"]()
    path = write_bpe(tmp_path / "model.gguf", theirs, "novel")
    with pytest.raises(PatternNeededError, match="'novel'"):
        tv.load(path)
    assert_same_ids(tv.load(path, pattern="llama3"), theirs, awkward_texts(50))


@pytest.mark.parametrize(("model", "algorithm"), [("llama", "bpe"), ("t5", "unigram")])
def test_sentencepiece(model, algorithm, tmp_path):
    data = train_sentencepiece(model_type=algorithm, byte_fallback=model == "llama")
    proto, theirs = (
        ModelProto.FromString(data),
        sentencepiece.SentencePieceProcessor(model_proto=data),
    )
    path = write(
        tmp_path / "model.gguf",
        tokenizer_model=model,
        token_list=[entry.piece for entry in proto.pieces],
        token_scores=[entry.score for entry in proto.pieces],
        token_types=[entry.type for entry in proto.pieces],
        add_space_prefix=True,
        remove_extra_whitespaces=True,
        precompiled_charsmap=proto.normalizer_spec.precompiled_charsmap,
    )
    ours = tv.load(path)
    for text in awkward_texts(100, markers=()):
        if "<" not in text:
            assert ours.encode(text).ids == theirs.encode(text), ascii(text)
    assert ours.encode("</s>").ids == [2]


def test_bert(tmp_path):
    vocabulary = reference("bert").get_vocab()
    tokens = [
        text if text[0] + text[-1] == "[]" else text[2:] if text[:2] == "##" else "▁" + text
        for text in sorted(vocabulary, key=vocabulary.get)
    ]
    path = write(tmp_path / "model.gguf", tokenizer_model="bert", token_list=tokens)
    short = [text for text in awkward_texts(50) if len(text) <= 100]  # see "a long word" below
    assert_same_ids(tv.load(path), reference("bert"), short)


def test_other_files_are_named(tmp_path):
    with pytest.raises(FormatError, match="GGUF file without a tokenizer"):
        tv.load(write(tmp_path / "a.gguf"))
    with pytest.raises(FormatError, match="'rwkv' isn't one"):
        tv.load(write(tmp_path / "b.gguf", tokenizer_model="rwkv", token_list=["a"]))


# A space is ▁. Type 1 is an ordinary token, 2 unknown, 3 a control token and 4 user-defined.
LLAMA = {
    "tokenizer_model": "llama",
    "token_list": [
        "<unk>",
        "<s>",
        "</s>",
        "<|endoftext|>",
        "<|end|>",
        "▁",
        "a",
        "▁a",
        "<0x0A>",
        "  ",
    ],
    "token_types": [2, 3, 4, 3, 3, 1, 1, 1, 6, 4],
    "token_scores": [0.0] * 10,
}
T5 = {
    "tokenizer_model": "t5",
    "token_list": ["<pad>", "</s>", "<unk>", "<mask>", "▁", "a", "▁a", "é", "<b>"],
    "token_types": [3, 3, 2, 3, 1, 1, 1, 1, 4],
    "token_scores": [-1.0] * 9,
    "add_space_prefix": True,
}
MPNET = {
    "tokenizer_model": "bert",
    "token_list": ["<s>", "</s>", "<unk>", "[CLS]", "[SEP]", "[UNK]", "▁e", "▁E", "▁é", "▁É", "e"],
    "token_types": [3] * 6 + [1] * 5,
    "bos_token_id": 0,
    "sep_token_id": 1,
    "unk_token_id": 2,
}
LOWERCASE, ACCENTS = "ggml.normalizer.lowercase", "ggml.normalizer.strip_accents"
# The ids follow from the rules in llama.cpp's llama-vocab.cpp.
LLAMA_CPP = {
    "Llama": (LLAMA, "<|end|>\na</s>a", [1, 4, 5, 8, 6, 2, 7]),
    "a user-defined run of spaces": (LLAMA, "a  a", [1, 7, 9, 7]),
    "Phi-3": (LLAMA | {"name": "Phi-3 Mini"}, "<|end|>\na</s> a<s> a", [1, 4, 7, 2, 7, 1, 5, 7]),
    "a space only at the start": (
        LLAMA | {"keys": {"ggml.metaspace.prepend_scheme": "first"}},
        " a<|end|>a",
        [1, 7, 4, 6],
    ),
    "T5": (T5, "a<b>a", [6, 8, 6, 1]),
    "NFC": (T5 | {"keys": {"ggml.normalizer.nfc": True}}, "ae\u0301", [6, 7, 1]),
    "BERT's own ends": (MPNET, "É x", [0, 6, 2, 1]),
    "a long word": (MPNET, "e" * 150, [0, 6, *[10] * 149, 1]),
    "cased": (MPNET | {"keys": {LOWERCASE: False}}, "É", [0, 9, 1]),
    "accents kept": (MPNET | {"keys": {ACCENTS: False}}, "É", [0, 8, 1]),
    "cased, no accents": (MPNET | {"keys": {LOWERCASE: False, ACCENTS: True}}, "É", [0, 7, 1]),
}


@pytest.mark.parametrize("row", LLAMA_CPP)
def test_llama_cpps_rules(row, tmp_path):
    fields, text, ids = LLAMA_CPP[row]
    ours = tv.load(write(tmp_path / "model.gguf", **fields))
    assert ours.encode(text, add_special_tokens=True).ids == ids


@pytest.mark.parametrize(
    ("key", "content"),
    [
        (LOWERCASE, True),
        ("ggml.normalizer.novel", True),
        ("ggml.metaspace.prepend_scheme", "first"),
    ],
)
def test_a_key_that_we_cannot_follow_is_refused_by_name(key, content, tmp_path):
    with pytest.raises(FormatError, match=key):
        tv.load(write(tmp_path / "model.gguf", {key: content}, **T5))


def test_named_chat_templates(tmp_path):
    templates = {"default": "{{ 1 }}", "tool_use": "{{ 2 }}"}
    listed = [{"name": name, "template": text} for name, text in templates.items()]
    path = write(tmp_path / "model.gguf", **LLAMA, chat_template=listed)
    assert tv.load(path).chat_templates == templates

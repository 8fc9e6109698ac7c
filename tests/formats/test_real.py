"""Real tokenizers, against the libraries that they were made for."""

import json
import pickle
from base64 import b64decode, b64encode
from pathlib import Path

import pytest
import sentencepiece
import tiktoken
import tokenizers
from hypothesis import given

from tests.cases import TEXTS
from tests.formats.comparing import assert_paths_agree, assert_same_ids, awkward_text, awkward_texts
from tests.real import real, real_file, reference
from tokenviz.api.read import parse_tokenizer, read_tokenizer
from tokenviz.formats.huggingface.export import to_json

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MAIN = ["gpt2", "roberta", "smollm2", "bert", "mbert", "t5", "xlm-r", MINILM]
RELATIVES = [
    "google-bert/bert-base-cased",
    "google/flan-t5-small",
    "distilbert/distilgpt2",
    "facebook/bart-large-cnn",
    "openai/whisper-tiny",
    "sentence-transformers/all-mpnet-base-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]


@pytest.fixture(scope="module")
def mistral_files():
    return Path(pytest.importorskip("mistral_common").__file__).parent / "data"


@pytest.mark.parametrize("name", MAIN + RELATIVES)
def test_ids_on_awkward_texts(name):
    assert_same_ids(real(name), reference(name), awkward_texts(300))
    assert_paths_agree(real(name), awkward_texts(60))


@pytest.mark.parametrize("name", MAIN)
def test_ids_on_flores(name, flores):
    assert_same_ids(real(name), reference(name), flores)


@pytest.mark.parametrize("name", MAIN)
@given(text=awkward_text)
def test_ids_on_any_text(name, text):
    assert_same_ids(real(name), reference(name), [text])


@pytest.mark.parametrize("name", MAIN)
def test_decoding(name):
    for text in awkward_texts(200):
        ids = reference(name).encode(text).ids
        for skip in (False, True):
            theirs = reference(name).decode(ids, skip_special_tokens=skip)
            assert real(name).decode(ids, skip_special_tokens=skip) == theirs, ascii(text)


@pytest.mark.parametrize("name", ["gpt2", "bert", "mbert"])
def test_offsets(name, flores):
    """The others' references trim spaces off a span, or stretch one over an inserted space."""
    for text in TEXTS + flores[::50]:
        theirs = reference(name).encode(text, add_special_tokens=False).offsets
        assert real(name).encode(text).offsets == theirs, ascii(text)


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5"])
def test_typed_special_tokens_can_be_left_as_text(name):
    theirs = tokenizers.Tokenizer.from_file(str(real_file(name)))
    theirs.encode_special_tokens = True
    for text in awkward_texts(100):
        ours = real(name).encode(text, add_special_tokens=True, match_special_tokens=False)
        assert ours.ids == theirs.encode(text).ids


@pytest.mark.parametrize("name", ["roberta", "bert", "google/flan-t5-small"])
def test_a_loaded_tokenizer_exports(name):
    ours, data = real(name), to_json(real(name))
    assert_same_ids(ours, tokenizers.Tokenizer.from_buffer(data), awkward_texts(200))
    again = parse_tokenizer({"tokenizer.json": data})
    for field in ("model", "pipeline", "template", "decoder"):
        assert getattr(again, field) == getattr(ours, field), field


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("gpt2", ["vocab.json", "merges.txt"]),
        ("roberta", ["vocab.json", "merges.txt"]),
        ("bert", ["vocab.txt"]),
        ("google-bert/bert-base-cased", ["vocab.txt"]),
        ("mbert", ["vocab.txt", "tokenizer_config.json"]),
    ],
)
def test_older_files_agree_with_tokenizer_json(name, files):
    ours = parse_tokenizer({file: real_file(name, file).read_bytes() for file in files})
    assert_same_ids(ours, reference(name), awkward_texts(200))


def test_a_used_tokenizer_can_go_to_another_process():
    ids = real("t5").encode("ﬁne").ids
    assert pickle.loads(pickle.dumps(real("t5"))).encode("ﬁne").ids == ids


def assert_same_as_sentencepiece(path, texts):
    ours = parse_tokenizer({path.name: path.read_bytes()})  # without the settings beside it
    theirs = sentencepiece.SentencePieceProcessor(model_file=str(path))
    for text in texts:
        ids = theirs.encode(text)
        assert ours.encode(text).ids == ids, ascii(text)
        if theirs.unk_id() not in ids:
            assert ours.decode(ids) == theirs.decode(ids), ascii(text)
    assert_paths_agree(ours, awkward_texts(100))


def test_t5_sentencepiece(flores):
    long_with_ties = "lll, xxxxx and " * 3000
    texts = [*awkward_texts(1000), *flores, long_with_ties]
    assert_same_as_sentencepiece(real_file("t5", "spiece.model"), texts)


def test_every_mistral_sentencepiece(mistral_files, flores):
    paths = sorted(mistral_files.glob("*.model.*"))
    assert len(paths) >= 3
    for path in paths:
        texts = awkward_texts(150, ("[INST]", "[REFERENCE_DOC_1]", "[REF]", "<0x41>", "<s>"))
        assert_same_as_sentencepiece(path, texts + (flores if path.suffix == ".v3" else []))


def test_every_tekken(mistral_files, flores):
    paths = sorted(mistral_files.glob("tekken*.json"))
    assert len(paths) >= 2
    for path in paths:
        document = json.loads(path.read_bytes())
        config = document["config"]
        first = config["default_num_special_tokens"]
        entries = document["vocab"][: config["default_vocab_size"] - first]
        ranks = {b64decode(entry["token_bytes"]): entry["rank"] for entry in entries}
        theirs = tiktoken.Encoding(
            "tekken", pat_str=config["pattern"], mergeable_ranks=ranks, special_tokens={}
        )
        ours = read_tokenizer(path)
        for text in awkward_texts(1000) + (flores if path == paths[-1] else []):
            ids = ours.encode(text).ids
            assert ids == [first + rank for rank in theirs.encode(text)], ascii(text)
            assert ours.decode(ids) == text
    assert_paths_agree(ours, awkward_texts(100))


def test_a_published_tiktoken_file_needs_no_pattern():
    """GPT-2's vocabulary, written out by rank, is byte for byte OpenAI's r50k_base."""
    pieces = real("gpt2").pieces[:-1]
    data = b"".join(b"%s %d\r\n" % (b64encode(p.data), rank) for rank, p in enumerate(pieces))
    assert_same_ids(parse_tokenizer({"download": data}), reference("gpt2"), awkward_texts(200))


@pytest.mark.parametrize("name", ["t5", "xlm-r"])
def test_unigram_ties_are_broken_as_in_tokenizers(name, novels):
    runs = [f"{start}{c * n}" for c in "-.*_l0" for start in ("", "a") for n in range(2, 40)]
    assert_same_ids(real(name), reference(name), runs + novels[:400_000].splitlines())
    for text in runs[:76]:
        words = real(name).explain(text)
        explained = [s.id for word in words.words for s in words.evidence(word).result]
        assert explained == reference(name).encode(text, add_special_tokens=False).ids, text


def test_unigram_ties_are_broken_as_in_sentencepiece(novels):
    path = real_file("t5", "spiece.model")
    ours = parse_tokenizer({"spiece.model": path.read_bytes()})
    theirs = sentencepiece.SentencePieceProcessor(model_file=str(path))
    for text in [*("-" * n for n in range(2, 40)), *novels[:50_000].splitlines()]:
        assert ours.encode(text).ids == theirs.encode(text), text

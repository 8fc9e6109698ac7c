"""What we train must give the same ids in `tokenizers`, and load back as itself."""

import json
import random
from dataclasses import replace

import pytest
import tokenizers

import tokenviz as tv
from tests.cases import TEXTS
from tests.formats.comparing import (
    assert_paths_agree,
    assert_same_ids,
    awkward_texts,
    from_document,
)
from tokenviz.api.read import parse_tokenizer, read_tokenizer
from tokenviz.core.errors import FormatError
from tokenviz.core.tokens import Piece
from tokenviz.formats.huggingface import dialect
from tokenviz.formats.huggingface.export import to_json
from tokenviz.text.normalizers import NORMALIZERS
from tokenviz.text.pre_tokenizers import PRE_TOKENIZERS, Split

PLAIN = (
    "The cat sat on the mat. The dog's sitting, 1234 times!\n\nHello there, naïve 中文 café. " * 3
)
CORPUS = PLAIN + " ".join(text for text in TEXTS if len(text) < 60 and "<" not in text)
OPTIONS = [
    *(("bpe", {"base": b, "pre_tokenizer": p}) for b in ("bytes", "chars") for p in PRE_TOKENIZERS),
    *((a, {"pre_tokenizer": p}) for a in ("unigram", "wordpiece") for p in PRE_TOKENIZERS),
    *(("bpe", {"normalize": name}) for name in NORMALIZERS),
    *((a, {"special_tokens": ["<s>", "<a b>", "[é]"]}) for a in ("bpe", "unigram", "wordpiece")),
    *(
        ("bpe", {"base": b, "pre_tokenizer": p, "end_of_word": True, "normalize": "lowercase"})
        for b in ("bytes", "chars")
        for p in PRE_TOKENIZERS
        if p != "metaspace"
    ),
    ("bpe", {"base": "chars", "byte_fallback": True, "pre_tokenizer": "metaspace"}),
    ("bpe", {"base": "chars", "byte_fallback": True, "end_of_word": True}),
    ("bpe", {"superbpe_after": 20}),
    ("bpe", {"pattern": r"\w+|\d{1,3}+|\s+$|(?s:.)"}),
    ("unigram", {"byte_fallback": False}),
    ("unigram", {"pattern": r"\p{L}+|\P{L}"}),
]


def train(algorithm, corpus=CORPUS, **options):
    size = {"vocab_size": 520} if algorithm == "unigram" else {"merges": 80}
    return tv.train(corpus, algorithm, **size, **options).tokenizer


def check_export(tokenizer, extra=(), decodable=PLAIN):
    data = to_json(tokenizer)
    theirs = tokenizers.Tokenizer.from_buffer(data)
    texts = [*awkward_texts(120, markers=("##", "</w>", "<s>", "<a b>", "[é]")), PLAIN, *extra]
    if "▁" in theirs.get_vocab() and Piece("▁".encode()) not in tokenizer.pieces:
        texts = [text for text in texts if "▁" not in text]
    assert_same_ids(tokenizer, theirs, texts)
    assert_paths_agree(tokenizer, texts[:80])
    ids = tokenizer.encode(decodable).ids
    assert theirs.decode(ids, skip_special_tokens=False) == tokenizer.decode(ids)
    again = parse_tokenizer({"tokenizer.json": data})
    for field in ("pieces", "model", "pipeline", "template", "decoder"):
        assert getattr(again, field) == getattr(tokenizer, field), field
    assert not again.model.lookalikes
    assert to_json(again) == data


@pytest.mark.parametrize(("algorithm", "options"), OPTIONS, ids=str)
def test_every_option_exports(algorithm, options):
    check_export(train(algorithm, **options))


@pytest.mark.parametrize("algorithm", ["bpe", "unigram", "wordpiece"])
def test_added_tokens_export(algorithm):
    words = ["Hello", " the", "the", "naïve", "New York", "tokenviz"]
    tokenizer = train(algorithm, PLAIN, normalize="lowercase").add_tokens(words)
    text = "a new york TOKENVIZ<eos> the"
    check_export(tokenizer.add_tokens("<eos>", special=True), [text], decodable=text)


@pytest.mark.parametrize(
    ("algorithm", "spelled"), [("bpe", "Ġthe"), ("unigram", "▁the"), ("wordpiece", "##e")]
)
def test_files_look_conventional(algorithm, spelled):
    data = to_json(train(algorithm, PLAIN))
    assert spelled in tokenizers.Tokenizer.from_buffer(data).get_vocab()
    check_export(train(algorithm, PLAIN))


def test_text_like_a_marker_gets_another_marker():
    tokenizer = train("wordpiece", "##a ##a ##a ba", pre_tokenizer="whitespace")
    theirs = tokenizers.Tokenizer.from_buffer(to_json(tokenizer))
    assert theirs.encode("ba ##a").ids == tokenizer.encode("ba ##a").ids
    assert theirs.decode(theirs.encode("ba ##a").ids) == "ba ##a"


def test_whitespace_in_merges_survives(tmp_path):
    run = tv.train("a b\na b\na b", "bpe", merges=3, pre_tokenizer="none", base="chars")
    run.tokenizer.save(tmp_path / "tokenizer.json")
    assert read_tokenizer(tmp_path).encode("a b\na b").labels == ["a·b", "↵a·b"]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: train("bpe", pre_tokenizer="metaspace", end_of_word=True), "end-of-word"),
        (lambda: train("bpe", end_of_word=True).add_tokens("cat"), "end-of-word"),
        (lambda: train("bpe").add_tokens("Ġ"), "both be spelled 'Ġ'"),
        (lambda: train("bpe", pattern=r"\mcat|(?s:.)"), r"uses \\m"),
        (
            lambda: train("bpe", "<0x41>", base="chars", byte_fallback=True, pre_tokenizer="none"),
            "both be spelled '<0x41>'",
        ),
    ],
)
def test_what_cannot_be_exact_is_refused(make, reason, tmp_path):
    tokenizer = make()
    with pytest.raises(FormatError, match=reason):
        tokenizer.save(tmp_path / "tokenizer.json")
    assert not list(tmp_path.iterdir())


def test_a_special_token_is_not_taken_for_a_continuation():
    tokenizer = tv.train("ab", "wordpiece", merges=0, special_tokens=["##a"]).tokenizer
    theirs = tokenizers.Tokenizer.from_buffer(to_json(tokenizer))
    assert theirs.encode("ab aa ##a").ids == tokenizer.encode("ab aa ##a").ids


@pytest.mark.parametrize("options", [{}, {"end_of_word": True, "pre_tokenizer": "whitespace"}])
def test_edits_by_hand_take_effect(options):
    tokenizer = tv.train("ab ab ab bc bc", "bpe", merges=4, **options).tokenizer
    document = json.loads(to_json(tokenizer))
    rules = [{"type": "Lowercase"}, *filter(None, [document["normalizer"]])]
    document["normalizer"] = {"type": "Sequence", "normalizers": rules}
    assert from_document(document).encode("AB").ids == tokenizer.encode("ab").ids
    document["model"]["merges"].reverse()
    theirs = tokenizers.Tokenizer.from_str(json.dumps(document))
    assert from_document(document).encode("abc").ids == theirs.encode("abc").ids
    assert theirs.encode("abc").ids != tokenizer.encode("abc").ids


PATTERNS = [
    *(
        r"\d{1,3}+",
        r"(?:el|l){1,2}+l",
        r"l{2}?",
        r"\w+",
        r"\W",
        r"[\w-]+",
        r"\b",
        r"\Bl",
        r"^.",
        r".$",
    ),
    *(r"\s+\Z", r"(?i)'S", r"(?i:'s|k)", r"\s*|\w+", r"a*", r"[]a]", r"\x41|\u00e9", r"(?<=a)b|."),
]


def words(cutter, text):
    return [word for word, _ in cutter.pre_tokenize_str(text)]


@pytest.mark.parametrize(
    "pattern", [*PATTERNS, r"\pL+", r"[^\W\d]+", r"(?s).{3}", r"(?P<x>l)+", r"[[a]", r"\U0001f99c"]
)
def test_our_patterns_mean_the_same_in_a_file(pattern):
    written = tokenizers.Regex(dialect.to_file(pattern))
    theirs = tokenizers.pre_tokenizers.Split(written, "isolated")
    for text in filter(None, awkward_texts(300)):
        assert Split(pattern).split(text) == words(theirs, text), ascii(text)


@pytest.mark.parametrize(
    "pattern", [*PATTERNS, r" ?[^(\s|[.,!?…])]+", r"\h+", r"\x{1f99c}", r"(?m:.{3})", r"\s\z"]
)
def test_a_files_patterns_mean_the_same_to_us(pattern):
    theirs = tokenizers.pre_tokenizers.Split(tokenizers.Regex(pattern), "isolated")
    ours = Split(dialect.from_file(pattern))
    for text in filter(None, awkward_texts(300)):
        assert ours.split(text) == words(theirs, text), ascii(text)


def test_tokenizers_reads_nearly_every_score_to_the_last_bit():
    """Written in the usual way, about a tenth of these are misread."""
    choose = random.Random(0).uniform
    ours = train("unigram")
    scores = tuple(score and choose(-15, -2) for score in ours.model.scores)
    data = to_json(replace(ours, model=replace(ours.model, scores=scores)))
    theirs = json.loads(tokenizers.Tokenizer.from_buffer(data).to_str())["model"]["vocab"]
    assert sum(read != score for (_, read), score in zip(theirs, scores, strict=True)) <= 1

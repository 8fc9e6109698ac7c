"""Families that can't be downloaded freely, on files that their own libraries build here."""

import io
import json
import math
from base64 import b64encode

import pytest
import sentencepiece
import tiktoken
import tokenizers
from tiktoken_ext import openai_public
from tokenizers import AddedToken, Regex, decoders, models, processors, trainers
from tokenizers import normalizers as rewrite
from tokenizers import pre_tokenizers as cut

import tokenviz as tv
from tests.formats.comparing import (
    assert_paths_agree,
    assert_same_ids,
    awkward_texts,
    from_document,
)
from tokenviz.api.read import parse_tokenizer
from tokenviz.core.errors import FormatError, InputError
from tokenviz.formats.huggingface.export import to_json
from tokenviz.text.patterns import GPT4

LINES = [text for text in awkward_texts(400, markers=()) if len(text) < 100 and "🦜" not in text]
SPECIAL = ["<unk>", "<s>", "</s>"]
BYTES = cut.ByteLevel(add_prefix_space=False, use_regex=False)
MARK_SPACES = rewrite.Replace(" ", "▁")
BEHAVIORS = ["removed", "isolated", "merged_with_previous", "merged_with_next", "contiguous"]


def build(normalizers=(), cutters=(), model="bytes", added=(), **options):
    """Train a small tokenizer with the reference, and give it these options of its model."""
    common = {"vocab_size": 600, "special_tokens": SPECIAL, "show_progress": False}
    if model == "unigram":
        tokenizer = tokenizers.Tokenizer(models.Unigram())
        trainer = trainers.UnigramTrainer(unk_token="<unk>", **common)
    elif model == "wordpiece":
        tokenizer = tokenizers.Tokenizer(models.WordPiece(unk_token="<unk>"))
        trainer = trainers.WordPieceTrainer(**common)
    elif model == "words":
        tokenizer = tokenizers.Tokenizer(models.WordLevel(unk_token="<unk>"))
        trainer = trainers.WordLevelTrainer(**common)
    else:
        tokenizer = tokenizers.Tokenizer(models.BPE())
        marks = options.keys() & {"end_of_word_suffix", "continuing_subword_prefix"}
        suffix = {key: options[key] for key in marks}
        alphabet = cut.ByteLevel.alphabet() if model == "bytes" else []
        trainer = trainers.BpeTrainer(initial_alphabet=alphabet, **suffix, **common)
    tokenizer.normalizer = rewrite.Sequence(list(normalizers))
    tokenizer.pre_tokenizer = cut.Sequence(list(cutters))
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", None, [("<s>", 1)])
    tokenizer.train_from_iterator(LINES, trainer)
    document = json.loads(tokenizer.to_str())
    document["model"] |= options
    vocabulary = document["model"]["vocab"]
    for name in (f"<0x{byte:02X}>" for byte in range(256) if options.get("byte_fallback")):
        if model == "unigram":
            vocabulary.append([name, 0.0])
        else:
            vocabulary[name] = len(vocabulary)
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(document))
    tokenizer.add_tokens(list(added))
    return tokenizer


def with_cutters(tokenizer, cutters):
    tokenizer.pre_tokenizer = cut.Sequence(cutters)
    return tokenizer


FALCON = [
    cut.Punctuation("contiguous"),
    cut.ByteLevel(False),
    cut.Digits(False),
    cut.Split(Regex("[0-9][0-9][0-9]"), "isolated"),
]
FALLBACK = {"model": "chars", "byte_fallback": True, "unk_token": "<unk>", "fuse_unk": True}
FAMILIES = {
    "Llama 3": lambda: build([], [cut.Split(Regex(GPT4), "isolated"), BYTES], ignore_merges=True),
    "Qwen": lambda: build(
        [rewrite.NFC()], [cut.Split(Regex(GPT4.replace("{1,3}", "")), "isolated"), BYTES]
    ),
    "GPT-4": lambda: build([], [cut.Split(Regex(GPT4), "removed", invert=True), BYTES]),
    "DeepSeek": lambda: build(
        [], [*(cut.Split(Regex(p), "isolated") for p in (r"\p{N}{1,3}", "[一-龥぀-ゟ]+")), BYTES]
    ),
    "Llama 2": lambda: build(
        [rewrite.Prepend("▁"), MARK_SPACES], added=[AddedToken("<mask>")], **FALLBACK
    ),
    "Mistral": lambda: build([], [cut.Metaspace(prepend_scheme="first", split=False)], **FALLBACK),
    "Gemma": lambda: build(
        [MARK_SPACES],
        [cut.Split(" ", "merged_with_previous")],
        added=[AddedToken(text, normalized=False) for text in ("▁▁", "\n", "\n\n")],
        **FALLBACK,
    ),
    "CLIP": lambda: build(
        [rewrite.NFC(), rewrite.Replace(Regex(r"\s+"), " "), rewrite.Lowercase()],
        [
            cut.Split(Regex(r"'s|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+"), "removed", True),
            cut.ByteLevel(False),
        ],
        end_of_word_suffix="</w>",
        unk_token="<unk>",
    ),
    "ALBERT": lambda: build(
        [rewrite.Replace("''", '"'), rewrite.NFKD(), rewrite.StripAccents(), rewrite.Lowercase()],
        [cut.WhitespaceSplit(), cut.Metaspace()],
        "unigram",
    ),
    "Unigram with bytes": lambda: build(
        [rewrite.Nmt()], [cut.Metaspace()], "unigram", byte_fallback=True
    ),
    "cuts after Metaspace": lambda: build(
        [rewrite.Strip()], [cut.Metaspace(), cut.Whitespace(), cut.Digits()], "chars"
    ),
    "a space for the first word": lambda: build(
        [], [cut.WhitespaceSplit(), cut.Metaspace(prepend_scheme="first")], "chars"
    ),
    "Falcon": lambda: build([], FALCON),
    "Falcon's rules, on merges that cross them": lambda: with_cutters(build([], [BYTES]), FALCON),
    "each digit after bytes": lambda: with_cutters(build([], [BYTES]), [BYTES, cut.Digits(True)]),
    "BPE with ##": lambda: build(
        [], [cut.WhitespaceSplit()], "chars", continuing_subword_prefix="##", unk_token="<unk>"
    ),
    "BPE with ## on bytes": lambda: build(
        [], [cut.ByteLevel(False)], continuing_subword_prefix="##"
    ),
    "WordLevel": lambda: build([rewrite.Lowercase()], [cut.Whitespace()], "words"),
    "a token that strips spaces, after they are marked": lambda: build(
        [MARK_SPACES], added=[AddedToken("ing", lstrip=True, rstrip=True)], **FALLBACK
    ),
    "a space before bytes": lambda: build([], [cut.Digits(True), cut.ByteLevel(True)]),
    "WordPiece that can meet ##": lambda: build([], [cut.CharDelimiterSplit(" ")], "wordpiece"),
    "added tokens' options": lambda: build(
        [rewrite.Lowercase()],
        [cut.ByteLevel(False)],
        added=[
            AddedToken("ing", single_word=True),
            AddedToken("Hello", lstrip=True, rstrip=True),
            AddedToken("1234", rstrip=True, normalized=False),
        ],
    ),
    **{
        f"{behavior}, {invert}": lambda behavior=behavior, invert=invert: build(
            [], [cut.Split(Regex("[l ]"), behavior, invert), cut.Punctuation(behavior)], "chars"
        )
        for behavior in BEHAVIORS
        for invert in (False, True)
    },
}


@pytest.mark.parametrize("family", FAMILIES)
def test_tokenizer_json(family):
    theirs = FAMILIES[family]()
    ours = from_document(json.loads(theirs.to_str()))
    assert_same_ids(ours, theirs, [*awkward_texts(300), " ".join(LINES)])
    assert_paths_agree(ours, awkward_texts(100))
    assert_same_ids(ours, tokenizers.Tokenizer.from_buffer(to_json(ours)), awkward_texts(100))


def test_a_token_does_not_strip_a_space_that_became_a_marker():
    theirs = build([MARK_SPACES], added=[AddedToken("<m>", lstrip=True)], **FALLBACK)
    ours = from_document(json.loads(theirs.to_str()))
    assert_same_ids(ours, theirs, ["a <m>", "a\t<m>", "a \t<m> b"])
    assert ours.encode("a <m>").labels[-1] == "<m>"
    assert ours.decode(ours.encode("a <m>").ids) == "a <m>"


@pytest.mark.parametrize(
    "pattern",
    [
        *(r"\p{Word}+", r"\P{Word}", r"[\p{Word}-]+", r"\p{XDigit}+", r"[\p{XDigit}x]+"),
        *(r"\p{^XDigit}", "(?i:[a-z])", "(?i)[A-Z]+", "(?i:[^a-z])", "(?i:i|İ)", "(?i:I{2}+)"),
        *(r"(?i:\p{Lu})", "(?i:x(?-i:i))|I"),
    ],
)
def test_patterns_match_as_in_the_reference(pattern):
    text = "x² ٣ İ ı iI II xi XI Ａf9 a\u200db-c ſK"
    theirs = build([], [cut.Split(Regex(pattern), "isolated")], "words")
    ours = from_document(json.loads(theirs.to_str()))
    words = [word for word, _ in theirs.pre_tokenizer.pre_tokenize_str(text)]
    assert ours.pipeline.words_of_each([text], at_start=True) == [words]


def test_llama_2_decodes_as_the_reference_does():
    theirs = FAMILIES["Llama 2"]()
    theirs.decoder = decoders.Sequence(
        [
            decoders.Replace("▁", " "),
            decoders.ByteFallback(),
            decoders.Fuse(),
            decoders.Strip(" ", 1),
        ]
    )
    ours = from_document(json.loads(theirs.to_str()))
    for text in awkward_texts(100, markers=()):
        ids = theirs.encode(text).ids
        assert ours.decode(ids, skip_special_tokens=True) == theirs.decode(ids)


def test_format_two():
    """The shapes are those that `tokenizers` 1.0 saves."""
    theirs = FAMILIES["ALBERT"]()
    marker = {"pattern": {"String": "▁"}, "behavior": "MergedWithNext", "invert": False}
    newer = {
        "version": "2.0",
        "piece_normalizer": {"type": "Metaspace", "whitespace_match": "any_unicode"},
        "pre_tokenizer": {"type": "Split", **marker},
        "post_processor": {"type": "TemplateProcessing", "single": [{"ids": [1]}, {"seq": "A"}]},
    }
    assert_same_ids(from_document(json.loads(theirs.to_str()) | newer), theirs, awkward_texts(50))
    theirs = build([], [cut.Split(Regex(GPT4), "isolated"), BYTES])
    document = json.loads(theirs.to_str()) | newer | {"piece_normalizer": None}
    document["model"]["byte_level"] = True
    pattern = {"Regex": {"pattern": GPT4, "syntax": "fancy_regex"}}
    document["pre_tokenizer"] = {"type": "Split", "pattern": pattern}
    assert_same_ids(from_document(document), theirs, awkward_texts(50))


def is_tie(tokenizer, ours, theirs):
    """Whether two Unigram splits spell the same text with the same score, but for rounding."""
    model = tokenizer.model
    if model.name != "Unigram" or tokenizer.decode_bytes(ours) != tokenizer.decode_bytes(theirs):
        return False
    scores = [sum(model.scores[i] for i in ids if i < len(model.scores)) for ids in (ours, theirs)]
    return math.isclose(*scores, rel_tol=1e-12)


def train_sentencepiece(**options):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES),
        model_writer=model,
        vocab_size=500,
        hard_vocab_limit=False,
        minloglevel=3,
        num_threads=1,
        **options,
    )
    return model.getvalue()


@pytest.mark.parametrize("model_type", ["unigram", "bpe"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"byte_fallback": True, "split_digits": True, "normalization_rule_name": "nmt_nfkc_cf"},
        {"normalization_rule_name": "identity", "add_dummy_prefix": False},
        {"remove_extra_whitespaces": False, "split_by_whitespace": False},
        {"user_defined_symbols": ["<mask>", "ﬁ", "ll", "lll", "ing", "▁the", "\n", "##", "##ing"]},
    ],
    ids=str,
)
def test_sentencepiece(model_type, options):
    data = train_sentencepiece(model_type=model_type, **options)
    ours = parse_tokenizer({"any name": data})
    theirs = sentencepiece.SentencePieceProcessor(model_proto=data)
    for text in [*awkward_texts(500), " ".join(LINES)]:
        ids, expected = ours.encode(text).ids, theirs.encode(text)
        # Colab's version rounds its sums differently, so it may break a tie the other way.
        may_differ = sentencepiece.__version__ == "0.2.1" and is_tie(ours, ids, expected)
        assert ids == expected or may_differ, ascii(text)
    assert_paths_agree(ours, awkward_texts(100))


@pytest.mark.parametrize("option", [{"model_type": "word"}, {"treat_whitespace_as_suffix": True}])
def test_other_sentencepiece_models_are_refused_by_name(option):
    with pytest.raises(FormatError, match=r"'word'|as_suffix"):
        parse_tokenizer({"tokenizer.model": train_sentencepiece(**option)})


@pytest.fixture(scope="module")
def ranks():
    pieces = tv.train("".join(LINES), "bpe", merges=500, pre_tokenizer="none").tokenizer.pieces
    return {piece.data: rank for rank, piece in enumerate(pieces)}


def tiktoken_file(ranks):
    return {"x.tiktoken": b"".join(b"%s %d\n" % (b64encode(t), r) for t, r in ranks.items())}


@pytest.mark.parametrize(
    ("name", "encoding"), [("gpt2", "r50k_base"), ("gpt4", "cl100k_base"), ("o200k", "o200k_base")]
)
def test_tiktoken_with_openais_patterns(name, encoding, ranks, monkeypatch):
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda *_, **__: ranks)
    pattern = getattr(openai_public, encoding)()["pat_str"]
    theirs = tiktoken.Encoding(name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    ours = parse_tokenizer(tiktoken_file(ranks), pattern=name)
    for text in awkward_texts(1500):
        assert ours.encode(text).ids == theirs.encode(text), ascii(text)
    assert_same_ids(ours, tokenizers.Tokenizer.from_buffer(to_json(ours)), awkward_texts(1500))


def test_an_unknown_tiktoken_file_needs_a_pattern(ranks):
    with pytest.raises(InputError, match="give it a pattern: gpt2, gpt4, o200k"):
        parse_tokenizer(tiktoken_file(ranks))
    with pytest.raises(InputError, match="not gpt5"):
        parse_tokenizer(tiktoken_file(ranks), pattern="gpt5")
    own = parse_tokenizer(tiktoken_file(ranks), pattern=r"(?s:.)")
    assert own.encode("the").labels == ["t", "h", "e"]

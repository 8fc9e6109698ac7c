"""Spans, and the quick path against the one that keeps them."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokenviz as tv
from tests.formats.comparing import assert_paths_agree, awkward_text
from tokenviz.core import limits
from tokenviz.core.errors import InputError, LimitError
from tokenviz.text import patterns
from tokenviz.text.aligned import Aligned
from tokenviz.text.bert import BertAccents, CleanText, SpaceIdeographs
from tokenviz.text.normalizers import NORMALIZERS, Lowercase, Prepend, Replace, Strip, UnicodeForm
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import PRE_TOKENIZERS, WHITESPACE, Split, stretches
from tokenviz.text.special import AddedToken

RULES = [
    *dict.fromkeys(rule for rules in NORMALIZERS.values() for rule in rules),
    *(CleanText(), SpaceIdeographs(), BertAccents(), Strip(), Prepend()),
    *(Replace("ll", "L"), Replace(r"\s*", "_", is_pattern=True)),
]


@cache
def byte_level(pre_tokenizer):
    corpus = "the thing's  here\n\n 1234 中中 é"
    options = {"pre_tokenizer": pre_tokenizer, "special_tokens": ["<s>"]}
    return tv.train(corpus, "bpe", merges=30, **options).tokenizer


def sources(pipeline, text):
    *_, last = pipeline.stages(text)
    spans = [(word.text, word.source(0, len(word.text))) for word, _ in last.segments]
    return [(word, text[start:end]) for word, (start, end) in spans]


@pytest.mark.parametrize("rule", RULES, ids=repr)
@given(text=awkward_text)
def test_a_normalizer_gives_the_same_text_with_spans(rule, text):
    aligned = rule.align(Aligned.original(text))
    assert aligned.text == rule.apply(text)
    assert len(aligned.starts) == len(aligned.ends) == len(aligned.text)
    assert list(aligned.starts) == sorted(aligned.starts)


def test_spans_lead_back_to_what_was_typed():
    pipeline = Pipeline((UnicodeForm("NFKC"), Lowercase()), (WHITESPACE,))
    typed = ["ﬁNE", "5㎏", "cafe\u0301", "\u1112\u1161\u11ab", "İ"]
    assert sources(pipeline, "  ".join(typed)) == [(pipeline.normalize(t), t) for t in typed]


def test_tokens_of_one_character_share_its_span():
    assert byte_level("gpt2").encode("x🦜").offsets == [(0, 1), *[(1, 2)] * 4]


def test_an_inserted_space_has_an_empty_span():
    tokenizer = tv.train("a", "bpe", merges=0, pre_tokenizer="metaspace").tokenizer
    assert tokenizer.encode("a a").offsets == [(0, 0), (0, 1), (1, 2), (2, 3)]


def test_added_tokens_are_found_leftmost_then_longest():
    added = tuple(AddedToken(text, i) for i, text in enumerate(["<a", "<ab>", "b>c"]))
    assert [word for word, _ in sources(Pipeline(added_tokens=added), "<ab>c")] == ["<ab>", "c"]


@pytest.mark.parametrize("pattern", sorted(patterns.STOP_AT_SPACES))
@given(text=awkward_text)
def test_stretches_cut_as_the_whole_text_does(pattern, text):
    rule = Split(pattern)
    whole = [word.text for word in rule.align(Aligned.original(text))]
    assert [word for stretch in stretches(text) for word in rule.split(stretch.decode())] == whole


@pytest.mark.parametrize("name", PRE_TOKENIZERS)
@given(text=awkward_text)
def test_ids_equal_those_of_the_tokens(name, text):
    assert_paths_agree(byte_level(name), [text])


@pytest.mark.parametrize("name", ["gpt2", "gpt4", "marks", "none"])
@given(text=st.one_of(awkward_text, st.text()))
def test_bytes_decode_any_text_back(name, text):
    assert byte_level(name).decode(byte_level(name).encode(text).ids) == text


def test_a_hanging_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.05)
    with pytest.raises(LimitError, match="was stopped"):
        Split(r"(a|aa)+$").split("a" * 80 + "b")


@pytest.mark.parametrize("pattern", ["(", "a{999999999}", "((a{999}){999}){999}"])
def test_a_pattern_that_cannot_be_compiled_is_refused(pattern):
    with pytest.raises(InputError, match="The pattern is"):
        patterns.compiled(pattern)


@pytest.mark.parametrize("pattern", [patterns.GPT2, patterns.MARKS])
def test_the_quick_ascii_pattern_finds_the_same_words(pattern):
    characters = [*map(chr, range(128)), "'s", "'ll", "é"]
    texts = [f"{a}{b} {b}{a}{a}" for a in characters for b in characters]
    expected = [patterns.compiled(pattern).findall(text) for text in texts]
    assert patterns.find_words_in_each(pattern, texts) == expected


@pytest.mark.parametrize("pattern", [patterns.GPT2, patterns.MARKS])
def test_the_shortcut_for_latin_text_agrees_on_every_character_near_it(pattern):
    characters = map(chr, [*range(0x380), *range(0x2000, 0x2070)])
    texts = [f"a{c}1{c} {c}{c}'s .{c}  {c}" for c in characters]
    expected = [patterns.find_words(pattern, text) for text in texts]
    assert patterns.find_words_in_each(pattern, texts) == expected


@pytest.mark.parametrize("work", ["documents", "counts", "passages", "words"])
def test_many_short_searches_share_one_time_limit(work, monkeypatch):
    """Each search takes a few milliseconds, and all of them would take many times the limit."""
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.2)
    pattern, texts = r"(a|aa)+$|.", [f"{'a' * 18}b{n}" for n in range(3000)]
    separator = (AddedToken("|", 0),)
    works = {
        "documents": lambda: tv.train(texts, pattern=pattern, merges=1),
        "counts": lambda: tv.train(dict.fromkeys(texts, 1), pattern=pattern, merges=1),
        "passages": lambda: Pipeline((), (Split(pattern),), separator).count_words("|".join(texts)),
        "words": lambda: Pipeline((), (WHITESPACE, Split(pattern))).count_words(" ".join(texts)),
    }
    with pytest.raises(LimitError, match="was stopped"):
        works[work]()
    assert Split(r"\w+").split("ab") == ["ab"]  # the next work starts afresh


@pytest.mark.parametrize("text", ["a\ud800", b"a"])
def test_many_texts_are_checked_as_one_is(text):
    with pytest.raises(InputError, match=r"lone surrogate|must be a str"):
        byte_level("gpt2").ids_of_each(["fine", text], True)

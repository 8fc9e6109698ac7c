"""Every character that Python knows, through our rules and the reference's."""

import sys
import unicodedata

import pytest
from tokenizers import Regex, normalizers, pre_tokenizers

from tokenviz.text import patterns
from tokenviz.text.bert import BertAccents, CleanText, SpaceIdeographs
from tokenviz.text.normalizers import Lowercase, StripAccents, UnicodeForm
from tokenviz.text.pre_tokenizers import PUNCTUATION, WHITESPACE, Split
from tokenviz.text.unicode_versions import AFTER_16, NEW_CAPITALS


def _worth_trying(character):
    """Ideographs and private characters behave alike, so a sample will do."""
    category = unicodedata.category(character)
    if category == "Co" or "UNIFIED IDEO" in unicodedata.name(character, ""):
        return ord(character) % 32 in (0, 31)
    return category not in ("Cn", "Cs")


@pytest.fixture(scope="module")
def blocks():
    known = [*filter(_worth_trying, map(chr, range(sys.maxunicode))), *map(chr, NEW_CAPITALS)]
    known += [c for c in AFTER_16 if unicodedata.category(c) == "Cn"]
    return [" ".join(known[at : at + 200]) for at in range(0, len(known), 200)]


def bert(**chosen):
    off = {"clean_text": False, "handle_chinese_chars": False, "strip_accents": False}
    return normalizers.BertNormalizer(lowercase=False, **off | chosen)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        *((UnicodeForm(f), getattr(normalizers, f)()) for f in ("NFC", "NFD", "NFKC", "NFKD")),
        (Lowercase(), normalizers.Lowercase()),
        (StripAccents(), normalizers.StripAccents()),
        (CleanText(), bert(clean_text=True)),
        (SpaceIdeographs(), bert(handle_chinese_chars=True)),
        (BertAccents(), bert(strip_accents=True)),
    ],
    ids=repr,
)
def test_normalizers(ours, theirs, blocks):
    for block in blocks:
        assert ours.apply(block) == theirs.normalize_str(block)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (PUNCTUATION, pre_tokenizers.Punctuation()),
        (WHITESPACE, pre_tokenizers.WhitespaceSplit()),
        (Split(patterns.GPT2), pre_tokenizers.Split(Regex(patterns.GPT2), "isolated")),
        (Split(patterns.O200K), pre_tokenizers.Split(Regex(patterns.O200K), "isolated")),
    ],
    ids=["punctuation", "whitespace", "gpt2", "o200k"],
)
def test_pre_tokenizers(ours, theirs, blocks):
    for block in blocks:
        for text in (block.replace(" ", "a"), block.replace(" ", "1")):
            assert ours.split(text) == [word for word, _ in theirs.pre_tokenize_str(text)]

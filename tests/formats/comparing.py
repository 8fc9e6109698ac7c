"""Awkward texts, and what it means for two tokenizers to agree on one."""

import json
import random
from pathlib import Path

from hypothesis import strategies as st

from tests.cases import TEXTS
from tokenviz.api.read import parse_tokenizer

CASES = Path(__file__).parents[1] / "cases" / "files"
_SNIPPETS = (
    *"abelst   \n\n\t\r\x1c\x85\xa0\u3000\u200b\u200d\ufeff\0.,'!#<>_-12²½٣éİſßΣς▁Ġ中あｶﾞﬁ㋿한하",
    *"\u0301\u0323\u0600\u093e\u0e33\U0001f99c\U0001f3fd\U0001f1eb\U000323b0\ufffd",
    *("the", " the", "ing", "Hello", "'s", "'LL", "1234", "\r\n", "lll"),
)
MARKERS = ("##", "##ing", "</w>", "<0x41>", "<unk>", "<s>", "</s>", "＜pad＞", "[UNK]", "<mask>")
awkward_text = st.one_of(
    st.lists(st.sampled_from(_SNIPPETS + MARKERS), max_size=12).map("".join), st.text(max_size=20)
)


def awkward_texts(count, markers=MARKERS):
    """The shared cases, then seeded random ones."""
    choose = random.Random(count).choices
    return TEXTS + ["".join(choose(_SNIPPETS + markers, k=1 + i % 14)) for i in range(count)]


def assert_same_ids(tokenizer, reference, texts):
    """`reference` is a tokenizer of the `tokenizers` library."""
    for text in texts:
        ours = tokenizer.encode(text, add_special_tokens=True).ids
        theirs = reference.encode(text).ids
        assert ours == theirs, ascii(text)


def assert_paths_agree(tokenizer, texts):
    for text in texts:
        encoding = tokenizer.encode(text)
        assert [token.id for token in encoding.tokens] == encoding.ids, ascii(text)
        assert all(0 <= start <= end <= len(text) for start, end in encoding.offsets), ascii(text)


def from_document(document):
    return parse_tokenizer({"tokenizer.json": json.dumps(document).encode()})

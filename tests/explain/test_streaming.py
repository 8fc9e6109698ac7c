from random import Random

import pytest

from tests.explain.subjects import REAL, TRAINED, subject
from tokenviz.core.errors import InputError
from tokenviz.explain.streaming import parse_ids, stream


@pytest.mark.parametrize("name", [*REAL, *TRAINED])
def test_the_pieces_join_to_the_decoded_text(name):
    tokenizer, random = subject(name), Random(0)
    text = tokenizer.encode(" Hello, it's né 🦦 ไทย", add_special_tokens=True).ids
    low = range(min(tokenizer.vocab_size, 1300))  # special tokens and single bytes
    for ids in [text, [], *(random.choices([*text * 40, *low], k=8) for _ in range(60))]:
        for skip in (False, True):
            pieces = tokenizer.decode_stream(ids, skip_special_tokens=skip)
            assert len(pieces) == len(ids)
            assert "".join(pieces) == tokenizer.decode(ids, skip_special_tokens=skip)


@pytest.mark.parametrize("name", ["mistral-v3", "t5", "bert"])
def test_the_spaces_between_words_survive(name):
    ids = subject(name).encode("hello big world").ids
    assert subject(name).decode_stream(ids)[-2:] == [" big", " world"]


def test_bytes_are_held_back_until_the_character_is_whole():
    ids = subject("gpt2").encode("😀").ids
    first, second = stream(subject("gpt2"), ids)
    assert (first.text, first.held, second.text, second.held) == ("", b"\xf0\x9f\x98", "😀", b"")
    assert "holds back 3 bytes" in str(first.sentence)
    assert "U+FFFD" in str(stream(subject("gpt2"), ids[:1])[0].sentence)


@pytest.mark.parametrize("typed", ["1 22", "[1, 22]", "1,22\n", "array([[ 1, 22]])", "[1] [22]"])
def test_ids_are_read_as_people_paste_them(typed):
    assert parse_ids(typed) == [1, 22]


def test_brackets_in_the_wrong_order_lose_no_id():
    assert parse_ids("] 1 22 [") == [1, 22]


@pytest.mark.parametrize("typed", ["1.5", "1 two", "{'a': [1], 'mask': [1]}", "9" * 5000])
def test_what_is_not_an_id_is_named(typed):
    with pytest.raises(InputError, match="isn't an id"):
        parse_ids(typed)

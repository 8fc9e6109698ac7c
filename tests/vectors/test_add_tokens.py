import pytest
import tokenizers

import tokenviz as tv
from tests.cases import TEXTS
from tests.real import real, real_file
from tests.vectors.subjects import ALGORITHMS, example_run

NEW = ["lamplighter", "Sea Otter", "the", "🦦"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_old_ids_are_unchanged_and_the_original_is_untouched(algorithm):
    old = example_run(algorithm).tokenizer
    size = old.vocab_size
    new = old.add_tokens(["lamplighter", "lamplighter", "🦦"]).add_tokens("🦦")
    assert (old.vocab_size, new.vocab_size) == (size, size + 2)
    assert new.pieces[:size] == old.pieces
    assert new.encode("lamplighter🦦").ids == [size, size + 1]
    assert new.encode(example_run().excerpt).ids == old.encode(example_run().excerpt).ids


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5"])
def test_the_reference_library_gives_the_same_ids(name):
    theirs = tokenizers.Tokenizer.from_file(str(real_file(name)))
    theirs.no_truncation()
    theirs.add_tokens(NEW)
    theirs.add_special_tokens(["<tool>"])
    ours = real(name).add_tokens(NEW).add_tokens("<tool>", special=True)
    assert ours.vocab_size == theirs.get_vocab_size()
    for text in ["A Lamplighter's lamplighters <tool>met the Sea Otter🦦 there.", *TEXTS]:
        assert ours.encode(text).ids == theirs.encode(text, add_special_tokens=False).ids, text


@pytest.mark.parametrize("token", ["", "\ud800", 7])
def test_what_isnt_a_token_is_refused(token):
    with pytest.raises(tv.TokenvizError):
        example_run().tokenizer.add_tokens([token])

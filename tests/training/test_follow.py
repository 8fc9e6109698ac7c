import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenviz as tv
from tokenviz.training import follow

texts = st.text("abcé <>", max_size=40)


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        ("bpe", {"merges": 12}),
        ("bpe", {"merges": 12, "base": "chars", "end_of_word": True, "special_tokens": ["<>"]}),
        ("bpe", {"merges": 12, "superbpe_after": 3}),
        ("wordpiece", {"merges": 12}),
        ("unigram", {"vocab_size": 268}),
        ("unigram", {"vocab_size": 10, "byte_fallback": False, "prune": "exact"}),
    ],
)
@settings(max_examples=25)
@given(texts, texts)
def test_following_a_text_agrees_with_the_tokenizer_at_every_step(algorithm, options, corpus, text):
    run = tv.train("ab " + corpus[:20] * 2, algorithm, **options)
    text += "z ab"
    changes, counts = dict(follow.text_history(run, text)), follow.token_counts(run, text)
    tokens = None
    for step in range(run.steps + 1):
        tokens, expected = changes.get(step, tokens), run.at(step).encode(text)
        assert [token[1:] for token in tokens] == [token[1:] for token in expected.tokens]
        assert counts[step] == len(expected)


def test_wordpiece_trains_on_a_split_that_it_would_not_encode():
    run = tv.train({"ab": 3, "xbc": 5, "abc": 1}, "wordpiece", merges=3, score="frequency")
    held = follow.training_history(run, "abc")[-1][1]
    assert [run.pieces[cut[0]].label for cut in held] == ["a", "##bc"]
    assert run.tokenizer.encode("abc").labels == ["ab", "##c"]


def test_the_savings_of_each_language_add_up():
    run = tv.train(tv.LanguageMix({"x": "abab abc", "y": "abc cd"}, weights={"y": 3}))
    savings = follow.language_savings(run)
    assert savings[1] == {"x": 3, "y": 3}
    assert [sum(s.values()) for _, s in sorted(savings.items())] == [e.replaced for e in run.events]

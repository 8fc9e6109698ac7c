"""An argument of the wrong type gets a sentence, from every public name."""

import pytest

import tokenviz as tv

RUN = tv.train("the cat sat on the mat", merges=3)
TOKENIZER = RUN.tokenizer
TEXTS = {"eng": ["a cat"], "spa": ["un gato"]}
CALLS = {
    "train": tv.train,
    "load": tv.load,
    "load_run": tv.load_run,
    "at": RUN.at,
    "save": RUN.save,
    "save_html": RUN.save_html,
    "export": TOKENIZER.save,
    "encode": TOKENIZER.encode,
    "decode": TOKENIZER.decode,
    "add_tokens": TOKENIZER.add_tokens,
    "explain": TOKENIZER.explain,
    "why_not": TOKENIZER.why_not,
    "texts to try": lambda wrong: tv.compare_tokenizers(TOKENIZER, TOKENIZER, wrong),
    "texts": lambda wrong: tv.compare_languages(TOKENIZER, wrong),
    "reference": lambda wrong: tv.compare_languages(TOKENIZER, TEXTS, wrong),
    "languages": lambda wrong: tv.compare_languages(TOKENIZER, TEXTS, languages=wrong),
    "weights": lambda wrong: tv.LanguageMix(TEXTS, weights=wrong),
    "held_out": lambda wrong: tv.LanguageMix(TEXTS, held_out=wrong),
    "yardstick": lambda wrong: tv.LanguageMix(TEXTS, yardstick=wrong),
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("wrong", [1.5, [["a"]], object()], ids=["number", "nested", "object"])
def test_a_wrong_type_is_named(name, wrong):
    with pytest.raises(tv.TokenvizError):
        CALLS[name](wrong)


def test_word_counts_are_not_read_as_a_languages_passages():
    with pytest.raises(tv.TokenvizError, match="must be a str, not dict"):
        tv.LanguageMix({"eng": {"cat": 3}})


def test_tokens_added_as_a_set_get_ids_that_no_hash_seed_changes():
    added = TOKENIZER.add_tokens({f"word{letter}" for letter in "hgfedcba"})
    assert added.decode(range(TOKENIZER.vocab_size, added.vocab_size))[4::5] == "abcdefgh"


def test_a_path_may_start_at_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    RUN.save("~/run.json")
    assert tv.load_run("~/run.json") == tv.load_run(tmp_path / "run.json") == RUN

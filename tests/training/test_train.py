import pytest

import tokenviz as tv
from tokenviz.core import limits
from tokenviz.corpora import demos
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.training.follow import token_counts

ALGORITHMS = ["bpe", "unigram", "wordpiece"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("corpus", ["", " \n\t", {}, {"a": 0}])
def test_an_empty_corpus_is_named(algorithm, corpus):
    with pytest.raises(tv.TokenvizError, match="corpus is empty"):
        tv.train(corpus, algorithm)


def test_a_small_vocabulary_is_refused_with_the_smallest_that_works():
    options = {"base": "chars", "pre_tokenizer": "whitespace"}
    with pytest.raises(tv.TokenvizError, match="smallest that works here is 7 "):
        tv.train("planet", vocab_size=3, **options)
    assert tv.train("planet", vocab_size=7, **options).tokenizer.vocab_size == 7


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ("a", {"algorithm": "bep"}, "algorithm must be one of"),
        ("a", {"vocab": 3}, "not 'vocab'"),
        ("a", {"vocab_size": 300, "merges": 3}, "not both"),
        ("a", {"vocab_size": 200_001}, "200,000"),
        ("a", {"merges": 2.5}, "whole number"),
        ("a", {"algorithm": "unigram", "merges": 3}, "not unigram"),
        ("a", {"normalize": ["upper"]}, "normalize must be one of"),
        ("a", {"pattern": "("}, "isn't a valid regular expression"),
        ("ab cd", {"pattern": r"\w+"}, 'skips "·" at character 3'),
        ("a", {"parity": True}, "needs a LanguageMix"),
        ({"a": 1}, {"superbpe_after": 1}, "running text"),
        ({"a": -1}, {}, "count of 'a'"),
        ({"a": 10**20}, {}, "limit"),
        ("a\ud800", {}, "surrogate"),
        (b"a", {}, "not a bytes"),
    ],
)
def test_mistakes_are_named(corpus, options, message):
    with pytest.raises(tv.TokenvizError, match=message):
        tv.train(corpus, **options)


@pytest.mark.parametrize("step", [-1, 3, 1.0, None])
def test_a_step_outside_the_run_is_refused(step):
    with pytest.raises(tv.TokenvizError, match="steps 0 to 2"):
        tv.train("abcd", merges=2).at(step)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.filterwarnings("ignore::UnicodeWarning")
def test_a_file_however_saved_gives_the_same_run(tmp_path, encoding):
    text = "Le café est déjà prêt.\nÀ bientôt, et merci à l’élève.\n"
    (tmp_path / "corpus.txt").write_text(text, encoding=encoding, newline="\r\n")
    assert tv.train(tmp_path / "corpus.txt", merges=20) == tv.train(text, merges=20)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_training_can_be_stepped_and_resumed(algorithm):
    text = EXAMPLES["fable"].load()
    training = tv.Training(text, algorithm, vocab_size=400)
    first = next(iter(training))
    progress = [training.progress for _ in training]
    run = training.finish()
    assert progress == sorted(progress) and training.progress == 1
    assert run == tv.train(text, algorithm, vocab_size=400) and run.events[0] == first


def test_normalizers_and_a_pattern_shape_the_words():
    run = tv.train("Été, ÉTÉ", normalize=["lowercase", "strip_accents"], pattern=r"\w+|\W+")
    assert run.words == {"ete": 2, ", ": 1}


def worst_premium(run):
    counts = [len(run.tokenizer.encode(language.held_out)) for language in run.languages]
    assert counts == [token_counts(run, language.held_out)[-1] for language in run.languages]
    return max(counts) / counts[0]


def test_an_english_heavy_mix_opens_the_gap_and_parity_closes_it():
    options = {"merges": demos.MERGES, "pre_tokenizer": "marks"}
    assert worst_premium(tv.train(demos.udhr_mix(demos.ENGLISH_HEAVY), **options)) > 2.5
    assert worst_premium(tv.train(demos.udhr_mix(demos.EQUAL), parity=True, **options)) < 1.2


def test_parity_serves_the_language_that_is_worst_off_on_the_yardstick():
    texts = {"long": "abcdef abcdef", "short": "xyz"}
    assert tv.train(tv.LanguageMix(texts), merges=1, parity=True).events[0].language == "long"
    mix = tv.LanguageMix(texts, yardstick={"long": "ab", "short": "xyz"})
    assert tv.train(mix, merges=1, parity=True).events[0].language == "short"


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("alpha", "repeats"), [(1, (1, 1)), (0.5, (1, 3)), (0, (1, 9))])
def test_alpha_evens_out_a_mix(algorithm, alpha, repeats):
    run = tv.train(tv.LanguageMix({"big": "a" * 90, "small": "b" * 10}, alpha), algorithm)
    assert tuple(run.words.values()) == repeats


@pytest.mark.parametrize(
    "arguments",
    [{"alpha": 2}, {"weights": {"b": 1}}, {"weights": {"a": 0}}, {"held_out": {"b": "x"}}],
)
def test_a_bad_mix_is_refused(arguments):
    with pytest.raises(tv.TokenvizError):
        tv.LanguageMix({"a": "text"}, **arguments)


@pytest.mark.parametrize("base", ["bytes", "chars"])
@pytest.mark.parametrize("pre_tokenizer", ["gpt2", "gpt4", "metaspace", "none", "whitespace"])
def test_an_end_of_word_symbol_decodes_to_no_extra_space(base, pre_tokenizer):
    text = "it's the cat, the mat."
    run = tv.train(text, merges=6, base=base, pre_tokenizer=pre_tokenizer, end_of_word=True)
    assert run.tokenizer.decode(run.tokenizer.encode(text).ids) == text


def test_merges_count_toward_the_limit_on_a_vocabulary():
    assert tv.train("ab", merges=200_000 - 256).steps == 1
    with pytest.raises(tv.TokenvizError, match="200,001 entries"):
        tv.train("ab", merges=200_001 - 256)


def test_a_mix_is_safe_from_later_changes():
    texts, weights = {"a": ["ab ab"], "b": ["cd"]}, {"b": 3}
    mix = tv.LanguageMix(texts, weights=weights)
    before = tv.train(mix, merges=2)
    texts["a"].clear()
    weights["b"] = -1
    assert tv.train(mix, merges=2) == before
    mix.texts["b"] = ""
    with pytest.raises(tv.TokenvizError, match="empty for 'b'"):
        tv.train(mix)


def test_parity_counts_the_yardsticks_unseen_characters():
    mix = tv.LanguageMix({"a": "ab", "b": "cd"}, yardstick={"a": "abab", "b": "cdé€"})
    run = tv.train(mix, merges=1, parity=True, base="chars", byte_fallback=True)
    assert [len(run.at(0).encode(text)) for text in mix.yardstick.values()] == [4, 7]
    assert run.events[0].language == "b"


def test_a_guessed_encoding_is_said(tmp_path):
    text = "Le café de l'été était fermé à Noël, déjà."
    (tmp_path / "old.txt").write_text(text, encoding="windows-1252")
    with pytest.warns(UnicodeWarning, match=r"'old\.txt' as .+, which is a guess"):
        assert tv.train(tmp_path / "old.txt", merges=3) == tv.train(text, merges=3)


@pytest.mark.parametrize("pre_tokenizer", ["gpt2", "gpt4", "bert", "metaspace", "none"])
def test_counting_in_blocks_changes_nothing(pre_tokenizer, monkeypatch):
    text = " it's  a\n cat, \u00a0 a \x1c mat.\n\n  The   end "
    whole = tv.train(text, merges=0, pre_tokenizer=pre_tokenizer).words
    for size in (1, 2, 5):
        monkeypatch.setattr("tokenviz.text.pipeline._BLOCK", size)
        words = tv.train(text, merges=0, pre_tokenizer=pre_tokenizer).words
        assert list(words.items()) == list(whole.items())


@pytest.mark.parametrize(
    ("letters", "options"),
    [(12_000_001, {}), (5_000_001, {"algorithm": "wordpiece", "pre_tokenizer": "none"})],
)
def test_too_much_text_with_no_spaces_is_refused_with_advice(letters, options):
    with pytest.raises(tv.TokenvizError, match=r"distinct words.*Train on a sample"):
        tv.Training("a" * letters, **options)


def test_the_limit_on_distinct_words_counts_superbpe_phrases_but_not_repeats(monkeypatch):
    monkeypatch.setattr(limits, "BPE_CORPUS", limits.Limit("words", 100))
    text = "the cat sat " * 50
    assert tv.train(text, merges=2).steps == 2
    with pytest.raises(tv.TokenvizError, match="runs of words count too"):
        tv.train(text, merges=2, superbpe_after=1)


def test_a_token_that_grows_at_every_step_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setattr(limits, "LEARNED_TOKENS", limits.Limit("tokens", 10_000))
    text = "".join(map(chr, range(0x4E00, 0x4F00)))
    with pytest.raises(tv.TokenvizError, match="Ask for fewer merges"):
        tv.train(text, merges=250, base="chars", pre_tokenizer="none", tie_break="first_seen")

import json
import sys
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenviz as tv
from tests.real import real, real_file
from tests.vectors.subjects import ALGORITHMS, example_run
from tokenviz import cli
from tokenviz.analysis.mismatch import compare_tokenizers, fingerprint
from tokenviz.analysis.mismatch.alterations import exported, with_lowercasing, with_merges_swapped
from tokenviz.api.read import parse_tokenizer
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.formats.huggingface.export import to_json
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Template
from tokenviz.text.decoding import Decoder
from tokenviz.text.normalizers import Replace
from tokenviz.text.pre_tokenizers import PRE_TOKENIZERS

TEXT = EXAMPLES["fable"].load()[:600]


def assert_same(a, b):
    comparison = compare_tokenizers(a, b)
    assert comparison.differences == {}
    assert comparison.compatible
    assert comparison.first_difference is None
    assert fingerprint(a) == fingerprint(b)


def assert_shown(a, b, *parts):
    """They differ in just these parts, and the text that is given really shows it."""
    comparison = compare_tokenizers(a, b)
    assert not comparison.compatible
    assert tuple(comparison.differences) == parts
    assert fingerprint(a) != fingerprint(b)
    text, ours, theirs, special = comparison.first_difference
    assert ours.ids == a.encode(text, add_special_tokens=special).ids
    assert theirs.ids == b.encode(text, add_special_tokens=special).ids != ours.ids
    return comparison


def with_model(tokenizer, **changes):
    return replace(tokenizer, model=replace(tokenizer.model, **changes))


def with_pipeline(tokenizer, **changes):
    return replace(tokenizer, pipeline=replace(tokenizer.pipeline, **changes))


def test_gpt2_and_roberta_share_their_tokens_but_not_their_ids():
    comparison = compare_tokenizers(real("gpt2"), real("roberta"))
    assert (comparison.shared_tokens, comparison.same_ids) == (50_257, 2)
    assert not comparison.compatible
    assert "merges" in comparison.checked
    assert "merges" not in comparison.differences
    assert comparison.first_difference.text == "The cat sat on the mat."
    assert "50,257 shared tokens, 2 with the same id" in str(comparison)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("pre_tokenizer", PRE_TOKENIZERS)
def test_a_trained_tokenizer_matches_its_export(algorithm, pre_tokenizer):
    size = {"vocab_size": 330} if algorithm == "unigram" else {"merges": 30}
    options = {"special_tokens": ["<eos>"], "normalize": ["nfkc", "lowercase"], **size}
    tokenizer = tv.train(TEXT, algorithm, pre_tokenizer=pre_tokenizer, **options).tokenizer
    assert_same(tokenizer, exported(tokenizer))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("key", ["fable", "hug", "low"])
def test_an_example_matches_its_export_with_added_tokens_too(algorithm, key):
    tokenizer = example_run(algorithm, key).tokenizer
    assert_same(tokenizer, exported(tokenizer))
    if key != "low":
        longer = tokenizer.add_tokens(["lamplighter", "u"]).add_tokens(["<x>", "g"], special=True)
        assert_same(longer, exported(longer))


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5"])
def test_a_real_tokenizer_matches_its_export(name):
    assert_same(real(name), exported(real(name)))


def test_a_file_of_another_kind_or_layout_has_the_same_fingerprint():
    files = {
        name: real_file("bert", name).read_bytes()
        for name in ["vocab.txt", "tokenizer_config.json"]
    }
    assert_same(real("bert"), parse_tokenizer(files))
    tokenizer = example_run().tokenizer
    squeezed = json.dumps(json.loads(to_json(tokenizer)), sort_keys=True).encode()
    assert_same(tokenizer, parse_tokenizer({"tokenizer.json": squeezed}))


def test_ranked_tokens_match_the_merges_that_they_export_as():
    tokenizer = example_run().tokenizer
    ranks = {piece.data: (i, i) for i, piece in enumerate(tokenizer.pieces)}
    ranked = replace(tokenizer, model=BPE(tokenizer.pieces, token_ranks=ranks))
    assert_same(ranked, exported(ranked))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_lowercasing_is_caught(algorithm):
    tokenizer = example_run(algorithm).tokenizer
    comparison = assert_shown(tokenizer, with_lowercasing(tokenizer), "normalizer")
    assert comparison.same_ids == tokenizer.vocab_size


def test_swapped_merges_are_caught_in_a_real_tokenizer():
    assert_shown(real("gpt2"), with_merges_swapped(real("gpt2")), "merges")


@settings(max_examples=25)
@given(st.lists(st.integers(0, 11), min_size=2, max_size=2, unique=True))
def test_a_text_is_found_for_swapped_merges_whenever_a_short_one_exists(ranks):
    tokenizer = tv.train(
        {"abcab": 5, "bcca": 4, "caabb": 3, "cbcba": 2, "aacc": 2},
        merges=12,
        base="chars",
        min_frequency=1,
    ).tokenizer
    swapped = with_merges_swapped(tokenizer, tuple(ranks))
    comparison = compare_tokenizers(tokenizer, swapped)
    assert list(comparison.differences) == ["merges"]
    words = ("".join(word) for size in range(2, 7) for word in product("abc", repeat=size))
    if any(tokenizer.model.encode(word) != swapped.model.encode(word) for word in words):
        assert comparison.first_difference


def test_a_difference_that_no_text_shows_is_still_a_mismatch():
    tokenizer = tv.train({"ab": 3, "cd": 2}, merges=2, base="chars").tokenizer
    comparison = compare_tokenizers(tokenizer, with_merges_swapped(tokenizer))
    assert not comparison.compatible
    assert comparison.first_difference is None
    assert "No text was found" in str(comparison)


def test_each_other_part_is_compared():
    bpe, unigram, wordpiece = (example_run(algorithm).tokenizer for algorithm in ALGORITHMS)
    scores = list(unigram.model.scores)
    scores[unigram.encode("otter").ids[0]] = -90.0
    assert_shown(unigram, with_model(unigram, scores=tuple(scores)), "scores")
    assert_shown(wordpiece, with_model(wordpiece, longest_word=99), "algorithm")
    assert_shown(bpe, replace(bpe, template=Template(after=(0,))), "template")
    assert_shown(bpe, with_pipeline(bpe, pre_tokenizers=PRE_TOKENIZERS["bert"]), "pre-tokenizer")
    assert_shown(bpe, with_pipeline(bpe, normalizers=(Replace("ჯ", "j"),)), "normalizer")
    longer = bpe.add_tokens("<x>")
    assert_shown(bpe, longer, "vocabulary", "special tokens")
    stripping = (replace(longer.pipeline.added_tokens[0], lstrip=True),)
    assert_shown(longer, with_pipeline(longer, added_tokens=stripping), "special tokens")
    trimming = replace(bpe, decoder=Decoder(strip_first_space=True))
    assert list(compare_tokenizers(bpe, trimming).differences) == ["decoder"]


def test_the_readers_texts_come_first_and_a_run_is_not_a_tokenizer():
    tokenizer = example_run().tokenizer
    comparison = compare_tokenizers(tokenizer, with_lowercasing(tokenizer), ["same", "Mine"])
    assert comparison.first_difference.text == "Mine"
    with pytest.raises(tv.TokenvizError, match=r"run\.tokenizer"):
        compare_tokenizers(example_run(), tokenizer)


def test_the_command_exits_with_1_on_a_mismatch(tmp_path, monkeypatch, capfd):
    def diff(*arguments):
        monkeypatch.setattr(sys, "argv", ["tokenviz", "diff", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return SimpleNamespace(returncode=ended.value.code, stdout=capfd.readouterr().out)

    run, same, other = (tmp_path / f"{name}.json" for name in ("run", "same", "other"))
    example_run().save(run)
    example_run().tokenizer.save(same)
    example_run().tokenizer.add_tokens("\x1b[2J").save(other)
    agreed = diff(run, same, "--json")
    report = json.loads(agreed.stdout)
    assert (agreed.returncode, report["compatible"]) == (0, True)
    assert report["fingerprints"] == [fingerprint(example_run().tokenizer)] * 2
    differed = diff(same, other)
    assert differed.returncode == 1
    assert differed.stdout.startswith("Not compatible")
    assert "\x1b" not in differed.stdout
    assert json.loads(diff(same, other, "--json").stdout)["first_difference"]["b"] == [506]
    assert diff(same, tmp_path / "absent.json").returncode == 2

"""Every remedy gives the wanted split in `tokenizers`, and its side effects are counted right.

TOKENVIZ_SPLITS=200 pytest -s tries that many random splits in each real tokenizer.
"""

import math
import os
import random
import re
from collections import Counter
from itertools import pairwise

import pytest
import tokenizers

import tokenviz as tv
from tests.explain.subjects import HUG, PROSE, TRAINED, hug_bpe, hug_unigram, subject
from tests.real import real, reference
from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.explain.remedies.edits import Edit, edited_model
from tokenviz.explain.remedies.result import changed
from tokenviz.explain.why_not import why_not_in
from tokenviz.formats.huggingface import export

SPLITS = int(os.environ.get("TOKENVIZ_SPLITS", "2"))
BY_HAND = {"base": "chars", "pre_tokenizer": "whitespace"}


def in_library(tokenizer):
    return tokenizers.Tokenizer.from_str(export.to_json(tokenizer).decode())


def random_split(word, rng):
    cuts = rng.sample(range(1, len(word)), min(rng.randint(0, 3), len(word) - 1))
    return [word[a:b] for a, b in pairwise([0, *sorted(cuts), len(word)])]


def pieces(*texts):
    return tuple(Piece(text.encode()) for text in texts)


def sentences(remedies):
    return [str(remedy.sentence) for remedy in remedies]


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5"])
def test_every_remedy_gives_the_split_in_the_reference_library(name, novels):
    tokenizer, vocabulary = real(name), reference(name).get_vocab()
    words = sorted(set(re.findall(r"\b[a-z]{4,}\b", novels[:1_000_000])))
    rng, outcomes, sample = random.Random(26), Counter(), novels[:3000]
    while outcomes["splits"] < SPLITS:
        first, *rest = random_split(rng.choice(words), rng)
        verdict = tokenizer.why_not([" " * (name != "bert") + first, *rest])
        if verdict.reason == "chosen":
            continue
        opening = {"gpt2": "Ġ", "bert": "", "t5": "▁"}[name] + first
        wanted = [opening, *("##" * (name == "bert") + part for part in rest)]
        remedies = verdict.remedies()
        outcomes.update(splits=1, remedies=len(remedies))
        if not remedies:
            outcomes[f"{wanted}: {remedies.notes[0]}"] += 1
            assert remedies.is_impossible
        for remedy in remedies:
            theirs = in_library(remedy.tokenizer)
            assert theirs.encode(verdict.text, add_special_tokens=False).tokens == wanted
            ids = theirs.encode(sample, add_special_tokens=False).ids
            assert ids == remedy.tokenizer.encode(sample).ids
            lost = vocabulary.items() - theirs.get_vocab().items()
            assert len(lost) == sum(edit.action == "remove_entry" for edit in remedy.edits)
    print(name, *outcomes.items(), sep="\n")


def test_one_added_merge_keeps_every_id_and_the_special_token():
    gpt2 = real("gpt2")
    (remedy,) = gpt2.why_not(["un", "happiness"]).remedies()
    assert remedy.edits == (Edit("add_merge", pieces("h", "appiness")),)
    assert remedy.tokenizer.pieces[:50257] == gpt2.pieces
    assert remedy.tokenizer.encode("unhappiness<|endoftext|>").ids == [403, 50257, 50256]
    assert gpt2.encode("unhappiness").labels == ["un", "h", "appiness"]
    assert remedy.tokenizer.name == "GPT-2 (changed)"


def test_there_is_a_gentler_change_than_removing_a_common_merge(novels):
    remedies = real("gpt2").why_not([" analyze", "s"]).remedies(novels[:1_000_000])
    assert sentences(remedies)[0] == "Remove the merge “e” + “s” (rank 18)."
    harsh, gentle = (remedy.side_effects() for remedy in remedies[:2])
    assert (harsh.tokens_before, harsh.tokens_after) == (255_182, 260_829)
    assert gentle.tokens_after - gentle.tokens_before < (260_829 - 255_182) / 10
    assert "would need training" in str(remedies) and "smallest changes that we" in str(remedies)


@pytest.mark.parametrize("name", TRAINED)
def test_remedies_and_side_effects_agree_with_plain_encoding(name):
    tokenizer, rng, found = subject(name), random.Random(name), 0
    text = PROSE + "a bandanna, 9 antennas"
    for word in rng.choices(["bananas", "nearest", "bandana", "annéxe", "nests"], k=8):
        verdict = tokenizer.why_not(random_split(word, rng))
        for remedy in verdict.remedies(text, train_again=False):
            found += 1
            new, effects = remedy.tokenizer, remedy.side_effects()
            assert tuple(token.piece for token in new.encode(word)) == verdict.wanted
            assert in_library(new).encode(text + word).ids == new.encode(text + word).ids
            lengths = len(tokenizer.encode(text)), len(new.encode(text))
            assert (effects.tokens_before, effects.tokens_after) == lengths
            others = tokenizer.pipeline.count_words(text).keys() - {
                target.word for target in verdict.goal.targets
            }
            differing = {w for w in others if tokenizer.model.split(w) != new.model.split(w)}
            assert {one.word for one in effects.changed} >= differing
            assert all(one.before != one.after for one in effects.changed)
    assert found >= 5


def test_a_probability_is_the_least_that_works():
    tokenizer = hug_unigram().tokenizer
    verdict = tokenizer.why_not(["h", "u", "gs"])
    edits = [remedy.edits[-1] for remedy in verdict.remedies(train_again=False)]
    edit = next(edit for edit in edits if edit.action == "set_score")
    splits = [
        changed(tokenizer, [edit._replace(amount=edit.amount - less)]).encode("hugs").labels
        for less in (0, 0.011)
    ]
    assert splits[0] == ["h", "u", "gs"] != splits[1]
    assert f"{math.exp(edit.amount):.3g}" in str(verdict.remedies(train_again=False))


def test_wordpiece_adds_and_removes_only_what_it_must():
    tokenizer = tv.train({"hugs": 5}, "wordpiece", merges=9, score="frequency").tokenizer
    remedies = tokenizer.why_not(["h", "u", "gs"]).remedies(train_again=False)
    (remedy,) = remedies
    assert remedy.tokenizer.encode("hugs").labels == ["h", "##u", "##gs"]
    assert "No smaller change" in str(remedies)
    for left_out in remedy.edits:
        fewer = changed(tokenizer, [edit for edit in remedy.edits if edit != left_out])
        assert fewer.encode("hugs").labels != ["h", "##u", "##gs"]


def test_changes_to_the_training_are_the_least_that_training_afresh_confirms():
    def split(counts, merges):
        return tv.train(counts, merges=merges, **BY_HAND).tokenizer.encode("bun").labels

    longer, fuller = (one for one in hug_bpe(4).tokenizer.why_not(["bun"]).remedies() if one.trains)
    more, times = longer.edits[0].amount, fuller.edits[0].amount
    assert split(HUG, 4 + more) == ["bun"] != split(HUG, 3 + more)
    assert split(HUG | {"bun": 4 + times}, 4) == ["bun"] != split(HUG | {"bun": 3 + times}, 4)
    assert f"{times} more occurrences of the word “bun”" in str(fuller.sentence)
    assert fuller.tokenizer.origin.run.words["bun"] == 4 + times
    sooner = hug_bpe(7).at(4).why_not(["h", "ug"]).remedies()
    assert "Train again with 2 fewer merges." in str(sooner)


def test_a_unigram_corpus_can_be_changed_too():
    def split(text):
        return tv.train(text, "unigram", vocab_size=285).tokenizer.encode("antenna").labels

    *_, remedy = subject("unigram").why_not([" antenna"]).remedies()
    times = remedy.edits[0].amount
    assert (
        split(PROSE + " antenna" * times) == ["·antenna"] != split(PROSE + " antenna" * (times - 1))
    )


def test_a_large_corpus_is_trained_again_only_on_request():
    verdict = tv.train(EXAMPLES["pydoc"].load(), merges=3).tokenizer.why_not(["ing"])
    assert not any(remedy.trains for remedy in verdict.remedies())
    assert "train_again=True" in str(verdict.remedies().notes[-1])


@pytest.mark.parametrize(
    ("name", "parts", "reason"),
    [
        ("bpe", ["don'", "t"], "No vocabulary can give this split, because GPT-2's pattern"),
        ("bpe", ["z", "zz"], "always joins the leftmost pair first"),
        ("bpe", ["an", "a", "n"], "The only merge that can make “an”"),
        ("bpe", ["a", "n", " an", " a", "n"], "is always split the same way"),
        ("bpe-chars", [b"n\xc3", b"\xa9"], "holds only part of one"),
        ("wordpiece", ["b", "an", "a", "n"], "also a longer match"),
        ("wordpiece", ["[S", "EP]"], "the search for added tokens"),
        ("wordpiece", ["a" * 101], "limit of 100 characters"),
    ],
)
def test_an_impossible_split_says_why(name, parts, reason):
    remedies = subject(name).why_not(parts).remedies()
    assert not remedies and remedies.is_impossible
    assert reason in str(remedies)


@pytest.mark.parametrize("name", ["mistral-v3"])
def test_other_kinds_of_file_and_a_word_inside_a_text(name):
    text = "We think that the lighthouse keeper was unhappy about the lighthouses. " * 3
    explanation = real(name).explain(text)
    remedies = why_not_in(explanation, [" unha", "ppy"]).remedies(text)
    assert remedies
    for remedy in remedies:
        assert "·unha ppy" in " ".join(remedy.tokenizer.encode(text).labels)
        assert remedy.side_effects().tokens_after == len(remedy.tokenizer.encode(text))


def test_moving_a_merge_leaves_each_rank_as_its_position():
    model = hug_bpe(4).tokenizer.model
    moved = edited_model(model, [Edit("merge_before", pieces("p", "un", "u", "g"))])
    _, *pairs = zip(*model.ranked_pairs(), strict=True)
    first, second, third, last = zip(*pairs, strict=True)
    assert moved.ranked_pairs() == [(r, *p) for r, p in enumerate([last, first, second, third])]


@pytest.mark.parametrize(
    "edit",
    [
        Edit("remove_merge", pieces("g", "u")),
        Edit("add_merge", pieces("x", "y")),
        Edit("add_merge", pieces("u")),
        Edit("set_score", pieces("u"), -1),
        Edit("add_entry", (Piece(b"\xff"),)),
        Edit("add_entry", pieces("<unk>")),
        Edit("remove_entry", (Piece(b"<unk>", Kind.UNKNOWN),)),
        Edit("train_merges", amount=-9),
        Edit("train_merges", amount=1e12),
        Edit("add_occurrences", pieces("bun"), 0.5),
    ],
)
def test_an_edit_that_does_not_fit_is_refused(edit):
    with pytest.raises(tv.TokenvizError):
        changed(hug_bpe().tokenizer, [edit])


def test_the_corpus_is_read_only_when_needed_and_is_named(tmp_path):
    path = tmp_path / "mine.txt"
    remedy = hug_bpe().tokenizer.why_not(["hu", "g"]).remedies(path)[0]
    path.write_text("hugs bug <b>")
    assert "measured on mine.txt" in remedy._repr_html_()
    assert remedy.side_effects({"hugs": 3}).changed[0].times == 3
    assert "the training corpus" in hug_bpe().tokenizer.why_not(["bun"]).remedies()._repr_html_()
    with pytest.raises(InputError, match="empty"):
        remedy.side_effects("")

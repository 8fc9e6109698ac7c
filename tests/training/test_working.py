"""A working adds up to the figure that training recorded, and equals brute-force enumeration."""

import math
import random
from collections import Counter
from itertools import pairwise

import pytest
from pytest import approx

import tokenviz as tv
from tokenviz.core.errors import InputError
from tokenviz.training.events import Finalize, Merge, Prune, Reestimate
from tokenviz.training.unigram.lattice import LANE
from tokenviz.training.working.choose import working
from tokenviz.training.working.probabilities import discounted

HUG = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}
SEEDS = ["hu", "ug", "pu", "un", "bu", "hug", "gs", "ugs"]
COURSE = {"pre_tokenizer": "whitespace", "byte_fallback": False, "seed_pieces": SEEDS}


def random_text(seed, letters="aabné", words=40):
    rng = random.Random(seed)
    known = ["".join(rng.choices(letters, k=rng.randint(1, 6))) for _ in range(words // 3)]
    return " ".join(rng.choices(known, k=words))


def contributions(found):
    return {term.word: term.contribution for term in found.terms}


def test_the_courses_merge():
    found = tv.train(HUG, "bpe", merges=3, pre_tokenizer="whitespace").explain(1)
    assert found.total == 20
    assert found.to_frame().to_dict("list") == {
        "word": ["hug", "hugs", "pug"],
        "count": [10, 5, 5],
        "contribution": [10, 5, 5],
    }


def test_the_courses_removal():
    run = tv.train(HUG, "unigram", vocab_size=12, prune="exact", **COURSE)
    assert run.explain(0).total == approx(169.8, abs=0.005)
    assert run.explain(0, "ug").total == approx(20 / 210)
    assert contributions(run.explain(1, "hug")) == approx({"hug": 10 * math.log(10.5)})


def test_the_courses_em_pass():
    found = tv.train(HUG, "unigram", vocab_size=12, **COURSE).explain(1, "ug")
    assert [round(share, 3) for _, share in found.divisions["pug"].shares] == [2.303, 2.303, 0.395]


def merge_runs(seed):
    text, other = random_text(seed), random_text(seed + 100, "abбв")
    mix = tv.LanguageMix({"one": text, "two": other}, weights={"one": 1, "two": 3})
    yield tv.train(text, "bpe", merges=12)
    yield tv.train(text, "bpe", merges=12, base="chars", byte_fallback=True, tie_break="first_seen")
    yield tv.train(text, "bpe", merges=12, pre_tokenizer="whitespace", end_of_word=True)
    yield tv.train(text, "bpe", merges=12, base="chars", end_of_word="attached", min_frequency=2)
    yield tv.train(text, "bpe", merges=12, superbpe_after=5, tie_break="greatest_pair")
    yield tv.train(mix, "bpe", merges=12, parity=True)
    yield tv.train(mix, "bpe", merges=12, special_tokens=["ab"], normalize="nfd")
    yield tv.train(other, "bpe", merges=8, start=tv.train(text, "bpe", merges=9).tokenizer)
    letters = tv.train(text, "bpe", merges=9, base="chars", byte_fallback=True).tokenizer
    yield tv.train(other, "bpe", merges=8, start=letters)
    for score in ("likelihood", "ratio", "frequency"):
        yield (run := tv.train(text, "wordpiece", merges=12, score=score))
        yield run.fork(2, merge=[run.pieces[half] for half in run.events[1].runners_up[-1][:2]])


def unigram_runs(seed):
    text = random_text(seed)
    for options in ({}, {"em": "plain"}, {"prune": "exact"}):
        yield (run := tv.train(text, "unigram", vocab_size=12, byte_fallback=False, **options))
        step = next(k for k, event in enumerate(run.events, 1) if isinstance(event, Prune))
        yield run.fork(step, remove=run.pieces[run.events[step - 1].spared.pieces[-1]])
    yield tv.train(text, "unigram", vocab_size=275, pre_tokenizer="whitespace")


def reopened(run, folder):
    run.save(folder / "run.json")
    return tv.load_run(folder / "run.json")


@pytest.mark.parametrize("seed", range(2))
def test_every_pair_adds_up_to_what_training_recorded(seed, tmp_path):
    for run in merge_runs(seed):
        run = reopened(run, tmp_path) if seed else run
        for step, event in enumerate((None, *run.events)):
            if not isinstance(event, Merge):
                assert run.explain(step).added_up == run.corpus_tokens[step]
                continue
            assert run.explain(step).indexes == event.winner[:2]
            if event.language is None:
                assert run.explain(step).replaceable == event.replaced
            for pair in (event.winner, *event.runners_up[:3]):
                found = run.explain(step, [run.pieces[half] for half in pair[:2]])
                assert found.added_up == pair.count
                assert found.total == approx(pair.count if pair.score is None else pair.score)


def merged_on_paper(symbols, left, right):
    merged = []
    for symbol in symbols:
        if merged and (merged[-1], symbol) == (left, right):
            merged[-1] += right.removeprefix("##")
        else:
            merged.append(symbol)
    return merged


def log_likelihood(splits, words):
    counts = Counter(s for word, split in splits.items() for s in split * words[word])
    return sum(count * math.log(count / counts.total()) for count in counts.values())


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece"])
def test_any_pair_equals_a_count_on_paper(algorithm):
    run = tv.train(random_text(7, "aabn"), algorithm, merges=8, pre_tokenizer="whitespace")
    mark = "##" if algorithm == "wordpiece" else ""
    splits = {word: [word[0], *(mark + letter for letter in word[1:])] for word in run.words}
    for step in range(1, run.steps + 1):
        for pair in {pair for split in splits.values() for pair in pairwise(split)}:
            found = run.explain(step, pair)
            times = {word: list(pairwise(split)).count(pair) for word, split in splits.items()}
            assert contributions(found) == {w: n * run.words[w] for w, n in times.items() if n}
            for word, split in found.splits.items():
                assert [run.pieces[i].label for i in split] == splits[word]
            if algorithm == "wordpiece":
                after = {word: merged_on_paper(split, *pair) for word, split in splits.items()}
                gain = log_likelihood(after, run.words) - log_likelihood(splits, run.words)
                assert found.total == approx(gain, abs=1e-9)
        winner = [piece.label for piece in run.explain(step).pieces]
        splits = {word: merged_on_paper(split, *winner) for word, split in splits.items()}


def every_split(word, chances):
    if not word:
        yield (), 1.0
    for end in range(1, len(word) + 1):
        if word[:end] in chances:
            for rest, chance in every_split(word[end:], chances):
                yield (word[:end], *rest), chances[word[:end]] * chance


def chances_at(run, step):
    return {run.pieces[i].data.decode(): math.exp(s) for i, s in run.scores_at(step).items()}


@pytest.mark.parametrize("seed", range(2))
def test_every_removal_adds_up_to_what_training_recorded(seed, tmp_path):
    kinds = set()
    for run in unigram_runs(seed):
        run = reopened(run, tmp_path) if seed else run
        assert run.explain(0).total == approx(run.losses[0])
        for step, event in enumerate(run.events, 1):
            findings = [*list(event.removed)[-3:], *list(getattr(event, "spared", ()))[-2:]]
            for finding in findings:
                found = working(run, step, [finding.piece])
                recorded = finding.uses if isinstance(event, Reestimate) else finding.loss
                assert found.total == approx(recorded, abs=1e-9)
                assert found.added_up == approx(found.total, abs=1e-9)
                kinds.add((type(event), found.total > 0))
    assert {(Reestimate, True), (Prune, True), (Prune, False), (Finalize, True)} <= kinds


@pytest.mark.parametrize("rule", ["plain", "bayesian"])
def test_an_em_pass_equals_enumerating_every_split(rule):
    run = tv.train(random_text(3), "unigram", vocab_size=12, byte_fallback=False, em=rule)
    for step in [k for k, event in enumerate(run.events, 1) if isinstance(event, Reestimate)][:4]:
        chances, after = chances_at(run, step - 1), chances_at(run, step)
        expected, shares = {text: Counter() for text in chances}, {}
        for word, count in run.words.items():
            splits = dict(every_split(word, chances))
            for split, chance in splits.items():
                shares[split] = count * chance / sum(splits.values())
                for text in split:
                    expected[text][word] += shares[split]
        least = 0.5 if rule == "bayesian" else 0
        all_counts = sum(max(expected[text].total(), least) for text in after)
        for text in list(chances)[::5]:
            found = run.explain(step, text)
            assert contributions(found) == approx(expected[text])
            for division in found.divisions.values():
                for split, share in division.shares:
                    texts = tuple(run.pieces[i].data.decode() for i in split.pieces)
                    assert share == approx(shares[texts])
            assert found.after == approx(after.get(text))
            if found.all_counts is not None:
                assert found.all_counts == approx(all_counts)
                shrink = discounted if rule == "bayesian" else float
                assert found.after == approx(shrink(max(found.total, least)) / shrink(all_counts))


def test_an_exact_removal_equals_enumerating_every_split():
    run = tv.train(random_text(4), "unigram", vocab_size=10, byte_fallback=False, prune="exact")
    for step in range(1, run.steps + 1, 9):
        chances = chances_at(run, step - 1)
        for text in [text for text in chances if len(text) > 1][::4]:
            rises = contributions(run.explain(step, text))
            for word, count in run.words.items():
                splits = dict(every_split(word, chances))
                without = max(chance for split, chance in splits.items() if text not in split)
                rise = count * math.log(max(splits.values()) / without)
                assert rises.get(word, 0) == approx(rise, abs=1e-9)


@pytest.mark.parametrize("prune", ["exact", "approximate"])
def test_a_seeds_probability_is_its_share_of_all_counts(prune):
    run = tv.train({"aaab": 3, "ab": 2}, "unigram", vocab_size=262, prune=prune)
    workings = [working(run, 0, [piece]) for piece in run.scores_at(0)]
    assert run.explain(0, "aa").added_up == 6
    for found in workings:
        assert found.all_weighted == sum(one.added_up * one.weight for one in workings)
        assert found.total == approx(found.added_up * found.weight / found.all_weighted)


def test_a_word_that_the_trainer_folds_adds_up_too():
    text = random_text(5, words=LANE).replace(" ", "")
    run = tv.train(text, "unigram", vocab_size=30, byte_fallback=False)
    assert len(text) > 2 * LANE
    assert run.explain(0).total == approx(run.losses[0])
    for step, event in enumerate(run.events, 1):
        for last in list(event.removed)[-1:]:
            recorded = last.uses if isinstance(event, Reestimate) else last.loss
            assert working(run, step, [last.piece]).total == approx(recorded)


def test_a_pair_can_be_named_in_several_ways():
    run = tv.train("the hat, the cat, the end", "bpe", merges=4)
    names = [(" ", "t"), ["·", "t"], "· + t", " t", "·t"]
    assert {run.explain(1, name).total for name in names} == {2}
    assert run.explain(1, ("t", "t")).total == 0


def test_a_passage_shows_the_word_itself_and_not_a_longer_one():
    run = tv.train("the other then\nwe saw the end of it", "bpe", merges=1)
    assert run.explain(1).passage(" the") == ("we saw ", "the", " end of it")
    assert run.explain(1).passage("the") == ("", "the", " other then")
    assert tv.train(HUG, "bpe", merges=1).explain(1).passage("hug") is None


@pytest.mark.parametrize(
    ("algorithm", "step", "token", "message"),
    [
        ("bpe", 9, None, "no step 9"),
        ("bpe", True, None, "no step True"),
        ("bpe", 1, "zz", "None of the best candidates"),
        ("bpe", 1, ("h", "ug"), "is made at step 1"),
        ("bpe", 1, ("h", "zz"), "no piece “zz”"),
        ("bpe", 1, 5, "Name a pair"),
        ("unigram", 1, ("u", "g"), "Name a piece"),
        ("unigram", 1, "h", "single character"),
        ("unigram", 1, "<unk>", "reserved entry"),
        ("unigram", 4, "bu", "was removed at step 1"),
    ],
)
def test_a_question_with_no_answer_says_why(algorithm, step, token, message):
    options = (
        {"merges": 3} if algorithm == "bpe" else {"vocab_size": 12, "prune": "exact", **COURSE}
    )
    with pytest.raises(InputError, match=message):
        tv.train(HUG, algorithm, **options).explain(step, token)


def test_the_table_of_a_working_is_safe_to_print():
    run = tv.train({"\x1b[m": 2}, merges=1, pre_tokenizer="whitespace")
    assert list(run.explain(1).to_frame()["word"]) == ["⟨U+001B⟩[m"]

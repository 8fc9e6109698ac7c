"""Forks, against brute-force trainers that are made of the textbook's parts."""

import json
import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
import tokenizers

import tokenviz as tv
from tokenviz.api.read import parse_run
from tokenviz.core.errors import FormatError, InputError
from tokenviz.corpora import udhr
from tokenviz.formats.huggingface import export
from tokenviz.textbook import bpe, unigram, wordpiece
from tokenviz.training import run_file
from tokenviz.training.bpe import ranking
from tokenviz.training.events import Prune, Reestimate, RemovalReason
from tokenviz.training.follow import token_counts, training_history

NEAR = {"near": 5, "new": 3, "car": 3, "sea": 4}
TIES = ["lowest_id", "first_seen", "greatest_pair"]
SAVED = Path(__file__).parent / "saved"
ENGLISH = "\n".join(udhr.split_articles("eng")[0])


def random_words(rng, most=9):
    return {
        "".join(rng.choices("aabcde", k=rng.randint(2, most))): rng.randint(1, 9) for _ in range(12)
    }


def merges_of(run):
    return [tuple(run.pieces[half].label for half in event.winner[:2]) for event in run.events]


def reopened(run):
    return parse_run(run_file.to_json(run))


def brute_bpe(counts, merges, tie_break, chosen):
    """Each step's pair, its count and the corpus's length, and all the pairs that it had."""
    words = {tuple(word): count for word, count in counts.items()}
    vocabulary, steps, had = sorted(set("".join(counts))), [], []
    while len(steps) < merges and (pairs := bpe.count_pairs(words)):
        tied = [pair for pair in pairs if pairs[pair] == max(pairs.values())]
        best = chosen.get(len(steps) + 1) or bpe.break_tie(tied, tie_break, vocabulary)
        words = {bpe.merge(word, best): count for word, count in words.items()}
        vocabulary.append("".join(best))
        steps.append((best, pairs[best], sum(len(word) * n for word, n in words.items())))
        had.append(list(pairs))
    return steps, had


def brute_wordpiece(counts, merges, tie_break, chosen, score):
    words, steps, had = wordpiece.spell(counts), [], []
    while len(steps) < merges and (scores := wordpiece.score_pairs(words, score)):
        tied = [pair for pair in scores if scores[pair] == max(scores.values())]
        vocabulary = wordpiece.vocabulary_of(counts, [step[0] for step in steps])
        best = chosen.get(len(steps) + 1) or wordpiece.break_tie(tied, tie_break, vocabulary)
        words = wordpiece.merge(words, best)
        length = sum(len(word) * n for word, n in words.items())
        steps.append((best, pytest.approx(float(scores[best]), abs=1e-8), length))
        had.append(list(scores))
    return steps, had


@pytest.mark.parametrize("seed", range(90))
def test_forks_of_forks_equal_a_brute_force_trainer(seed, monkeypatch):
    monkeypatch.setattr(ranking, "_FEWEST_SORTED", 12)  # so that the index forgets rare pairs
    rng = random.Random(seed)
    counts, tie_break, chosen = random_words(rng), rng.choice(TIES), {}
    if seed % 2:
        score = rng.choice(["likelihood", "ratio", "frequency"])
        run = tv.train(counts, "wordpiece", merges=12, tie_break=tie_break, score=score)
    else:
        run = tv.train(counts, merges=12, tie_break=tie_break, base="chars")

    def brute_force():
        if seed % 2:
            return brute_wordpiece(counts, 12, tie_break, chosen, score)
        return brute_bpe(counts, 12, tie_break, chosen)

    original, (_, had) = run, brute_force()
    for _ in range(3):
        step = rng.randint(1, run.steps)
        chosen = {at: pair for at, pair in chosen.items() if at < step}
        chosen[step] = rng.choice(had[step - 1])
        parent, run = run, run.fork(step, merge=chosen[step])
        expected, had = brute_force()
        figures = [e.winner.count if e.winner.score is None else e.winner.score for e in run.events]
        assert list(zip(merges_of(run), figures, run.corpus_tokens[1:], strict=True)) == expected
        assert run.events[: step - 1] == parent.events[: step - 1]
        assert [choice.step for choice in run.choices] == sorted(chosen)
        assert run.explain(step).total == pytest.approx(figures[step - 1])
    assert reopened(run) == run and run.original == original


def test_a_pair_that_the_index_has_forgotten_can_be_chosen():
    run = tv.train(ENGLISH, merges=120)
    pairs = Counter()
    for word, count in run.words.items():
        split = [cuts for step, cuts in training_history(run, word) if step < 40][-1]
        for pair in pairwise(run.pieces[cut[0]] for cut in split):
            pairs[pair] += count
    rarest = min(pairs, key=pairs.get)
    fork = run.fork(40, merge=rarest)
    assert fork.events[39].winner.count == 1 and fork.vocab_sizes[-1] == run.vocab_sizes[-1]
    assert token_counts(fork, ENGLISH) == list(fork.corpus_tokens)
    exported = tokenizers.Tokenizer.from_buffer(export.to_json(fork.tokenizer))
    assert exported.encode(ENGLISH).ids == fork.tokenizer.encode(ENGLISH).ids


def test_greedy_is_not_optimal():
    run = tv.train(NEAR, merges=2)
    fork = run.fork(1, merge=("n", "e"))
    assert run.corpus_tokens == (50, 41, 36) and fork.corpus_tokens == (50, 42, 34)
    assert merges_of(fork) == [("n", "e"), ("a", "r")]


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece"])
def test_a_pair_below_the_minimum_frequency_can_be_chosen(algorithm):
    run = tv.train(NEAR, algorithm, merges=3, min_frequency=5)
    fork = run.fork(1, merge=("c", "a" if algorithm == "bpe" else "##a"))
    counts = [event.winner.count for event in fork.events]
    assert counts[0] == 3 and min(counts[1:]) >= 5 and reopened(fork) == fork


def mix():
    texts = {name: "\n".join(udhr.split_articles(name)[0][:4]) for name in ("eng", "rus")}
    return tv.LanguageMix(texts, yardstick={"eng": "the rights of all", "rus": "права всех"})


VARIANTS = {
    "parity": lambda: tv.train(mix(), merges=30, parity=True),
    "superbpe": lambda: tv.train(ENGLISH[:2000], merges=30, superbpe_after=10),
    "continued": lambda: tv.train(ENGLISH, merges=30, start=tv.train(NEAR, merges=2).tokenizer),
    "word end": lambda: tv.train(ENGLISH[:2000], merges=30, end_of_word="attached"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_every_variant_forks_after_it_is_reopened(name):
    run = reopened(VARIANTS[name]())
    for step in (3, 20):
        event = run.events[step - 1]
        usual, other = ([run.pieces[i] for i in p[:2]] for p in (event.winner, event.runners_up[2]))
        assert merges_of_any(run.fork(step, merge=usual)) == merges_of_any(run)
        fork = run.fork(step, merge=other)
        assert fork.events[step - 1].winner == event.runners_up[2]
        assert fork.choices[0].instead_of == event.winner[:2]
        assert reopened(fork) == fork and reopened(fork).original == run


def merges_of_any(run):
    return [run.events[step - 1].winner for step in run.merge_steps]


def test_parity_can_merge_a_pair_of_another_language():
    run = tv.train(mix(), merges=10, parity=True)
    fork = run.fork(1, merge=("t", "h"))
    assert fork.events[0].winner.count == 0 < fork.events[0].replaced and reopened(fork) == fork


def brute_unigram(counts, size, chosen):
    scores, removed = unigram.seed_scores(counts), []
    while len(scores) > size:
        losses = {p: unigram.loss_without(p, counts, scores) for p in scores if len(p) > 1}
        action, piece = chosen.get(len(removed) + 1, ("keep", None))
        if action == "keep":
            piece = min(losses.keys() - {piece}, key=lambda p: (round(losses[p], 9), scores[p], p))
        removed.append((piece, pytest.approx(losses[piece], abs=1e-9)))
        del scores[piece]
    return removed


@pytest.mark.parametrize("seed", range(12))
def test_an_exact_unigram_fork_equals_a_brute_force_trainer(seed):
    rng = random.Random(seed)
    counts = dict(list(random_words(rng, 4).items())[:5])
    size, chosen = len(set("".join(counts))) + 2, {}
    run = tv.train(
        counts,
        "unigram",
        vocab_size=size + 1,
        prune="exact",
        byte_fallback=False,
        pre_tokenizer="whitespace",
    )
    for step in sorted(rng.sample(range(1, run.steps + 1), 2)):
        event = run.events[step - 1]
        action = rng.choice(["keep", "remove"])
        index = event.removed.pieces[0] if action == "keep" else rng.choice(event.spared.pieces)
        chosen[step] = action, run.pieces[index].label
        run = run.fork(step, **{action: run.pieces[index]})
    removed = [(run.pieces[e.removed.pieces[0]].label, e.removed.losses[0]) for e in run.events]
    assert removed == brute_unigram(counts, size, chosen) and reopened(run) == run


@pytest.mark.parametrize("size", [420, 5000])
def test_every_step_of_unigrams_rounds_can_keep_or_remove_a_piece(size):
    run = tv.train(ENGLISH[:1500], "unigram", vocab_size=size)
    staying = next(i for i in run.vocabulary_at(run.steps)[257:] if len(run.pieces[i].data) > 2)
    steps = [step for step, event in enumerate(run.events, 1) if event.removed]
    for step in steps[:2] + steps[-2:]:
        event = run.events[step - 1]
        going, has_quota = set(event.removed.pieces), not isinstance(event, Reestimate)
        kept = run.fork(step, keep=run.pieces[event.removed.pieces[0]])
        now = set(kept.events[step - 1].removed.pieces)
        assert now == going - {event.removed.pieces[0]} | set(kept.choices[0].instead_of)
        assert len(kept.choices[0].instead_of) == has_quota and reopened(kept) == kept
        if isinstance(event, Prune) or size == 420:
            fork = run.fork(step, remove=run.pieces[staying])
            found = {one.piece: one.reason for one in fork.events[step - 1].removed}
            assert found.keys() == going - set(fork.choices[0].instead_of) | {staying}
            assert found[staying] is RemovalReason.CHOSEN and reopened(fork) == fork
            assert size == 5000 or fork.vocab_sizes[-1] == kept.vocab_sizes[-1] == size
    assert steps


@pytest.mark.parametrize(
    ("algorithm", "step", "change", "message"),
    [
        ("bpe", 1, {}, "exactly one of"),
        ("bpe", 1, {"merge": ("n", "e"), "keep": "ne"}, "exactly one of"),
        ("bpe", 0, {"merge": ("n", "e")}, "Step 0 is the start"),
        ("bpe", 99, {"merge": ("n", "e")}, "no step 99"),
        ("bpe", 1, {"merge": ("w", "n")}, "occurs nowhere in the corpus at step 1"),
        ("bpe", 1, {"merge": ("ea", "r")}, "is made at step 1"),
        ("bpe", 1, {"merge": ("n", "xyz")}, "has no piece"),
        ("bpe", 1, {"merge": 3}, "Name a pair"),
        ("bpe", 1, {"remove": "n"}, "BPE removes no pieces"),
        ("unigram", 1, {"merge": ("n", "e")}, "Unigram merges no pairs"),
        ("unigram", 1, {"remove": "n"}, "is always kept"),
        ("unigram", 1, {"remove": "<unk>"}, "is always kept"),
    ],
)
def test_a_wrong_choice_is_explained(algorithm, step, change, message):
    with pytest.raises(InputError, match=message):
        tv.train(NEAR, algorithm, vocab_size=268).fork(step, **change)


def test_a_run_that_training_would_not_give_is_not_forked():
    run = tv.train(NEAR, merges=3)
    with pytest.raises(InputError, match="doesn't give its own steps"):
        replace(run, words=NEAR | {"new": 30}).fork(3, merge=("c", "a"))


@pytest.mark.parametrize("name", ["superbpe", "wordpiece", "version_2/continued"])
def test_an_older_file_can_be_forked(name):
    run = tv.load_run(SAVED / f"{name}.json")
    other = run.events[1].runners_up[0]
    assert run.fork(2, merge=[run.pieces[i] for i in other[:2]]).events[1].winner == other


def test_only_a_fork_needs_version_3():
    fork = tv.train(NEAR, merges=2).fork(1, merge=("n", "e"))
    assert json.loads(run_file.to_json(fork))["version"] == 3
    plain = json.loads(run_file.to_json(fork.original))
    assert plain["version"] == 1 and not plain.keys() & {"choices", "yardsticks"}


@pytest.mark.parametrize(
    "damage", [{"step": 2}, {"step": 9}, {"action": "keep"}, {"pieces": []}, {"instead_of": [1]}]
)
def test_a_file_whose_choices_do_not_fit_is_refused(damage):
    file = json.loads(run_file.to_json(tv.train(NEAR, merges=2).fork(1, merge=("n", "e"))))
    file["choices"][0] |= damage
    with pytest.raises(FormatError, match="choices don't fit"):
        parse_run(json.dumps(file).encode())

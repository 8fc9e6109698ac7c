"""A real tokenizer's first merges and its replay, against `tokenizers` and a plain recount."""

import json
import random
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest
import tokenizers

import tokenviz as tv
from tests.real import real, real_file
from tokenviz.api.read import parse_run, parse_tokenizer
from tokenviz.core.errors import FormatError, InputError
from tokenviz.core.tokens import Piece
from tokenviz.formats.huggingface import export
from tokenviz.models.bpe import BPE
from tokenviz.models.merge_order import splits_by_merges
from tokenviz.training import follow, run_file
from tokenviz.training.events import StopReason
from tokenviz.views.replay import replay_data, step_sentence
from tokenviz.views.replay.texts import Sample
from tokenviz.views.replay.vocabulary import sample_ids

TEXT = "The unhappiness of 1,024 otters…\n\n  สวัสดี नमस्ते 😀 aaaa <|endoftext|> <s> they're there"


@cache
def replayed(name, merges=400):
    return real(name).replay(TEXT, merges)


@pytest.fixture(scope="module")
def on_novels(novels):
    return real("gpt2").replay(novels[:1_000_000])


@pytest.mark.parametrize(("name", "merges"), [("gpt2", 0), ("gpt2", 10_000), ("roberta", 1000)])
def test_at_equals_the_reference_with_a_cut_merge_list(name, merges, novels):
    file = json.loads(real_file(name).read_text("utf-8"))
    file["model"]["merges"] = file["model"]["merges"][:merges]
    reference, ours = tokenizers.Tokenizer.from_str(json.dumps(file)), real(name).at(merges)
    text = TEXT + novels[:20_000]
    ids = reference.encode(text).ids
    assert ours.encode(text, add_special_tokens=True).ids == ids
    assert ours.decode(ours.encode(text).ids) == text
    assert tokenizers.Tokenizer.from_buffer(export.to_json(ours)).encode(text).ids == ids


def test_a_word_forms():
    gpt2 = real("gpt2")
    assert gpt2.at(50_000) is gpt2
    splits = [" ".join(gpt2.at(k).encode("unhappiness").labels) for k in (1000, 10_000, 50_000)]
    assert splits == ["un h a pp in ess", "un h app iness", "un h appiness"]
    assert Piece(b"appiness") not in gpt2.at(1000).pieces


def test_the_figures_for_the_novels(on_novels, novels):
    run = on_novels
    assert (run.corpus_tokens[100], run.corpus_tokens[1000]) == (609_578, 395_879)
    assert run.corpus_tokens[50_000] == len(real("gpt2").encode(novels[:1_000_000])) == 255_182
    said = step_sentence(run, 2)
    assert "GPT-2 merges · + a → ·a" in said
    assert "in your corpus, which would have chosen h + e" in said
    assert "every count here is from your corpus" in step_sentence(run, 0)
    assert step_sentence(run, 50_000).endswith("That was its last merge.")
    for step in (2, 1000, 49_000):
        working = run.explain(step)
        assert sum(term.contribution for term in working.terms) == working.total
        assert working.total == run.events[step - 1].winner.count


def shuffled(seed, **options):
    """A small tokenizer whose ids are in no order, and a corpus that it wasn't trained on."""
    rng = random.Random(seed)

    def words(letters):
        return {
            "".join(rng.choices(letters, k=rng.randint(1, 7))): rng.randint(1, 5) for _ in range(9)
        }

    trained = tv.train(words("aabc"), merges=12, base="chars", **options).tokenizer
    file = json.loads(export.to_json(trained))
    learned = [text for text, i in file["model"]["vocab"].items() if i]
    file["model"]["vocab"] |= zip(
        learned, rng.sample(range(1, len(learned) + 1), len(learned)), strict=True
    )
    return parse_tokenizer({"tokenizer.json": json.dumps(file).encode()}), words("abbcd")


@pytest.mark.parametrize("options", [{}, {"end_of_word": "attached"}])
def test_every_step_matches_a_recount(options):
    for seed in range(6):
        tokenizer, corpus = shuffled(seed, **options)
        run = tokenizer.replay(corpus)
        assert parse_run(run_file.to_json(run)).events == run.events
        ids, unknown = run.start.replayed.ids, tokenizer.model.unknown_id
        for step, merge in enumerate(run.events, 1):
            before, after, counts = tokenizer.at(step - 1), tokenizer.at(step), Counter()
            for word, times in run.words.items():
                for pair in pairwise(before.model.encode(word)):
                    counts[pair] += times * (unknown not in pair)
                assert run.at(step).encode(word).ids == after.encode(word).ids
                history = splits_by_merges(tokenizer.model, word)
                assert [cuts for k, cuts in history if k <= step][-1] == after.model.split(word)
            for pair in (merge.winner, *merge.runners_up):
                assert pair.count == counts.pop((ids[pair.left], ids[pair.right]), 0)
                assert run.explain(step, [run.pieces[i] for i in pair[:2]]).total == pair.count
            rivals = [pair.count for pair in merge.runners_up]
            assert rivals == sorted(rivals, reverse=True)
            assert max(counts.values(), default=0) <= min(rivals, default=0)
            lengths = (len(after.model.encode(word)) * n for word, n in run.words.items())
            assert merge.corpus_tokens == sum(lengths)


@pytest.mark.parametrize("name", ["roberta", "smollm2", "mistral-v3"])
def test_a_replay_keeps_the_real_ids_and_reopens(name):
    run, cut = replayed(name), real(name).at(400)
    reopened = parse_run(run_file.to_json(run))
    assert (reopened.events, reopened.start) == (run.events, run.start)
    assert reopened.stop_reason is StopReason.FULL
    assert replay_data(reopened) == replay_data(run)
    assert json.loads(run_file.to_json(run))["version"] == 3
    ids = cut.encode(TEXT, add_special_tokens=True).ids
    assert reopened.tokenizer.encode(TEXT, add_special_tokens=True).ids == ids
    assert follow.token_counts(run, TEXT)[-1] == len(cut.encode(TEXT))
    sample = Sample(run, TEXT)
    shown = sample_ids(run, sample.indices)
    assert {shown[i][1][0] for i in sample.indices[max(sample.indices)]} == set(
        cut.encode(TEXT).ids
    )
    table = run.to_frame()
    assert [real(name).piece(i).label for i in table["id"]] == list(table["token"])
    assert "The replay stops here" in step_sentence(run, 400)


def listed(merges, **fields):
    texts = [*"abc", *dict.fromkeys(left + right for left, right in merges)]
    rules = {
        (texts.index(left), texts.index(right)): (rank, texts.index(left + right))
        for rank, (left, right) in enumerate(merges)
    }
    pieces = tuple(Piece(text.encode()) for text in texts)
    return tv.Tokenizer(BPE(pieces, rules, base="chars", **fields), name="Converted")


def test_a_converted_list_is_replayed_by_the_merges_that_apply_and_says_so():
    tokenizer = listed([("a", "bc"), ("ab", "c"), ("a", "b"), ("b", "c")])
    run = tokenizer.replay({"abc": 2, "bca": 1})
    assert [run.pieces[merge.token].label for merge in run.events] == ["ab", "abc", "bc"]
    assert "Merges that can never apply are skipped" in step_sentence(run, 0)
    assert run.tokenizer.encode("abcbc").ids == tokenizer.encode("abcbc").ids


def test_the_last_step_says_when_the_real_encoder_does_more_than_merge():
    tokenizer = listed([("b", "c"), ("a", "b"), ("ab", "c")], whole_word_first=True)
    run = tokenizer.replay({"abc": 2})
    assert "Its own encoder needs 2 tokens for your corpus, not 4" in step_sentence(run, 3)
    assert run.tokenizer.name == "Converted after 3 merges"


@pytest.mark.parametrize(("algorithm", "why"), [("unigram", "probab"), ("wordpiece", "finished")])
def test_a_tokenizer_with_no_order_is_refused(algorithm, why):
    tokenizer = tv.train("hug pug pun bun", algorithm).tokenizer
    for ask in (lambda: tokenizer.at(1), lambda: tokenizer.replay("hug")):
        with pytest.raises(InputError, match=f"no merges to replay.*{why}.*such as GPT-2"):
            ask()


@pytest.mark.parametrize("merges", [-1, 50_001, 1.5, True, "3"])
def test_an_impossible_number_of_merges_is_refused(merges):
    for ask in (real("gpt2").at, lambda merges: real("gpt2").replay("hug", merges)):
        with pytest.raises(InputError, match="GPT-2 has 50,000 merges"):
            ask(merges)


def test_a_fork_is_refused_with_advice_that_works():
    run = replayed("gpt2")
    with pytest.raises(InputError, match=r"can't be forked.*start=run.at\(step\)"):
        run.fork(2, merge=("h", "e"))
    continued = tv.train(TEXT, start=run.at(1), merges=1)
    assert continued.events[0].winner.count == run.events[1].runners_up[0].count


def test_a_damaged_replay_is_refused_and_a_cut_one_says_so():
    tokenizer, corpus = shuffled(0)
    file = json.loads(run_file.to_json(tokenizer.replay(corpus)))
    real_ids, events = file["replayed"]["ids"], file["events"]
    for change in (
        {"start": None},
        {"replayed": file["replayed"] | {"ids": real_ids[:-1]}},
        {"replayed": file["replayed"] | {"ids": [real_ids[1], *real_ids[1:]]}},
        {"replayed": file["replayed"] | {"ids": [10**9, *real_ids[1:]]}},
        {"events": events[1:]},
    ):
        with pytest.raises(FormatError, match="damaged run"):
            parse_run(json.dumps(file | change).encode())
    cut = parse_run(json.dumps(file | {"events": events[:-1]}).encode())
    assert cut.stop_reason is StopReason.INCOMPLETE


def test_tokens_of_equal_rank_are_all_made_in_a_replay():
    """Mistral's runs of spaces share one score, so their order is ours to choose."""
    mistral, text = real("mistral-v3"), "".join(f"a{' ' * n}b\n" for n in range(1, 16))
    last = mistral.replay(text).tokenizer
    assert last.encode(text).ids == mistral.encode(text).ids
    assert last.name != mistral.name  # a run longer than any token may still split otherwise

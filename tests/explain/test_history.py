import pytest

import tokenviz as tv
from tests.explain.subjects import TRAINED, hug_bpe, hug_unigram, hug_wordpiece, subject
from tokenviz.training import history
from tokenviz.training.events import Merge


def timeline(tokenizer, word):
    explanation = tokenizer.explain(word)
    return history.timeline(tokenizer.origin, explanation.evidence(explanation.words[0]))


def test_the_words_responsible_for_the_courses_merges():
    run = hug_bpe()
    assert history.words_responsible(run, 1) == [("hug", 10), ("pug", 5), ("hugs", 5)]
    assert history.words_responsible(run, 2) == [("pun", 12), ("bun", 4)]
    assert history.words_responsible(run, 1, most=1) == [("hug", 10)]


@pytest.mark.parametrize("name", ["bpe", "bpe-word-end", "superbpe", "wordpiece"])
def test_the_words_responsible_account_for_every_replacement(name):
    run = subject(name).origin.run
    for step, event in enumerate(run.events, 1):
        if isinstance(event, Merge):
            words = history.words_responsible(run, step, most=1000)
            assert sum(times for _, times in words) == event.replaced


def test_a_rank_leads_to_the_step_that_made_it_across_superbpes_transition():
    tokenizer = subject("superbpe")
    run, rules = tokenizer.origin.run, tokenizer.model.merges.values()
    assert run.transition < run.steps
    assert all(run.events[run.step_of_rank(rank) - 1].token == i for rank, i in rules)


@pytest.mark.parametrize("name", [name for name in TRAINED if name != "superbpe"])
def test_the_timeline_agrees_with_the_tokenizer_at_every_step(name):
    run = subject(name).origin.run
    moments = timeline(run.tokenizer, "bandanas")
    for step in range(run.steps + 1):
        held = [moment.pieces for moment in moments if moment.step <= step][-1]
        assert list(held) == [token.piece for token in run.at(step).encode("bandanas")]


def test_the_timeline_stops_at_the_tokenizers_own_step():
    assert [moment.step for moment in timeline(hug_bpe().tokenizer, "hug")] == [0, 1, 3]
    assert [moment.step for moment in timeline(hug_bpe().at(2), "hug")] == [0, 1]


@pytest.mark.parametrize(
    ("step", "parts", "said"),
    [
        (2, ["hug"], "Training makes it later, at step 3."),
        (
            4,
            ["pu", "n"],
            "step 1. The pair “p” + “u” was seen 17 times, and was candidate number 2",
        ),
        (4, ["pu", "n"], "It occurs 17 times in the corpus, in “pun” and “pug”"),
        (1, ["hugs"], "No pair that spells it was ever among the 10 runners-up"),
        (0, ["hugs"], "No merge has been made yet"),
        (4, ["gun"], "No word of the corpus contains “gun”"),
        (4, ["h", "ug"], "At step 3 of training, “h” + “ug” was seen 15 times"),
    ],
)
def test_a_verdict_tells_what_training_did(step, parts, said):
    assert said in str(hug_bpe().at(step).why_not(parts))


def test_a_pruned_piece_says_when_and_why():
    run = hug_unigram()
    for place, step in run.removed_at.items():
        piece = run.pieces[place]
        assert f"At step {step}, “{piece.label}” was removed: " in str(
            run.tokenizer.why_not([piece.data])
        )
    assert len(run.removed_at) == 4
    assert "wasn't among the seed pieces" in str(run.tokenizer.why_not(["pun"]))


def test_wordpiece_knows_where_in_a_word_a_piece_stands():
    tokenizer = hug_wordpiece().tokenizer
    assert "No word of the corpus starts with “ug”" in str(tokenizer.why_not(["ug"]))
    assert "“##u” + “##g” was seen 20 times" in str(tokenizer.why_not(["p", "u", "g"]))


def test_wordpiece_says_when_its_merges_would_split_otherwise():
    words = {"cbd": 5, "ebd": 5, "ab": 4}
    tokenizer = tv.train(words, "wordpiece", merges=4, score="frequency").tokenizer
    assert tokenizer.encode("abd").labels == ["ab", "##d"]
    assert "Replaying the merges would give “a | ##bd”" in str(tokenizer.explain("abd"))

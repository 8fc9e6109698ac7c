"""Forks and “Beat BPE” on the Train page, and the sentences about them."""

import json
import random
from itertools import pairwise

import pytest

import tokenviz as tv
from tests.pages.visitor import Visitor
from tokenviz.api.read import parse_run
from tokenviz.pages.shared.player import Player
from tokenviz.training.challenge import best_merges, pairs_at
from tokenviz.views.replay import pair_fragment, step_sentence

NEAR = {"near": 5, "new": 3, "car": 3, "sea": 4}


def frames(visitor):
    return json.loads(visitor.find(Player, "player").frames.data)


def indexes_of(run, *labels):
    return tuple([piece.label for piece in run.pieces].index(label) for label in labels)


def choose(visitor, step, *labels):
    player = visitor.find(Player, "player")
    visitor.session.apply(player.on_choose(step, indexes_of(player.frames.run, *labels)))


def test_a_choice_plays_beside_the_original_and_follows_the_link_to_every_page():
    visitor = Visitor("/train?corpus=hug")
    before = visitor.link
    choose(visitor, 1, "p", "u")
    for one in (visitor, Visitor(visitor.link)):
        names = [lane["replay"]["name"] for lane in frames(one)["lanes"]]
        assert names == ["BPE", "BPE with your choice"] and one.state.step == 1
        assert not parse_run(one.download("first-run.json")).choices
        assert parse_run(one.download("second-run.json")).pieces[-7].label == "pu"
        assert json.loads(one.download("second-tokenizer.json"))["model"]["merges"][0] == ["p", "u"]
        assert "with your choice" in one.download("replay.html")
    visitor.press("Tokenize with yours")
    assert "BPE trained here with your choices" in Visitor(visitor.link).text
    visitor.visit("/why?" + visitor.link.partition("?")[2] + "&text=pun&show=history")
    assert "You chose this merge." in visitor.text
    visitor.visit(before)
    assert "lanes" not in frames(visitor) and visitor.link == before


def test_a_fork_is_forked_again_and_undone_one_choice_at_a_time():
    visitor = Visitor("/train?corpus=hug")
    choose(visitor, 1, "p", "u")
    visitor.set("fork_view", "yours")
    assert "you merged p + u instead of u + g" in visitor.text
    choose(visitor, 3, "b", "u")
    assert [decision[0] for decision in visitor.state.recipe.choices] == [1, 3]
    visitor.press("Undo your last choice")
    visitor.set("fork_view", "yours")
    choose(visitor, 1, "u", "g")  # the rule's own choice
    assert visitor.link == "/train?corpus=hug&step=1"


@pytest.mark.parametrize(("control", "value"), [("corpus", "low"), ("algorithm", "wordpiece")])
def test_another_training_drops_the_choices(control, value):
    visitor = Visitor("/train?corpus=hug")
    choose(visitor, 1, "p", "u")
    visitor.set(control, value)
    assert "choices" not in visitor.link and not visitor.problems


def test_a_second_run_does_not_inherit_the_choices():
    visitor = Visitor('/train?corpus=hug&choices=[[1,"merge",[5,7]]]&compare=true&b_algorithm=bpe')
    names = [lane["replay"]["name"] for lane in frames(visitor)["lanes"]]
    assert names == ["BPE with your choices", "BPE"]


@pytest.mark.parametrize("link", ["corpus=hug", "corpus=cats"])
def test_each_candidate_that_unigram_offers_can_be_chosen(link):
    link = f"/train?{link}&algorithm=unigram"
    player = Visitor(link).find(Player, "player")
    step = min(player.frames.run.removed_at.values())
    event = player.frames.run.events[step - 1]
    for piece in (*event.removed.pieces, *event.spared.pieces):
        visitor = Visitor(link)
        visitor.session.apply(player.on_choose(step, (piece,)))
        fork = parse_run(visitor.download("second-run.json"))
        assert (fork.removed_at.get(piece) == step) == (piece in event.spared.pieces)
        assert frames(visitor)["unit"] == "steps" and "Your choice" in step_sentence(fork, step)


@pytest.mark.parametrize(
    "choices",
    [
        '[[1,"merge",[999,1]]]',
        '[[1,"merge",[-1,1]]]',
        '[[1,"merge",[1,1]]]',
        '[[1,"merge",[5]]]',
        '[[1,"keep",[5]]]',
        '[[0,"merge",[5,7]]]',
        '[[1,"merge",[5,7]],[1,"merge",[5,7]]]',
        '[[1,"merge",[5,7]],[99,"merge",[1,7]]]',
    ],
)
def test_a_link_whose_choices_do_not_fit_says_so_and_offers_a_way_on(choices):
    visitor = Visitor(f"/train?corpus=hug&choices={choices}")
    assert len(visitor.problems) == 1 and not visitor.blocks(Player)
    visitor.press("Train without the choices")
    assert visitor.blocks(Player) and not visitor.problems


def test_the_outcome_says_what_came_of_a_choice():
    run = tv.train(NEAR, merges=2)
    assert str(run.fork(1, merge=("n", "e")).outcome()) == (
        "At step 1 you merged “n” + “e” instead of “e” + “a”. The vocabularies end differently: "
        "yours lacks “ea” and “nea”, and has “ne” and “ar” instead. The corpus ends 2 tokens "
        "shorter: 34 instead of 36."
    )
    assert "You chose this merge." in str(run.fork(1, merge=("n", "e")).tokenizer.explain("new"))
    swapped = tv.train({"ab": 3, "cd": 2, "ef": 1}, merges=3).fork(1, merge=("c", "d"))
    assert "meet again at step 2" in str(swapped.outcome())
    assert "meet again at step" in pair_fragment(swapped.original, swapped)
    assert "same vocabulary at every step" in str(run.fork(1, merge=("e", "a")).outcome())


@pytest.mark.parametrize("seed", range(20))
def test_the_outcome_agrees_with_the_vocabularies_at_each_step(seed):
    rng = random.Random(seed)
    words = {"".join(rng.choices("abcd", k=rng.randint(3, 5))): rng.randint(1, 9) for _ in range(5)}
    if seed % 2:
        run = tv.train(words, "unigram", vocab_size=9, prune="exact", byte_fallback=False)
        fork = run.fork(2, remove=run.pieces[rng.choice(run.events[1].spared.pieces)])
    else:
        run = tv.train(words, merges=rng.randint(3, 12), base="chars")
        fork = run.fork(2, merge=[run.pieces[i] for i in rng.choice(pairs_at(run, 1)[1:])[0]])
    steps = range(max(run.steps, fork.steps) + 1)
    sets = [[set(one.at(min(step, one.steps)).pieces) for one in (run, fork)] for step in steps]
    differing = [step for step in steps if sets[step][0] != sets[step][1]]
    outcome, (usual, yours) = fork.outcome(), sets[-1]
    assert (set(outcome.only_original), set(outcome.only_fork)) == (usual - yours, yours - usual)
    assert outcome.parts_at == min(differing, default=None)
    assert outcome.meets_at == (differing[-1] + 1 if differing and usual == yours else None)


def test_beat_bpe_is_played_to_the_best_score():
    visitor = Visitor("/train?corpus=near")
    assert "from 50 tokens to 36" in visitor.text and "The best possible34" in visitor.text

    def merge(*labels):
        run = visitor.find(Player, "player").frames.run
        visitor.click("challenge", indexes="{} {}".format(*indexes_of(run, *labels)))

    merge("n", "e")
    assert "You, after 1 merge42" in visitor.text
    merge("c", "a")
    assert "BPE wins by 3 tokens. Other merges would leave only 34 tokens." in visitor.text
    visitor.press("Undo the last merge")
    merge("a", "r")
    assert "You beat BPE by 2 tokens" in Visitor(visitor.link).text
    visitor.press("Start again")
    merge("e", "a")
    merge("ea", "r")
    assert "You matched BPE." in visitor.text
    visitor.press("Show the best merges")
    assert "No choice of merges does better." in visitor.text


@pytest.mark.parametrize("seed", range(6))
def test_the_best_score_is_the_best_of_every_fork(seed):
    rng = random.Random(seed)
    words = {"".join(rng.choices("aabc", k=rng.randint(4, 6))): rng.randint(1, 9) for _ in range(3)}
    runs = [tv.train(words, merges=3, base="chars")]
    best = best_merges(runs[0], 3)
    for step in (1, 2, 3):
        runs = [
            run.fork(step, merge=pair)
            for run in runs
            for pair in {
                pair
                for word in words
                for pair in pairwise(token.piece for token in run.at(step - 1).encode(word).tokens)
            }
        ]
    scores = {tuple(one.pieces for one in run.choices): run.corpus_tokens[-1] for run in runs}
    assert best.corpus_tokens == min(scores.values()) == scores[best.pairs]


def test_the_search_gives_up_on_a_large_corpus():
    words = {"".join(random.Random(seed).choices("abcdefgh", k=9)): 1 for seed in range(40)}
    assert best_merges(tv.train(words, merges=4), 4) is None


def test_the_size_curve_says_when_it_leaves_the_choices_out():
    link = '/vocabulary?part=size&corpus=hug&choices=[[1,"merge",[5,7]]]&train_on='
    assert "without your choices" in Visitor(link + "true").text
    assert "without your choices" not in Visitor(link + "false").text

"""What the replay says and draws about Unigram: its loss, its lattices and an open piece."""

import math
import re

import pytest

import tokenviz as tv
from tests.pages.visitor import Visitor
from tests.replays import example
from tokenviz.explain.lattice import Lattice
from tokenviz.views.replay.labels import probability
from tokenviz.views.replay.lattices import lattices_data
from tokenviz.views.replay.losses import curve_note
from tokenviz.views.replay.removals import open_piece
from tokenviz.views.replay.series import value_at
from tokenviz.views.replay.steps import step_sentence


def test_the_loss_is_introduced_as_a_probability():
    run, _ = example("cats", "unigram")
    start, em = step_sentence(run, 0), step_sentence(run, 1)
    assert 10**33.5 < math.exp(run.losses[0]) < 10**34.5
    assert start.index("1 in 10³⁴") < start.index("loss") < start.index("nat")
    assert "The best split ca ts becomes cat s." in em
    times = float(re.search(r"about ([\d,]+) times more probable", em)[1].replace(",", ""))
    assert times == pytest.approx(math.exp(run.losses[0] - run.losses[1]), rel=0.005)


def test_the_curve_says_why_it_turns():
    run, _ = example("fable", "unigram")
    assert run.losses[0] > run.losses[2] == min(run.losses) < run.losses[-1]
    assert "After step 2" in curve_note(run)
    assert "no EM" in curve_note(example("hug", "unigram")[0])


def test_no_loss_rises_by_a_negative_amount():
    words = {"abb": 1, "bbba": 2, "bb": 20, "bba": 1}
    run = tv.train(words, "unigram", vocab_size=4, pre_tokenizer="whitespace", byte_fallback=False)
    negative = [f for event in run.events for f in event.removed if f.loss < -0.001]
    assert negative
    for finding in negative:
        sentence = str(open_piece(run, finding.piece).sentence)
        assert f"falls by an estimated {-finding.loss:.3f} nats" in sentence
    assert not any("−" in step_sentence(run, step) for step in range(1, run.steps + 1))


@pytest.mark.parametrize("key", ["cats", "hug", "low", "fable"])
def test_a_lattice_is_that_of_each_steps_tokenizer(key):
    run, sample = example(key, "unigram")
    for step in range(run.steps + 1):
        model = run.at(step).model
        for word in lattices_data(run, sample)["words"][:5] if step < 8 else ():
            text = word["name"].replace("·", " ")
            lattice = Lattice.record(model, text)
            drawn = zip(word["edges"], value_at(word["states"], step), strict=True)
            living = {(run.pieces[e[0]], e[1], e[2]): state[1:] for e, state in drawn if state}
            expected = {
                (model.pieces[e[0]], e[1], e[2]): (
                    probability(math.exp(e[3])),
                    e in lattice.best_edges,
                )
                for e in lattice.edges
            }
            assert living.items() <= expected.items()
            assert sum(is_best for _, is_best in living.values()) == len(lattice.best_edges)
            assert living == expected or len(word["edges"]) < word["all"]


def test_a_word_with_an_unseen_character_has_no_lattice():
    run, _ = example("fable", "unigram")
    assert [word["name"] for word in lattices_data(run, "日本 lamp")["words"]] == ["·lamp"]
    assert lattices_data(run, "日本") is None


def test_a_blank_sample_still_replays():
    run = tv.train("a b c d e f g h i j k l ab ab", "unigram", vocab_size=300)
    assert lattices_data(run, "") is None


@pytest.mark.parametrize(
    ("key", "label", "said"),
    [
        ("cats", "rt", "Piece 3 of 3, “rt”, is removed."),
        ("cats", "cat", "“cat” is never removed."),
        ("hug", "ug", "“ug” is removed."),
    ],
)
def test_a_saved_figure_shows_the_open_piece(key, label, said):
    run, _ = example(key, "unigram")
    piece = [one.label for one in run.pieces].index(label)
    link = f"/?corpus={key}&algorithm=unigram&step={run.removed_at.get(piece, run.steps)}"
    opened, closed = (
        Visitor(url).download("This step as SVG") for url in (f"{link}&piece={piece}", link)
    )
    assert said.encode() in opened
    assert opened != closed

import pickle
import tracemalloc
from collections import Counter

import numpy as np
import pytest

import tokenviz as tv
from tests.real import real
from tests.vectors.subjects import ALGORITHMS, example_run, toy
from tokenviz import vectors
from tokenviz.vectors.lesson import pairs
from tokenviz.vectors.network import Weights, loss_and_gradients


@pytest.mark.parametrize("widths", [[4], [1, 2, 4]])
def test_gradients_pass_a_numerical_check(widths):
    random = np.random.default_rng(0)
    weights = Weights(*(random.normal(size=shape) for shape in [(6, 4), (4, 5), 5]))
    batch = np.array([0, 1, 1, 3, 4, 1]), np.array([2, 0, 4, 4, 1, 0]), widths
    _, slopes = loss_and_gradients(weights, *batch)
    for array, slope in zip(weights, slopes, strict=True):
        for at in np.ndindex(array.shape):
            array[at] += 1e-6
            above, _ = loss_and_gradients(weights, *batch)
            array[at] -= 2e-6
            below, _ = loss_and_gradients(weights, *batch)
            array[at] += 1e-6
            assert slope[at] == pytest.approx((above - below) / 2e-6, abs=1e-7)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_it_beats_frequency_and_is_ruined_by_a_swap(algorithm):
    model = toy() if algorithm == "bpe" else vectors.train_model(example_run(algorithm))
    assert model.held_out_loss < model.baseline_loss - 0.2
    for other in set(ALGORITHMS) - {algorithm}:
        swap = vectors.swap(model, example_run(other).tokenizer)
        assert swap.swapped_loss > swap.loss + 1
        assert swap.swapped_continuation != swap.continuation


def test_the_baseline_is_as_strong_as_plain_add_one_frequencies():
    model = toy()
    counts = Counter(pairs(model.tokenizer, model.lesson.training)[1].tolist())
    total = counts.total() + len(model.matrix)
    _, following = pairs(model.tokenizer, model.lesson.held_out)
    add_one = -np.mean([np.log((counts[i] + 1) / total) for i in following.tolist()])
    assert model.baseline_loss == pytest.approx(add_one, abs=0.1)
    assert model.held_out_loss < add_one - 0.3
    assert model.history[0].held_out_loss == pytest.approx(model.baseline_loss)
    assert not set(model.lesson.held_out) & set(model.lesson.training)


def test_the_probabilities_of_all_next_tokens_sum_to_one():
    model, before = toy(), np.array(toy().tokenizer.encode(" the").ids)
    losses = [model.loss_of(before, np.array([i])) for i in range(len(model.matrix))]
    assert np.exp(-np.array(losses)).sum() == pytest.approx(1, abs=1e-4)


def test_a_swap_for_the_same_tokenizer_changes_nothing():
    swap = vectors.swap(toy(), example_run().tokenizer, "The keeper", seed=3)
    assert (swap.swapped_loss, swap.past_the_end) == (swap.loss, 0)
    assert swap.swapped_continuation == swap.continuation
    assert toy().continuation("The keeper", seed=3) == "The keeper" + swap.continuation
    assert toy().continuation("The keeper", seed=4) != "The keeper" + swap.continuation


def test_one_hot_times_the_matrix_is_the_look_up():
    look_up = toy().look_up("the keeper and the otter")
    assert look_up.rows.shape == (len(look_up.encoding), 16)
    np.testing.assert_array_equal(look_up.one_hot @ look_up.matrix, look_up.rows)


def test_rare_tokens_stay_near_where_they_began():
    model = toy()
    assert not model.moved[model.counts == 0].any()
    assert 0 < model.moved[model.counts == 1].mean() < model.moved[model.counts > 15].mean() / 2
    first, *_, last = model.film.frames
    assert set(np.flatnonzero((first == last).all(axis=1))) == model.film.faint


def test_tokens_that_end_a_sentence_are_grouped():
    assert '."' in toy().nearest(".", 3).labels


def test_training_repeats_exactly_and_survives_the_trip_to_a_worker():
    again = vectors.train_model(example_run().tokenizer)
    np.testing.assert_array_equal(again.matrix, toy().matrix)
    assert pickle.loads(pickle.dumps(again)).held_out_loss == toy().held_out_loss


def test_width_and_nesting():
    widths = vectors.compare_widths(example_run(), widths=[1, 16])
    assert widths.losses["held-out"][1] == toy().held_out_loss
    assert widths.losses["training"][0] > widths.losses["training"][1] + 1
    nesting = vectors.compare_nesting(example_run(), width=8)
    assert nesting.widths == [1, 2, 4, 8]
    assert nesting.losses["nested"][0] < nesting.losses["plain"][0]


def test_a_large_vocabulary_takes_little_memory():
    tokenizer, text = real("t5"), example_run().excerpt
    tokenizer.encode(text)
    tracemalloc.start()
    model = vectors.train_model(tokenizer, text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(model.matrix) > 32_000
    assert peak < 20_000_000
    assert model.held_out_loss < model.baseline_loss


@pytest.mark.parametrize("key", ["hug", "low", "aaab"])
def test_a_corpus_with_no_running_text_falls_back_and_says_so(key):
    model = vectors.train_model(example_run("bpe", key), width=4)
    assert "at random, with repeats" in model.lesson.note
    assert np.isfinite(model.held_out_loss)
    assert "at random, with repeats" in model._repr_html_()
    assert vectors.swap(model, example_run().tokenizer).past_the_end > 0


def test_gpt2s_ids_read_with_robertas_table():
    misreading = vectors.misread("The cat sat on the mat.", real("gpt2"), real("roberta"))
    assert misreading.text == " change Samsung Beijing lot 7ost for"
    assert (misreading.unchanged, misreading.past_the_end) == (0, 0)


def test_ids_past_the_end_are_marked():
    misreading = vectors.misread("x the", example_run().tokenizer, example_run().at(0))
    assert (misreading.text, misreading.unchanged, misreading.past_the_end) == ("x⟨?⟩", 1, 1)
    assert "no row" in misreading._repr_html_()


def test_a_new_id_fails_until_the_matrix_is_resized():
    model = toy()
    unready = model.with_tokenizer(model.tokenizer.add_tokens("lamplighter"))
    for use in (unready.look_up, unready.continuation, unready.loss):
        with pytest.raises(tv.TokenvizError, match="Id 506 has no row"):
            use("a lamplighter")
    resized = unready.resized()
    np.testing.assert_array_equal(resized.matrix[:506], model.matrix)
    assert resized.look_up("lamplighter").rows.shape == (1, 16)
    assert resized.continuation("The keeper") == model.continuation("The keeper")
    extension = vectors.extend(model, "lamplighter")
    assert (extension.after.ids, extension.ids_kept, extension.rows_kept) == ([506], 506, 506)
    assert "no row" in extension.failure
    assert vectors.extend(model, " keeper").failure == ""


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: vectors.train_model(example_run(), width=0), "width"),
        (lambda: vectors.train_model(example_run(), "short"), "1,000 characters"),
        (lambda: vectors.train_model("text"), "is not a tokenizer"),
        (lambda: vectors.train_model(toy().tokenizer.add_tokens("x y")), "give a text"),
        (lambda: vectors.train_model(example_run("wordpiece"), " " * 2000), "two tokens"),
        (lambda: toy().continuation(""), "at least one token"),
        (lambda: toy().nearest("two words"), "no row of its own"),
        (lambda: toy().rows([-1]), "no row"),
        (lambda: toy().rows(5), "as a list"),
        (lambda: toy().nearest(True), "no row"),
        (lambda: toy().map("the"), "as a list"),
        (lambda: vectors.swap(toy(), example_run()), r"run\.tokenizer"),
        (lambda: vectors.misread("a", "gpt2", toy().tokenizer), "not a tokenizer"),
        (lambda: vectors.compare_widths(example_run(), widths=4), "in a list"),
        (lambda: toy().cut(17), "1 to 16"),
    ],
)
def test_bad_input_gets_a_sentence(attempt, message):
    with pytest.raises(tv.TokenvizError, match=message):
        attempt()

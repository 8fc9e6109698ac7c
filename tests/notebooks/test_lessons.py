"""What the checks and pictures say to a student."""

import pytest

import tokenviz as tv
from tokenviz import lessons, pretrained
from tokenviz.core.errors import UnavailableError
from tokenviz.files.extras import install_command
from tokenviz.lessons import check, check_trainer, materials
from tokenviz.textbook import bpe


def named(name, function):
    function.__name__ = name
    return function


def first_seen(counts, merges):
    return bpe.train(counts, merges, "first_seen")


@pytest.mark.parametrize("rule", ["lowest_id", "first_seen", "greatest_pair"])
def test_the_textbook_trainer_passes_under_its_own_tie_rule(rule):
    assert check_trainer(lambda counts, merges: bpe.train(counts, merges, rule), rule)


@pytest.mark.parametrize(
    ("trainer", "words"),
    [
        (lambda c, n: bpe.train(c, n, "greatest_pair"), ["step 1", "It is a tie", "(count 9)"]),
        (lambda c, n: first_seen(dict.fromkeys(c, 1), n), ["step 2", "Ours is more frequent"]),
        (lambda c, n: [("u", "g"), ("u", "g")], ["step 2", "is never applied", "h|ug ×10"]),
        (lambda c, n: [("u", "g"), ("g", "h")], ["step 2", "isn't in the corpus"]),
        (lambda c, n: first_seen(c, 3), ["step 4", "nothing: it stopped", "p + un   (count 12)"]),
        (lambda c, n: first_seen(c, n + 1), ["step 41", "Stop at the number"]),
        (lambda c, n: ["ug", "un"], ["list of pairs", "('u', 'g')"]),
        (lambda c, n: max([]), ["ValueError", "runs out of pairs after 7"]),
    ],
)
def test_a_faulty_trainer_is_told_where_and_why(trainer, words):
    outcome = check_trainer(trainer)
    assert outcome.status == "failed"
    assert [word for word in words if word not in repr(outcome)] == []


def test_a_trainer_may_yield_lists_and_spoil_its_input():
    def trainer(counts, merges):
        yield from map(list, first_seen(counts, merges))
        counts.clear()

    assert check_trainer(trainer)


def test_a_stub_is_told_from_a_forgotten_return():
    def cosine(a, b):
        """A docstring."""
        ...

    def forgetful(a, b):
        a @ b

    assert check(cosine).status == check_trainer(cosine).status == "untouched"
    assert "forget to return" in repr(check(named("cosine", forgetful)))
    assert check(named("cosine", lambda a, b: 1)).message == "Test case 3 of 4 failed."


def test_an_error_or_an_answer_of_the_wrong_shape_is_shown_as_text():
    def cosine(a, b):
        raise ValueError("<img src=x>")

    assert "ValueError: &lt;img src=x&gt;" in check(cosine)._repr_html_()
    assert not check(named("cosine", lambda a, b: a * b))
    assert not check(named("sampling_shares", lambda sizes, alpha: [0.9, 0.09, 0.01]))


def test_changing_the_arguments_spoils_no_later_check():
    def careless(vectors, mask):
        vectors *= 0
        return [0, 0]

    for _ in range(2):
        assert "[3.0, 5.0]" in repr(check(named("mean_pool", careless)))


def test_unknown_names_are_refused():
    with pytest.raises(tv.TokenvizError, match="Keep the function name"):
        check(first_seen)
    with pytest.raises(tv.TokenvizError, match="'gtp2' isn't one of"):
        lessons.real("gtp2")


def test_what_is_missing_is_named_with_the_way_to_get_it(monkeypatch, capsys):
    monkeypatch.setattr(pretrained, "at_hand", lambda name: False)
    stand_in = lessons.real("t5")
    assert (stand_in.name, stand_in.model.name) == ("Stand-in for T5", "Unigram")
    assert lessons.at_hand("gpt2", "tekken") == []
    said = capsys.readouterr().out
    assert "`tokenviz fetch t5`" in said
    assert f"`tokenviz fetch gpt2` and `{install_command('mistral_common')}`" in said


def test_without_the_extra_minilm_is_left_out(monkeypatch, capsys):
    def optional(module, purpose):
        raise UnavailableError("Install the extra.")

    monkeypatch.setattr(materials, "optional", optional)
    assert not lessons.needs(lessons.minilm())
    assert "Left out: MiniLM. Install the extra." in capsys.readouterr().out


def test_dollar_signs_are_kept_from_mathjax():
    tokenizer = tv.train("a", merges=0).tokenizer
    for drawn in (lessons.splits(tokenizer, "$x$", "y"), check(named("cosine", lambda *_: "$x$"))):
        before, _, after = drawn._repr_html_().partition("mathjax_ignore")
        assert "$x$" in after and "$x$" not in before


def test_pictures_keep_text_as_text():
    run = tv.train("<img src=x> </script>", merges=12)
    for picture in (
        lessons.splits([run.tokenizer, run.at(0)], "<img src=x>", "<b>"),
        lessons.random_splits(run.tokenizer, "<img", dropout=0.5),
        lessons.replay(run, "<img src=x>"),
        lessons.replay_pair(run, run, "<img src=x>", ["<img", "b"]),
    ):
        assert "<img" not in picture._repr_html_()
        assert "&lt;" in picture._repr_html_()


@pytest.mark.parametrize("given", ["gpt2", ["gpt2"], tv.train("ab", merges=1)])
def test_splits_names_what_is_not_a_tokenizer(given):
    with pytest.raises(tv.TokenvizError, match="is not a tokenizer"):
        lessons.splits(given, "ab")

"""Correct solutions pass, each planted mistake is found, and no cause is guessed."""

import random

import pytest

import tokenviz as tv
from tests.analysis.homework import students
from tests.analysis.homework.students import CORPORA, EOT, cs336, minbpe
from tokenviz.analysis.homework import PRESETS, MergesFile
from tokenviz.core.tokens import Kind

MERGES = 80
STORY = CORPORA["story"]
LOW = {"low": 5, "lower": 2, "widest": 3, "newest": 6}

SOLUTIONS = {
    "cs336": lambda text: cs336(text, MERGES),
    "minbpe": lambda text: minbpe(text, 256 + MERGES),
    "minbpe-basic": lambda text: minbpe(text, 256 + MERGES, None),
    "huggingface": lambda text: students.hugging_face(text, MERGES)["model"]["merges"],
    "subword-nmt": lambda text: MergesFile("codes", students.subword_nmt(text, MERGES).encode()),
}
PLANTED = {
    "first seen": ("tie_break", "seen first"),
    "ids": ("tie_break", "comparing ids"),
    "random": ("tie_break", "none of the usual rules"),
    "special kept": ("special_tokens", "ordinary text"),
    "special captured": ("special_tokens", "still counted"),
    "gpt4": ("pre_tokenizer", "GPT-4"),
    "whitespace": ("pre_tokenizer", "text.split()"),
    "no split": ("pre_tokenizer", "isn't split"),
    "no frequencies": ("word_counts", "distinct word"),
    "once per word": ("word_counts", "banana"),
    "no overlaps": ("overlap", "counted only once"),
    "backwards": ("overlap", "right to left"),
    "counted once": ("stale_counts", "before the first merge"),
    "never lowered": ("stale_counts", "keep their old counts"),
    "never added": ("stale_counts", "never counted"),
    **{bug: ("merge_step", words) for bug, words in students.MERGE_STEP_BUGS.items()},
}


def first_difference(a, b):
    return next(step for step, (x, y) in enumerate(zip(a, b, strict=False), 1) if x != y)


def merges_of(run):
    tokens = [p.data + b"</w>" * (p.kind is Kind.WORD_END) for p in run.pieces]
    return [(tokens[event.winner.left], tokens[event.winner.right]) for event in run.events]


@pytest.mark.parametrize("corpus", CORPORA)
@pytest.mark.parametrize("like", PRESETS)
def test_a_correct_solution_passes(like, corpus):
    result = tv.check_merges(CORPORA[corpus], SOLUTIONS[like](CORPORA[corpus]), like=like)
    assert (result.ok, result.step, result.cause, result.checked) == (True, None, None, MERGES)


@pytest.mark.parametrize("corpus", CORPORA)
@pytest.mark.parametrize("mistake", PLANTED)
def test_a_planted_mistake_is_diagnosed(mistake, corpus):
    text, (cause, words) = CORPORA[corpus], PLANTED[mistake]
    given, right = cs336(text, MERGES, mistake), cs336(text, MERGES)
    result = tv.check_merges(text, given, like="cs336")
    assert (result.step, result.cause) == (first_difference(given, right), cause)
    assert (result.yours.pair, result.expected.pair) == (
        given[result.step - 1],
        right[result.step - 1],
    )
    assert words in str(result)
    if cause in ("tie_break", "pre_tokenizer"):
        assert "valid BPE under another convention" in str(result)
    if cause in ("stale_counts", "merge_step"):
        assert "valid BPE" not in str(result)


@pytest.mark.parametrize(
    ("corpus", "mistake", "cause", "words"),
    [
        ("ba\n" * 9 + "baa\nbz\n" * 3, "joined", "tie_break", "joined"),
        (f"a{EOT}b a{EOT}b a{EOT}b cd cd", "special deleted", "special_tokens", "deleted"),
        (f"a->b a->b a->b cd cd{EOT}", "special unescaped", "special_tokens", "re.escape"),
        (CORPORA["code"], "windows", "pre_tokenizer", "Windows line endings"),
    ],
    ids=["joined", "deleted", "unescaped", "windows"],
)
def test_a_rarer_mistake_is_diagnosed(corpus, mistake, cause, words):
    result = tv.check_merges(corpus, cs336(corpus, MERGES, mistake))
    assert result.cause == cause
    assert words in str(result)


@pytest.mark.parametrize("solved_as", PRESETS)
def test_a_solution_of_another_convention_is_called_valid(solved_as):
    text = CORPORA["scripts"]
    merges = SOLUTIONS[solved_as](text)
    for like in PRESETS.keys() - {solved_as}:
        result = tv.check_merges(text, merges, like=like)
        assert (result.ok, result.valid_as, result.is_valid_bpe) == (False, (solved_as,), True)
        assert result.cause in ("tie_break", "pre_tokenizer", "special_tokens")
        assert f"they match {PRESETS[solved_as].title}" in str(result)


def test_every_tie_rule_that_fits_is_listed_and_the_right_one_is_stated_once():
    message = str(tv.check_merges(LOW, [("e", "s"), ("es", "t")]))
    assert message.count("- A tie is won by") > 1
    assert message.count("In this convention, a tie is won by the greatest pair") == 1


def test_two_mistakes_together_are_both_named():
    result = tv.check_merges(STORY, cs336(STORY, MERGES, "no frequencies", "ids"))
    assert (result.cause, result.causes) == ("word_counts", ("word_counts", "tie_break"))


@pytest.mark.parametrize("seed", range(6))
def test_damaged_merges_get_no_cause(seed):
    chance, merges = random.Random(seed), cs336(STORY, 40)
    moved = merges.pop(chance.randrange(25, 40))
    merges.insert(place := chance.randrange(10), moved)
    result = tv.check_merges(STORY, merges)
    assert (result.step, result.cause, result.causes) == (place + 1, "unknown", ())
    assert not result.is_valid_bpe


def test_a_mistake_that_explains_only_the_start_is_not_the_cause():
    result = tv.check_merges(STORY, [*cs336(STORY, 40, "no frequencies"), (b"q", b"q")])
    assert result.cause == "unknown"
    assert "gives the first 40, but no more" in str(result)


def test_several_causes_are_all_reported_and_none_is_chosen():
    result = tv.check_merges({"aaaa": 2, "xy": 1, "xyz": 1, "xyw": 3}, [(b"x", b"y")])
    assert result.cause == "unknown"
    assert {"word_counts", "overlap"} <= set(result.causes)
    assert "Several causes are possible" in str(result)


def test_the_counts_and_their_words_are_those_of_the_handouts_example():
    right = [("s", "t"), ("e", "st"), ("o", "w"), ("l", "ow"), ("w", "est"), ("n", "e")]
    assert tv.check_merges(LOW, right, vocab_size=263)
    result = tv.check_merges(LOW, [*right[:2], ("w", "est")])
    assert (result.step, result.yours.count, result.expected.count) == (3, 6, 7)
    assert "comes from l|o|w (5) and l|o|w|e|r (2)" in str(result)
    assert "comes from n|e|w|est (6)" in str(result)


def test_the_number_of_merges_is_checked_against_a_vocabulary_size():
    merges = cs336(STORY, 20)
    too_few = tv.check_merges(STORY, merges[:-1], vocab_size=277)
    assert (too_few.step, too_few.cause, too_few.yours) == (20, "unknown", None)
    one_extra = tv.check_merges(STORY, merges, vocab_size=276)
    assert (one_extra.step, one_extra.cause, one_extra.expected) == (20, "special_tokens", None)
    assert tv.check_merges(STORY, merges, vocab_size=270).cause == "unknown"
    assert tv.check_merges("ab", [("a", "b")], vocab_size=500)  # the corpus has no more pairs
    assert "no pair is left" in str(tv.check_merges("ab", [("a", "b"), ("b", "a")]))


def test_options_override_the_preset():
    merges = cs336(STORY, MERGES, "gpt4", "first seen")
    result = tv.check_merges(STORY, merges, pre_tokenizer="gpt4", tie_break="first_seen")
    assert result.ok
    assert "with your pre_tokenizer and tie_break" in str(result)


def test_hugging_face_reads_a_file_line_by_line(tmp_path):
    text, path = CORPORA["code"], tmp_path / "corpus.txt"
    text = text.replace("\n\n", "\n\n\n")
    merges = students.hugging_face(text, MERGES, path)["model"]["merges"]
    either = tv.check_merges(path, merges, like="huggingface")
    assert either.ok
    assert "one line at a time" in str(either)
    whole = tv.check_merges(path, merges, like="huggingface", by_line=False)
    assert whole.cause == "pre_tokenizer"
    assert "one line at a time" in str(whole)


@pytest.mark.parametrize("seed", range(40))
def test_the_engines_merges_pass_under_any_options(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices("aaab, é\n", k=150))
    options = {
        "base": chance.choice(["bytes", "chars"]),
        "pre_tokenizer": chance.choice(["gpt2", "gpt4", "whitespace", "none"]),
        "tie_break": chance.choice(["first_seen", "lowest_id", "greatest_pair"]),
        "end_of_word": chance.choice([False, True, "attached"]),
    }
    merges = merges_of(tv.train(text, merges=60, **options))
    assert tv.check_merges(text, merges, like="minbpe", **options).ok


def test_merging_a_pair_that_is_too_rare_is_not_blamed_on_the_pre_tokenization():
    result = tv.check_merges("ab ab", [(b"a", b"b")], min_frequency=5)
    assert (result.step, result.causes) == (1, ())
    assert "Check when your training stops" in result.finding

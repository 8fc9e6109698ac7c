"""Right lists pass however they are written, and wrong ones get their real cause."""

import json

import pytest

import tokenviz as tv
from tests.analysis.homework.students import CORPORA, EOT, cs336
from tests.analysis.homework.test_forms import TEXT, gpt2_spelling
from tokenviz.analysis.homework import MergesFile
from tokenviz.text.byte_alphabet import BYTE_ORDER

STORY = CORPORA["story"]
OTTERS = "the otter took the stone to the other otters, then the tide took the stone"
LINES = "the otter sat.\nthe tide rose.\nthe stone sank.\nthe otter ran.\n"
PLAIN = [("e", " "), ("t", "h"), ("th", "e "), (".", "\n"), (".\n", "the "), ("o", "t")]


@pytest.mark.parametrize("space", [" ", "Ġ", "▁"])
def test_a_raw_line_break_does_not_stop_a_marker_being_read_as_a_space(space):
    merges = [[token.replace(" ", space) for token in pair] for pair in PLAIN]
    file = MergesFile("merges.json", json.dumps(merges).encode())
    assert tv.check_merges(LINES, file, like="minbpe-basic").ok


def test_gpt2s_spelling_can_be_mixed_with_raw_line_breaks():
    right = cs336(TEXT, 50, "gpt4")
    assert any(b"\n" in token for pair in right for token in pair)
    merges = [[gpt2_spelling(token).replace("Ċ", "\n") for token in pair] for pair in right]
    assert tv.check_merges(TEXT, merges, pre_tokenizer="gpt4").ok


def test_a_merge_can_be_one_string():
    corpus = "slow\n" * 7 + "best\nrest\ntest\nnest\n" * 2 + "st\n"
    assert tv.check_merges(corpus, ["s t", "e st"]).ok


def numbered(merges, symbols, first_merge):
    ids = symbols | {left + right: new for new, (left, right) in enumerate(merges, first_merge)}
    return [(ids[left], ids[right]) for left, right in merges]


BYTES = {bytes([byte]): byte for byte in range(256)}
NUMBERINGS = {
    "256 for a space": (BYTES | {b" ": 256}, 258),
    "three special tokens first": ({token: i + 3 for token, i in BYTES.items()}, 259),
    "merges from 260": (BYTES, 260),
    "in GPT-2's order": ({bytes([byte]): i for i, byte in enumerate(BYTE_ORDER)}, 256),
}


@pytest.mark.parametrize("numbering", NUMBERINGS)
@pytest.mark.parametrize("as_dictionary", [False, True])
def test_ids_are_read_in_the_students_own_numbering(numbering, as_dictionary):
    def check(merges):
        symbols, first = NUMBERINGS[numbering]
        pairs = numbered(merges, symbols, first)
        given = {pair: new for new, pair in enumerate(pairs, first)} if as_dictionary else pairs
        return tv.check_merges(STORY, given)

    assert check(cs336(STORY, 40)).ok
    wrong = cs336(STORY, 40, "no frequencies")
    result = check(wrong)
    assert (result.cause, result.yours.pair) == ("word_counts", wrong[result.step - 1])
    assert "The ids were read as" in str(result)


def test_ids_whose_meaning_is_unclear_get_no_verdict():
    alphabet = {bytes([byte]): i for i, byte in enumerate(sorted(set(STORY.encode())))}
    with pytest.raises(tv.TokenvizError, match="numbered in more than one way"):
        tv.check_merges(STORY, numbered(cs336(STORY, 20), alphabet, len(alphabet)))
    with pytest.raises(tv.TokenvizError, match="merged twice"):
        tv.check_merges(STORY, {(104, 101): 257, (32, 116): 259})


@pytest.mark.parametrize(
    ("merges", "words"),
    [
        ([(" ", "t")] * 5, "never applied"),
        (MergesFile("merges.txt", "Ġ t\n".encode() * 5), "never applied"),
        (MergesFile("mine.model", b"minbpe v1\n\n0\n" + b"32 116\n" * 5), "never applied"),
        ({(32, 116): 299}, "never applied"),
        ([(" " + "t" * n, "t") for n in range(5)], "keeps the pair's second token"),
        ([(32, 116), *((new, 116) for new in range(256, 600))], "keeps the pair's second token"),
    ],
)
def test_a_bug_in_the_merge_step_is_named_in_every_form(merges, words):
    result = tv.check_merges(OTTERS, merges)
    assert (result.step, result.cause) == (2, "merge_step")
    assert words in str(result)


def test_a_special_token_that_is_split_without_escaping_and_joined_again():
    corpus = EOT.join(["a cat sat", "a rat ran", "a bat hid", "an owl", "a hen"])
    result = tv.check_merges(corpus, [("|", "|"), ("a", "t"), ("a", "n"), (" ", "r")])
    assert result.cause == "special_tokens"
    assert "re.escape" in str(result) and "joined again" in str(result)


@pytest.mark.parametrize(("first", "second"), [(1, 2), (3, 30)])
def test_two_swapped_merges_are_named(first, second):
    merges = cs336(STORY, 40)
    merges[first - 1], merges[second - 1] = merges[second - 1], merges[first - 1]
    file = "".join(" ".join(map(gpt2_spelling, pair)) + "\n" for pair in merges)
    for given in (merges, MergesFile("merges.txt", file.encode())):
        result = tv.check_merges(STORY, given)
        assert (result.step, result.cause) == (first, "merge_order")
        assert f"Merges {first} and {second} are swapped" in str(result)


def test_a_windows_file_may_be_read_as_text_or_in_binary_mode(tmp_path):
    path, text = tmp_path / "corpus.txt", CORPORA["code"]
    path.write_bytes(text.replace("\n", "\r\n").encode())
    assert cs336(text, 80) != cs336(text, 80, "windows")
    assert tv.check_merges(path, cs336(text, 80)).ok
    assert "binary mode" in str(result := tv.check_merges(path, cs336(text, 80, "windows")))
    assert result.ok


def test_a_list_trained_line_by_line_differs_at_its_own_mistake():
    text = "ab\n\n\n\n" * 9 + "cd ef ef gh gh gh"
    merges = [("a", "b"), (" ", "g"), ("c", "d")]
    assert tv.check_merges(text, merges, like="huggingface", by_line=False).step == 1
    assert tv.check_merges(text, merges, like="huggingface").step > 1

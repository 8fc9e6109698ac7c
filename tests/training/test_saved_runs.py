"""Runs saved in formats 1 to 3, which every release must open. Never write these files again."""

from pathlib import Path
from typing import get_args

import pytest

import tokenviz as tv
from tokenviz.training.events import Event

SAVED = Path(__file__).parent / "saved"
TEXT = "The cats sat on ดี<eos>"
# The ids of TEXT after two steps, and after the last.
IDS = {
    "superbpe": (
        "84 258 221 67 257 83 221 83 257 221 79 78 221 157 117 243 157 117 114 0",
        "259 260 257 266 83 263 79 78 221 157 117 243 157 117 114 0",
    ),
    "parity": (
        "0 24 22 4 23 13 22 13 23 22 11 10 22 17 21 0 5 11 13 0 22",
        "0 24 22 4 23 27 13 28 11 30 17 21 0 5 11 13 0 22",
    ),
    "wordpiece": ("0 4 28 24 13 28 11 21 0 0 5 22 24 0", "0 4 28 24 13 28 30 0 0 5 22 24 0"),
    "unigram": ("7 0 6 7 12 15 7 0 7 0 12 0", "5 0 2 1 5 1 6 10 5 0 5 0 1 0"),
}


@pytest.mark.parametrize("name", IDS)
def test_a_saved_run_gives_the_ids_that_it_gave(name):
    run = tv.load_run(SAVED / f"{name}.json")
    for step, ids in zip((2, run.steps), IDS[name], strict=True):
        assert run.at(step).encode(TEXT).ids == list(map(int, ids.split()))


def test_a_version_2_file_opens():
    run = tv.load_run(SAVED / "version_2" / "continued.json")
    assert run.tokenizer.encode("Hugs PUN").labels == ["·hug", "s", "·pun"]


def test_a_version_3_fork_opens():
    run = tv.load_run(SAVED / "version_3" / "fork.json")
    assert run.tokenizer.encode("near").labels == ["ne", "ar"]
    assert run.original.corpus_tokens[-1] - run.corpus_tokens[-1] == 2


def test_the_files_hold_every_kind_of_event_and_a_mix():
    runs = {path.stem: tv.load_run(path) for path in SAVED.glob("*.json")}
    assert runs.keys() == IDS.keys()
    assert {type(event) for run in runs.values() for event in run.events} == {*get_args(Event)}
    languages = [(one.name, one.weight, one.held_out) for one in runs["parity"].languages]
    assert languages == [("English", 1, "the hat"), ("Thai", 2, "มาก")]

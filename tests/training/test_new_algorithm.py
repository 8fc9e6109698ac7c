"""The recipe for a new algorithm is enough for every view of a run."""

import json
from dataclasses import replace

import pytest

import tokenviz as tv
from tests import toy_algorithm
from tests.replays import unpacked
from tokenviz.training.algorithms import ALGORITHMS, BPE
from tokenviz.views.replay import pair_data, replay_data, replay_fragment, step_sentence

HUG = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}


@pytest.fixture
def run(monkeypatch):
    toy_algorithm.register(monkeypatch)
    return tv.train(HUG, "forgetful", merges=3)


def test_a_plain_copy_of_bpe_saves_the_same_steps(monkeypatch, tmp_path):
    copy = replace(BPE, title="Copy", defaults=replace(BPE.defaults, algorithm="copy"))
    monkeypatch.setitem(ALGORITHMS, "copy", copy)
    ours, bpe = (tv.train(HUG, name, merges=3) for name in ("copy", "bpe"))
    ours.save_html(tmp_path / "run.html")
    assert "How Copy learned" in (tmp_path / "run.html").read_text(encoding="utf-8")
    assert all(step_sentence(ours, step) == step_sentence(bpe, step) for step in (1, 2, 3))


def test_a_new_kind_of_step_reaches_the_page_the_still_frame_and_the_figure(run, tmp_path):
    assert step_sentence(run, 4).startswith("Step 4: ##ug is forgotten.")
    run.save_html(tmp_path / "run.html")
    run.save_figure(tmp_path / "step.svg", step=4)
    page, figure = ((tmp_path / name).read_text("utf-8") for name in ("run.html", "step.svg"))
    still = replay_fragment(run, step=4).partition("<script")[0]
    assert "is forgotten" in page and "steps old" in page
    assert all("is forgotten" in drawn and "3 steps old" in drawn for drawn in (still, figure))


def test_a_piece_can_be_made_and_later_removed(run):
    ug = run.events[0].token
    data = unpacked(json.loads(replay_data(run, "pug pun")))
    assert data["pieces"][ug][3:] == [1, 4]
    assert [len(run.at(step).encode("pug")) for step in range(5)] == [3, 2, 2, 2, 3]
    un = run.events[1].token
    assert data["ids"][str(un)] == [[2, 4], [un, un - 1]]  # the removal frees an earlier id
    other = tv.train(HUG, "wordpiece", merges=3, score="frequency")
    lanes = unpacked(json.loads(pair_data(run, other)))["lanes"]
    assert [lane["only"] for lane in lanes] == [[], [[4, 5, ug]]]


def test_its_run_file_reopens(run, tmp_path):
    run.save(tmp_path / "run.json")
    assert tv.load_run(tmp_path / "run.json") == run

"""A written working: its arithmetic can be redone, and users' text stays text."""

import json
import math
import re
from xml.etree import ElementTree

import pytest

import tokenviz as tv
from tests.replays import HOSTILE, example
from tests.training.test_working import COURSE, HUG
from tokenviz.views.replay import replay_data
from tokenviz.views.replay.workings import answer, workings_data

NUMBER = r"\d[\d,]*\.?\d*"


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


def test_an_em_pass_can_be_redone_from_its_text():
    run = tv.train(HUG, "unigram", vocab_size=12, em="plain", **COURSE)
    text = str(run.explain(1, "ug"))
    products = re.findall(rf"((?:{NUMBER} × )+{NUMBER}) = ({NUMBER}) +{NUMBER}$", text, re.M)
    assert len(products) == 13
    for factors, result in products:
        assert math.prod(map(number, factors.split(" × "))) == pytest.approx(number(result), 0.02)
    shares, total = re.search(rf"^ +(.* \+ .*) = ({NUMBER})$", text, re.M).groups()
    assert sum(map(number, shares.split(" + "))) == pytest.approx(number(total), abs=0.002)
    all_counts = sum(map(number, re.findall(rf"”\s({NUMBER})", text.split("counts:")[1])))
    after = math.exp(run.scores_at(1)[run.explain(1, "ug").indexes[0]])
    assert number(total) / all_counts == pytest.approx(after, 0.001)


def test_an_estimate_can_be_redone_from_its_text():
    found = tv.train(HUG, "unigram", vocab_size=10, **COURSE).explain(3, "hug")
    uses, before, after = re.search(r"(\d+) × ln\((\S+) / \((.*)\)\)", str(found)).groups()
    ratio = number(before) / math.prod(map(number, after.split(" × ")))
    assert int(uses) * math.log(ratio) == pytest.approx(found.total, 0.002)


def test_a_large_corpus_shows_its_biggest_words_with_passages_and_a_row_for_the_rest():
    found = example("fable", "bpe")[0].explain(1)
    *rows, rest, total = str(found).split("\n")[4:]
    assert len(rows) == len(found.shown) < len(found.terms)
    assert rest.split()[:3] == [str(len(found.terms) - len(rows)), "other", "words"]
    assert sum(t.contribution for t in found.shown) + number(rest.split()[-1]) == found.total
    assert number(total.split()[-1]) == found.total
    assert "".join(found.passage(found.terms[0].word)) in rows[0]


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_every_step_draws_and_the_users_text_stays_text(algorithm, tmp_path):
    text = f"{HOSTILE} <i>{{}}[[x]]\x1b " * 2 + " ".join(f"<i>{n}" for n in range(12))
    size = {"vocab_size": 320} if algorithm == "unigram" else {"merges": 12}
    run = tv.train(text, algorithm, pre_tokenizer="whitespace", **size)
    for step in range(run.steps + 1):
        html = answer(run, step, ())["html"]
        tags = {node.tag for node in ElementTree.fromstring(html).iter()}
        assert "table" in tags
        assert not tags & {"i", "script", "img"}
        assert "\x1b" not in html + str(run.explain(step))
    run.explain(run.steps).save_figure(tmp_path / "working.svg")
    assert f"Step {run.steps}:" in (tmp_path / "working.svg").read_text(encoding="utf-8")


def test_only_a_small_corpus_carries_workings_and_a_saved_page_has_every_candidates():
    assert json.loads(replay_data(example("fable", "bpe")[0]))["workings"]["html"] == {}
    run = tv.train(HUG, "bpe", merges=2)
    rival = "1:{},{}".format(*run.events[0].runners_up[0][:2])
    assert rival in workings_data(run, has_host=False)["html"]
    assert len(workings_data(run, has_host=True)["html"]) == run.steps + 1

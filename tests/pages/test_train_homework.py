"""Check my merges, on the Train page."""

import subprocess
import sys

from tests.analysis.homework import students
from tests.pages.visitor import Visitor
from tokenviz.analysis.homework import checking
from tokenviz.pages.shared.blocks import NoResultError, Progress
from tokenviz.pages.shared.controls import Upload
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.player import Player

FIRST_SEEN = {"merges.txt": b"e s\nes t\nl o\nlo w\n"}
WRONG_AT_STEP_4 = {"merges.txt": b"s t\ne st\no w\nw est\n"}


def opened(link="/train?corpus=low"):
    visitor = Visitor(link)
    visitor.press("Check my merges")
    return visitor


def step(visitor):
    return visitor.find(Player, "merges-player").step


def test_the_first_screen_has_only_a_button_and_the_users_training_is_kept():
    visitor = Visitor('/train?corpus=low&algorithm=unigram&options={"vocab_size":14}')
    before = visitor.state
    assert visitor.blocks(Upload) == []
    visitor.press("Check my merges")
    assert "upload the merges" in visitor.text
    assert (visitor.problems, step(visitor)) == ([], 0)
    visitor.press("Back to your training")
    assert visitor.state == before


def test_the_verdict_follows_the_convention():
    visitor = opened()
    visitor.upload("Your merges", FIRST_SEEN)
    assert "first differ from Stanford CS336 at step 1" in visitor.text
    assert "valid BPE under another convention" in visitor.text
    visitor.set("Convention", "minbpe")
    assert "All 4 merges match minbpe's RegexTokenizer" in visitor.text
    assert "check=minbpe" in visitor.link


def test_the_replay_opens_at_the_step_that_differs():
    visitor = opened()
    visitor.upload("Your merges", WRONG_AT_STEP_4)
    assert step(visitor) == 4
    assert "only approximates" not in visitor.text
    visitor.upload("Your merges", FIRST_SEEN)
    assert step(visitor) == 1


def test_a_replay_that_cannot_follow_the_convention_exactly_says_so():
    text = "a\tb a\tb a\tb cd cd"
    visitor = opened("/train?corpus=files")
    visitor.upload("Files to train on", {"corpus.txt": text.encode()})
    visitor.set("Convention", "subword-nmt")
    visitor.upload("Your merges", {"codes": b"#version: 0.2\nc d</w>\n"})
    assert "only approximates" in visitor.text


def test_a_wrong_file_or_corpus_is_named_and_the_controls_stay():
    visitor = opened()
    visitor.upload("Your merges", {"train.py": b"import os\nos.remove('x')\n"})
    assert "Line 1 of 'train.py'" in visitor.problems[0]
    mix = opened("/train?corpus=heavy")
    assert "language mix" in mix.problems[0]
    mix.set("Corpus", "fable")
    mix.upload("Your merges", {"m.txt": repr(students.cs336(students.story(), 5)).encode()})
    assert "All 5 merges match" in mix.text


def test_it_needs_nothing_that_the_static_site_lacks():
    program = f"""
import sys
sys.modules.update(dict.fromkeys(["pandas", "plotly", "sentencepiece", "huggingface_hub"]))
from tests.pages.visitor import Visitor
visitor = Visitor("/train?corpus=low&check=cs336")
visitor.upload("Your merges", {FIRST_SEEN})
assert "tie-break rule" in visitor.text
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_first_difference_is_shown_while_the_cause_is_searched_for(monkeypatch):
    visitor = opened()
    work = Host.work

    def slow_to_diagnose(host, slot, digest, doing, function, *arguments, quick):
        if function is checking:
            raise NoResultError("Not finished.", Progress(slot, doing))
        return work(host, slot, digest, doing, function, *arguments, quick=quick)

    monkeypatch.setattr(Host, "work", slow_to_diagnose)
    visitor.upload("Your merges", WRONG_AT_STEP_4)
    assert "at step 4" in visitor.text and "has not finished" in visitor.text
    assert "unknown" not in visitor.text
    assert (step(visitor), len(visitor.blocks(Progress))) == (4, 1)

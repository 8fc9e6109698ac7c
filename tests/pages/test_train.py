"""Train shows, links to and saves the run that was asked for, and never another."""

import json
import pickle
import subprocess
import sys

import pytest

from tests.pages.visitor import FakeHost, Visitor, without_markup
from tests.replays import example
from tokenviz.api.read import parse_run
from tokenviz.core import limits
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.blocks import Download, NoResultError, Progress
from tokenviz.pages.shared.controls import Choice, Control, Text
from tokenviz.pages.shared.history import open_step
from tokenviz.pages.shared.option_labels import LABELS
from tokenviz.pages.shared.player import ClickedToken, Player
from tokenviz.training.options import Keywords
from tokenviz.views import replay

RUN, PAGE = "The run, to replay later", "The replay, as a web page"


class StoppedHost(FakeHost):
    """Every long training has been cancelled."""

    def work(self, slot, digest, doing, work, *arguments, quick):
        if not quick:
            raise NoResultError("Training hasn't finished.", Progress(slot, doing))
        return super().work(slot, digest, doing, work, *arguments, quick=quick)


def player(visitor):
    return visitor.find(Player, "player")


def saved(visitor, name=RUN):
    return parse_run(visitor.download(name))


def has_no_run(visitor):
    return visitor.blocks(Player | Download) == []


def lane_names(visitor):
    return [lane["replay"]["name"] for lane in json.loads(player(visitor).frames.data)["lanes"]]


def test_the_url_is_never_empty():
    assert Visitor("/").session.url() == {"step": "0"}


@pytest.mark.parametrize("corpus", ["text", "files", "run"])
def test_no_run_is_shown_or_saved_until_the_corpus_is_given(corpus):
    visitor = Visitor("/")
    assert saved(visitor) == example("fable", "bpe")[0]
    visitor.set("Corpus", corpus)
    assert has_no_run(visitor)
    assert "you haven't" in visitor.text


def test_a_cancelled_training_leaves_nothing_to_save():
    visitor = Visitor("/", StoppedHost())
    assert saved(visitor)
    visitor.set("Corpus", "udhr")
    assert has_no_run(visitor)
    assert visitor.blocks(Progress) == [Progress("run", "Training")]


def test_both_long_trainings_start_at_once():
    visitor = Visitor("/?corpus=udhr&compare=true", StoppedHost())
    assert [progress.slot for progress in visitor.blocks(Progress)] == ["run", "b_run"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"superbpe_after": 5, "pre_tokenizer": "bert"}, "“GPT-4's pattern”"),
        ({"superbpe_after": -1}, "“SuperBPE after merge”"),
        ({"byte_fallback": True}, "“Byte fallback” needs “Base symbols” set to “Characters”"),
        ({"merges": 5, "vocab_size": 300}, "“Vocabulary size” or “Merges”"),
        ({"score": "ratio"}, "“Score”"),
    ],
)
def test_options_that_clash_are_named_by_their_labels_and_give_no_run(options, named):
    visitor = Visitor(f"/?options={json.dumps(options)}")
    (problem,) = visitor.problems
    assert named in problem
    assert "_" not in problem
    assert has_no_run(visitor)
    visitor.press("Reset the options")
    assert saved(visitor) == example("fable", "bpe")[0]


def test_the_end_of_word_symbol_can_be_attached():
    visitor = Visitor("/?corpus=low")
    titles = visitor.find(Choice, "End-of-word symbol").options
    assert list(titles.values()) == ["Off", "Separate", "Attached"]
    visitor.set("End-of-word symbol", "attached")
    assert saved(visitor).options.word_end == "attached"


def test_every_option_has_a_label():
    assert LABELS.keys() == Keywords.__annotations__.keys()


def test_a_mistyped_pattern_stays_in_its_box():
    visitor = Visitor("/")
    visitor.set("Your own pattern", "(a")
    assert visitor.problems
    assert visitor.find(Text, "Your own pattern").value == "(a"


def test_a_new_upload_replaces_the_old_and_a_removed_one_is_out_of_use():
    visitor = Visitor("/?corpus=files")
    visitor.upload("files", {"a.txt": b"otter otter"})
    visitor.upload("files", {"b.txt": b"lamp"})
    assert saved(visitor).words == {"lamp": 1}
    visitor.upload("files", {"c.txt": b"\x89PNG\r\n\x1a\n\0\0"})
    assert "c.txt" in visitor.problems[0]
    visitor.upload("files", {})
    assert has_no_run(visitor)


def test_a_dataset_says_which_field_was_read_and_offers_the_others():
    rows = [{"title": "Otters", "text": "They swim"}, {"title": "Lamps", "text": "They shine"}]
    data = "\n".join(map(json.dumps, rows)).encode()
    visitor = Visitor("/?corpus=files")
    visitor.upload("files", {"rows.jsonl": data})
    assert saved(visitor).words == {"They": 2, " swim": 1, " shine": 1}
    assert "'text'" in visitor.text
    assert "title" in visitor.find(Choice, "Field").options
    visitor.set("Field", "title")
    assert saved(visitor).words == {"Otters": 1, "Lamps": 1}

    again = Visitor(visitor.link)  # a reload keeps the field for the same file
    again.upload("files", {"rows.jsonl": data})
    assert saved(again) == saved(visitor)

    visitor.set("Raw", True)
    assert '{"' in saved(visitor).words
    visitor.upload("files", {"plain.txt": b"lamp"})
    assert saved(visitor).words == {"lamp": 1}
    assert not {"Field", "Raw"} & {control.label for control in visitor.blocks(Control)}


def test_a_field_that_is_not_obvious_can_be_chosen():
    visitor = Visitor("/?corpus=files")
    visitor.upload("files", {"pairs.jsonl": b'{"left": "a cat sat", "right": "a dog ran"}'})
    assert has_no_run(visitor)
    visitor.set("Field", "right")
    assert " dog" in saved(visitor).words


def test_the_link_and_the_saved_page_hold_the_step_the_piece_and_the_game():
    run, sample = example("hug", "unigram")
    piece, step = next(iter(run.removed_at.items()))
    link = Visitor(f"/?corpus=hug&algorithm=unigram&step={step}&piece={piece}&predict=true").link
    visitor = Visitor(link)
    assert (player(visitor).step, player(visitor).piece) == (step, piece)
    assert player(visitor).predict
    expected = replay.replay_page(run, sample, step=step, piece=piece, predict=True)
    assert visitor.download(PAGE) == expected


def test_a_step_or_piece_that_the_run_lacks_is_named():
    visitor = Visitor("/?corpus=hug&step=99&piece=3")
    assert (player(visitor).step, player(visitor).piece) == (7, None)
    assert "step 99" in visitor.text
    assert "piece 3" in visitor.text


@pytest.mark.parametrize(
    ("label", "value"),
    [("Corpus", "low"), ("Algorithm", "wordpiece"), ("Merges", 5), ("Text to train on", "ab ab")],
)
def test_a_step_does_not_carry_over_to_another_training(label, value):
    visitor = Visitor("/?corpus=text&pasted=hug hugs&step=2&at=2")
    visitor.set(label, value)
    assert player(visitor).step == 0
    visitor.go("tokenize")
    assert visitor.state.selection.at is None


def test_back_to_another_training_forgets_the_step_of_other_pages():
    visitor = Visitor("/tokenize?corpus=hug&at=3")
    visitor.visit("/?corpus=low&step=0")
    visitor.go("tokenize")
    assert visitor.state.selection.at is None


def test_a_click_asks_why_about_that_tokens_word_at_that_step():
    visitor = Visitor("/?text=The keeper's lamp")
    change = player(visitor).on_token(ClickedToken(30, 10, 11))
    assert change.page == "why"
    assert (change.values["tokenizer"], change.values["at"]) == ("trained", 30)
    assert change.values["pick"] == "'s"


def test_a_link_to_a_story_leaves_the_users_training_alone():
    visitor = Visitor('/?corpus=heavy&alpha=0.5&options={"merges":7}')
    own = saved(visitor)
    visitor.session.apply(open_step(tokenizers.pick("story-unigram", visitor.session.host), 3))
    visitor = Visitor(visitor.link)
    assert (saved(visitor), player(visitor).step) == (example("fable", "unigram")[0], 3)
    assert "Unigram of the short story" in visitor.text
    visitor.press("Back to your training")
    assert saved(visitor) == own


def test_a_link_to_a_step_of_the_users_training_shows_that_run_alone():
    visitor = Visitor("/?corpus=hug&compare=true&story=unigram")
    picked = tokenizers.pick("trained", visitor.session.host, visitor.state.recipe)
    visitor.session.apply(open_step(picked, 4))
    assert (saved(visitor), player(visitor).step) == (example("hug", "bpe")[0], 4)


def test_a_saved_run_with_missing_steps_says_so_when_it_opens():
    whole = Visitor("/?corpus=hug").download(RUN)
    cut = json.loads(whole)
    del cut["events"][3:]
    visitor = Visitor("/?corpus=run")
    visitor.upload("run", {"run.json": json.dumps(cut).encode()})
    assert "This run is incomplete. Its file ends at step 3," in visitor.text
    visitor.set("Compare", True)
    assert "The first run is incomplete." in visitor.text
    assert (
        "The saved run is incomplete"
        in Visitor("/why?tokenizers=trained&corpus=run", visitor.session.host).text
    )
    visitor.upload("run", {"run.json": whole})
    assert "incomplete" not in visitor.text


def test_the_fairer_mix_is_parity_aware_bpe_or_says_that_it_is_not():
    visitor = Visitor("/?corpus=hug&algorithm=unigram")
    visitor.set("Corpus", "parity")
    assert saved(visitor).options.parity
    assert "isn't parity-aware" not in visitor.text
    visitor.visit('/?corpus=parity&algorithm=wordpiece&options={"merges":1}')
    assert "This run is ordinary WordPiece on the same mix" in visitor.text


def test_compare_saves_both_runs_and_their_page():
    visitor = Visitor("/?corpus=hug&compare=true&step=3")
    (first, sample), (second, _) = example("hug", "bpe"), example("hug", "wordpiece")
    assert saved(visitor, "first-run.json") == first
    assert saved(visitor, "second-run.json") == second
    assert visitor.download(PAGE) == replay.pair_page(first, second, sample, lane_names(visitor), 3)


def test_the_second_run_follows_the_first_apart_from_what_was_changed():
    visitor = Visitor('/?corpus=heavy&weights={"eng":1,"rus":2}&alpha=0.5&compare=true')
    visitor.set("option-merges", 10)
    visitor.set("option-normalize", ["lowercase"])
    visitor.set("Second algorithm", "bpe")
    assert saved(visitor, "first-run.json") == saved(visitor, "second-run.json")
    visitor.set("b_option-tie_break", "first_seen")
    assert lane_names(visitor) == ["BPE (Tie-break: Lowest id)", "BPE (Tie-break: First seen)"]
    assert lane_names(Visitor(visitor.link)) == lane_names(visitor)


def test_the_names_give_every_difference():
    visitor = Visitor("/?corpus=low&compare=true&b_corpus=cs336")
    assert lane_names(visitor)[1] == (
        "BPE on “low, lower, newest, widest (CS336)” "
        "(Merges: 12; Tie-break: Greatest pair; End-of-word symbol: Off)"
    )
    first, second = lane_names(Visitor("/?compare=true"))
    assert first == "BPE (Pre-tokenizer: GPT-2's pattern; Base symbols: Bytes)"
    assert second == "WordPiece (Pre-tokenizer: Split at spaces and punctuation)"


@pytest.mark.parametrize("reloads", [False, True])
def test_the_second_run_never_has_an_option_of_another_algorithm(reloads):
    visitor = Visitor("/?compare=true")
    visitor.set("b_option-score", "ratio")
    if reloads:
        visitor = Visitor(visitor.link)
    visitor.set("Algorithm", "wordpiece")
    assert visitor.problems == []
    options = saved(visitor, "second-run.json").options
    assert (options.algorithm == "wordpiece") == (options.score == "ratio")


def test_a_second_corpus_that_is_missing_is_not_replaced_by_the_first():
    assert has_no_run(Visitor("/?compare=true&b_corpus=text"))


def test_an_uploaded_run_keeps_its_sample():
    sender = Visitor("/?corpus=low&text=slowest")
    visitor = Visitor("/?corpus=run")
    visitor.upload("run", {"run.json": sender.download(RUN)})
    assert player(visitor).frames.data == player(sender).frames.data


def test_a_run_that_is_too_large_to_save_says_so(monkeypatch):
    monkeypatch.setattr(limits, "RUN_FILE", limits.Limit("a run file", 10))
    visitor = Visitor("/?corpus=text&pasted=too large to save")
    assert "run.json can't be saved. This run would take" in visitor.problems[0]
    assert RUN not in [download.label for download in visitor.blocks(Download)]


def test_the_steps_are_saved_as_csv():
    lines = Visitor("/?corpus=hug").download("The steps as CSV").decode("utf-8-sig").splitlines()
    assert len(lines) == 1 + 7
    assert lines[1].startswith('1,"u","g","ug",20,')


def test_the_page_needs_none_of_the_heavy_libraries():
    program = """
import sys
sys.modules.update(dict.fromkeys("pandas plotly streamlit sentencepiece huggingface_hub".split()))
from tests.pages.visitor import Visitor
from tokenviz.pages.shared.blocks import Download
visitor = Visitor("/?corpus=hug&compare=true&b_algorithm=unigram")
print(len([download.make() for download in visitor.blocks(Download)]))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.stderr, result.stdout) == ("", "8\n")


class RecordingHost(FakeHost):
    def __init__(self):
        super().__init__()
        self.long_work = set()

    def work(self, slot, digest, doing, work, *arguments, quick):
        if not quick:
            pickle.dumps((work, arguments))  # as for a worker process
            self.long_work.add((slot, digest))
        return super().work(slot, digest, doing, work, *arguments, quick=quick)


def long_work_of(visitor):
    """The slot of each different job that the visitor's screens have asked for."""
    assert not visitor.problems
    return sorted(slot for slot, _ in visitor.session.host.long_work)


def test_a_long_training_is_one_job_for_every_page():
    visitor = Visitor('/train?corpus=heavy&options={"merges":20}', RecordingHost())
    assert long_work_of(visitor) == ["run"]
    visitor.go("why")
    assert long_work_of(visitor) == ["run"]


@pytest.mark.parametrize(
    ("query", "slots"),
    [
        ("compare=true&text=lamp", []),
        ('corpus=heavy&options={"merges":20}&text=lamp', ["run"]),
        ('corpus=heavy&options={"merges":20}&compare=true', ["b_run", "frames", "run"]),
        ('corpus=pydoc&options={"merges":6000}&text=lamp', ["frames", "run"]),
    ],
)
def test_costly_frames_are_long_work_and_cheap_ones_are_not(query, slots):
    visitor = Visitor(f"/train?{query}", RecordingHost())
    assert long_work_of(visitor) == slots
    assert player(visitor).frames.data


def test_links_to_the_users_training_leave_the_homework_checker():
    visitor = Visitor("/train?check=cs336")
    visitor.go("why")
    visitor.set("View", "history")
    visitor.click("history", train="7")
    assert player(visitor).step == 7

    visitor.press("Check my merges")
    visitor.go("vocabulary")
    visitor.press("Use this size on Train")
    assert player(visitor)


def test_open_train_shows_the_box_for_the_missing_corpus():
    visitor = Visitor("/train?story=unigram&corpus=text")
    visitor.go("why")
    visitor.press("Open Train")
    assert visitor.find(Text, "Text to train on")


def test_the_headline_of_two_runs_does_not_repeat_long_names():
    runs = [example("fable", algorithm)[0] for algorithm in ("bpe", "wordpiece")]
    name = "BPE (Tie-break: First seen; Minimum pair count: 3)"
    headline = without_markup(replay.pair_fragment(*runs, "a", (name, "B")).split("</p>")[0])
    assert "the first run makes" in headline and "the second run makes" in headline


def test_an_animation_is_long_work_that_only_this_users_click_starts():
    visitor = Visitor('/train?options={"merges":1}&figure_format=pdf', RecordingHost())
    assert long_work_of(visitor) == []
    visitor.press("Draw every step as PDF pages")
    assert visitor.download("Every step as PDF pages").startswith(b"%PDF")
    assert long_work_of(visitor) == ["animation"]
    assert long_work_of(Visitor(visitor.link, RecordingHost())) == []
    visitor.set("Figure colours", "dark")
    assert "training.pdf" not in [download.file_name for download in visitor.blocks(Download)]

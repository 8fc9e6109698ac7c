"""tv.explore, with no browser. tests/browser/test_widget.py uses a real one."""

import re
import subprocess
import sys

import pytest

import tokenviz as tv
from tests.notebooks.stripped import run_together
from tests.pages.visitor import without_markup
from tokenviz.core.errors import InputError
from tokenviz.lessons import story
from tokenviz.notebook import widget as widget_module
from tokenviz.views.replay.pair import pair

RUN = tv.train(story(), merges=60)
UNIGRAM = tv.train(story(), "unigram", vocab_size=400)
TABLE = tv.compare_languages(
    {"Early": RUN.at(5), "Late": RUN.tokenizer}, languages=["eng", "spa", "rus"]
)
THINGS = {
    "tokenizer": RUN.tokenizer,
    "tokenizers": [RUN.tokenizer, UNIGRAM.tokenizer],
    "run": RUN,
    "runs": {"Up": RUN, "Down": UNIGRAM},
    "table": TABLE,
}
each_kind = pytest.mark.parametrize("thing", THINGS.values(), ids=THINGS)


class Browser:
    def __init__(self, *arguments, **keywords):
        self.widget, self.heard = tv.explore(*arguments, **keywords), []
        self.widget.send = lambda message, buffers=None: self.heard.append(message)

    def send(self, kind, key="", value=None, pane="main"):
        action = {"kind": kind, "key": key, "value": value}
        self.widget._answer(self.widget, {"view": "only", "pane": pane, "action": action}, [])
        return self.heard[-1]

    def act(self, key, value=None, pane="main"):
        self.send("draw", pane=pane)
        return self.send("act", key, value, pane)

    def drawing(self, pane="main"):
        while (drawing := self.send("draw", pane=pane)["reply"]["screen"])["working"]:
            self.send("advance", pane=pane)
        return drawing

    def reads(self, pane="main"):
        drawing = self.drawing(pane)
        views = (part.get("html", "") for part in drawing["parts"].values())
        return without_markup(drawing["html"] + "".join(views))

    def click_token(self, owner=0, span="0 1"):
        return self.act("view-tokens", {"owner": str(owner), "span": span, "tokens": "0"})


@each_kind
def test_text_goes_both_ways_and_is_observed(thing):
    browser, seen = Browser(thing, "first"), []
    browser.widget.observe(lambda change: seen.append(change.new), "text")
    browser.act("text", "typed")
    assert browser.widget.text == "typed"
    browser.widget.text = "<b>set</b>"
    assert "main" in browser.heard[-1]["redraw"]
    boxes = re.findall(r"(?s)<textarea[^>]*>\n(.*?)</textarea>", browser.drawing()["html"])
    assert boxes == ["&lt;b&gt;set&lt;/b&gt;"]
    assert seen == ["typed", "<b>set</b>"]


@each_kind
def test_the_output_holds_a_still_picture_that_reads_without_styles(thing, monkeypatch):
    outputs = []
    monkeypatch.setattr(widget_module, "display", lambda forms, **_: outputs.append(forms))
    tv.explore(thing, "QQ")._ipython_display_()
    live, still = outputs
    assert "application/vnd.jupyter.widget-view+json" in live
    assert "Q" in without_markup(re.sub(r"(?s)<script.*?</script>", "", still["text/html"]))
    assert run_together(still["text/html"]) == []


def test_a_click_explains_that_tokenizers_word_until_the_text_changes():
    browser = Browser({"Merged": RUN.tokenizer, "Pruned": UNIGRAM.tokenizer}, "keeper")
    assert browser.widget.tokenizer is RUN.tokenizer
    assert browser.drawing("detail")["page"] == ""
    assert browser.click_token(owner=1)["redraw"] == ["detail"]
    assert browser.widget.tokenizer is UNIGRAM.tokenizer
    assert "Pruned" in browser.reads("detail")
    browser.act("word", "lamp", "detail")
    assert browser.widget.text == "keeper"
    assert browser.reads().index("Merged") < browser.reads().rindex("Pruned")
    browser.act("text", "otter")
    assert browser.drawing("detail")["page"] == ""
    assert browser.widget.tokenizer is UNIGRAM.tokenizer


def test_tokenizers_with_one_name_never_share_a_picture():
    for step in (0, 20, 60):
        count = len(RUN.at(step).encode("the keeper"))
        assert f"become {count} tokens" in Browser(RUN.at(step), "the keeper").reads()


def test_the_step_goes_both_ways_and_chooses_the_tokenizer():
    browser, seen = Browser(RUN, step=7), []
    browser.widget.observe(lambda change: seen.append(change.new), "step")
    assert browser.widget.tokenizer.vocab_size == RUN.vocab_sizes[7]
    browser.send("position", value={"step": 30, "piece": None, "predict": False})
    assert browser.widget.tokenizer.pieces == RUN.at(30).pieces
    browser.act("text", "a new sample")
    browser.widget.step = 2
    assert browser.drawing()["parts"]["player"]["position"]["step"] == 2
    assert seen == [30, 2]


def test_two_runs_open_where_they_differ_and_either_can_be_explained():
    ratio = tv.train(story(), "wordpiece", merges=60, score="ratio")
    browser = Browser([RUN, ratio], "the keeper")
    assert browser.widget.step == pair(RUN, ratio, "", None)["opening"]
    browser.widget.step = 9
    browser.act("player", {"step": 9, "start": 0, "end": 1, "lane": 1})
    assert "WordPiece trained here, step 9" in browser.reads("detail")
    assert browser.widget.tokenizer.pieces == ratio.at(9).pieces


def test_a_step_in_a_words_history_moves_the_player_or_else_opens_one():
    replay, finished = Browser(RUN, "the", step=60), Browser(RUN.tokenizer, "the")
    replay.act("player", {"step": 60, "start": 0, "end": 1})
    finished.click_token()
    for browser in (replay, finished):
        browser.act("show", "history", "detail")
        browser.act("view-history", {"train": "4"}, "detail")
    assert (replay.widget.step, replay.drawing("detail")["page"]) == (4, "why")
    player = finished.drawing("detail")["parts"]["player"]
    assert player["position"]["step"] == 4
    assert player["digest"] == Browser(RUN).drawing()["parts"]["player"]["digest"]
    finished.act("button-back", pane="detail")
    assert finished.drawing("detail")["page"] == "why"


def test_a_remedy_that_is_tried_becomes_the_widgets_tokenizer():
    browser = Browser(RUN.tokenizer, "otter")
    browser.click_token()
    browser.act("show", "not", "detail")
    browser.act("split", "ott|er", "detail")
    browser.act("view-remedies", {"remedy": "0"}, "detail")
    assert browser.widget.tokenizer.encode("otter").labels == ["ott", "er"]
    browser.act("button-unchanged", pane="detail")
    assert browser.widget.tokenizer is RUN.tokenizer


def test_a_loaded_tokenizers_history_opens_its_replay_and_names_the_corpus(tmp_path):
    RUN.tokenizer.save(tmp_path / "saved.json")
    browser = Browser({"Mine": tmp_path / "saved.json"}, "the")
    browser.click_token()
    browser.act("show", "history", "detail")
    browser.act("view-history", {"train": "2"}, "detail")
    assert "the merges of Mine, and “your corpus” is “A short story”" in browser.reads("detail")
    assert browser.drawing("detail")["parts"]["player"]["position"]["step"] == 2


def test_a_table_shows_its_own_figures_and_the_chosen_tokenizer():
    browser = Browser(TABLE)
    browser.act("focus_tokenizer", "Late")
    browser.act("focus", "spa")
    row = TABLE.set_index(["tokenizer", "language"]).loc["Late", "spa"]
    assert f"{row.tokens:,}" in browser.reads() and f"{row.premium:.2f} times" in browser.reads()
    assert browser.widget.tokenizer is RUN.tokenizer


def test_a_paste_past_the_limit_is_refused_on_screen_and_typing_goes_on():
    browser = Browser(RUN.tokenizer)
    assert 'class="problem"' in browser.act("text", "a" * 5_000_000)["reply"]["screen"]["html"]
    browser.act("text", "a")
    assert "becomes 1 token" in browser.reads()


def test_the_browser_gets_a_reply_even_if_python_is_interrupted(monkeypatch):
    def interrupt(action):
        raise KeyboardInterrupt

    browser = Browser(RUN.tokenizer)
    monkeypatch.setattr(browser.widget._subject, "answer", interrupt)
    with pytest.raises(KeyboardInterrupt):
        browser.send("draw")
    assert browser.heard[-1]["reply"] == {"failure": "KeyboardInterrupt()"}


@pytest.mark.parametrize(
    ("thing", "options", "message"),
    [
        ([], {}, "from 1 to 8 tokenizers, and this is 0"),
        (["gpt2"] * 9, {}, "and this is 9"),
        ([RUN] * 3, {}, "one run or two"),
        ([RUN, RUN.tokenizer], {}, "one run or two"),
        ({1: RUN.tokenizer}, {}, "key of the dictionary must be a str"),
        (TABLE.head(2), {}, "has been changed"),
        (42, {}, "42|int"),
        (RUN, {"step": 61}, "steps 0 to 60, and no step 61"),
        (RUN, {"step": 1.5}, "no step 1.5"),
        (RUN, {"text": b"bytes"}, "must be a str"),
        (RUN.tokenizer, {"step": 1}, "Only a run has steps"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named(thing, options, message):
    with pytest.raises(InputError, match=message):
        tv.explore(thing, **options)


def test_a_wrong_value_changes_nothing():
    widget = tv.explore(RUN, "kept", step=3)
    for name, value in (("step", -1), ("step", None), ("text", None), ("text", "\ud800")):
        with pytest.raises(InputError):
            setattr(widget, name, value)
    assert (widget.text, widget.step) == ("kept", 3)


def test_importing_tokenviz_loads_no_widget_library():
    code = "import sys, tokenviz as tv; tv.train('aa', merges=1); print('anywidget' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_choice_forks_the_run_and_the_widget_hands_back_the_fork():
    browser, pair = Browser(RUN, "light"), RUN.events[11].runners_up[3][:2]
    browser.act("player-choice", [12, list(pair)])
    fork = RUN.fork(12, merge=[RUN.pieces[half] for half in pair])
    assert browser.widget.tokenizer.pieces == fork.at(12).pieces != RUN.at(12).pieces
    browser.act("button-use-fork")
    assert "trained here with your choices" in browser.reads("detail")
    browser.act("button-undo-choice")
    assert browser.widget.tokenizer.pieces == RUN.at(12).pieces

"""What keeps one user from slowing or breaking the pages of the others."""

import subprocess
import sys
import threading

from streamlit.testing.v1 import AppTest

from tests.app.test_jobs import ROOT
from tests.pages.visitor import FakeHost, Visitor
from tokenviz.app import turns, warm_up
from tokenviz.core import limits
from tokenviz.pages import PAGES
from tokenviz.pages.shared import cache
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.deck import Deck
from tokenviz.pages.shared.host import Host

# The import of pandas is held up, so that the chart is surely drawn while it is half done.
CHART_DURING_AN_IMPORT = """
import sys, threading, time
from streamlit.testing.v1 import AppTest

PAGE = '''
from tokenviz.app.render import draw_all
from tokenviz.pages.shared.blocks import Chart
draw_all([Chart("chart", {"data": [{"type": "bar", "y": [1, 2]}]}, "Two bars")])
'''

def pause_inside_pandas(event, arguments):
    if event == "import" and arguments[0] == "pandas.core.api":
        is_inside.set()
        while not may_go_on():
            time.sleep(0.01)

def may_go_on():
    '''Once the page has ended, or is waiting for this import.'''
    running = (frame.f_code.co_name for frame in sys._current_frames().values())
    return has_ended.is_set() or "acquire" in running

import tokenviz.app.render
is_inside, has_ended = threading.Event(), threading.Event()
sys.addaudithook(pause_inside_pandas)
threading.Thread(target=__import__, args=["pandas"], daemon=True).start()
assert is_inside.wait(60)
app = AppTest.from_string(PAGE, default_timeout=60).run()
has_ended.set()
assert not app.exception, app.exception[0].message
assert app.get("plotly_chart")
"""


def test_a_chart_is_drawn_while_another_user_imports_pandas():
    command = [sys.executable, "-c", CHART_DURING_AN_IMPORT]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


def test_after_the_warm_up_no_opening_example_is_computed(monkeypatch):
    monkeypatch.setattr("tokenviz.pretrained.at_hand", lambda name: False)
    for page in PAGES:
        warm_up.prepare(page)
    computed = []
    monkeypatch.setattr(cache.Cache, "_store", lambda _, key, entry: computed.append(key) or entry)
    for page in PAGES:
        visitor = Visitor(f"/{page}", Host())
        assert not visitor.problems
    (deck,) = Visitor("/tour", Host()).blocks(Deck)
    assert all(map(deck.slide, deck.order))
    assert [key for key in computed if key[0] in ("work", "frames", "comparison", "slide")] == []


def test_the_warm_up_waits_while_a_page_is_drawn():
    preparing = threading.Thread(target=warm_up.prepare, args=["train"])
    warm_up.prepare("train")  # so that only waiting can make it slow
    with warm_up.drawing("train"):
        preparing.start()
        preparing.join(0.3)
        assert preparing.is_alive()
    preparing.join(60)
    assert not preparing.is_alive()


def test_a_page_that_can_wait_lets_another_users_page_finish(monkeypatch):
    def draw_later_slides():
        with turns.busy():
            turns.let_others_finish()

    monkeypatch.setattr(turns, "_LONGEST_WAIT", 60)
    tour = threading.Thread(target=draw_later_slides)
    with turns.busy():
        tour.start()
        tour.join(0.3)
        assert tour.is_alive()
    tour.join(30)
    assert not tour.is_alive()


def page_with_work(name):
    import streamlit as st

    from tests.app import work
    from tokenviz.app.host import session
    from tokenviz.app.render import draw_all
    from tokenviz.pages.shared.blocks import Note

    def screen():
        arguments = st.session_state["arguments"]
        found = session().host.work(name, name, "Working", work.busy, *arguments, quick=True)
        yield Note(f"Done in process {found}")

    draw_all(screen())


def working(name, *arguments):
    app = AppTest.from_function(page_with_work, args=[name], default_timeout=60)
    app.session_state["arguments"] = arguments
    return app.run()


def test_quick_work_stays_in_the_server_and_costly_work_joins_the_queue(tmp_path, monkeypatch):
    monkeypatch.setattr("tokenviz.app.host._SECONDS_IN_SERVER", 0.05)
    monkeypatch.setattr("tokenviz.app.jobs.waiting._PATIENCE", 0)
    assert "Done in process" in working("quick", tmp_path).get("html")[0].proto.body
    apps = [working(name, tmp_path / "never", bytes(1_000_000)) for name in "abcd"]
    assert [app.get("progress")[0].proto.text for app in apps] == [
        "Working…",
        "Working…",
        "Waiting for a turn: number 1 in the queue…",
        "Waiting for a turn: number 2 in the queue…",
    ]
    for app in reversed(apps):
        app.button[0].click().run()
        assert "Working was cancelled." in app.get("html")[0].proto.body


def test_a_short_text_with_a_costly_replay_is_not_quick():
    class Recording(FakeHost):
        def work(self, *arguments, quick):
            choices[arguments[1]] = quick
            return super().work(*arguments, quick=quick)

    choices = {}
    for text in ("hug pug " * 500, "你好，世界。" * 666):
        visitor = Visitor("/train?corpus=text", Recording())
        visitor.session.apply(Change({"pasted": text}))
        assert not visitor.problems
    assert list(choices.values()) == [True, False]


def test_a_session_keeps_older_long_texts_only_within_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "APP_CORPUS", limits.Limit("a corpus", 25_000))
    session = Visitor("/train?corpus=text").session
    for letter in "abcde":
        session.apply(Change({"pasted": letter * 10_000}))
        session.url()
    assert [text[0] for text in session.kept] == ["d", "e"]

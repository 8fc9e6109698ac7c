"""What the real server keeps, writes and asks for, and how it uses Streamlit."""

import re
import sys
import time

import pytest
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.app.test_jobs import ROOT
from tests.browser.app import serving

# The app, with stand-ins for Streamlit's look-ups. Each event of interest makes a file.
WATCHED_SERVER = """
import gc, os, pathlib, sys, tempfile
from streamlit import net_util
from tokenviz.app import tab, warm_up
from tokenviz.app.launch.server import serve

def record(event):
    pathlib.Path(os.environ["EVENTS"], event).touch()

def temporary_file(*args, make=tempfile.TemporaryFile, **keywords):
    record("temporary file")
    return make(*args, **keywords)

net_util.get_external_ip = net_util.get_internal_ip = lambda: record("look-up")
tempfile.TemporaryFile = temporary_file
tab.Tab.__del__ = lambda self: self.path is not None and record("tab freed")
tab._SECONDS_BETWEEN_COLLECTIONS = 0
warm_up.start = lambda: None
gc.disable()
serve("0.0.0.0", int(sys.argv[1]), open_browser=False)
"""


@pytest.fixture(scope="module")
def events(tmp_path_factory):
    return tmp_path_factory.mktemp("events")


@pytest.fixture(scope="module")
def url(events):
    settings = {
        "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "0",
        "STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION": "false",
    }
    command = (sys.executable, "-c", WATCHED_SERVER)
    with serving(command, ROOT, port_flags=(), EVENTS=str(events), **settings) as url:
        yield url


def open_tab(url, **headers):
    return connect(f"{url.replace('http', 'ws')}/_stcore/stream", proxy=None, **headers)


def draw_page(tab):
    """Returns the id of the tab's session."""
    tab.send(BackMsg(rerun_script={"query_string": "corpus=hug"}).SerializeToString())
    replies = [ForwardMsg()]
    while not replies[-1].HasField("script_finished"):
        replies.append(ForwardMsg.FromString(tab.recv(60)))
    return next(r.new_session.initialize.session_id for r in replies if r.HasField("new_session"))


def test_the_server_never_looks_up_its_public_address(url, events):
    with pytest.raises(InvalidStatus), open_tab(url, origin="http://another-site.invalid"):
        pass
    with open_tab(url, origin=url) as tab:
        assert draw_page(tab)
    assert not (events / "look-up").exists()


def test_a_large_upload_stays_off_the_disk(url, events):
    with open_tab(url) as tab:
        target = f"{url}/_stcore/upload_file/{draw_page(tab)}/1"
        files = {"file": bytes(3_000_000)}
        answer = requests.put(target, files=files, proxies={"http": ""}, timeout=60)
    assert answer.ok
    assert not (events / "temporary file").exists()


def test_a_closed_tabs_session_is_freed(url, events):
    deadline = time.monotonic() + 60
    while not (events / "tab freed").exists():
        assert time.monotonic() < deadline
        with open_tab(url) as tab:
            draw_page(tab)


def test_the_app_uses_only_public_streamlit_and_leaves_the_history_unpatched():
    forbidden = re.compile(
        r"from streamlit|import streamlit(?! as st\n)|\bst\.(_|runtime)|pushState|PopStateEvent"
    )
    sources = [path for kind in ("py", "js") for path in ROOT.glob(f"tokenviz/app/**/*.{kind}")]
    assert sources
    assert [path for path in sources if forbidden.search(path.read_text(encoding="utf-8"))] == []

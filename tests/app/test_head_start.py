"""The counts that a second process makes while the server starts."""

from weakref import WeakKeyDictionary

import pytest

from tests.pages.visitor import Visitor
from tests.real import real
from tokenviz.analysis.languages import counts
from tokenviz.app import launch
from tokenviz.app.launch import head_start
from tokenviz.core import limits
from tokenviz.pages.shared import cache, early_counts
from tokenviz.pages.shared.blocks import Chart
from tokenviz.pages.shared.host import Host


class HostWithTestTokenizers(Host):
    def load(self, name):
        return real(name)


def opening_chart(monkeypatch):
    monkeypatch.setattr(cache, "_results", cache.Cache())
    monkeypatch.setattr(counts, "_KNOWN", WeakKeyDictionary())
    (chart,) = Visitor("/languages", HostWithTestTokenizers()).blocks(Chart)
    return chart.figure, chart.alt


def test_the_early_counts_give_the_same_chart_with_no_counting(monkeypatch):
    real("gpt2"), real("xlm-r")
    monkeypatch.setattr(early_counts, "RECEIVED", {})
    expected = opening_chart(monkeypatch)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    head_start.begin().join(120)
    monkeypatch.setattr(counts, "_count", lambda *_: pytest.fail("The server counted again"))
    assert opening_chart(monkeypatch) == expected


@pytest.mark.parametrize(
    ("host", "open_browser", "expected"),
    [("localhost", True, False), ("localhost", False, True), ("0.0.0.0", True, True)],
)
def test_it_is_only_for_a_server_that_others_may_use(host, open_browser, expected, monkeypatch):
    begun = []
    monkeypatch.setattr(head_start, "begin", lambda: begun.append(True))
    monkeypatch.setattr(launch, "_warm_up_once_listening", lambda: None)
    monkeypatch.setattr("streamlit.web.cli.main", lambda *_, **__: None)
    launch.serve(host, None, open_browser)
    assert bool(begun) == expected


def test_a_public_server_starts_no_extra_process(monkeypatch):
    monkeypatch.setenv(limits.PUBLIC_VARIABLE, "1")
    assert head_start.begin() is None

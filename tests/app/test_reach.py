"""Whether the app expects visitors, who must not get its owner's Hub sign-in."""

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from tokenviz.app import reach, shell
from tokenviz.pretrained import visitors


@pytest.fixture(autouse=True)
def no_visitors_yet(monkeypatch):
    monkeypatch.setenv(visitors.VARIABLE, "")


@pytest.mark.parametrize(
    ("address", "expected"),
    [("localhost", False), ("::1", False), ("0.0.0.0", True), ("laptop", True), (None, True)],
)
def test_the_address_that_it_listens_on(address, expected, monkeypatch):
    monkeypatch.setattr(st, "get_option", {"server.address": address}.get)
    reach.check_address()
    assert visitors.has_visitors() == expected


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Host": "localhost:8501", "Origin": "http://localhost:8501"}, False),
        ({"Host": "[::1]:8501", "Origin": "http://127.0.0.1:8501"}, False),
        ({"Host": "class.example"}, True),
        ({"Host": "localhost:8501", "Origin": "https://class.example"}, True),
        ({"Host": "localhost:8501", "X-Forwarded-For": "192.0.2.1"}, True),
    ],
)
def test_a_request_through_a_proxy(headers, expected):
    reach.check_request(headers)
    assert visitors.has_visitors() == expected


def test_the_app_checks_both_before_it_loads_anything(monkeypatch):
    calls = []
    monkeypatch.setattr(shell, "start_server", shell.start_server.__wrapped__)
    monkeypatch.setattr(shell.warm_up, "start", lambda: calls.append("warm-up"))
    monkeypatch.setattr(reach, "check_address", lambda: calls.append("address"))
    monkeypatch.setattr(reach, "check_request", lambda _: (calls.append("request"), st.stop()))
    AppTest.from_string("from tokenviz.app import shell; shell.main()", default_timeout=60).run()
    assert calls == ["address", "warm-up", "request"]

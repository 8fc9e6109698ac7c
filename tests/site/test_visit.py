"""The site's own Python, with no browser."""

import json
from html import unescape

import pytest
import regex

from tokenviz.api.read import parse_run
from tokenviz.core.errors import UnavailableError
from tokenviz.site.browser.host import Included
from tokenviz.site.browser.visit import Visit


def ask(visit, kind, **request):
    return json.loads(visit.answer(json.dumps({"kind": kind, "open_panels": ["save"], **request})))


def opened(page, **url):
    """A visit to a site that includes no real tokenizer, and its screen."""
    visit = Visit(None, {})
    return visit, ask(visit, "open", page=page, url=url, value=[])["screen"]


def test_each_of_two_runs_downloads_its_own_file():
    visit, screen = opened("train", compare="true")
    keys = regex.findall(r'data-download="([^"]*)">The run, to replay later', screen["html"])
    saved = []
    for key in keys:
        name = ask(visit, "download", key=unescape(key))["fileName"]
        saved.append((name, parse_run(visit.downloaded).algorithm.name))
    assert saved == [("first-run.json", "bpe"), ("second-run.json", "wordpiece")]


def test_chat_opens_on_a_result_and_offers_only_what_the_site_has():
    _, screen = opened("tokenize", task="chat")
    assert "view-chat" in screen["parts"] and "This is an example template" in screen["html"]
    assert "SmolLM2" not in screen["html"]


def test_start_from_lists_only_what_the_site_has_and_keeps_its_help():
    html = opened("train")[1]["html"]
    assert "Continue the training of a real BPE tokenizer" in html
    assert "Hugging Face Hub" not in html
    assert regex.search(r'data-key="start_from"><option[^>]*>Nothing[^<]*</option></select>', html)


def test_a_tokenizer_that_cannot_be_fetched_is_named():
    def offline(path):
        raise UnavailableError("You seem to be offline.")

    visit = Visit(offline, {"tiny": Included("Tiny", "tokenizers/1", ["tokenizer.json"])})
    with pytest.raises(UnavailableError, match=r"Tiny can't be loaded\. You seem to be offline"):
        visit.host.load("tiny")


def test_frames_that_the_browser_has_are_not_made_again(monkeypatch):
    visit, link = Visit(None, {}), {"page": "train", "url": {"text": "frames that it has"}}
    player = ask(visit, "open", **link)["screen"]["parts"]["player"]
    with monkeypatch.context() as patch:
        patch.setattr("tokenviz.pages.shared.player.cached", None)
        again = ask(visit, "open", **link, known_digests=[player["digest"]])
    assert again["screen"]["parts"]["player"] == player | {"frames": None}
    assert ask(visit, "open", **link)["screen"]["parts"]["player"] == player

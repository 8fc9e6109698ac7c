"""Answers the requests of `static/worker.js`. It adds the URL to what a `Screen` does."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import msgspec

from tokenviz.corpora.examples import EXAMPLES
from tokenviz.corpora.udhr import source as udhr_source
from tokenviz.pages.session import Session
from tokenviz.pages.shared.host import Files, UserFile
from tokenviz.screen.screen import Action, Screen
from tokenviz.site.browser.host import Fetch, Included, SiteHost

# These examples are read from Python's own library, which differs in the browser.
FROM_THE_BUILD = ("pydoc", "code")


@dataclass
class Request(Action):
    """A screen's action, or one of the site's own: "open", "go" and "restore"."""

    page: str = ""
    url: dict[str, str] = field(default_factory=dict)  # the browser's URL parameters, just now
    is_embed: bool = False
    earlier: dict[str, str] = field(default_factory=dict)  # the tab's choices before a reload


class Visit:
    def __init__(self, fetch: Fetch, included: Mapping[str, Included]) -> None:
        self.host = SiteHost(fetch, included)
        self.session = Session(self.host)
        self.screen = Screen(self.session, self.host)
        self._received: list[UserFile] = []
        self.downloaded = b""  # the content of the last download

    def answer(self, request_json: str) -> str:
        request = msgspec.json.decode(request_json, type=Request)
        received, self._received = tuple(self._received), []
        self._navigate(request, received)
        reply = self.screen.answer(request, received)
        self.downloaded = reply.pop("content", b"")
        if "screen" in reply:
            reply["screen"] |= self._for_the_browser_to_keep()
        return json.dumps(reply)

    def receive(self, name: str, data: Any) -> None:
        """Take one file of the next "upload" or "restore" request. `data` is a JavaScript array."""
        self._received.append(UserFile(name, data.to_bytes()))

    def _navigate(self, request: Request, received: Files) -> None:
        session = self.session
        session.is_embed = request.is_embed
        if request.kind == "open":
            for text in request.value or ():
                session.keep(text)
            session.open(request.page, request.url)
            if request.earlier:
                session.recall(request.earlier)
        elif request.kind == "restore":
            self._restore(request.page, received, **request.value)
        elif request.kind != "slide":
            session.follow_browser(request.url)
            if request.kind == "go":
                session.open(request.page)

    def _for_the_browser_to_keep(self) -> dict[str, Any]:
        return {
            "packed": self.session.packed(self.session.choices),
            "url": self.session.url(),
            "kept": {digest: text for text, digest in self.session.kept.items()},
            # Cancel ends the worker, so the browser holds what the next one needs.
            "choices": self.session.choices,
            "files": {key: [file.name for file in held] for key, held in self.host.files.items()},
        }

    def _restore(
        self,
        page: str,
        received: Files,
        choices: dict[str, str],
        files: dict[str, list[str]],
        cancelled: dict[str, str],
    ) -> None:
        self.session.choices, self.host.cancelled = choices, cancelled
        in_order = iter(received)
        for key, names in files.items():
            self.host.files[key] = tuple(next(in_order) for _ in names)
        self.session.open(page)


def start(fetch: Fetch, included_json: str) -> Visit:
    """Begin in the browser, where each text is fetched from the site when it is first needed."""

    def fetch_text(path: str) -> str:
        return fetch(path).decode()

    udhr_source.use(lambda name: fetch(f"udhr/{name}"))
    for key in FROM_THE_BUILD:
        load, held_out = (partial(fetch_text, example_path(key, part)) for part in (False, True))
        EXAMPLES[key] = replace(EXAMPLES[key], load=load, held_out=held_out)
    return Visit(fetch, msgspec.json.decode(included_json, type=dict[str, Included]))


def example_path(key: str, held_out: bool) -> str:
    return f"examples/{key}{'-held-out' if held_out else ''}.txt"

"""Answers the requests of `static/worker.js`: each is an action, and each answer a new screen."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import msgspec

from tokenviz.core.errors import TokenvizError
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.corpora.udhr import source as udhr_source
from tokenviz.pages.session import Session
from tokenviz.pages.shared.blocks import Block, Change, Problem
from tokenviz.pages.shared.host import UserFile
from tokenviz.site.browser import controls  # noqa: F401 (registers how to draw controls)
from tokenviz.site.browser.drawing import Drawing
from tokenviz.site.browser.host import Fetch, Included, SiteHost

# These examples are read from Python's own library, which differs in the browser.
FROM_THE_BUILD = ("pydoc", "code")


@dataclass
class Request:
    """`static/types.js` describes the same shape."""

    kind: str
    page: str = ""
    key: str = ""
    value: Any = None
    url: dict[str, str] = field(default_factory=dict)  # the browser's URL parameters, just now
    open_panels: list[str] = field(default_factory=list)
    known_digests: list[str] = field(default_factory=list)


class Visit:
    def __init__(self, fetch: Fetch, included: Mapping[str, Included]) -> None:
        self.host = SiteHost(fetch, included)
        self.session = Session(self.host)
        self._drawing = Drawing(self.host)
        self._received: list[UserFile] = []
        self.downloaded = b""  # the content of the last download

    def answer(self, request_json: str) -> str:
        request = msgspec.json.decode(request_json, type=Request)
        problems = []
        try:
            if reply := self._carry_out(request):
                return json.dumps(reply)
        except TokenvizError as error:
            problems.append(Problem(str(error)))
        return json.dumps({"screen": self.screen(request, *problems)})

    def receive(self, name: str, data: Any) -> None:
        """Take one file of the next "upload" or "restore" request. `data` is a JavaScript array."""
        self._received.append(UserFile(name, data.to_bytes()))

    def screen(self, request: Request, *notices: Block) -> dict[str, Any]:
        session = self.session
        drawing = Drawing(self.host, request.open_panels, request.known_digests)
        html = drawing.all([session.link_problems, *notices]) + drawing.all(session.screen())
        self._drawing = drawing
        return {
            "page": session.page,
            "url": session.url(),
            "html": html,
            "parts": drawing.parts,
            "kept": {digest: text for text, digest in session.kept.items()},
            "working": {slot: job.digest for slot, job in self.host.unfinished.items()},
            # Cancel ends the worker, so the browser holds what the next one needs.
            "choices": session.choices,
            "files": {key: [file.name for file in held] for key, held in self.host.files.items()},
        }

    def slide(self, name: str) -> str | None:
        deck = self._drawing.deck
        return deck.slide(name).decode() if deck else None

    def _carry_out(self, request: Request) -> dict[str, Any] | None:
        """Returns a reply that takes the place of a new screen, if there is one."""
        session, key, value = self.session, request.key, request.value
        received, self._received = tuple(self._received), []
        if request.kind == "open":
            for text in value:
                session.keep(text)
            session.open(request.page, request.url)
            return None
        if request.kind == "restore":
            self._restore(request.page, received, **value)
            return None
        if request.kind != "slide":
            session.follow_browser(request.url)
        match request.kind:
            case "go":
                session.open(request.page)
            case "act" | "move" if key in self._drawing.handlers:
                session.apply(self._drawing.handlers[key](value) or Change())
            case "upload" if key in self._drawing.uploads:
                upload, files = self._drawing.uploads[key], self.host.files
                files[key] = upload.combine(files.get(key, ()), received) if received else ()
                session.apply(upload.change)
            case "download" if key in self._drawing.downloads:
                return self._download(request)
            case "slide":
                return {"slide": self.slide(key)}
            case "advance" if not self.host.advance():
                return {"progress": {slot: job.progress for slot, job in self.host.jobs.items()}}
        return None

    def _download(self, request: Request) -> dict[str, Any]:
        self.screen(request)  # the player may have moved since the last screen was drawn
        download = self._drawing.downloads[request.key]
        content = download.make()
        self.downloaded = content.encode() if isinstance(content, str) else content
        return {"fileName": download.file_name}

    def _restore(
        self,
        page: str,
        received: tuple[UserFile, ...],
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

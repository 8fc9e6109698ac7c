"""Answers the browser's actions. Most answers are a new drawing of the open page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tokenviz.core.errors import TokenvizError
from tokenviz.pages.session import Session
from tokenviz.pages.shared.blocks import Block, Change, Problem
from tokenviz.pages.shared.host import Files
from tokenviz.screen import controls  # noqa: F401 (registers how to draw controls)
from tokenviz.screen.drawing import Drawing
from tokenviz.screen.host import ScreenHost
from tokenviz.views.replay.workings import answer


@dataclass
class Action:
    """`static/types.js` describes this and the replies."""

    kind: str
    key: str = ""
    value: Any = None
    open_panels: list[str] = field(default_factory=list)
    known_digests: list[str] = field(default_factory=list)


class Screen:
    """The Python side of one mounted screen."""

    def __init__(self, session: Session, host: ScreenHost) -> None:
        self.session, self.host = session, host
        self._drawing = Drawing(host)

    def blocks(self) -> Iterator[Block]:
        """What is drawn. A subclass can show only a part of the page."""
        return self.session.screen()

    def answer(self, action: Action, files: Files = ()) -> dict[str, Any]:
        """Carry out an action. One of an unknown kind only draws the page again."""
        try:
            reply = self._carry_out(action, files)
        except TokenvizError as error:
            return {"screen": self.draw(action, Problem(str(error)))}
        return reply or {"screen": self.draw(action)}

    def draw(self, action: Action, *notices: Block) -> dict[str, Any]:
        drawing = Drawing(self.host, action.open_panels, action.known_digests)
        self.host.frames_in_browser = action.known_digests
        html = drawing.all([self.session.link_problems, *notices]) + drawing.all(self.blocks())
        self._drawing = drawing
        return {
            "page": self.session.page,
            "html": html,
            "parts": drawing.parts,
            "working": {slot: job.digest for slot, job in self.host.unfinished.items()},
        }

    def slide(self, name: str) -> str | None:
        deck = self._drawing.deck
        return deck.slide(name).decode() if deck else None

    def _carry_out(self, action: Action, files: Files) -> dict[str, Any] | None:
        """Returns a reply that takes the place of a new drawing, if there is one."""
        key, drawn, host = action.key, self._drawing, self.host
        match action.kind:
            case "act" | "move" if key in drawn.handlers:
                self.session.apply(drawn.handlers[key](action.value) or Change())
            case "upload" if key in drawn.uploads:
                self.session.upload(drawn.uploads[key], files)
            case "download" if key in drawn.downloads:
                return self._download(action)
            case "explain" if key in drawn.runs:
                return {"explained": {"digest": key, **answer(drawn.runs[key], **action.value)}}
            case "slide":
                return {"slide": self.slide(key)}
            case "advance" if not host.advance():
                return {"progress": {slot: job.progress for slot, job in host.jobs.items()}}
            case "retry":
                host.failures.clear()
            case "cancel":
                host.cancel()
        return None

    def _download(self, action: Action) -> dict[str, Any]:
        self.draw(action)  # the player may have moved since the last drawing
        download = self._drawing.downloads[action.key]
        content = download.make()
        data = content.encode() if isinstance(content, str) else content
        return {"fileName": download.file_name, "content": data}

"""The panel under a widget. It shows the page that a click would open in the app."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from tokenviz.api.run import Run
from tokenviz.core.errors import TokenvizError
from tokenviz.notebook.host import NotebookHost
from tokenviz.pages import PAGES
from tokenviz.pages.session import Session
from tokenviz.pages.shared.blocks import Block, Change, Heading, Note, Row
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.shared.tokenizers import Picked, pick_one
from tokenviz.pages.why import trying
from tokenviz.screen.screen import Action, Screen

_IS_OPEN = "panel"  # the name of a choice


class DivertedSession(Session):
    """Offers each change to `divert` first, which returns whether it has dealt with the change."""

    def __init__(self, host: NotebookHost, divert: Callable[[Change], bool]) -> None:
        super().__init__(host)
        self._divert = divert

    def apply(self, change: Change) -> None:
        if not self._divert(change):
            super().apply(change)


class DetailScreen(Screen):
    """It has choices of its own, so that nothing done here changes the picture above it."""

    def __init__(self, above: NotebookHost, divert: Callable[[Change], bool]) -> None:
        host = NotebookHost()
        host.held = above.held
        super().__init__(DivertedSession(host, divert), host)
        self._first_page = ""
        self.run_name = ""  # which of two runs it is about

    @property
    def is_open(self) -> bool:
        return _IS_OPEN in self.session.choices

    @property
    def explained(self) -> Picked | None:
        """The tokenizer that Why is showing, if it is, with any remedy that is being tried."""
        if self.is_open and self.session.page == "why":
            with suppress(TokenvizError):  # the panel shows the error
                state = self.session.state
                original = pick_one(state.selection, self.host)
                return trying.shown(original, state.changes, self.host).picked
        return None

    def open(self, change: Change, run: Run | None) -> None:
        """`run` becomes the training that these pages call "Trained here"."""
        self.close()
        if run:
            self.host.runs["run"] = run
            self.session.choices["corpus"] = "run"
        self.session.apply(Change({**change.values, _IS_OPEN: True}, change.page))
        self._first_page = self.session.page

    def close(self) -> None:
        self.session.choices.clear()
        self.host.runs.clear()
        self.host.jobs.clear()

    def draw(self, action: Action, *notices: Block) -> dict[str, Any]:
        """A closed panel shows no page."""
        return super().draw(action, *notices) | ({} if self.is_open else {"page": ""})

    def blocks(self) -> Iterator[Block]:
        if not self.is_open:
            return
        page, picked = self.session.page, self.explained
        title: list[Block] = [Heading(PAGES[page])]
        if picked:
            name = f"{self.run_name}: {picked.title}" if self.run_name else picked.title
            title = [Heading("Why does it split like that?"), Note(name)]
        buttons = [Button("close", "Close", Change({_IS_OPEN: None}))]
        if page != self._first_page:
            buttons.insert(0, Button("back", "Back", Change(page=self._first_page)))
        yield Row([*title, Row(buttons, key="actions")], key="masthead")
        yield from self.session.bare_screen()

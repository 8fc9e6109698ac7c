"""What a widget is about. Each kind shows a bare page, which is given the notebook's objects."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError
from tokenviz.notebook.detail import DetailScreen, DivertedSession
from tokenviz.notebook.host import NotebookHost
from tokenviz.pages.shared.blocks import Block, Change
from tokenviz.screen.screen import Screen


class SubjectScreen(Screen, ABC):
    """It stays on one page. A click that leads to another page opens that page in `detail`."""

    host: NotebookHost
    title: str  # for the widget's repr

    def __init__(self, page: str) -> None:
        host = NotebookHost()
        super().__init__(DivertedSession(host, self._leaves_page), host)
        self.session.open(page)
        self.detail = DetailScreen(host, self._takes_from_detail)

    def blocks(self) -> Iterator[Block]:
        return self.session.bare_screen()

    @property
    @abstractmethod
    def text(self) -> str: ...

    @property
    def step(self) -> int | None:
        return None

    @property
    @abstractmethod
    def tokenizer(self) -> Tokenizer: ...

    @abstractmethod
    def still_html(self) -> str:
        """What is on screen, as an output that needs no kernel."""

    def check_step(self, step: object) -> None:
        if step is not None:
            raise InputError("Only a run has steps. Explore the run, or leave out the step.")

    @abstractmethod
    def _run_behind(self, change: Change) -> Run | None:
        """The training that a change to another page is about, if there is one."""

    def _leaves_page(self, change: Change) -> bool:
        if change.page in (None, self.session.page):
            if "text" in change.values:  # the token that was explained may be gone
                self.detail.close()
            return False
        self.detail.open(change, self._run_behind(change))
        return True

    def _takes_from_detail(self, change: Change) -> bool:
        """Whether this screen has carried out a change that was made in the panel under it."""
        return False

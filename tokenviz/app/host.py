"""The app as a page's host: each browser tab gets a session, and long work becomes a job."""

import time
from collections.abc import Generator
from contextlib import closing, suppress
from typing import Any, TypeVar

import streamlit as st

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.app.jobs import waiting
from tokenviz.app.tab import stay, tab
from tokenviz.pages.session import Session
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.controls import Upload
from tokenviz.pages.shared.host import Files, Host, Work

T = TypeVar("T")

URL_KEY = "url"  # of the component that url.py mounts
_POSITION = {"step", "piece", "predict"}

# Work in the server slows every user's page. Past this much CPU time, it starts again as a job.
_SECONDS_IN_SERVER = 0.6
# Pages ask about these several times for each screen, and looking on the disk takes milliseconds.
_downloaded: set[str] = set()


class AppHost(Host):
    def is_downloaded(self, name: str) -> bool:
        if name not in _downloaded and super().is_downloaded(name):
            _downloaded.add(name)
        return name in _downloaded

    def load(self, name: str) -> Tokenizer:
        with st.spinner("Loading the tokenizer…"):
            return super().load(name)

    def work(
        self, slot: str, digest: str, doing: str, work: Work[T], *arguments: Any, quick: bool
    ) -> T:
        if quick and not waiting.is_job(slot, digest):
            waiting.forget(slot)
            with suppress(_TooSlowError):
                timed: Work[T] = _briefly
                return super().work(slot, digest, doing, timed, work(*arguments), quick=True)
        result: T = waiting.result(slot, digest, doing, work, *arguments)
        return result

    def forget(self, slot: str) -> None:
        super().forget(slot)
        waiting.forget(slot)


class _TooSlowError(Exception):
    """Work that a page expected to be quick isn't: a short text can be costly with some options."""


def _briefly(steps: Generator[float, None, T]) -> Generator[float, None, T]:
    deadline = time.thread_time() + _SECONDS_IN_SERVER
    with closing(steps):
        while time.thread_time() < deadline:
            try:
                yield next(steps)
            except StopIteration as end:
                result: T = end.value
                return result
    raise _TooSlowError


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session(AppHost())
    found: Session = st.session_state["session"]
    return found


def act(change: Change | None, typing_in: str | None = None) -> None:
    """Carry out a user's action. Call it from a widget's callback.

    All that is typed in one box, with no other action in between, is one step for Back.
    """
    _prepare_for(change, typing_in)
    if change is not None:
        session().apply(change)


def hand_over(upload: Upload, files: Files) -> None:
    """Like `act`, for files that were uploaded. With no files, the old ones are removed."""
    follow_player()
    is_taken = session().upload(upload, files)
    _prepare_for(upload.change if is_taken else None)


def _prepare_for(change: Change | None, typing_in: str | None = None) -> None:
    follow_player()
    stay()
    if change is None:
        return
    this = tab()
    if typing_in is None or typing_in != this.typing_in:
        this.entry = "new"
    this.typing_in = typing_in
    if change.page or _POSITION & change.values.keys():
        this.take_turn()


def follow_player() -> None:
    """Take over the position that the player has moved to in the browser."""
    move = st.session_state.get(URL_KEY, {}).get("moved")
    visit, this = session(), tab()
    if move and move["id"] != this.last_move and move["turn"] == this.turn:
        this.last_move = move["id"]
        visit.follow_browser({name: str(text) for name, text in move["position"].items()})
        this.url = visit.url()
        stay()

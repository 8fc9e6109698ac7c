"""What the server knows about one browser tab, apart from its user's choices."""

import gc
import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Literal

import streamlit as st

_SECONDS_BETWEEN_COLLECTIONS = 10.0
_last_collection = time.monotonic()


@dataclass(eq=False)
class Tab:
    is_connected: bool = True
    # Streamlit starts a new run while the one that it interrupts is still going. A run holds this
    # lock while it reads and writes the URL, so that it can't undo the next run's action.
    lock: "threading.RLock" = field(default_factory=threading.RLock)

    path: str | None = None  # of the page that was drawn last
    url: dict[str, str] = field(default_factory=dict)  # the parameters in the address bar
    # Streamlit's own copy of them, which comes with each rerun. It misses what url.js amends.
    streamlit_url: dict[str, str] = field(default_factory=dict)
    told_url: dict[str, str] | None = None  # what url.js has just answered when it was asked

    # What the user's action does to the history. It is None if no control caused this rerun.
    entry: Literal["new", "same"] | None = None
    typing_in: str | None = None  # the text box that was used last, if nothing else was since
    reported: dict[str, object] = field(default_factory=dict)  # each control's latest value

    # This changes whenever the server moves the player, which makes the browser's moves obsolete.
    turn: str = ""
    last_move: str = ""  # the id of the browser's latest move that the server has seen

    def take_turn(self) -> None:
        self.turn = secrets.token_hex(4)


def tab() -> Tab:
    found: Tab = st.session_state.setdefault("tab", Tab())
    with found.lock:  # wait for an interrupted run, which stops when it next uses Streamlit
        return found


def connected_tab() -> Tab:
    """This tab, whose `is_connected` will turn false when it is closed or goes offline."""
    return _connect(tab())


def _disconnect(this: Tab) -> None:
    this.is_connected = False
    _free_expired_sessions()


def _free_expired_sessions() -> None:
    """A session that Streamlit has dropped still holds its uploads and its last screen's results.

    It is a reference cycle, and Python looks for old cycles only after many new objects were made.
    """
    global _last_collection
    if time.monotonic() - _last_collection > _SECONDS_BETWEEN_COLLECTIONS:
        gc.collect()
        _last_collection = time.monotonic()


@st.cache_resource(scope="session", on_release=_disconnect, show_spinner=False)
def _connect(_this: Tab) -> Tab:
    """Streamlit releases a session's cached resources when its connection ends."""
    _this.is_connected = True
    return _this


def is_news(control: str, value: object) -> bool:
    """While the page is changing, Streamlit can report the old page's values as changes."""
    reported = tab().reported
    is_new = control not in reported or reported[control] != value
    reported[control] = value
    return is_new


def stay() -> None:
    """The callback for a control that changes no choice, such as a menu.

    Its rerun may carry an outdated URL, which must not be mistaken for Back.
    """
    this = tab()
    this.entry = this.entry or "same"

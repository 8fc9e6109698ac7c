"""Prepare each page's opening example in the background, whenever no user is waiting for a page."""

import gc
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module

from tokenviz.app.render.chart import plotly_figure
from tokenviz.app.turns import busy, wait_until_idle
from tokenviz.pages import PAGES
from tokenviz.pages.session import Session
from tokenviz.pages.shared.blocks import Block, Chart, Fold, Menu, guarded
from tokenviz.pages.shared.deck import Deck
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.page import page_named

# After the front page is prepared, the browser needs the server for its scripts and fonts.
_SECONDS_FOR_FIRST_SCREEN = 2.0
_OBJECTS_BETWEEN_COLLECTIONS = 200_000

_started = threading.Lock()
_importing = threading.Lock()


def start() -> None:
    """Only the first call does anything."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_run, daemon=True, name="tokenviz-warm-up").start()


@contextmanager
def drawing(page: str) -> Iterator[None]:
    """Pause the warm-up while this page is drawn for a user."""
    with busy():
        _import(page)
        yield


def prepare(page: str) -> None:
    """Compute what a new user's screen shows, so that it is in the shared cache."""
    wait_until_idle()
    _import(page)
    session = Session(Host())
    session.open(page)
    _compute(session.screen())


def _run() -> None:
    # Loading makes a million objects that all stay, so looking for garbage would waste a fifth
    # of the time.
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        _prepare_all()
    finally:
        gc.collect()
        gc.freeze()  # later collections skip all that is loaded now
        gc.set_threshold(*thresholds)


def _prepare_all() -> None:
    front, *others = PAGES
    prepare(front)
    time.sleep(_SECONDS_FOR_FIRST_SCREEN)
    for page in sorted(others, key=lambda page: page == "effects"):  # it may load a whole model
        prepare(page)
    wait_until_idle()
    import_module("pandas")  # for tables and their downloads


def _compute(blocks: Iterable[Block]) -> None:
    for block in guarded(blocks):
        wait_until_idle()
        if isinstance(block, Chart):
            plotly_figure(block.figure).to_json()
        elif isinstance(block, Deck):
            for name in block.order:
                wait_until_idle()
                block.slide(name)
        elif not (isinstance(block, Fold) or (isinstance(block, Menu) and block.lazy)):
            _compute(getattr(block, "children", ()))


def _import(page: str) -> None:
    """One page at a time, because two threads that import the same packages can deadlock."""
    with _importing:
        page_named(page)

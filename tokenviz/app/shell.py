"""The frame around every page: the top bar, the URL and the styles."""

import ctypes
import os
import sys
from functools import cache, partial

import streamlit as st
from streamlit import delta_generator

from tokenviz.app import warm_up
from tokenviz.app.drawing import app_static, component
from tokenviz.app.host import session
from tokenviz.app.render import draw_all
from tokenviz.app.url import read_url, write_url
from tokenviz.pages import PAGES
from tokenviz.views.assets import static

_M_ARENA_MAX = -8  # an option of the C library's allocator


@cache
def start_server() -> None:
    """What a server needs once, however it was started."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Otherwise Streamlit spends 0.2 s of the first screen on checking that this isn't a REPL.
    delta_generator._use_warning_has_been_displayed = True
    _share_one_heap()
    warm_up.start()


def _share_one_heap() -> None:
    """On Linux each thread gets its own heap, so memory that one frees isn't reused by another."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)


def main() -> None:
    start_server()
    icon = static("icon.svg")
    st.set_page_config(page_title="tokenviz", page_icon=icon, layout="wide")
    st.logo(icon)
    pages = {name: _page(name) for name in PAGES}
    current = st.navigation(list(pages.values()), position="top")
    st.html(f"<style>{app_static('app.css')}</style>")
    component("shell", "shell.js", "", app_static("downloads.js"))(key="shell")
    current.run()


def _page(name: str) -> "st.Page":
    first = name == next(iter(PAGES))
    render = partial(_render, name)
    return st.Page(render, title=name.title(), url_path=name, default=first, help=PAGES[name])


def _render(name: str) -> None:
    st.set_page_config(page_title=f"{name.title()} · tokenviz")
    visit = session()
    if st.session_state.get("has-acted") and visit.page != name:  # the action opens another page
        del st.session_state["has-acted"]
        st.switch_page(_page(visit.page))
    with warm_up.drawing(name):
        if read_url(name):
            write_url()
            draw_all([visit.link_problems])
            draw_all(visit.screen())

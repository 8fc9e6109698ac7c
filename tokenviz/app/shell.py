"""The frame around every page: the top bar, the URL and the styles."""

import os
import sys
from functools import cache
from typing import Literal

import streamlit as st
from starlette.formparsers import MultiPartParser

from tokenviz.app import reach, warm_up
from tokenviz.app.drawing import app_static, component
from tokenviz.app.host import session
from tokenviz.app.render import draw_all
from tokenviz.app.tab import connected_tab, stay, tab
from tokenviz.app.url import read_url, switch_to, write_url
from tokenviz.pages import DEEPER_PAGES, PAGES
from tokenviz.views.assets import static

_FRONT = next(iter(PAGES))


@cache
def start_server() -> None:
    """What a server needs once, however it was started."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Starlette would write an upload of more than 1 MB to a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    reach.check_address()
    warm_up.start()


def main() -> None:
    start_server()
    reach.check_request(st.context.headers)
    icon = static("icon.svg")
    st.set_page_config(page_title="tokenviz", page_icon=icon, layout="wide")
    st.logo(icon)
    pages, unlisted = _pages()
    visit = session()
    visit.is_embed = bool(st.context.is_embedded)
    position: Literal["hidden", "top"] = "hidden" if visit.is_embed else "top"
    leading = [page for name, page in pages.items() if name not in DEEPER_PAGES]
    sections = {"": [*leading, unlisted], "Go deeper": [pages[name] for name in DEEPER_PAGES]}
    current = st.navigation(sections, position=position)
    name = current.url_path or _FRONT
    st.set_page_config(page_title=f"{name.title()} · tokenviz")
    st.html(f"<style>{app_static('app.css')}</style>")
    shell = component("shell", "shell.js", "", app_static("clicks.js") + static("embed.js"))
    shell(key="shell", data={"isEmbed": visit.is_embed}, on_rerun_change=stay)
    if connected_tab().path == current.url_path and visit.page != name:
        switch_to(pages[visit.page])
    with warm_up.drawing(name):
        with tab().lock:
            if not read_url(name, current.url_path):
                return
            write_url()
        current.run()


def _pages() -> tuple[dict[str, "st.Page"], "st.Page"]:
    """The top bar's pages by name, and the front page's other path.

    The front page answers both at the root and at its own name. The top bar has whichever of them
    the user came by.
    """
    came_by_name = (st.context.url or "").endswith(f"/{_FRONT}")
    came_by_name = st.session_state.setdefault("came-by-name", came_by_name)
    pages = {name: _page(name, name, is_listed=True) for name in PAGES}
    pages[_FRONT] = _page(_FRONT, _FRONT if came_by_name else "", is_listed=True)
    return pages, _page(_FRONT, "" if came_by_name else _FRONT, is_listed=False)


def _page(name: str, path: str, *, is_listed: bool) -> "st.Page":
    return st.Page(
        _draw,
        title=name.title(),
        url_path=path,
        default=not path,
        visibility="visible" if is_listed else "hidden",
        help=PAGES[name],
    )


def _draw() -> None:
    visit = session()
    draw_all([visit.link_problems])
    draw_all(visit.screen())

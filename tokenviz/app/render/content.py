"""Sentences, views and downloads. The user's text never goes through Markdown."""

import mimetypes
import threading
from functools import cache
from html import escape

import streamlit as st

from tokenviz.app.drawing import component, note, problem
from tokenviz.app.host import act
from tokenviz.app.jobs import waiting
from tokenviz.app.render.dispatch import draw
from tokenviz.core.errors import TokenvizError
from tokenviz.pages.shared.blocks import Download, Heading, Note, Problem, Progress, View
from tokenviz.views.assets import static


@draw.register
def _heading(heading: Heading) -> None:
    st.html(f'<h1 class="tv-app-question">{escape(heading.text)}</h1>')


@draw.register
def _note(block: Note) -> None:
    note(block.text)


@draw.register
def _problem(block: Problem) -> None:
    problem(block.text)


@draw.register
def _progress(progress: Progress) -> None:
    waiting.show(progress.slot, progress.doing)


@draw.register
def _view(view: View) -> None:
    key = f"view-{view.key}"

    def clicked() -> None:
        if view.on_click and (data := st.session_state[key].get("clicked")):
            act(view.on_click(data))

    component("view", None, static("theme.css", "view.css"), static("view.js"))(
        key=key,
        data={"html": view.html, "css": static(*view.styles), "clickable": bool(view.on_click)},
        on_clicked_change=clicked,
    )


@draw.register
def _download(download: Download) -> None:
    """Streamlit hides the reason when a file can't be made, so a click also asks for it here."""
    key = f"download-{download.file_name}-{download.label}"
    make_once, turn = cache(download.make), threading.Lock()

    def make() -> bytes | str:
        with turn:  # the download and the check run in different threads
            return make_once()

    def check() -> None:
        try:
            make()
        except TokenvizError as error:
            st.session_state[f"{key}-failure"] = f"{download.file_name} can't be saved. {error}"

    kind, _ = mimetypes.guess_type(download.file_name)
    st.download_button(
        download.label, make, download.file_name, kind, key=key, on_click=check, width="stretch"
    )
    if failure := st.session_state.pop(f"{key}-failure", None):
        problem(failure)

"""Sentences, views and downloads. The user's text never goes through Markdown."""

import mimetypes
from html import escape

import streamlit as st

from tokenviz.app.drawing import component, note, problem
from tokenviz.app.host import act
from tokenviz.app.jobs import waiting
from tokenviz.app.render.dispatch import draw
from tokenviz.core.errors import TokenvizError
from tokenviz.pages.shared.blocks import Download, Heading, Note, Problem, Progress, View
from tokenviz.pages.shared.embed import EmbedCode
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
def _embed_code(code: EmbedCode) -> None:
    st.html(
        f'<button class="tv-app-button" data-embed-theme="{code.theme}">Copy embed code</button>'
        '<p class="tv-app-note" role="status"></p>'
    )


@draw.register
def _download(download: Download) -> None:
    """Streamlit hides the reason when a file can't be made, so it is kept for the next rerun.

    A click must not start a rerun, which can make Streamlit lose the file. clicks.js starts one
    after a failure.
    """
    key = f"download-{download.file_name}-{download.label}"
    failures: dict[str, str] = st.session_state.setdefault("download-failures", {})

    def make() -> bytes | str:
        try:
            return download.make()
        except TokenvizError as error:
            failures[key] = f"{download.file_name} can't be saved. {error}"
            raise

    kind, _ = mimetypes.guess_type(download.file_name)
    st.download_button(
        download.label, make, download.file_name, kind, key=key, on_click="ignore", width="stretch"
    )
    if failure := failures.pop(key, None):
        problem(failure)

"""Uploads. The host holds the files, so the list on the screen is always the list in use."""

import math

import streamlit as st

from tokenviz.app.drawing import note
from tokenviz.app.host import hand_over, session
from tokenviz.app.render.dispatch import draw
from tokenviz.core.limits import MEGABYTE
from tokenviz.core.prose import listed
from tokenviz.pages.shared.controls import Upload
from tokenviz.pages.shared.host import UserFile


@draw.register
def _upload(upload: Upload) -> None:
    held, memory = session().host.files, st.session_state
    count = f"upload-count-{upload.key}"
    key = f"upload-{upload.key}-{memory.get(count, 0)}"

    def receive() -> None:
        chosen = memory[key] if upload.several else [memory[key]]
        if new := tuple(UserFile(file.name, file.getvalue()) for file in chosen if file):
            memory[count] = memory.get(count, 0) + 1  # a new key empties Streamlit's own list
            hand_over(upload, new)

    st.file_uploader(
        upload.label,
        accept_multiple_files=upload.several,
        max_upload_size=upload.most_bytes and math.ceil(upload.most_bytes / MEGABYTE),
        help=upload.help,
        key=key,
        on_change=receive,
    )
    if files := held.get(upload.key):
        with st.container(horizontal=True, vertical_alignment="center"):
            note(f"Using {listed(file.name for file in files)}. A link can't carry uploaded files.")
            st.button("Remove", key=f"remove-{upload.key}", on_click=hand_over, args=(upload, ()))

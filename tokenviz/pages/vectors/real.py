"""The tab for a real model's vectors. Nothing is downloaded until the user asks for it."""

from collections.abc import Iterator
from typing import get_args

from tokenviz.core.errors import InputError
from tokenviz.core.limits import MEGABYTE
from tokenviz.pages.shared.blocks import Block, Change, Columns, Group, Note
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button, Choice, Text, titled
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.text import check_typed
from tokenviz.pages.vectors.state import RealView, VectorsState
from tokenviz.pages.vectors.toy import view
from tokenviz.vectors.minilm import MiniLM, bytes_to_download, downloading, load_minilm
from tokenviz.views import vectors as views
from tokenviz.views.markup import sentence

_MOST_MAPPED, _MOST_SENTENCES = 150, 8


def screen(state: VectorsState, host: Host) -> Iterator[Block]:
    if not host.has_downloads:
        yield Note(
            "This tab runs a real model, all-MiniLM-L6-v2, which this website doesn't offer. "
            "To see it, run tokenviz on your own computer."
        )
        return
    if size := bytes_to_download():
        amount = f"{max(size / MEGABYTE, 1):.0f} MB"
        offer = (
            f"This tab needs a real model, all-MiniLM-L6-v2. It is a download of {amount} from "
            "huggingface.co, which is kept on this computer."
        )
        yield view("offer", sentence(offer))
        # Comparing with this visit's id means that someone else's link can't start a download.
        if state.download != host.visit_id:
            change = Change({"download": host.visit_id})
            yield Button("download", f"Download {amount}", change, primary=True)
            return
        host.work("minilm", "minilm", "Downloading", downloading, quick=False)
    yield _controls(state)
    model = cached("minilm", lambda: load_minilm(download=False))
    if state.real_view == "nearest":
        html = views.html(model.nearest(state.near))
    elif state.real_view == "map":
        html = _map(model, state.mapped)
    else:
        html = _context(model, state.in_context, state.sentences)
    yield view("real", html)
    yield Note(
        f"The model is all-MiniLM-L6-v2. Its embedding matrix has {len(model.matrix):,} rows of "
        f"{model.width} numbers."
    )


def _controls(state: VectorsState) -> Columns:
    layouts = titled(get_args(RealView))
    left: list[Block] = [Choice("real_view", "View", state.real_view, layouts, "segments")]
    if state.real_view == "nearest":
        right = Text("near", "A word", state.near, one_line=True)
    elif state.real_view == "map":
        right = Text("mapped", "Words to map", state.mapped, rows=2)
    else:
        left.append(Text("in_context", "The word", state.in_context, one_line=True))
        right = Text("sentences", "Sentences, one per line", state.sentences, rows=5)
    return Columns([Group(left), right], [2, 5])


def _map(model: MiniLM, text: str) -> str:
    check_typed(text)
    ids = list(dict.fromkeys(model.tokenizer.encode(text).ids))
    token_map = model.map(ids[:_MOST_MAPPED])
    count = f"the first {_MOST_MAPPED} of {len(ids):,}" if len(ids) > _MOST_MAPPED else len(ids)
    said = (
        f"These are the rows of <b>{count}</b> tokens, reduced from {model.width} dimensions to 2."
    )
    return sentence(said) + views.html(token_map)


def _context(model: MiniLM, word: str, text: str) -> str:
    check_typed(text)
    sentences = [line for line in text.splitlines() if line.strip()]
    if len(sentences) > _MOST_SENTENCES:
        raise InputError(f"Give at most {_MOST_SENTENCES} sentences. You gave {len(sentences):,}.")
    return views.html(model.in_context(word, sentences))

"""Keep the browser's URL and the session in step, through links, reloads, Back and Forward.

Only Streamlit adds entries to the history: one for each choice, and one for each change of page.
static/url.js amends the current entry, for what is not worth an entry of its own: filling in a new
page's URL, more typing in the same box, and the player's steps. An embed adds no entry, because a
frame shares its history with the page around it.

Widgets with `bind="query-params"` can't do this job, because a URL also holds choices whose
controls are on other pages, and one action can change several choices.

Streamlit's public API doesn't say why a rerun came, so one with another URL and no changed control
is taken for Back. A slider that is moved and moved straight back can send such a rerun, if the
browser hasn't yet heard of the last action's URL. That action is then undone.
"""

import secrets
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from tokenviz.app.drawing import component
from tokenviz.app.host import URL_KEY, follow_player, session
from tokenviz.app.tab import stay, tab
from tokenviz.pages.session import KEPT


def read_url(page: str, path: str) -> bool:
    """Open the URL, if the user has come to it. Returns False if it needs a text from the tab."""
    follow_player()
    visit, this, received = session(), tab(), st.query_params.to_dict()
    is_new_page = path != this.path
    is_new_url = not this.entry and received not in (this.streamlit_url, this.url)
    if this.told_url is not None:
        visit.open(page, this.told_url)
    elif not (is_new_page or is_new_url):
        return True
    elif visit.missing_texts(received):
        this.entry = None
        _mount(query=None)
        return False
    elif is_new_page and not received:  # the top bar, which keeps the user's choices
        visit.open(page)
    else:
        visit.open(page, received)
    this.path, this.streamlit_url = path, received
    this.told_url = this.entry = this.typing_in = None
    this.take_turn()
    return True


def write_url() -> None:
    visit, this = session(), tab()
    choices, url = visit.packed(visit.choices), visit.url()
    is_new_entry = this.entry == "new" and url != this.url and not visit.is_embed
    this.url, this.entry = url, None
    if is_new_entry:
        this.streamlit_url = url
        st.query_params.from_dict(url)
    _mount(urlencode(url), None if visit.is_embed else choices)
    in_use = {digest for name, digest in (choices | url).items() if name.endswith(KEPT)}
    texts = {digest: text for text, digest in visit.kept.items() if digest in in_use}
    with st.container(key="kept-texts"):
        if texts:
            component("keep_texts", "keep_texts.js", "")(key="keep-texts", data=texts)


def switch_to(page: "st.Page") -> None:
    """Open the page that an action has asked for."""
    this = tab()
    this.path, this.streamlit_url, this.entry = page.url_path, this.url, "same"
    # Streamlit changes the parameters before the path, so new ones would add a half-made entry.
    st.switch_page(page, query_params=this.url)


def _mount(query: str | None, choices: dict[str, str] | None = None) -> None:
    """With no `query`, url.js answers with the browser's URL and the long texts that it names.

    It stores the `choices` in the tab, and gives them back after a reload.
    """
    this = tab()
    data = {
        "query": query,
        "choices": choices,
        "visit": session().host.visit_id,
        "turn": this.turn,
        "lastMove": this.last_move,
        "run": secrets.token_hex(4),  # a component hears only of data that has changed
    }
    component("url", "url.js", "")(
        key=URL_KEY,
        data=data,
        on_told_change=_hear,
        on_recalled_change=_recall,
        on_moved_change=lambda: None,
    )


def _hear() -> None:
    if told := st.session_state[URL_KEY].get("told"):
        tab().told_url = _received(told)


def _recall() -> None:
    if recalled := st.session_state[URL_KEY].get("recalled"):
        stay()
        session().recall(_received(recalled))


def _received(sent: dict[str, Any]) -> dict[str, str]:
    """Keep the long texts that url.js has sent, and return the parameters that name them."""
    for text in sent["texts"]:
        session().keep(str(text))
    return {str(name): str(text) for name, text in sent["parameters"].items()}

"""The replay player. static/player.js mounts it, and tells static/url.js where it is."""

import json

import streamlit as st

from tokenviz.app.drawing import component
from tokenviz.app.host import act
from tokenviz.app.render.dispatch import draw
from tokenviz.app.tab import tab
from tokenviz.pages.shared.player import ClickedToken, Player
from tokenviz.views import replay
from tokenviz.views.replay.workings import answer


@draw.register
def _player(player: Player) -> None:
    def clicked() -> None:
        if player.on_token and (token := st.session_state[player.key].get("token")):
            where = (int(token[name]) for name in ("step", "start", "end"))
            act(player.on_token(ClickedToken(*where)))

    def chose() -> None:
        if player.on_choose and (choice := st.session_state[player.key].get("choice")):
            act(player.on_choose(int(choice[0]), tuple(choice[1])))

    def wanted_words() -> None:
        if player.on_new_words and st.session_state[player.key].get("words"):
            act(player.on_new_words())

    digest, _, run = player.frames
    last_answer = f"{player.key}-working"

    def asked() -> None:
        if run and (subject := st.session_state[player.key].get("working")):
            st.session_state[last_answer] = {digest: answer(run, **subject)}

    header = {
        "digest": digest,
        "working": st.session_state.get(last_answer, {}).get(digest),
        "position": {"step": player.step, "piece": player.piece, "predict": player.predict},
        "turn": tab().turn if player.in_url else None,
        "options": dict(player.options),
        "clickable": player.on_token is not None,
        "offersWords": player.on_new_words is not None,
        "offersChoices": player.on_choose is not None,
    }
    data = json.dumps(header).encode() + b"\n" + player.frames.data
    mount = component("player", "player.js", replay.player_css(), replay.player_js())
    mount(
        key=player.key,
        data=data,
        on_token_change=clicked,
        on_working_change=asked,
        on_choice_change=chose,
        on_words_change=wanted_words,
    )

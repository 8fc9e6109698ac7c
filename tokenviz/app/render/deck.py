"""A deck of slides. static/tour.js mounts it, and each slide is sent as soon as it is made."""

import time

import streamlit as st

from tokenviz.app.drawing import app_static, component
from tokenviz.app.host import act
from tokenviz.app.render.dispatch import draw
from tokenviz.app.tab import is_news
from tokenviz.app.turns import let_others_finish
from tokenviz.pages.shared.deck import Deck
from tokenviz.views.tour import deck_css, deck_js

_COSTLY_SECONDS = 0.05


@draw.register
def _deck(deck: Deck) -> None:
    memory, last_turn = st.session_state, f"{deck.key}-turn"

    def moved() -> None:
        if (move := memory[deck.key].get("moved")) and is_news(deck.key, move):
            memory[last_turn] = move["turn"]
            act(deck.on_move(str(move["stop"]), str(move["word"])))

    st.html(f"<style>{app_static('tour_page.css')}</style>")
    component("tour", "tour.js", deck_css(), deck_js())(
        key=deck.key, data=deck.settings | {"turn": memory.get(last_turn, 0)}, on_moved_change=moved
    )
    deliver = component("tour_delivery", "tour_delivery.js", "")
    with st.container(key="tour-deliveries"):
        for name in deck.order:
            started = time.monotonic()
            deliver(key=f"{deck.key}-slide-{name}", data=deck.slide(name))
            if time.monotonic() - started > _COSTLY_SECONDS:  # so the next one may be costly too
                let_others_finish()

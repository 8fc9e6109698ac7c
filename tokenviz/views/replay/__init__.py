"""The replay player: Python works out every frame, and `player/` draws them."""

from tokenviz.views.replay.data import replay_data
from tokenviz.views.replay.page import (
    pair_fragment,
    pair_page,
    player_css,
    player_js,
    replay_fragment,
    replay_page,
)
from tokenviz.views.replay.pair import pair_data
from tokenviz.views.replay.steps import step_sentence

__all__ = [
    "pair_data",
    "pair_fragment",
    "pair_page",
    "player_css",
    "player_js",
    "replay_data",
    "replay_fragment",
    "replay_page",
    "step_sentence",
]

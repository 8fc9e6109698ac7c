"""Draws a page's blocks with Streamlit. Each module registers how to draw some kinds of block."""

from tokenviz.app.render import chart, content, controls, deck, layout, player, uploads
from tokenviz.app.render.dispatch import draw_all

__all__ = ["chart", "content", "controls", "deck", "draw_all", "layout", "player", "uploads"]

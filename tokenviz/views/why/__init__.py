"""Pictures of an explanation, as HTML and SVG strings. None needs a script or a server.

`explanation_html`, `verdict_html` and `explanation_page` carry their own styles. The other pieces
are bare, to go inside an element of class "tv" that has theme.css and `STYLES`.
"""

from tokenviz.views.sentences import sentence_html
from tokenviz.views.why.explanation import (
    STYLES,
    evidence_html,
    explanation_html,
    explanation_page,
    stages_html,
    verdict_html,
)
from tokenviz.views.why.lattice import lattice_svg
from tokenviz.views.why.lists import frequencies_html, history_html, neighbours_html
from tokenviz.views.why.tree import tree_svg
from tokenviz.views.why.verdict import verdict_panel

__all__ = [
    "STYLES",
    "evidence_html",
    "explanation_html",
    "explanation_page",
    "frequencies_html",
    "history_html",
    "lattice_svg",
    "neighbours_html",
    "sentence_html",
    "stages_html",
    "tree_svg",
    "verdict_html",
    "verdict_panel",
]

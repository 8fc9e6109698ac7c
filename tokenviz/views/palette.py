"""Which colour a token gets. The colours themselves are `.tv-c0` and so on, in theme.css."""

import re
import zlib
from functools import cache

from tokenviz.core.tokens import Piece
from tokenviz.views.assets import static

SLOTS = 8

# For charts: Okabe and Ito's set, which readers with any common colour blindness can tell apart.
SERIES = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8C8C8C")
ACCENT = "#5B5BD6"
MUTED = "#8B8D98"
GRID = "rgba(139, 141, 152, 0.25)"  # faint on light and on dark


@cache
def theme_colours() -> dict[str, tuple[str, str]]:
    """Each colour of theme.css, light and dark."""
    found = re.findall(r"--tv-([\w-]+): light-dark\((#\w+), (#\w+)\)", static("theme.css"))
    return {name: (light, dark) for name, light, dark in found}


def colour_slot(piece: Piece) -> int:
    """The same for a token at every step, on every page, and in every tokenizer.

    So two neighbours can share a colour. Every view draws a gap or an edge between tokens.
    """
    # With this prime, the tokens that compete in the two smallest examples get different colours.
    return zlib.crc32(piece.data) % 883 % SLOTS

"""Tokens in two dimensions. The style sheet animates a map of several frames, with no script."""

import numpy as np

from tokenviz.vectors.network import Floats
from tokenviz.vectors.table import TokenMap
from tokenviz.views.markup import note, unstyled_only
from tokenviz.views.palette import colour_slot
from tokenviz.views.tokens import label_html

_FRAMES = 8  # as many as the keyframes in vectors_map.css
# The least room that the style sheet gives the wide map and the narrow one, and a label's size.
_WIDE, _NARROW = (580, 310), (270, 310)
_LETTER, _LINE = 8.2, 21
_LONGEST_LABEL = 16


def map_html(token_map: TokenMap) -> str:
    frames = token_map.frames
    low, high = frames.min(axis=(0, 1)), frames.max(axis=(0, 1))
    shares = (frames - (low + high) / 2) / np.where(high > low, high - low, 1) + 0.5
    is_film = len(frames) > 1
    shown = shares[np.linspace(0, len(frames) - 1, _FRAMES if is_film else 1).round().astype(int)]
    wide, narrow = (_labelled(token_map, shares[-1], room) for room in (_WIDE, _NARROW))
    points = []
    for i, piece in reversed(list(enumerate(token_map.pieces))):
        *path, (x, y) = shown[:, i].tolist()
        style = "".join(f"--x{n}:{a:.1%};--y{n}:{b:.1%};" for n, (a, b) in enumerate(path))
        kind = "tv-v-faint" if i in token_map.faint else f"tv-c{colour_slot(piece)}"
        if i in wide:
            kind += " tv-v-wide"
        if i in narrow:
            kind += " tv-v-narrow"
        style += f"--wide:{wide.get(i, 0)}px;--narrow:{narrow.get(i, 0)}px;"
        points.append(
            f'<span class="tv-v-point {kind}" style="{style}--x:{x:.1%};--y:{y:.1%}">'
            f'<span class="tv-label">{label_html(piece)}</span>'
            f"{unstyled_only(f' ({x:.2f}, {y:.2f}) ')}</span>"
        )
    key = unstyled_only("Each token with its position (x, y) on the map: ")
    plane = f'<div class="tv-v-plane">{key}{"".join(points)}</div>'
    faint = " Hollow dots are tokens that were never seen in training." if token_map.faint else ""
    caveat = note(
        f"The map shows two principal components (PCA). They keep {token_map.kept:.0%} of the "
        f"variance, so distances are approximate.{faint}"
    )
    # The form keeps one map's radio buttons apart from another's.
    return f'<form class="tv-panel tv-v-map">{_controls() if is_film else ""}{plane}</form>{caveat}'


def _controls() -> str:
    choices = "".join(
        f'<label><input type="radio" name="frame" value="{value}"{" checked" * (value == "play")}>'
        f"{name}</label> "
        for value, name in (("start", "Random start"), ("play", "Play"), ("end", "Trained"))
    )
    return f'<div class="tv-v-choices" role="radiogroup" aria-label="Moment">{choices}</div>'


def _labelled(token_map: TokenMap, shares: Floats, room: tuple[int, int]) -> dict[int, int]:
    """The tokens whose labels fit, and each label's height above its dot. Earlier tokens win."""
    # In an animation, labels stay on their dots.
    lifts = (0,) if len(token_map.frames) > 1 else (0, _LINE, -_LINE, 2 * _LINE, -2 * _LINE)
    boxes: list[tuple[float, float, float]] = []
    placed = {}
    for i, (x, y) in enumerate((shares * room).tolist()):
        half = min(len(token_map.pieces[i].label), _LONGEST_LABEL) * _LETTER / 2 + 4
        taken = [b for a, b, other_half in boxes if abs(x - a) < half + other_half]
        for lift in () if i in token_map.faint else lifts:
            if -1 < y + lift < room[1] + 1 and all(abs(y + lift - b) > _LINE - 1 for b in taken):
                boxes.append((x, y + lift, half))
                placed[i] = lift
                break
    return placed

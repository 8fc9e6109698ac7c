"""The browser's side of a screen as one ES module, which needs no build step and no network."""

import json
import re
from functools import cache
from pathlib import Path

from tokenviz.views import replay, tour
from tokenviz.views.assets import static

_STATIC = Path(__file__).with_name("static")
_SCRIPTS = ("morph.js", "inputs.js", "search.js", "slides.js", "parts.js", "mount.js")


@cache
def screen_js() -> str:
    """Exports `mountScreen(element, transport)`, and includes every style that it needs."""
    styles = {
        "screen": base_css() + _read("layout.css", "controls.css", "compact.css"),
        "view": static("theme.css", "view.css"),
        "player": replay.player_css(),
        "deck": tour.deck_css(),
    }
    source = static("view.js") + _read(*_SCRIPTS)
    source = re.sub(r"(?m)^export (default )?", "", without_imports(source))
    # The function keeps these scripts' names apart from those of the deck and its player.
    return (
        f"{tour.deck_js()}export const mountScreen = (() => {{\n"
        f"const STYLES = {json.dumps(styles)};\n{source}\nreturn mountScreen;\n}})();\n"
    )


def without_imports(script: str) -> str:
    """For a script that is joined to those that it imports."""
    return re.sub(r"(?m)^import [^;]+;\n", "", script)


def base_css() -> str:
    """The colours and plain elements, for a document that wants to match the screen in it."""
    return _read("base.css")


def _read(*names: str) -> str:
    return "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names)

"""The player's source, and the HTML that carries it into a notebook or a file of its own."""

import hashlib
import json
import re
from collections.abc import Sequence
from functools import cache

from tokenviz.api.run import Run
from tokenviz.core.errors import InputError
from tokenviz.views import assets
from tokenviz.views.replay.data import Json, algorithm_name, replay, to_json
from tokenviz.views.replay.pair import pair
from tokenviz.views.replay.steps import step_record
from tokenviz.views.replay.still import pair_still, still
from tokenviz.views.replay.texts import default_sample
from tokenviz.views.replay.wire import Phrasebook
from tokenviz.views.replay.workings import workings_data

_SCRIPTS = (
    "dom", "scale", "writer", "sample", "blackboard", "candidates", "vocabulary",
    "curve", "languages", "columns", "find", "listing", "lattice", "fork", "game",
    "working", "single", "pair", "controls", "keys", "mount",
)  # fmt: skip
_STYLES = (
    "replay/player/layout.css",
    "replay/player/controls.css",
    "replay/player/panels.css",
    "replay/player/charts.css",
    "replay/player/scale.css",
    "replay/player/listing.css",
    "replay/player/lattice.css",
    "replay/player/working.css",
    "replay/working/working.css",
    "replay/player/game.css",
)

# The same output can be on a page twice, so a script mounts every host that still waits for it.
_MOUNT = """
for (const host of document.querySelectorAll('[data-tv-replay="%s"]')) {
  delete host.dataset.tvReplay;
  const still = host.firstElementChild;
  host.player = mount(host, %s, %s);
  still.remove();
}
"""

# A saved page in a slide or a course page fits its frame. A small frame gets the two main panels.
_IN_A_FRAME = """
if (window !== top) {
  const page = document.querySelector(".tvp-page");
  const choosePanels = () => {
    const isSmall = innerWidth < 1000 || innerHeight < 560;
    page.querySelector(".tvp").parentElement.player.update({ compact: isSmall });
  };
  choosePanels();
  addEventListener("resize", choosePanels);
  document.body.dataset.embed = page.className = "";
  fitToFrame(document.querySelector("main"));
}
"""


@cache
def player_js() -> str:
    """One module that exports `mount(host, data, options)`."""
    source = assets.static(*(f"replay/player/{name}.js" for name in _SCRIPTS))
    source = re.sub(r"(?m)^import [^;]+;\n|^export ", "", source)
    return source + "\nexport { mount };\n"


def player_css() -> str:
    """Everything that the player needs, the theme included."""
    return assets.static("theme.css", *_STYLES)


def replay_fragment(run: Run, sample: str | None = None, step: int | None = None) -> str:
    """The player for a notebook. It opens at `step`; by default, the first that did something."""
    return _replay(run, sample, min(1, run.steps) if step is None else step, {})


def pair_fragment(
    a: Run,
    b: Run,
    sample: str | None = None,
    names: Sequence[str] | None = None,
    step: int | None = None,
) -> str:
    """Two runs side by side, for a notebook. `step` is a position on their shared timeline."""
    html, _ = _pair(a, b, sample, names, step, {})
    return html


def replay_page(
    run: Run,
    sample: str | None = None,
    *,
    step: int = 0,
    piece: int | None = None,
    predict: bool = False,
) -> str:
    """One HTML file with the whole player, which needs no server and no network.

    It opens at `step`, or on the Unigram piece `run.pieces[piece]`. `predict` starts the game.
    """
    if piece is not None:
        step = _step_of_piece(run, piece)
    player = _replay(run, sample, step, {"keys": "page", "piece": piece, "predict": bool(predict)})
    title = f"How {algorithm_name(run)} learned a vocabulary of {run.vocab_sizes[-1]:,} entries"
    if run.start.replayed:
        title = f"The merges of {algorithm_name(run)}, replayed on your corpus"
    return _page(title, player)


def pair_page(
    a: Run,
    b: Run,
    sample: str | None = None,
    names: Sequence[str] | None = None,
    step: int | None = None,
) -> str:
    """One HTML file with two runs side by side. By default it opens where they first differ."""
    player, (first, second) = _pair(a, b, sample, names, step, {"keys": "page"})
    return _page(f"{first} compared with {second}", player)


def _page(title: str, player: str) -> str:
    script = f'<script type="module">{assets.static("embed.js")}{_IN_A_FRAME}</script>'
    return assets.page(title, f'<div class="tvp-page">{player}</div>{script}')


def _step_of_piece(run: Run, piece: int) -> int:
    if not run.algorithm.prunes_seeds:
        raise InputError(f"Only a Unigram run can open on a piece. This is {algorithm_name(run)}.")
    last = len(run.pieces) - 1
    if type(piece) is not int or not 0 <= piece <= last:
        raise InputError(f"This run has pieces 0 to {last:,}, and no piece {piece!r}.")
    return run.removed_at.get(piece, run.steps)


def _replay(run: Run, sample: str | None, step: int, options: Json) -> str:
    record = step_record(run, step)
    sample = default_sample(run) if sample is None else sample
    needed = [] if options.get("piece") is None else [options["piece"]]
    content = replay(run, sample, Phrasebook(run.pieces), needed=needed)
    content["workings"] = workings_data(run, has_host=False)
    return _fragment(still(record, sample), content, {"step": int(step), **options})


def _pair(
    a: Run, b: Run, sample: str | None, names: Sequence[str] | None, step: int | None, options: Json
) -> tuple[str, list[str]]:
    """The player, and the names of its two runs."""
    sample = default_sample(a) if sample is None else sample
    content = pair(a, b, sample, names)
    last = len(content["counts"]) - 1
    if step is None:
        step = content["opening"]
    if type(step) is not int or not 0 <= step <= last:
        raise InputError(f"These runs share steps 0 to {last:,}, and no step {step!r}.")
    html = _fragment(pair_still((a, b), content, sample, step), content, {"step": step, **options})
    return html, [lane["replay"]["name"] for lane in content["lanes"]]


def _fragment(still_frame: str, content: Json, options: Json) -> str:
    # With no "<" left in it, the user's text can't close the script or open a comment.
    data = to_json(content).decode().replace("<", "\\u003c")
    settings = json.dumps(options)
    name = hashlib.sha256((data + settings).encode()).hexdigest()[:16]
    return (
        f"<style>{player_css()}</style>"
        # MathJax would take the user's dollar signs for formulas.
        f'<div class="tex2jax_ignore mathjax_ignore" data-tv-replay="{name}">'
        f'<div class="tv">{still_frame}</div></div>'
        f'<script type="module">{player_js()}{_MOUNT % (name, data, settings)}</script>'
    )

"""`python -m benchmarks` runs every benchmark; name some to run only those."""

import os
import sys
from collections.abc import Callable

from benchmarks import (
    app,
    effects,
    engine,
    fork,
    homework,
    languages,
    memory,
    naive,
    player,
    real_replay,
    remedies,
    site,
    tour,
    widget,
    working,
)

BENCHMARKS: dict[str, Callable[[], None]] = {
    "engine": engine.compare,
    "scale": engine.scale,
    "naive": naive.report,
    "homework": homework.report,
    "remedies": remedies.report,
    "player": player.report,
    "working": working.report,
    "fork": fork.report,
    "replay": real_replay.report,
    "languages": languages.time_chart,
    "effects": effects.report,
    "launch": app.launch,
    "pages": app.pages,
    "browsing": app.browsing,
    "tour": tour.report,
    "site": site.report,
    "widget": widget.report,
    "classroom": app.classroom,
    "memory": memory.long_day,
    "pastes": memory.pastes,
    "public": memory.public,
    "tabs": memory.tabs,
}
_NEED_DATA = {
    "replay",
    "engine",
    "scale",
    "naive",
    "homework",
    "working",
    "fork",
    "site",
    "classroom",
    "memory",
    "pastes",
    "public",
    "tabs",
}

if __name__ == "__main__":
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"No such benchmark: {', '.join(unknown)}. There are: {', '.join(BENCHMARKS)}.")
    for name in names:
        print(f"\n{name}", flush=True)
        if name in _NEED_DATA and "TOKENVIZ_DATA" not in os.environ:
            print("Skipped: TOKENVIZ_DATA doesn't name the reference data (docs/development.md).")
        else:
            BENCHMARKS[name]()

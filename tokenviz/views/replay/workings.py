"""The workings that travel with a small corpus's replay, and those that a click asks for."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import islice
from typing import Any

from tokenviz.api.run import Run
from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import InputError
from tokenviz.training.working.choose import has_working, own_choice, working
from tokenviz.views import markup
from tokenviz.views.replay.languages import language_chart
from tokenviz.views.replay.steps import step_record
from tokenviz.views.replay.steps.pairs import score_name
from tokenviz.views.replay.texts import is_tiny
from tokenviz.views.replay.working.markup import working_html

# A player whose host can be asked for the rest must open at once. A saved page can take its time.
_MOST_FOR_A_HOST, _MOST_FOR_A_PAGE = 40, 600

_Subject = tuple[int, tuple[int, ...]]  # a step, and the indexes of a pair or a piece


def workings_data(run: Run, *, has_host: bool) -> dict[str, Any] | None:
    """What `player/working.js` starts with. None if this algorithm has no working."""
    if not has_working(run):
        return None
    if not is_tiny(run) or language_chart(run):  # the languages take the blackboard's place
        return {"own": [], "html": {}, "isLong": False}
    own = [own_choice(run, step) for step in range(run.steps + 1)]
    subjects = dict.fromkeys(enumerate(own))
    if not has_host:
        subjects |= dict.fromkeys(islice(_clickable(run), _MOST_FOR_A_PAGE))
    html = {
        f"{step}:{','.join(map(str, indexes))}": working_html(working(run, step, indexes))
        for step, indexes in islice(subjects, _MOST_FOR_A_HOST if has_host else _MOST_FOR_A_PAGE)
    }
    is_long = run.algorithm.prunes_seeds or score_name(run) != "frequency"
    return {"own": own, "html": html, "isLong": is_long}


@collector_paused()
def answer(run: Run, step: int, indexes: Sequence[int]) -> dict[str, Any]:
    """A host's reply to the player's `onWorking`. No indexes means the step's own working."""
    try:
        html = working_html(working(run, step, tuple(indexes)))
    except InputError as error:
        html = markup.note(escape(str(error)))
    return {"step": step, "indexes": list(indexes), "html": html}


def _clickable(run: Run) -> Iterator[_Subject]:
    """Every listed candidate, then every other removal and probability."""
    for step in range(run.steps + 1):
        yield from ((step, subject) for subject in step_record(run, step).candidates().subjects())
    for piece, step in run.removed_at.items():
        yield step, (piece,)
    for scoring in run.scorings:
        yield from ((scoring.step, (piece,)) for piece in scoring.pieces.tolist())

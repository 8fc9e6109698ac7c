"""A result's figure as part of its notebook output, for a front end that can't show HTML."""

from collections.abc import Callable

from tokenviz.api.run import Run
from tokenviz.core.errors import TokenvizError
from tokenviz.core.tokens import Encoding
from tokenviz.views.figures import output
from tokenviz.views.figures.sheet import Figure, Sheet
from tokenviz.views.figures.text.typesetter import Typesetter
from tokenviz.views.figures.tokens import encoding_figure
from tokenviz.views.figures.training import step_figure
from tokenviz.views.replay.texts import default_sample

# These keep a saved notebook small.
_MOST_TOKENS = 40
_LONGEST_SAMPLE = 160  # characters


def svg(draw: Callable[..., Figure], result: object) -> str | None:
    # The viewer's fonts are used, because outlines of letters would fill the notebook.
    sheet = Sheet(False, Typesetter(measures=False))
    try:
        figure = draw(sheet, result)
    except TokenvizError:  # there is nothing to draw, and the HTML says why
        return None
    return output.svg_pages(sheet, [figure])[0]


def short_encoding(sheet: Sheet, result: Encoding) -> Figure:
    return encoding_figure(sheet, result, most=_MOST_TOKENS)


def opening_step(sheet: Sheet, run: Run) -> Figure:
    """The step at which a notebook's player opens."""
    sample = default_sample(run)
    if len(sample) > _LONGEST_SAMPLE:
        sample = sample[:_LONGEST_SAMPLE].rsplit(" ", 1)[0]
    return step_figure(sheet, run, min(1, run.steps), sample)

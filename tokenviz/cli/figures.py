"""The options that save a figure or an animation, which several commands share."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from tokenviz.cli.output import complain
from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.files.saving import FIGURE, OutputKind

FigurePath = Annotated[
    Path | None, typer.Option(help="Save a figure. The name must end in .svg, .pdf or .png.")
]
AnimationPath = Annotated[
    Path | None, typer.Option(help="Save the merges or steps as a .gif, or as pages of a .pdf.")
]
Dark = Annotated[bool, typer.Option("--dark", help="Draw the figure for dark slides.")]

_STEP_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?")


def figure_outputs(
    figure: Path | None, animation: Path | None = None, *, dark: bool
) -> list[tuple[Path | None, OutputKind]]:
    """The entries for `check_outputs`. A wrong ending or a missing library is refused here."""
    if dark and not (figure or animation):
        raise InputError("--dark sets the colours of a figure, so add --figure and a file name.")
    if figure or animation:
        from tokenviz.views.figures import output

        if figure:
            output.format_of(figure, output.FIGURE_FORMATS)
        if animation:
            output.format_of(animation, output.ANIMATION_FORMATS)
    return [(figure, FIGURE), (animation, FIGURE)]


def read_steps(typed: str) -> list[int]:
    """The steps that --steps names.

    >>> read_steps("0-3, 10")
    [0, 1, 2, 3, 10]
    """
    ranges = []
    for part in typed.split(","):
        found = _STEP_RANGE.fullmatch(part)
        steps = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not steps:
            raise InputError(f"--steps takes steps and ranges, such as 0-20,50, not “{typed}”.")
        ranges.append(steps)
    limits.ANIMATION.check(sum(map(len, ranges)))
    return [step for steps in ranges for step in steps]


@contextmanager
def font_warnings() -> Iterator[None]:
    """Print a warning about a missing font as a plain sentence."""
    with warnings.catch_warnings(record=True) as caught:
        yield
    for warning in caught:
        complain(str(warning.message))

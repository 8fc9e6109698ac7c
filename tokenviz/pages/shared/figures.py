"""The part of a Save menu that offers what is on the screen as a figure for slides."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from tokenviz.files import extras
from tokenviz.pages.shared.blocks import Block, Download, Note, Row
from tokenviz.pages.shared.controls import Choice
from tokenviz.views.figures import output
from tokenviz.views.figures.sheet import Figure, Sheet

MENU_WIDTH = 320

_THEMES = {"light": "Light", "dark": "Dark"}
_ANIMATION_LABELS = {"gif": "as a GIF", "pdf": "as PDF pages"}


@dataclass(frozen=True, kw_only=True)
class FigureStyle:
    figure_format: Literal["svg", "pdf", "png"] = "svg"
    figure_theme: Literal["light", "dark"] = "light"


def figure_blocks(
    style: FigureStyle, subject: str, file_stem: str, draw: Callable[[Sheet], Figure]
) -> Iterator[Block]:
    """The choices of format and theme, and one button. `subject` begins its label."""
    formats = {one: one.upper() for one in output.FIGURE_FORMATS if output.is_available(one)}
    chosen = style.figure_format if style.figure_format in formats else "svg"
    choices = [Choice("figure_theme", "Figure colours", style.figure_theme, _THEMES, "segments")]
    if len(formats) > 1:
        choices.insert(0, Choice("figure_format", "Figure format", chosen, formats, "segments"))
    yield Row(choices)
    make = partial(output.figure_file, draw, chosen, style.figure_theme == "dark")
    yield Download(f"{subject} as {chosen.upper()}", f"{file_stem}.{chosen}", make)
    if absent := output.absent_modules("pdf", "png"):
        yield Note(str(extras.missing("Saving a PDF, PNG or GIF", *absent)))


def animation_blocks(
    style: FigureStyle, subject: str, file_stem: str, draw: Callable[[Sheet], Sequence[Figure]]
) -> Iterator[Download]:
    """One button: a PDF with a page per step if the chosen format is PDF, and otherwise a GIF."""
    chosen = "pdf" if style.figure_format == "pdf" else "gif"
    if output.is_available(chosen):
        make = partial(output.animation_file, draw, chosen, style.figure_theme == "dark")
        yield Download(f"{subject} {_ANIMATION_LABELS[chosen]}", f"{file_stem}.{chosen}", make)

"""What `save_figure` and `save_animation` do. `views/renderer.py` says what to draw."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

from tokenviz.files.saving import FIGURE, write_atomically
from tokenviz.views.figures import output
from tokenviz.views.figures.sheet import Figure


def save_figure(
    draw: Callable[..., Figure],
    result: object,
    path: str | PathLike[str],
    dark: bool,
    **options: Any,
) -> None:
    file_format = output.format_of(path, output.FIGURE_FORMATS)
    data = output.figure_file(lambda sheet: draw(sheet, result, **options), file_format, dark)
    write_atomically(path, data, FIGURE)


def save_animation(
    draw: Callable[..., Sequence[Figure]],
    result: object,
    path: str | PathLike[str],
    dark: bool,
    seconds: float,
    **options: Any,
) -> None:
    file_format = output.format_of(path, output.ANIMATION_FORMATS)
    data = output.animation_file(
        lambda sheet: draw(sheet, result, **options), file_format, dark, seconds
    )
    write_atomically(path, data, FIGURE)

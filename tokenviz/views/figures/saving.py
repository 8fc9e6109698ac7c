"""What `save_figure` and `save_animation` do. `views/renderer.py` sends each result here."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

from tokenviz.files.saving import FIGURE, write_atomically
from tokenviz.views.figures import output
from tokenviz.views.figures.languages import languages_figure
from tokenviz.views.figures.sheet import Figure
from tokenviz.views.figures.tokens import encoding_figure
from tokenviz.views.figures.training import step_figure, step_frames
from tokenviz.views.figures.why import explanation_figure, tree_frames, verdict_figure
from tokenviz.views.figures.working import working_figure


def _figure_saver(draw: Callable[..., Figure]) -> Callable[..., None]:
    def save(result: object, path: str | PathLike[str], dark: bool, **options: Any) -> None:
        file_format = output.format_of(path, output.FIGURE_FORMATS)
        data = output.figure_file(lambda sheet: draw(sheet, result, **options), file_format, dark)
        write_atomically(path, data, FIGURE)

    return save


def _animation_saver(draw: Callable[..., Sequence[Figure]]) -> Callable[..., None]:
    def save(
        result: object, path: str | PathLike[str], dark: bool, seconds: float, **options: Any
    ) -> None:
        file_format = output.format_of(path, output.ANIMATION_FORMATS)
        data = output.animation_file(
            lambda sheet: draw(sheet, result, **options), file_format, dark, seconds
        )
        write_atomically(path, data, FIGURE)

    return save


encoding = _figure_saver(encoding_figure)
explanation = _figure_saver(explanation_figure)
verdict = _figure_saver(verdict_figure)
step = _figure_saver(step_figure)
working = _figure_saver(working_figure)
languages = _figure_saver(languages_figure)
tree_animation = _animation_saver(tree_frames)
training_animation = _animation_saver(step_frames)

"""Lets a result draw itself without importing the views, which are built on top of it."""

from collections.abc import Callable
from typing import Any

# Takes a result, the name of a form such as "notebook" or "page", and that form's options.
Renderer = Callable[..., Any]

_load_renderer: Callable[[], Renderer]


def register(load_renderer: Callable[[], Renderer]) -> None:
    """`tokenviz/__init__.py` calls this. The renderer is loaded when something is first drawn."""
    global _load_renderer
    _load_renderer = load_renderer


def render(result: object, form: str, **options: Any) -> Any:
    return _load_renderer()(result, form, **options)


class Displayable:
    """A result that draws itself as the last line of a notebook's cell."""

    def _repr_html_(self) -> str:
        html: str = render(self, "notebook")
        return html

    def _repr_svg_(self) -> str | None:
        """A still picture for a front end that can't show HTML, such as Quarto's Typst output."""
        svg: str | None = render(self, "svg")
        return svg

"""A comparison as a pandas DataFrame. Import this late, since the static site has no pandas."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, ClassVar

import pandas as pd

from tokenviz.analysis.languages.comparison import LanguageComparison
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.display import render
from tokenviz.core.errors import InputError


class LanguageTable(pd.DataFrame):
    """A DataFrame that draws itself in a notebook. Once changed, it is shown as a plain table."""

    _metadata: ClassVar[list[str]] = ["comparison", "tokenizers"]
    comparison: LanguageComparison
    tokenizers: Mapping[str, Tokenizer]  # by their names in the table

    def save_figure(
        self, path: str | PathLike[str], *, metric: str = "premium", dark: bool = False
    ) -> None:
        """Draw the chart of one column, such as "tokens", as an SVG, PDF or PNG file."""
        self.check_unchanged()
        render(self.comparison, "figure", path=path, metric=metric, dark=dark)

    def check_unchanged(self) -> None:
        if not self._is_as_made():
            raise InputError(
                "This table has been changed, so the figure would not match it. To draw other "
                "languages or tokenizers, compare them again."
            )

    def _repr_html_(self) -> Any:
        if self._is_as_made():
            return render(self.comparison, "notebook")
        return pd.DataFrame(self)._repr_html_()  # type: ignore[operator]

    def _ipython_display_(self) -> None:
        render(self.comparison if self._is_as_made() else pd.DataFrame(self), "live")

    def _is_as_made(self) -> bool:
        return self.comparison.to_frame().equals(self)


def table_of(comparison: LanguageComparison, tokenizers: Mapping[str, Tokenizer]) -> LanguageTable:
    frame = comparison.to_frame()
    table = LanguageTable(frame)
    table.attrs, table.comparison, table.tokenizers = frame.attrs, comparison, dict(tokenizers)
    return table

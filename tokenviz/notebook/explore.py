"""`tv.explore` works out what kind of thing it was given, and returns a widget for it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from tokenviz.analysis.languages.table import LanguageTable
from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError
from tokenviz.core.prose import distinct
from tokenviz.files.text import check_text
from tokenviz.notebook.languages import LanguagesScreen
from tokenviz.notebook.runs import RunsScreen
from tokenviz.notebook.subject import SubjectScreen
from tokenviz.notebook.tokenizers import TokenizersScreen
from tokenviz.notebook.widget import Explorer
from tokenviz.pages.shared.tokenizers import MOST
from tokenviz.pretrained import load


def explore(thing: Any, text: str | None = None, *, step: int | None = None) -> Explorer:
    """A notebook widget to type into. A click on a token explains it.

    `thing` is a tokenizer or its name, a list or dictionary of those, a run, a list or dictionary
    of two runs, or a table from `compare_languages`. `text` fills the text box, and `step` is
    where a run's replay opens.
    """
    return Explorer(_screen_of(thing), text, step)


def _screen_of(thing: Any) -> SubjectScreen:
    if isinstance(thing, LanguageTable):
        _check_count(len(thing.tokenizers))
        return LanguagesScreen(thing)
    names = list(thing) if isinstance(thing, Mapping) else []
    for name in names:
        check_text(name, "Each key of the dictionary")
    things = [thing[name] for name in names] if isinstance(thing, Mapping) else thing
    things = things if isinstance(things, list | tuple) else [things]
    if any(isinstance(one, Run) for one in things):
        if len(things) > 2 or not all(isinstance(one, Run) for one in things):
            raise InputError(
                "Explore one run or two, with nothing else. To compare what several runs learned, "
                "give each run's .tokenizer."
            )
        return RunsScreen(things, names)
    _check_count(len(things))
    tokenizers = [_tokenizer_of(one) for one in things]
    titles = names or distinct([one.name for one in tokenizers])
    return TokenizersScreen(dict(zip(titles, tokenizers, strict=True)))


def _check_count(count: int) -> None:
    if not 1 <= count <= MOST:
        raise InputError(f"A widget shows from 1 to {MOST} tokenizers, and this is {count:,}.")


def _tokenizer_of(thing: Any) -> Tokenizer:
    if isinstance(thing, pd.DataFrame):
        raise InputError(
            "This table has been changed, or isn't from compare_languages. To explore other "
            "languages or tokenizers, compare them again."
        )
    return thing if isinstance(thing, Tokenizer) else load(thing)

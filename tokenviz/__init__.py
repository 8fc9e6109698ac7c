"""Watch tokenizers being learned, and ask why a word splits as it does.

>>> import tokenviz as tv
>>> run = tv.train("the cat sat on the mat", "bpe", merges=3)
>>> run.at(1).encode("that").labels
['t', 'h', 'at']
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tokenviz.core import display

if TYPE_CHECKING:
    from tokenviz.analysis.homework import check_merges as check_merges
    from tokenviz.analysis.languages import compare_languages as compare_languages
    from tokenviz.analysis.mismatch import compare_tokenizers as compare_tokenizers
    from tokenviz.analysis.vocabulary.survey_table import survey as survey
    from tokenviz.analysis.worksheets import worksheet as worksheet
    from tokenviz.api.read import load_run as load_run
    from tokenviz.api.run import Run as Run
    from tokenviz.api.tokenizer import Tokenizer as Tokenizer
    from tokenviz.api.train import Training as Training
    from tokenviz.api.train import train as train
    from tokenviz.core.errors import TokenvizError as TokenvizError
    from tokenviz.core.tokens import Encoding as Encoding
    from tokenviz.core.tokens import Token as Token
    from tokenviz.corpora.mix import LanguageMix as LanguageMix
    from tokenviz.effects.loading import load_model as load_model
    from tokenviz.effects.model import LanguageModel as LanguageModel
    from tokenviz.explain.explanation import Explanation as Explanation
    from tokenviz.explain.why_not import Verdict as Verdict
    from tokenviz.notebook.explore import explore as explore
    from tokenviz.pretrained import load as load

# Each is imported on first use, so that a worker or a command doesn't wait for pandas.
_HOMES = {
    "Encoding": "core.tokens",
    "Explanation": "explain.explanation",
    "LanguageMix": "corpora.mix",
    "LanguageModel": "effects.model",
    "Run": "api.run",
    "Token": "core.tokens",
    "Tokenizer": "api.tokenizer",
    "TokenvizError": "core.errors",
    "Training": "api.train",
    "Verdict": "explain.why_not",
    "check_merges": "analysis.homework",
    "compare_languages": "analysis.languages",
    "compare_tokenizers": "analysis.mismatch",
    "explore": "notebook.explore",
    "load": "pretrained",
    "load_model": "effects.loading",
    "load_run": "api.read",
    "survey": "analysis.vocabulary.survey_table",
    "train": "api.train",
    "worksheet": "analysis.worksheets",
}
__all__ = list(_HOMES)

display.register(lambda: import_module("tokenviz.views.renderer").render)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'tokenviz' has no attribute {name!r}")
        return getattr(import_module(f"tokenviz.{_HOMES[name]}"), name)

"""Finds the view that draws a result. `core/display.py` asks here."""

from pkgutil import resolve_name
from typing import Any

# By class name and form. Views are named and not imported, because some load pandas or Plotly.
_VIEWS = {
    ("Encoding", "notebook"): "tokens:encoding_html",
    ("Tokenizer", "notebook"): "tokenize.summary:summary_html",
    ("Explanation", "notebook"): "why:explanation_html",
    ("Explanation", "page"): "why:explanation_page",
    ("Verdict", "notebook"): "why:verdict_html",
    ("Remedies", "notebook"): "why.remedies:notebook_html",
    ("Remedy", "notebook"): "why.remedies:remedy_html",
    ("Run", "notebook"): "replay:replay_fragment",
    ("Gain", "notebook"): "replay.gain:notebook_html",
    ("Outcome", "notebook"): "replay.outcome:notebook_html",
    ("Run", "page"): "replay:replay_page",
    ("Working", "notebook"): "replay.working.markup:notebook_html",
    ("Working", "text"): "replay.working.wording:plain_text",
    ("Working", "figure"): "figures.saving:working",
    ("Encoding", "svg"): "figures.inline:encoding",
    ("Explanation", "svg"): "figures.inline:explanation",
    ("Verdict", "svg"): "figures.inline:verdict",
    ("Run", "svg"): "figures.inline:step",
    ("Working", "svg"): "figures.inline:working",
    ("Encoding", "figure"): "figures.saving:encoding",
    ("Explanation", "figure"): "figures.saving:explanation",
    ("Explanation", "animation"): "figures.saving:tree_animation",
    ("Verdict", "figure"): "figures.saving:verdict",
    ("Run", "figure"): "figures.saving:step",
    ("Run", "animation"): "figures.saving:training_animation",
    ("LanguageComparison", "figure"): "figures.saving:languages",
    ("LanguageComparison", "notebook"): "languages:comparison_html",
    ("LanguageComparison", "live"): "languages:show",
    ("DataFrame", "live"): "languages:show",
    ("MergeCheck", "notebook"): "homework:notebook_html",
    ("Handout", "notebook"): "worksheets.page:notebook_html",
    ("Handout", "page"): "worksheets.page:page",
    ("Handout", "markdown"): "worksheets.markdown:markdown",
    ("SurveyTable", "notebook"): "vocabulary.survey:notebook_html",
    ("TokenizerComparison", "notebook"): "vectors:notebook_html",
    ("VectorResult", "notebook"): "vectors:notebook_html",
    ("PromptComparison", "notebook"): "effects:notebook_html",
    ("SplitComparison", "notebook"): "effects:notebook_html",
    ("UndertrainedSurvey", "notebook"): "effects:notebook_html",
    ("CopyTest", "notebook"): "effects:notebook_html",
}


def render(result: object, form: str, **options: Any) -> Any:
    for kind in type(result).__mro__:
        if view := _VIEWS.get((kind.__name__, form)):
            return resolve_name(f"tokenviz.views.{view}")(result, **options)
    if form == "svg":  # a notebook asks every result, and only some have a figure
        return None
    raise LookupError(f"No view draws a {type(result).__name__} in the form {form!r}.")

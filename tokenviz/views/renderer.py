"""Finds the view that draws a result. `core/display.py` asks here."""

from functools import partial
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
    ("Working", "figure"): "figures.working:working_figure",
    ("Encoding", "svg"): "figures.inline:short_encoding",
    ("Explanation", "svg"): "figures.why:explanation_figure",
    ("Verdict", "svg"): "figures.why:verdict_figure",
    ("Run", "svg"): "figures.inline:opening_step",
    ("Working", "svg"): "figures.working:working_figure",
    ("Encoding", "figure"): "figures.tokens:encoding_figure",
    ("Explanation", "figure"): "figures.why:explanation_figure",
    ("Explanation", "animation"): "figures.why:tree_frames",
    ("Verdict", "figure"): "figures.why:verdict_figure",
    ("Run", "figure"): "figures.training:step_figure",
    ("Run", "animation"): "figures.training:step_frames",
    ("LanguageComparison", "figure"): "figures.languages:languages_figure",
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
# The views of these forms only draw on a sheet. Each writer turns that into its kind of output.
_WRITERS = {
    "figure": "saving:save_figure",
    "animation": "saving:save_animation",
    "svg": "inline:svg",
}


def render(result: object, form: str, **options: Any) -> Any:
    for kind in type(result).__mro__:
        if view := _VIEWS.get((kind.__name__, form)):
            draw = resolve_name(f"tokenviz.views.{view}")
            if form in _WRITERS:
                draw = partial(resolve_name(f"tokenviz.views.figures.{_WRITERS[form]}"), draw)
            return draw(result, **options)
    if form == "svg":  # a notebook asks every result, and only some have a figure
        return None
    raise LookupError(f"No view draws a {type(result).__name__} in the form {form!r}.")

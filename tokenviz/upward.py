"""The one place where a lower layer reaches a higher one.

Methods such as `Tokenizer.save` and `_repr_html_` are conveniences whose work belongs to higher
layers. Each import here waits until it is needed, so training loads neither pandas nor Plotly.
"""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from tokenviz.analysis.languages import Comparison
    from tokenviz.explain.evidence import Evidence
    from tokenviz.explain.explanation import Explanation
    from tokenviz.explain.findings import Finding
    from tokenviz.explain.prose import Sentence
    from tokenviz.explain.why_not import Verdict
    from tokenviz.tokenizer import Tokenizer
    from tokenviz.tokens import Encoding
    from tokenviz.training.run import Origin, Run


def save_tokenizer(tokenizer: "Tokenizer", path: str | PathLike[str]) -> None:
    from tokenviz.formats.export import save

    save(tokenizer, path)


def explain(
    tokenizer: "Tokenizer", text: str, add_special: bool, match_special: bool
) -> "Explanation":
    from tokenviz.explain.explanation import explain

    return explain(
        tokenizer, text, add_special_tokens=add_special, match_special_tokens=match_special
    )


def why_not(tokenizer: "Tokenizer", parts: Sequence[str | bytes]) -> "Verdict":
    from tokenviz.explain.why_not import why_not

    return why_not(tokenizer, parts)


def word_history(origin: "Origin", evidence: "Evidence") -> list["Sentence"]:
    from tokenviz.analysis.history import word_sentences

    return list(word_sentences(origin, evidence))


def finding_history(origin: "Origin", finding: "Finding") -> list["Sentence"]:
    from tokenviz.analysis.history import finding_sentences

    return list(finding_sentences(origin, finding))


def explanation_html(explanation: "Explanation") -> str:
    from tokenviz.views.why import explanation_html

    return explanation_html(explanation)


def save_explanation(explanation: "Explanation", path: str | PathLike[str]) -> None:
    from tokenviz.text.files import write_atomically
    from tokenviz.views.why import explanation_page

    write_atomically(path, explanation_page(explanation).encode())


def verdict_html(verdict: "Verdict") -> str:
    from tokenviz.views.why import verdict_html

    return verdict_html(verdict)


def run_to_frame(run: "Run") -> "pd.DataFrame":
    from tokenviz.analysis.steps import to_frame

    return to_frame(run)


def save_run(run: "Run", path: str | PathLike[str]) -> None:
    from tokenviz.training.run_file import save_run

    save_run(run, path)


def run_html(run: "Run") -> str:
    from tokenviz.views.replay import replay_fragment

    return replay_fragment(run)


def save_replay(run: "Run", path: str | PathLike[str], sample: str | None) -> None:
    from tokenviz.text.files import write_atomically
    from tokenviz.views.replay import replay_page

    write_atomically(path, replay_page(run, sample).encode())


def encoding_html(encoding: "Encoding") -> str:
    from tokenviz.views.tokens import encoding_html

    return encoding_html(encoding)


def vectors_html(result: object) -> str:
    from tokenviz.views.vectors import notebook_html

    return notebook_html(result)


def comparison_html(comparison: "Comparison") -> str:
    from tokenviz.views.languages import comparison_html

    return comparison_html(comparison)


def show_comparison(comparison: "Comparison | pd.DataFrame") -> None:
    from tokenviz.views.languages import show

    show(comparison)

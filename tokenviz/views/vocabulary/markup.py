"""Small parts that the vocabulary's views share."""

from tokenviz.analysis.vocabulary.size import Measure
from tokenviz.core.prose import percent
from tokenviz.views.glossary import term


def small_title(text: str) -> dict[str, object]:
    """For a chart that stands beside the main one."""
    return {"text": text, "font": {"size": 14}, "x": 0, "xref": "container"}


def short(number: float) -> str:
    """Three significant figures.

    >>> short(38_597_376)
    '38.6M'
    """
    rounded = float(f"{number:.3g}")
    for scale, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if rounded >= scale:
            return f"{rounded / scale:g}{suffix}"
    return f"{rounded:g}"


def lost_html(measure: Measure) -> str:
    """A sentence if any text is lost, and otherwise nothing."""
    if not measure.lost:
        return ""
    share = percent(measure.lost_share, rough=True).capitalize()
    return (
        f'<span class="tv-bad">{share} of the text is lost.</span> '
        f"Here, {term('lost text')} is counted as one token per byte."
    )

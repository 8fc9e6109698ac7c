"""What came of a fork, as HTML."""

from tokenviz.core.prose import joined
from tokenviz.training.outcome import Outcome
from tokenviz.views import assets
from tokenviz.views.sentences import headline_html


def notebook_html(outcome: Outcome) -> str:
    return assets.fragment(headline_html(joined(*outcome.halves())))

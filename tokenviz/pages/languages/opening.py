"""The counts behind the chart that a new user sees, for `app/launch/head_start.py`."""

from tokenviz.analysis.languages.counts import counts
from tokenviz.core.collector import collector_paused
from tokenviz.pages.languages import declaration
from tokenviz.pages.languages.state import resolve
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.early_counts import EarlyCounts
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.state import Given
from tokenviz.pretrained import CATALOGUE


@collector_paused()
def count_opening_chart() -> EarlyCounts:
    host = Host()
    state = resolve(Given({}), host)
    if not set(state.selection.tokenizers) <= CATALOGUE.keys():
        return {}  # with no real tokenizers, the time is spent on training and not on counting
    picked, _ = tokenizers.pick_all(state.selection, host)
    texts = declaration.texts(state, picked)
    return {
        (one.digest, digest): vars(counts(one.tokenizer, texts, language))
        for one in picked
        for language, digest in texts.digests.items()
    }

"""For a tokenizer that was continued here: how each language's token count changed."""

from collections.abc import Iterator, Mapping
from functools import partial

from tokenviz.analysis.languages import LanguageComparison
from tokenviz.analysis.languages.counts import counts
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.prose import listed
from tokenviz.pages.shared.blocks import Note
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.tokenizers import Picked
from tokenviz.training.gain import describe_change


def changes(comparison: LanguageComparison, by_title: Mapping[str, Picked]) -> Iterator[Note]:
    for title, one in by_title.items():
        if not one.trained or one.trained.run.start.replayed:
            continue
        if start := one.trained.run.start.tokenizer:
            # The counts are cached by tokenizer, so the same object must be used each time.
            before = cached(("start of", one.trained.digest), partial(Tokenizer.of, start))
            yield Note(_sentence(comparison, title, before))


def _sentence(comparison: LanguageComparison, title: str, start: Tokenizer) -> str:
    changed, same = [], []
    for language, measure in comparison.by_tokenizer[title].items():
        before, after = counts(start, comparison.texts, language).tokens, measure.tokens
        if before == after:
            same.append(measure.language_name)
        else:
            change = f"from {before:,} to {after:,} tokens ({describe_change(before, after)})"
            changed.append((after / max(before, 1), f"{measure.language_name} {change}"))
    if not changed:
        return f"Continuing {start.name} changed the token count of none of these languages."
    same.sort(key=lambda name: name != comparison.reference_name)
    text = f"Continuing {start.name} took {listed([said for _, said in sorted(changed)], most=6)}."
    return f"{text} There is no change for {listed(same, most=3)}." if same else text

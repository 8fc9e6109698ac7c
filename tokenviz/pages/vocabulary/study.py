"""Get the size curve for a corpus: find unseen text, train again if needed, and measure."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from tokenviz.analysis.vocabulary.size import (
    SizeCurve,
    size_curve,
)
from tokenviz.api.run import Run
from tokenviz.corpora.held_out import MOST_MEASURED, hold_out_documents
from tokenviz.pages.shared import recipe, sources, tasks
from tokenviz.pages.shared.cache import cached, digest_of
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import STORY, Trained
from tokenviz.pages.shared.sources import CorpusSource
from tokenviz.pages.vocabulary.state import EXAMPLE
from tokenviz.training.continued.start import OPTIONS as CONTINUED_OPTIONS
from tokenviz.training.events import StopReason

T = TypeVar("T")

MOST_MERGES = 32_000

# These are numbers of characters.
QUICK = 60_000  # this much text is processed sooner than a worker process starts
_SOON = 1_000_000
_LONGEST_WORD = 200
_LEAST_HELD_OUT = 40


class Unseen(NamedTuple):
    """The text to measure on, and a corpus that doesn't contain it."""

    source: CorpusSource | None  # None for an uploaded run
    text: str
    origin: str  # a sentence on where the text came from


@dataclass(frozen=True)
class Study:
    curve: SizeCurve
    text: str
    origin: str
    own_size: int  # the vocabulary size that the training was set to


def can_train_on(trained: Trained) -> bool:
    """Merging can continue past the chosen size. Pruning has already been through larger sizes."""
    return trained.source is not None and trained.run.algorithm.merges_pairs


def trains_on_by_default(trained: Trained) -> bool:
    """Not for a large corpus, nor for text with no word boundaries, whose tokens would be huge."""
    if trained.source is None or trained.source.size > _SOON:
        return False
    run = trained.run
    longest = cached(("longest", trained.digest), lambda: max(map(len, run.words_at(run.steps))))
    return longest <= _LONGEST_WORD


def held_out(trained: Trained, host: Host) -> Unseen | None:
    """Unseen text from the corpus itself, or None if the corpus has none to spare."""
    source = trained.source
    if source and source.held_out:
        text = cached(("held-out", source.digest), source.held_out)
        return Unseen(
            source, text, f"Measured on {len(text):,} characters that training never saw."
        )
    if source is None or not isinstance(source.corpus, str | tuple):
        return None
    job = "size-split", source.digest, source.size, "Setting text aside"
    documents = [source.corpus] if isinstance(source.corpus, str) else source.corpus
    rest, text = computed(host, *job, hold_out_documents, documents)
    if len(text) < _LEAST_HELD_OUT:
        return None
    origin = (
        f"Your tokenizer saw all of your text, so {len(text):,} characters were held out to "
        "measure on, and this curve comes from a second training on the rest."
    )
    digest = digest_of(source.digest, "without its held-out part")
    return Unseen(
        replace(source, digest=digest, corpus=rest, size=sum(map(len, rest))), text, origin
    )


def typed(trained: Trained, text: str) -> Unseen:
    """The user's own unseen text. Until they give one, an example that suits the corpus."""
    text = _example_text(trained) if text == EXAMPLE else text
    origin = "Measured on the text in the box."
    if text.strip() and text.strip()[:200] in trained.run.excerpt:
        origin = "Training saw the text in the box, so this curve looks better than it should."
    return Unseen(trained.source, text, origin)


def study(trained: Trained, unseen: Unseen, train_on: bool, host: Host) -> Study:
    source, text, origin = unseen
    used, own_size = trained, trained.run.vocab_sizes[-1]
    if source and (train_on or source is not trained.source):
        options = dict(vars(trained.run.options))
        algorithm = options.pop("algorithm")
        if trained.start_from:
            options = {name: options[name] for name in CONTINUED_OPTIONS}
        if train_on:
            options |= {"vocab_size": None, "merges": max(MOST_MERGES, trained.run.steps)}
        used = recipe.train_source(
            host, "size-run", source, algorithm, options, start_from=trained.start_from
        )
        if trained.run.choices:
            origin += " This curve's training follows the usual rule, without your choices."
        if train_on and used.run.vocab_sizes[-1] > own_size:
            origin += f" Training continued past {own_size:,} entries, until {_ending(used.run)}."
    else:
        host.forget("size-run")
    if len(text) > MOST_MEASURED:
        text = text[:MOST_MEASURED]
        origin += f" Only the first {MOST_MEASURED:,} characters of the unseen text are used."
    effort = len(text) + (source.size if source else sum(map(len, used.run.words)))
    job = "size-curve", digest_of(used.digest, text), effort, "Measuring"
    curve = computed(host, *job, size_curve, used.run, text, source.corpus if source else None)
    return Study(curve, text, origin, own_size)


def computed(
    host: Host,
    slot: str,
    digest: str,
    effort: int,
    doing: str,
    function: Callable[..., T],
    *arguments: Any,
) -> T:
    """`function(*arguments)`, in the background if it must process many (`effort`) characters."""
    result: T = host.work(
        slot, f"{slot}:{digest}", doing, tasks.call, function, *arguments, quick=effort <= QUICK
    )
    return result


def _example_text(trained: Trained) -> str:
    run, source = trained.run, trained.source
    if text := "\n".join(language.held_out for language in run.languages).strip():
        return text
    if source and source.sample:  # a worked example knows too few letters for any other text
        new = [word for word in source.sample.split() if word not in run.words]
        return " ".join(new) or source.sample[::-1]
    story = sources.from_example(STORY)
    assert story.held_out
    return cached(("held-out", story.digest), story.held_out)


def _ending(run: Run) -> str:
    if run.stop_reason is StopReason.FULL:
        return f"it had {run.vocab_sizes[-1]:,}"
    return "there were no more pairs to merge"

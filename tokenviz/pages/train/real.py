"""Replay a real tokenizer's own merges on the corpus. The user's own training stays as it is."""

from collections.abc import Generator
from dataclasses import replace

from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core import limits
from tokenviz.core.errors import TokenvizError
from tokenviz.models.merge_order import ordered_model
from tokenviz.pages.shared.cache import digest_of
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.named import load_named
from tokenviz.pages.shared.recipe import Recipe, Trained, source_of
from tokenviz.training.corpus import Corpus
from tokenviz.training.real_ids import learned_merges
from tokenviz.views.replay import replay_data


def replayed(name: str, recipe: Recipe, host: Host, slot: str) -> Trained:
    """The merges of the tokenizer with this name, on the recipe's corpus."""
    try:
        source, tokenizer = source_of(recipe, host), load_named(name, host)
        ordered_model(tokenizer)  # refuses a kind of tokenizer that has no merges
    except TokenvizError:
        host.forget(slot)
        raise
    commit = host.versions[name].commit if name in host.versions else ""
    digest = digest_of("replay", source.digest, name, commit)
    copy = replace(tokenizer)  # whose caches nobody is changing
    job = slot, digest, f"Replaying {tokenizer.name}"
    run, frames = host.work(*job, _replay, copy, source.corpus, source.sample, quick=False)
    return Trained(digest, run, source, frames)


def _replay(
    tokenizer: Tokenizer, corpus: Corpus, sample: str | None
) -> Generator[float, None, tuple[Run, bytes]]:
    """If the vocabulary is over the limit, the replay stops early, and its first step says so."""
    yield 0.0
    merges = len(learned_merges(ordered_model(tokenizer)))
    too_many = max(tokenizer.vocab_size - limits.REPLAYED_VOCABULARY.most, 0)
    run = tokenizer.replay(corpus, max(merges - too_many, 0))
    yield 0.3
    return run, replay_data(replace(run), sample)  # on a copy, so that its caches aren't sent

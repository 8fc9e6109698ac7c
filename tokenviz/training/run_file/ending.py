"""Check that a run's steps go on until the reason that it gives for stopping is true."""

from collections.abc import Iterable, Mapping

from tokenviz.core.tokens import Kind
from tokenviz.training.bpe.pairs import SHIFT
from tokenviz.training.continued.trainer import merge_rule
from tokenviz.training.events import (
    Finalize,
    Merge,
    Reestimate,
    RemovalReason,
    StopReason,
    UnigramEvent,
)
from tokenviz.training.follow import first_pairs
from tokenviz.training.trace import Trace
from tokenviz.training.unigram.rounds import EM_PASSES


def is_complete(run: Trace) -> bool:
    return _merging_is_complete(run) if run.algorithm.merges_pairs else _pruning_is_complete(run)


def _merging_is_complete(run: Trace) -> bool:
    options = run.options
    merges = [event for event in run.events if isinstance(event, Merge)]
    if run.stop_reason is StopReason.FULL:
        return run.vocab_sizes[-1] == options.vocab_size or len(merges) == options.merges
    if options.superbpe_after is not None and run.transition is None:
        return False
    words = run.words_at(run.steps)
    start, is_exhausted = run.start.tokenizer, run.stop_reason is StopReason.NO_PAIRS
    if is_exhausted and start is None:  # every word has become a single token
        return run.corpus_tokens[-1] <= sum(words.values())
    may_merge = merge_rule(start, run.pieces) if start else lambda _: True

    def highest_count(words: Mapping[str, int]) -> int:
        index = first_pairs(run, words)
        for merge in merges:
            index.merge(merge.winner.left << SHIFT | merge.winner.right, merge.token)
        return max((count for pair, count in index.counts.items() if may_merge(pair)), default=0)

    if options.parity:  # each language counts its own pairs
        counts = [highest_count(language.words) * language.weight for language in run.languages]
    else:
        counts = [highest_count(words)]
    return max(counts, default=0) < (1 if is_exhausted else options.min_frequency)


def _pruning_is_complete(run: Trace) -> bool:
    wanted = run.options.vocab_size or 0
    if run.vocab_sizes[-1] > wanted:
        return False
    if run.options.prune == "exact":
        return True
    last_kinds = [type(event) for event in run.events[-EM_PASSES:]]
    ends_with_em = last_kinds == [Reestimate] * EM_PASSES
    if run.stop_reason is StopReason.FULL:
        return run.vocab_sizes[-1] == wanted and (ends_with_em or Finalize in last_kinds)
    # With too few seeds, training removes either all the beaten pieces or all the unused ones.
    steps = [event for event in run.events if isinstance(event, UnigramEvent)]
    reasons = {reason for event in steps for reason in event.removed.reasons}
    if (choice := run.choice_at(run.steps)) and choice.instead_of:  # a beaten piece may have stayed
        return True
    if reasons <= {RemovalReason.BEATEN} and len(steps) in (EM_PASSES, EM_PASSES + 1):
        own_texts = (data.decode() for data in run.model.ids_of_kind(Kind.PLAIN))
        return _every_piece_is_used(run, own_texts)
    return ends_with_em and _every_piece_is_used(run, run.words)


def _every_piece_is_used(run: Trace, words: Iterable[str]) -> bool:
    used = set().union(*run.model.encode_all(words).values())
    learned = run.model.ids_of_kind(Kind.PLAIN)
    return all(i in used or len(data.decode()) == 1 for data, i in learned.items())

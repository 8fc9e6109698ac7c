"""Check a trainer that takes word counts and merges characters, as Sennrich's paper does."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from tokenviz.analysis.homework import check_merges
from tokenviz.analysis.homework.ties import TIE_RULES
from tokenviz.api.train import train
from tokenviz.core.errors import InputError
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.lessons.materials import story
from tokenviz.lessons.outcome import Outcome, described
from tokenviz.lessons.trainer.calling import merges_from
from tokenviz.textbook.bpe import Pair, count_pairs, merge
from tokenviz.training.events import Merge
from tokenviz.training.options import TieBreak

_MERGES = 40  # more than the small corpora have, so that a trainer must know when to stop
_MOST_WORDS_SHOWN = 8


def check_on_word_counts(trainer: Callable[..., Any], tie_break: TieBreak) -> Outcome:
    """`trainer(word_counts, merges)` should return its merges in order, as pairs of strings."""
    corpora, steps = _corpora(), 0
    for name, counts in corpora.items():
        ours = _our_merges(counts, tie_break)
        call = ("The call", f"{getattr(trainer, '__name__', 'trainer')}({name}, {_MERGES})")
        try:
            given = merges_from(trainer, dict(counts), _MERGES)
            given = list(given) if isinstance(given, Iterable) else given
        except Exception as error:  # whatever the student's code raises is their result
            hint = f"This corpus runs out of pairs after {len(ours)} merges. Does yours stop there?"
            facts = (call, ("Your trainer raised", described(error)))
            return Outcome(
                "failed", "Your trainer raised an error.", facts, hint * (len(ours) < _MERGES)
            )
        if not isinstance(given, list) or not all(map(_is_pair, given)):
            facts = (call, ("Your trainer returned", f"{given!r:.160}"))
            return Outcome("failed", f"Return a list of pairs, such as {ours[:2]}.", facts)
        for done, (theirs, right) in enumerate(zip_longest(map(tuple, given), ours)):
            if theirs != right:
                outcome = _first_difference(call, counts, ours[:done], theirs, right, tie_break)
                return replace(
                    outcome, hint=_merge_step_bug(counts, given, tie_break) or outcome.hint
                )
        steps += len(ours)
    return Outcome("passed", f"All {steps} merges agree with ours, on {len(corpora)} corpora.")


def _corpora() -> dict[str, dict[str, int]]:
    """The simplest come first: counts, ties, pairs that overlap, and then a real text."""
    worked = (EXAMPLES[key].load() for key in ("hug", "low"))
    small = [*(c for c in worked if isinstance(c, dict)), {"aaabdaaabac": 1}, {"aaaa": 2, "ab": 5}]
    return {repr(c): c for c in small} | {"<the story's words>": Counter(story().split())}


def _our_merges(counts: Mapping[str, int], tie_break: TieBreak) -> list[Pair]:
    run = train(
        counts, merges=_MERGES, base="chars", pre_tokenizer="whitespace", tie_break=tie_break
    )
    text = [piece.data.decode() for piece in run.pieces]
    return [(text[e.winner.left], text[e.winner.right]) for e in run.events if isinstance(e, Merge)]


def _merge_step_bug(counts: Mapping[str, int], given: object, tie_break: TieBreak) -> str:
    """The mistake in applying a merge that reproduces these merges, if there is one."""
    with suppress(InputError):  # the list is empty, or one of its tokens is
        result = check_merges(
            counts, given, "minbpe", base="chars", pre_tokenizer="whitespace", tie_break=tie_break
        )
        if result.cause == "merge_step":
            return " ".join([result.finding, *result.details])
    return ""


def _is_pair(value: object) -> bool:
    halves = value if isinstance(value, tuple | list) else ()
    return len(halves) == 2 and all(isinstance(half, str) for half in halves)


def _first_difference(
    call: tuple[str, str],
    counts: Mapping[str, int],
    agreed: Sequence[Pair],
    theirs: Pair | None,
    ours: Pair | None,
    tie_break: TieBreak,
) -> Outcome:
    words = {tuple(word): count for word, count in counts.items()}
    for pair in agreed:
        words = {merge(word, pair): count for word, count in words.items()}
    pairs = count_pairs(words)

    def choice(pair: Pair | None) -> str:
        return f"{' + '.join(pair)}   (count {pairs[pair]})" if pair else "nothing: it stopped"

    if theirs is None:
        hint = "Pairs are left, and more merges were asked for. A pair seen once still counts."
    elif ours is None:
        hint = "Stop at the number of merges asked for, or sooner if no pair is left."
    elif not pairs[theirs]:
        hint = "Your pair isn't in the corpus now. Apply each merge everywhere, left to right."
    elif pairs[theirs] == pairs[ours]:
        hint = (
            f"It is a tie, so both are valid BPE. Here the winner is {TIE_RULES[tie_break].winner}."
        )
    else:
        hint = "Ours is more frequent. Count every position, and multiply by the word's count."
    involved = [w for w in words if {theirs, ours} & count_pairs({w: 1}).keys()]
    shown = involved if len(words) > _MOST_WORDS_SHOWN else list(words)
    state = "   ".join(f"{'|'.join(w)} ×{words[w]}" for w in shown[:_MOST_WORDS_SHOWN])
    facts = (
        call,
        ("The words at that step", state + " …" * (len(words) > _MOST_WORDS_SHOWN)),
        ("Yours merged", choice(theirs)),
        ("Ours merged", choice(ours)),
    )
    return Outcome(
        "failed", f"Your merges first differ from ours at step {len(agreed) + 1}.", facts, hint
    )

"""Find the cause of a difference by training again with each mistake.

A method reproduces the student's merges only if it makes the same choice at every step. So each
trial follows the student's merges, and ends at the first one that the method would not choose.
"""

from collections.abc import Generator, Mapping, Sequence
from typing import NamedTuple

from tokenviz.analysis.homework.conventions import PRESETS, Method, method_of
from tokenviz.analysis.homework.corpus import AssignedCorpus
from tokenviz.analysis.homework.mistakes import (
    CROSSES_WORDS,
    Mistake,
    differences,
    swap_mistake,
    tie_mistake,
    variants,
)
from tokenviz.analysis.homework.reference import Reference
from tokenviz.analysis.homework.segmentation import Pair
from tokenviz.analysis.homework.sieve import Sieve
from tokenviz.analysis.homework.tallies import start
from tokenviz.analysis.homework.ties import TIE_RULES

# A mistake that doesn't reproduce the merges exactly needs this many steps in its favour.
_CONVINCING_STEPS = 10


class Experiment(NamedTuple):
    """Training with these mistakes together gave the student's first `reproduced` merges."""

    mistakes: tuple[Mistake, ...]
    reproduced: int  # 0 if the list itself shows the mistake, with no training
    is_exact: bool = True  # false if the student's own choices had to settle the ties


class Diagnosis(NamedTuple):
    explanations: tuple[Experiment, ...] = ()  # the simplest that reproduce every merge
    valid_as: tuple[str, ...] = ()  # the other presets that give exactly these merges
    closest: Experiment | None = None  # if nothing reproduces every merge
    is_always_most_frequent: bool = False  # by the convention's own counts


class _Trial(NamedTuple):
    by_rule: dict[str, int]  # how many merges the method reproduces with each tie rule
    with_any_rule: int  # and with whichever tied pair the student chose
    untied: int  # how many of those steps had no tie
    rival: Pair | None  # a most frequent pair at the step where the trial ended


class _Laboratory:
    """Runs trials. Many mistakes change nothing in a given corpus, and those share one trial."""

    def __init__(self, corpus: AssignedCorpus, merges: Sequence[Pair]) -> None:
        self._corpus, self._merges = corpus, merges
        self._trials: list[tuple[object, dict[str, int], _Trial]] = []

    def trial(self, method: Method, *, any_tie_rule: bool) -> _Trial:
        """Without `any_tie_rule`, the trial ends as soon as the method's own tie rule fails."""
        words = self._corpus.words(method)
        symbols = method.base, method.end_of_word
        rest = *symbols, method.min_frequency, method.tally, method.merging
        for known_rest, known_words, known in self._trials:
            if known_rest == rest and known_words == words and list(known_words) == list(words):
                return known
        trial = self._follow(words, method, any_tie_rule)
        if any_tie_rule:
            self._trials.append((rest, words, trial))
        return trial

    def _follow(self, words: Mapping[str, int], method: Method, any_tie_rule: bool) -> _Trial:
        tally = start(words, method)
        by_rule = dict.fromkeys(TIE_RULES, 0)
        done = untied = 0
        total = len(self._merges)
        enough = _before_runaway(self._merges) if method.merging == "keeps_second" else total
        for pair in self._merges[:enough]:
            count, tied = tally.most_frequent()
            if pair not in tied or count < method.min_frequency:
                return _Trial(by_rule, done, untied, min(tied, default=None))
            for rule, reproduced in by_rule.items():
                if reproduced == done and TIE_RULES[rule].choose(tied, tally, method) == pair:
                    by_rule[rule] += 1
            if not any_tie_rule and by_rule[method.tie_break] == done:
                return _Trial(by_rule, done, untied, None)
            untied += len(tied) == 1
            tally.merge(pair)
            done += 1
        by_rule = {rule: total if steps == done else steps for rule, steps in by_rule.items()}
        return _Trial(by_rule, total, untied, None)


def diagnose(
    corpus: AssignedCorpus, reference: Reference, merges: Sequence[Pair], step: int
) -> Generator[float, None, Diagnosis]:
    """Run the experiments, yielding the share that is done. `step` is the first that differs."""
    method, laboratory, total = reference.method, _Laboratory(corpus, merges), len(merges)
    own = laboratory.trial(method, any_tie_rule=True)
    is_most_frequent = own.with_any_rule == total
    experiments = _experiments((), own, method, total)
    if is_most_frequent:
        sieve = Sieve(corpus, method, merges, step - 1, reference.merge_at(step))
    else:
        sieve = Sieve(corpus, method, merges, own.with_any_rule, own.rival)

    def has_one_mistake(experiment: Experiment) -> bool:
        return experiment.reproduced == total and len(experiment.mistakes) == 1

    mistaken = list(variants(method, corpus.documents))
    for done, (mistake, changed) in enumerate(mistaken):
        yield done / len(mistaken)
        # Once one mistake explains everything, no mistake is tried with another tie rule.
        any_tie_rule = not any(map(has_one_mistake, experiments))
        if sieve.allows(changed, any_tie_rule):
            trial = laboratory.trial(changed, any_tie_rule=any_tie_rule)
            experiments += [] if trial is own else _experiments((mistake,), trial, method, total)
    valid_as = []
    for name in PRESETS:
        preset = method_of(name, {})
        if not sieve.allows(preset, any_tie_rule=False):
            continue
        trial = laboratory.trial(preset, any_tie_rule=False)
        if trial.by_rule[preset.tie_break] == total:
            valid_as.append(name)
            if mistakes := tuple(differences(preset, method, corpus.documents)):
                experiments += _experiments(mistakes, trial, method, total)
    explanations = _simplest([one for one in experiments if one.reproduced == total])
    if not any(has_one_mistake(one) and one.is_exact for one in explanations):
        if other_step := _swapped_with(step, merges, reference):
            explanations = (Experiment((swap_mistake(step, other_step, is_most_frequent),), 0),)
        elif not explanations and sieve.shows_unsplit_text:
            explanations = (Experiment((CROSSES_WORDS,), 0),)
    closest = max(experiments, key=lambda one: (one.reproduced, -len(one.mistakes)))
    is_close = not explanations and closest.reproduced >= step + _CONVINCING_STEPS
    return Diagnosis(explanations, tuple(valid_as), closest if is_close else None, is_most_frequent)


def _swapped_with(step: int, merges: Sequence[Pair], reference: Reference) -> int | None:
    """The later step whose merge can change places with this step's to make the list right."""
    mended, expected = list(merges), reference.merge_at(step)
    if expected is None or expected not in mended[step:]:
        return None
    other = mended.index(expected, step)
    mended[step - 1], mended[other] = expected, mended[step - 1]
    return other + 1 if reference.agreement(mended) == len(mended) else None


def _before_runaway(merges: Sequence[Pair]) -> int:
    """How many merges to follow, in a list that may end by growing one token again and again.

    When the merge keeps the second token, t + h is followed by th + h, thh + h and so on. Those
    steps all have the same counts, so a few of them stand for the rest.
    """
    begins = len(merges) - 1
    while begins and merges[begins] == (b"".join(merges[begins - 1]), merges[begins - 1][1]):
        begins -= 1
    return min(begins + _CONVINCING_STEPS, len(merges))


def _experiments(
    mistakes: tuple[Mistake, ...], trial: _Trial, method: Method, total: int
) -> list[Experiment]:
    """These mistakes with the tie rule that fits best, or with several rules if they all fit."""
    best = max(trial.by_rule.values())
    if best < total == trial.with_any_rule and (not mistakes or trial.untied >= _CONVINCING_STEPS):
        return [Experiment((*mistakes, tie_mistake(None, method.tie_break)), total, False)]
    if trial.by_rule[method.tie_break] == best:
        return [Experiment(mistakes, best)]
    rules = [rule for rule, reproduced in trial.by_rule.items() if reproduced == best]
    return [Experiment((*mistakes, tie_mistake(rule, method.tie_break)), best) for rule in rules]


def _simplest(experiments: list[Experiment]) -> tuple[Experiment, ...]:
    """Those with the fewest mistakes. An exact one is preferred to one that isn't."""

    def complexity(experiment: Experiment) -> tuple[int, bool]:
        return len(experiment.mistakes), not experiment.is_exact

    least = min(map(complexity, experiments), default=None)
    by_wording = {
        tuple(mistake.description for mistake in one.mistakes): one
        for one in experiments
        if complexity(one) == least
    }
    return tuple(by_wording.values())

"""Check a trainer that takes a text or a file, as those of minbpe and CS336 do."""

from collections.abc import Mapping
from typing import Any

from tokenviz.analysis.homework import PRESETS, Assignment, MergeCheck
from tokenviz.analysis.homework.conventions import END_OF_TEXT, method_of
from tokenviz.core.errors import InputError
from tokenviz.core.work import finish
from tokenviz.lessons.materials import sequel, story
from tokenviz.lessons.outcome import Outcome, described
from tokenviz.lessons.trainer.calling import Caller

_MERGES = 60
_AWKWARD = "Hmmmmm..... 1000000 naïve cafés, 海と灯台, маяк и море!!!\n\n"


def _corpora(special_tokens: tuple[str, ...]) -> dict[str, str]:
    """Each corpus can show a mistake that the ones before it would hide."""
    separator = "".join(special_tokens) or "\n"
    return {
        "<the story>": story()[:3000],
        "<a text with repeated and non-ASCII characters>": _AWKWARD * 5 + sequel()[:1000],
        "<many short documents>": separator.join(sequel()[:2000].split(". ")),
    }


def check_on_text(caller: Caller, like: str | None, options: Mapping[str, Any]) -> Outcome:
    """With no `like`, the trainer is held to whichever convention it follows the longest."""
    usual = "cs336" if caller.takes == "path" else "minbpe"
    conventions = [like or usual]
    if not like and caller.takes != "path":
        conventions = list(dict.fromkeys([usual, *PRESETS]))
    special_tokens = method_of(conventions[0], options).special_tokens
    if caller.takes_special_tokens and not like and options.get("special_tokens") is None:
        special_tokens = (END_OF_TEXT,)
    if caller.takes_special_tokens:
        options = {**options, "special_tokens": special_tokens}
    corpora = _corpora(special_tokens)
    for name, text in corpora.items():
        arguments = caller.arguments(_MERGES, special_tokens)
        function = getattr(caller.trainer, "__name__", "trainer")
        call = ("The call", f"{function}({', '.join([name, *map(repr, arguments)])})")
        try:
            given = caller.call(text, arguments)
        except Exception as error:  # whatever the student's code raises is their result
            facts = (call, ("Your trainer raised", described(error)))
            return Outcome("failed", "Your trainer raised an error.", facts)
        if given is None or isinstance(given, str):
            facts = (call, ("Your trainer returned", f"{given!r:.160}"))
            return Outcome("failed", "Return the merges, as a list or a dictionary.", facts)
        corpus = text if caller.takes != "counts" else text.split()
        assignments = {preset: _assignment(corpus, preset, options) for preset in conventions}
        try:
            results = [assignment.compare(given) for assignment in assignments.values()]
        except InputError as error:
            return Outcome(
                "failed", str(error), (call, ("Your trainer returned", f"{given!r:.160}"))
            )
        if not any(results):
            closest = max(results, key=lambda result: result.step or 0)
            return _failure(call, finish(assignments[closest.like].diagnosing(closest)))
        if (made := results[0].checked) != _MERGES:
            hint = "The vocabulary size counts the 256 bytes, any special tokens, and the merges."
            message = f"Your merges are correct, but there are {made} instead of {_MERGES}."
            return Outcome("failed", message, (call,), hint * caller.takes_vocab_size)
        conventions = [result.like for result in results if result.ok]
    merges, title = _MERGES * len(corpora), PRESETS[conventions[0]].title
    return Outcome("passed", f"All {merges} merges match {title}, on {len(corpora)} corpora.")


def _assignment(corpus: str | list[str], like: str, options: Mapping[str, Any]) -> Assignment:
    """An option that only repeats the preset's own value is not reported as a change."""
    own = tuple(PRESETS[like].options.get("special_tokens", ()))
    changes = {k: v for k, v in options.items() if (k, v) != ("special_tokens", own)}
    return Assignment(corpus, like, **changes)


def _failure(call: tuple[str, str], result: MergeCheck) -> Outcome:
    sides = {"Yours merged": result.yours, "Expected": result.expected}
    facts = [
        (title, f"{side.name}   (count {side.count:,})") for title, side in sides.items() if side
    ]
    sentences = [result.finding, *result.details, result.correction, result.validity, *result.notes]
    hint = " ".join(filter(None, sentences))
    return Outcome("failed", result.headline, (call, *facts), hint)

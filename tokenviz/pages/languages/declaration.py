"""Choose translations of the Universal Declaration of Human Rights to measure."""

from collections.abc import Iterator, Sequence
from functools import cache

from tokenviz.analysis.languages import choose_texts
from tokenviz.analysis.languages.texts import Texts, mix_languages
from tokenviz.core.errors import InputError, UnavailableError
from tokenviz.core.prose import listed
from tokenviz.corpora import udhr
from tokenviz.pages.languages.state import MOST_LANGUAGES, LanguagesState
from tokenviz.pages.shared.blocks import Block, Change, Menu, Note, Problem
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button, Choices
from tokenviz.pages.shared.tokenizers import Picked


def texts(state: LanguagesState, picked: Sequence[Picked]) -> tuple[Texts | None, list[Block]]:
    """The reference and the chosen languages that can be loaded, and why any other is missing."""
    reference, chosen = _reference(state), _chosen(state, picked)
    missing: dict[str, UnavailableError] = {}
    for key in (reference, *chosen):
        try:
            udhr.articles(key)
        except UnavailableError as error:
            missing[key] = error
    notices: list[Block] = list(_problems(state))
    if missing:
        names, reason = listed(map(name_of, missing)), next(iter(missing.values()))
        retry = Button("retry-translations", "Try again", Change())
        notices += [Problem(f"{names} can't be loaded. {reason}"), retry]
    if reference in missing:
        return None, notices
    keys = tuple(key for key in chosen if key not in missing) or (reference,)
    found = cached(("declaration", keys, reference), lambda: choose_texts(None, keys, reference))
    return found, notices


def references(state: LanguagesState, picked: Sequence[Picked]) -> tuple[str, dict[str, str]]:
    """The reference and its alternatives, for when its own translation can't be loaded."""
    reference = _reference(state)
    return reference, {key: name_of(key) for key in (reference, *_chosen(state, picked))}


def _reference(state: LanguagesState) -> str:
    return state.reference if state.reference in _labels() else "eng"


def _problems(state: LanguagesState) -> Iterator[Problem]:
    """A link may name translations that don't exist."""
    for key in dict.fromkeys((*(state.languages or ()), state.reference)):
        try:
            udhr.translation(key)
        except InputError as error:
            outcome = "The reference is English." if key == state.reference else "It is left out."
            yield Problem(f"{error} {outcome}")


def name_of(key: str) -> str:
    return udhr.translation(key).name if key in _labels() else key


def menu(state: LanguagesState, picked: Sequence[Picked]) -> Menu:
    labels = _labels()
    usual = "the training mix's languages" if _of_mixes(picked) else "the usual languages"
    children: list[Block] = [
        Choices(
            "languages",
            "Translations of the Declaration",
            _chosen(state, picked),
            labels,
            most=MOST_LANGUAGES,
            placeholder="Search by name or script",
            width=680,
        ),
        Note(
            f"Type a name or a script, such as Cyrillic, to search all {len(labels)} translations. "
            "The reference language is always shown."
        ),
    ]
    if state.languages is not None:
        children.append(Button("usual-languages", f"Show {usual}", Change({"languages": None})))
    return Menu("languages-menu", "Languages", children, width=680)


def _chosen(state: LanguagesState, picked: Sequence[Picked]) -> tuple[str, ...]:
    if state.languages is not None:
        return tuple(key for key in state.languages if key in _labels())
    return _of_mixes(picked) or udhr.DEFAULT_LANGUAGES


def _of_mixes(picked: Sequence[Picked]) -> tuple[str, ...]:
    runs = (one.trained.run for one in picked if one.trained)
    return tuple(dict.fromkeys(key for run in runs for key in mix_languages(run)))


@cache
def _labels() -> dict[str, str]:
    return {
        entry.key: " · ".join(dict.fromkeys((entry.name, entry.script)))
        for entry in udhr.translations()
    }

"""The parallel text that languages are compared on, without what a tokenizer was trained on."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError
from tokenviz.core.limits import CORPUS
from tokenviz.core.prose import counted, listed
from tokenviz.corpora import udhr
from tokenviz.corpora.headings import is_english
from tokenviz.files.text import check_text, checked_texts
from tokenviz.training.continued.start import trainable_words
from tokenviz.training.trace import Trace

_TELLING = 30  # characters; a shorter passage could be in any corpus by chance
_MOST_SOUGHT = 200  # of a language's own passages, inside the lines of a run's corpus


@dataclass(frozen=True, eq=False)
class Texts:
    """Passages by language. Passages with the same index are translations of each other."""

    passages: Mapping[str, tuple[str, ...]]
    numbers: tuple[int, ...]  # what each passage is called: article 3, or passage 3
    names: Mapping[str, str]
    is_udhr: bool = False
    notes: tuple[str, ...] = ()
    language_notes: Mapping[str, str] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        return "article" if self.is_udhr else "passage"

    @cached_property
    def digests(self) -> dict[str, bytes]:
        return {
            language: hashlib.sha256(json.dumps(passages).encode()).digest()
            for language, passages in self.passages.items()
        }

    def language(self, wanted: str | None) -> str:
        """The language with this key, name or code. For None: English, or else the first."""
        if wanted in self.passages:
            return str(wanted)
        if wanted is None:
            english = (key for key, name in self.names.items() if is_english(name))
            return next(english, next(iter(self.passages)))
        for language, name in self.names.items():
            if str(wanted).casefold() in (language.casefold(), name.casefold()):
                return language
        # "th" and "tha" both find "Thai".
        key = udhr.key_for(str(wanted))
        same = [own for own in self.passages if key and udhr.key_for(own) == key]
        if len(same) == 1:
            return same[0]
        known = ", ".join(map(repr, list(self.passages)[:12]))
        raise InputError(f"The text has no language {wanted!r:.60}; it has {known}.")


def udhr_texts(languages: Iterable[str] = udhr.DEFAULT_LANGUAGES) -> Texts:
    """These translations, each given by its key ("tha2"), name ("Thai") or code ("th")."""
    entries = [udhr.translation(udhr.key_for(str(one)) or one) for one in languages]
    return Texts(
        {entry.key: udhr.articles(entry.key) for entry in entries},
        udhr.ARTICLE_NUMBERS,
        {entry.key: entry.name for entry in entries},
        is_udhr=True,
        language_notes={entry.key: entry.note for entry in entries if entry.note},
    )


def mix_languages(run: Trace) -> list[str]:
    """The keys of the UDHR translations for the languages of the run's mix, if it had one."""
    keys = (udhr.key_for(language.name) for language in run.languages)
    return [key for key in keys if key]


def own_texts(texts: Mapping[str, str | Sequence[str]], notes: Sequence[str] = ()) -> Texts:
    """The user's own translations, checked. A lone string is one passage."""
    if not isinstance(texts, Mapping) or not texts:
        raise InputError('Give passages by language, such as {"eng": [...], "tha": [...]}.')
    passages = {language: _checked(language, text) for language, text in texts.items()}
    CORPUS.check(sum(len(passage.encode()) for own in passages.values() for passage in own))
    (first, model), *others = passages.items()
    for language, own in others:
        if len(own) != len(model):
            raise InputError(
                f"The passages don't line up: {first!r} has {len(model):,} and {language!r} has "
                f"{len(own):,}."
            )
        for number, (one, other) in enumerate(zip(model, own, strict=True), 1):
            if bool(one.strip()) != bool(other.strip()):
                empty = language if one.strip() else first
                raise InputError(
                    f"Passage {number:,} is empty in {empty!r}, but not in the others."
                )
    numbers = tuple(range(1, len(model) + 1))
    return Texts(passages, numbers, {name: name for name in passages}, notes=tuple(notes))


def _checked(language: str, text: str | Sequence[str]) -> tuple[str, ...]:
    check_text(language, "A language's name")
    passages = tuple(checked_texts(text, f"Each passage in {language!r}"))
    if not any(passage.strip() for passage in passages):
        raise InputError(f"There is no text for {language!r}.")
    return passages


def unseen(texts: Texts, tokenizers: Mapping[str, Tokenizer]) -> Texts:
    """The passages that none of these tokenizers was trained on."""
    everything = set(range(len(texts.numbers)))
    kept, trained = everything, []
    whole = "the Declaration" if texts.is_udhr else "this text"
    for name, tokenizer in tokenizers.items():
        if tokenizer.origin is None:
            continue
        if (fair := _fair_passages(tokenizer, tokenizer.origin.run, texts)) != everything:
            trained.append(name)
            if not (kept := kept & fair):
                raise InputError(
                    f"{name} was trained on {whole}, and no {texts.unit} is left to measure it on "
                    f"fairly. Hold some {texts.unit}s out of training, or use other parallel text."
                )
    if not trained:
        return texts
    note = (
        f"Measured on {counted(len(kept), f'held-out {texts.unit}')} only, because the rest of "
        f"{whole} was used to train {listed(trained)}."
    )
    indexes = sorted(kept)
    passages = {key: tuple(own[at] for at in indexes) for key, own in texts.passages.items()}
    numbers = tuple(texts.numbers[at] for at in indexes)
    return replace(texts, passages=passages, numbers=numbers, notes=(note, *texts.notes))


def _fair_passages(tokenizer: Tokenizer, run: Trace, texts: Texts) -> set[int]:
    """A run keeps the opening of each text that it was trained on, so we look there."""
    suspects = list(texts.passages.values())
    if texts.is_udhr:
        keys = {*mix_languages(run), *udhr.DEFAULT_LANGUAGES, *texts.passages}
        suspects = [udhr.articles(key) for key in keys]
    seen, everything = _quoted(run, suspects), set(range(len(texts.numbers)))
    if not seen:
        return everything
    if texts.is_udhr:
        _, held_out = udhr.split_articles("eng")
        spared = {udhr.articles("eng").index(article) for article in held_out}
        if not seen & spared:
            return spared
    # Nothing was held out for us, so a passage is fair only if it has a word new to the run.
    sources = [passages for passages in suspects if _quoted(run, [passages])]
    known = run.words.keys() | run.words_at(run.steps).keys()
    return {
        at
        for at in everything - seen
        if not any(known.issuperset(_inner_words(tokenizer, own[at])) for own in sources)
    }


def _quoted(run: Trace, languages: Iterable[Sequence[str]]) -> set[int]:
    lines = set(run.excerpt.splitlines())
    return {
        at
        for passages in languages
        for at, passage in enumerate(passages)
        if len(passage) >= _TELLING
        and (passage in lines or (at < _MOST_SOUGHT and passage in run.excerpt))
    }


def _inner_words(tokenizer: Tokenizer, passage: str) -> list[str]:
    """The first and last words may have been cut with whatever stood next to them."""
    words = tokenizer.pipeline.count_words(passage)
    is_continued = tokenizer.origin and tokenizer.origin.run.start.tokenizer
    return list(trainable_words(tokenizer, words) if is_continued else words)[1:-1]

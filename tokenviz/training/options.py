"""The options of a training, with each algorithm's defaults filled in and every value checked."""

from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from numbers import Integral
from typing import Any, Literal, get_args

from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.files.text import check_text, checked_texts
from tokenviz.models.encoder import Encoder
from tokenviz.text import patterns
from tokenviz.text.normalizers import NORMALIZERS
from tokenviz.text.pre_tokenizers import PRE_TOKENIZERS
from tokenviz.training.algorithms import ALGORITHMS, algorithm_named
from tokenviz.training.continued import start as continued
from tokenviz.training.settings import Base, EmRule, Keywords, Options, PruneRule, Score, TieBreak

__all__ = [
    "AlgorithmName", "Base", "EmRule", "Keywords", "Options", "PruneRule", "Score", "TieBreak",
    "resolve",
]  # fmt: skip

AlgorithmName = Literal["bpe", "unigram", "wordpiece"]  # the keys of ALGORITHMS, as a type
DEFAULT_VOCAB_SIZE = 1000

_CHOICES: dict[str, Collection[str]] = {
    "base": get_args(Base),
    "pre_tokenizer": PRE_TOKENIZERS,
    "tie_break": get_args(TieBreak),
    "score": get_args(Score),
    "prune": get_args(PruneRule),
    "em": get_args(EmRule),
}
_LEAST = {"vocab_size": 1, "merges": 0, "min_frequency": 0, "superbpe_after": 0}


def resolve(algorithm: str, keywords: Mapping[str, Any], start: Encoder | None = None) -> Options:
    """Options from what a user gave, or an error that names the first mistake.

    `start` is the tokenizer to continue, if there is one.
    """
    if start is not None:
        return _resolve_continued(algorithm, keywords, start)
    defaults = algorithm_named(algorithm).defaults
    values = {field.name: getattr(defaults, field.name) for field in fields(Options)}
    for name, value in keywords.items():
        _check_choice("An option's name", name, Keywords.__annotations__)
        if value is not None:
            values[name] = _checked(name, value)
    for name in Keywords.__annotations__:
        users = [key for key, record in ALGORITHMS.items() if record.uses(name)]
        if algorithm not in users and values[name] != getattr(defaults, name):
            raise InputError(f"{name} can be changed for {' and '.join(users)}, not {algorithm}.")
    if values["vocab_size"] is None and values["merges"] is None:
        values["vocab_size"] = DEFAULT_VOCAB_SIZE
    options = Options(**values)
    _check_together(options)
    return options


def _resolve_continued(algorithm: str, keywords: Mapping[str, Any], start: Encoder) -> Options:
    if not algorithm_named(algorithm).continues:
        title = algorithm_named(algorithm).title
        raise InputError(f"Only BPE can continue from a starting tokenizer, and this is {title}.")
    for name, value in keywords.items():
        _check_choice("An option's name", name, Keywords.__annotations__)
        is_given = value is not None and value is not False and value not in ((), [])
        if is_given and name not in continued.OPTIONS:
            raise InputError(
                f"{name} can't be set when continuing {start.name}, because continued training "
                "keeps the starting tokenizer's rules and only adds merges."
            )
    given = {name: value for name, value in keywords.items() if name in continued.OPTIONS}
    if given.get("vocab_size") is not None and given.get("merges") is None:
        size = _checked("vocab_size", given["vocab_size"])  # `Task.check_room` checks its limit
        options = replace(resolve(algorithm, given | {"vocab_size": None}), vocab_size=size)
    elif given.get("merges") is None:
        options = resolve(algorithm, given | {"merges": continued.DEFAULT_MERGES})
    else:
        options = resolve(algorithm, given)
    return replace(options, base=continued.model_of(start).base)


def _checked(name: str, value: Any) -> Any:
    if name in _CHOICES:
        _check_choice(name, value, _CHOICES[name])
    elif name in _LEAST:
        least = _LEAST[name]
        if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
            raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
        return int(value)
    elif name == "pattern":
        check_text(value, "The pattern")
        patterns.compiled(value)
    elif name in ("normalize", "special_tokens", "seed_pieces"):
        return _checked_texts(name, value)
    elif name == "end_of_word":
        if not isinstance(value, bool | str) or value not in (True, False, "attached"):
            raise InputError(f'{name} must be True or False, or "attached", not {value!r}.')
    elif not isinstance(value, bool):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return value


def _checked_texts(name: str, value: Any) -> tuple[str, ...]:
    texts = checked_texts(value, f"Each of {name}")
    for text in texts:
        if not text:
            raise InputError(f"{name} can't contain an empty text.")
        if name == "normalize":
            _check_choice(name, text, NORMALIZERS)
    return tuple(dict.fromkeys(texts))


def _check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def _check_together(options: Options) -> None:
    if options.vocab_size is not None and options.merges is not None:
        raise InputError("Give vocab_size or merges, not both, because each determines the other.")
    limits.VOCABULARY.check(options.vocab_size or options.merges or 0)
    if options.byte_fallback and options.base == "bytes":
        raise InputError('byte_fallback needs base="chars"; bytes already cover every text.')
    if options.byte_fallback and options.word_end == "attached":
        raise InputError(
            "An attached end-of-word marker can't be combined with byte fallback, because a "
            "fallback byte can't carry the marker. Use the separate symbol, or start from bytes."
        )
    if options.superbpe_after is not None:
        if options.pattern or options.pre_tokenizer not in ("gpt2", "gpt4", "marks"):
            raise InputError("SuperBPE needs the gpt2, gpt4 or marks pre-tokenizer.")
        if options.parity:
            raise InputError("SuperBPE and parity-aware BPE can't be combined; choose one.")
        if options.end_of_word:
            raise InputError("SuperBPE merges across words, so it can't use an end-of-word symbol.")

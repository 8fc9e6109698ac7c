"""Work out how a student's trainer expects to be called, and call it that way."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MethodType
from typing import Any, Literal

from tokenviz.analysis.homework.student_merges import readings_of
from tokenviz.lessons.materials import story

Takes = Literal["counts", "text", "path"]

_BYTES = 256
_TRIAL_SIZE = 260  # as a vocabulary size this is a few merges, and as a number of merges, many


@dataclass(frozen=True)
class Caller:
    trainer: Callable[..., Any]
    takes: Takes
    takes_vocab_size: bool  # instead of a number of merges
    takes_special_tokens: bool

    def arguments(self, merges: int, special_tokens: Sequence[str]) -> list[object]:
        """The arguments after the corpus that ask for this many merges."""
        special = [list(special_tokens)] if self.takes_special_tokens else []
        reserved = _BYTES + (len(special_tokens) if special else 0)
        return [reserved + merges if self.takes_vocab_size else merges, *special]

    def call(self, text: str, arguments: Sequence[object]) -> object:
        with TemporaryDirectory() as folder:
            path = Path(folder, "corpus.txt")
            path.write_bytes(text.encode())
            corpus = {"counts": dict(Counter(text.split())), "text": text, "path": str(path)}
            return merges_from(self.trainer, corpus[self.takes], *arguments)


def merges_from(trainer: Callable[..., Any], *arguments: object) -> object:
    """Call a fresh copy of the trainer. Its merges are its result, or its object's `merges`."""
    trainer = _fresh(trainer)
    result = trainer(*arguments)
    if isinstance(result, Iterator):
        return list(result)
    if result is None:  # minbpe's `train` is a method that keeps its merges
        return getattr(_owner(trainer), "merges", None)
    return getattr(result, "merges", result)


def _owner(trainer: Callable[..., Any]) -> Any:
    """The object that holds a trainer's state."""
    if isinstance(trainer, partial):
        return _owner(trainer.func)
    return getattr(trainer, "__self__", trainer)


def _fresh(trainer: Callable[..., Any]) -> Callable[..., Any]:
    """A copy that has learned nothing, so that no corpus affects the next, or the user's object."""
    try:
        copied = deepcopy(trainer)  # copying a method copies its object too
    except Exception:  # the object holds something that can't be copied, such as an open file
        if not inspect.ismethod(trainer):
            return trainer
        return MethodType(trainer.__func__, type(trainer.__self__)())
    owner = _owner(copied)
    if isinstance(merges := getattr(owner, "merges", None), dict | list):
        owner.merges = type(merges)()  # the class may share one table between all its objects
        if merges:  # it was trained before, so its other tables are out of date too
            with suppress(TypeError):  # its constructor needs arguments
                new = vars(type(owner)())
                vars(owner).update({k: v for k, v in new.items() if isinstance(v, dict | list)})
    return copied


def recognize(trainer: Callable[..., Any]) -> Caller:
    """The names of the parameters suggest a form, and a trial on a short text confirms it."""
    names: list[str] = []
    with suppress(TypeError, ValueError):
        names = [name.lower() for name in inspect.signature(trainer).parameters]
    first, second, third, *_ = *names, "", "", ""
    likely: Takes = "counts"
    if "path" in first or "file" in first:
        likely = "path"
    elif "text" in first:
        likely = "text"
    is_size = "vocab" in second or "size" in second
    guess = Caller(trainer, likely, is_size or likely != "counts", "special" in third)
    text = story()[:2000]
    forms: list[Takes] = [likely] if likely != "counts" else ["counts", "text", "path"]
    for takes in forms:
        for has_special in dict.fromkeys([guess.takes_special_tokens, bool(third)]):
            caller = replace(guess, takes=takes, takes_special_tokens=has_special)
            with suppress(Exception):  # a trainer may fail in any way on the wrong arguments
                given = caller.call(text, [_TRIAL_SIZE, *([[]] if has_special else [])])
                if isinstance(given, str):  # `read_merges` would take it for a path
                    continue
                made = len(next(readings_of(given, 0)).merges)
                return replace(caller, takes_vocab_size=is_size or made < _TRIAL_SIZE // 10)
    return replace(guess, takes_vocab_size=guess.takes_vocab_size and "merge" not in second)

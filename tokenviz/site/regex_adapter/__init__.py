"""Stands in for the `regex` package, under that name. Its Pyodide build is not on PyPI.

A pattern is rewritten for Python's own `re`, with each Unicode class spelled out from tables that
the real package produced. Whatever can't be rewritten exactly is refused.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from .character_sets import LAST
from .rewrite import translate

IGNORECASE = re.IGNORECASE
Match = re.Match
error = re.error
escape = re.escape

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Pattern:
    """`re` is slow with very large sets, so the sets are cut to what the text can hold.

    A `timeout` is accepted and ignored: on the site, Cancel stops a pattern that never ends.
    """

    def __init__(self, pattern: str, flags: int = 0, **lists: Iterable[str]) -> None:
        if flags & ~IGNORECASE:
            raise error("the browser version of tokenviz can't run a pattern with these flags")
        self.pattern = pattern
        self._parts = translate(pattern, bool(flags), lists)
        self._versions: dict[int, re.Pattern[str]] = {}
        self._ascii = self._up_to(0x7F)
        self._last: tuple[str, re.Pattern[str]] = "", self._ascii

    def search(self, text: str, *span: int, timeout: float | None = None) -> Match[str] | None:
        return self._suited_to(text).search(text, *span)

    def match(self, text: str, *span: int, timeout: float | None = None) -> Match[str] | None:
        return self._suited_to(text).match(text, *span)

    def fullmatch(self, text: str, *span: int, timeout: float | None = None) -> Match[str] | None:
        return self._suited_to(text).fullmatch(text, *span)

    def finditer(self, text: str, *span: int, timeout: float | None = None) -> Iterator[Match[str]]:
        return self._suited_to(text).finditer(text, *span)

    def findall(self, text: str, *span: int, timeout: float | None = None) -> list[Any]:
        return self._suited_to(text).findall(text, *span)

    def split(self, text: str, maxsplit: int = 0) -> list[Any]:
        return self._suited_to(text).split(text, maxsplit)

    def sub(self, new: str | Callable[[Match[str]], str], text: str, count: int = 0) -> str:
        return self._suited_to(text).sub(new, text, count)

    def _suited_to(self, text: str) -> re.Pattern[str]:
        if text.isascii():
            return self._ascii
        if text is not self._last[0]:  # callers often search one long text many times
            self._last = text, self._up_to(LAST if _ASTRAL.search(text) else 0xFFFF)
        return self._last[1]

    def _up_to(self, highest: int) -> re.Pattern[str]:
        if highest not in self._versions:
            parts = (p if isinstance(p, str) else p.written(highest) for p in self._parts)
            self._versions[highest] = re.compile("".join(parts))
        return self._versions[highest]


def compile(pattern: str, flags: int = 0, **lists: Iterable[str]) -> Pattern:
    return Pattern(pattern, flags, **lists) if lists else _cached(pattern, flags)


_cached = lru_cache(maxsize=256)(Pattern)


def search(pattern: str, text: str) -> Match[str] | None:
    return compile(pattern).search(text)


def match(pattern: str, text: str) -> Match[str] | None:
    return compile(pattern).match(text)


def fullmatch(pattern: str, text: str) -> Match[str] | None:
    return compile(pattern).fullmatch(text)


def finditer(pattern: str, text: str) -> Iterator[Match[str]]:
    return compile(pattern).finditer(text)


def findall(pattern: str, text: str) -> list[Any]:
    return compile(pattern).findall(text)


def split(pattern: str, text: str, maxsplit: int = 0) -> list[Any]:
    return compile(pattern).split(text, maxsplit)


def sub(pattern: str, new: str | Callable[[Match[str]], str], text: str, count: int = 0) -> str:
    return compile(pattern).sub(new, text, count)

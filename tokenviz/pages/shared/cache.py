"""The caches for what pages compute and load. All users share them, and each has a size limit."""

import hashlib
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary, finalize

from tokenviz.core import limits
from tokenviz.pages.shared.memory import size_of

T = TypeVar("T")

_MOST_ENTRIES = 500  # so that measuring them all stays fast
_SECONDS_BETWEEN_CHECKS = 3.0


@dataclass
class _Entry:
    result: Any
    size: int = 0  # bytes, with its key
    is_used: bool = True  # since it was last measured, so it may have grown


class Cache:
    """Over its limit, it removes what was used least recently, but never the newest result.

    A result that is too large for this cache is stored in `larger` instead.
    """

    def __init__(
        self, limit: limits.Limit = limits.CACHED_RESULTS, larger: "Cache | None" = None
    ) -> None:
        self._limit, self._larger = limit, larger
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()  # the oldest comes first
        self._lock = threading.RLock()
        self._computing: WeakValueDictionary[Hashable, threading.RLock] = WeakValueDictionary()
        self._checked = time.monotonic()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result for this key, which must stand for everything that `compute` depends on.

        When several users ask at once, one computes and the others wait. Never change a result.
        """
        with self._lock:
            turn = self._computing.setdefault(key, threading.RLock())
        with turn:
            entry = self._find(key) or self._store(key, _Entry(compute()))
        result: T = entry.result
        return result

    def _find(self, key: Hashable) -> _Entry | None:
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
            self._check_growth()
            if entry:
                entry.is_used = True
                return entry
        return self._larger._find(key) if self._larger else None

    def _store(self, key: Hashable, entry: _Entry) -> _Entry:
        with self._lock:
            self._measure(key, entry)
            if self._larger and entry.size > self._limit.most:
                return self._larger._store(key, entry)
            self._entries[key] = entry
            self._trim()
        return entry

    def _check_growth(self) -> None:
        """A result can grow as it is used: a tokenizer caches the words that it has encoded."""
        if time.monotonic() - self._checked < _SECONDS_BETWEEN_CHECKS:
            return
        for key, entry in self._entries.items():
            if entry.is_used:
                self._measure(key, entry)
                entry.is_used = False
        self._trim()
        self._checked = time.monotonic()

    def _measure(self, key: Hashable, entry: _Entry) -> None:
        """Leave out other cached results, such as the tokenizer that an explanation refers to."""
        others = {id(other.result) for other in self._entries.values() if other is not entry}
        entry.size = size_of((key, entry.result), others | self._ids_in_larger())

    def _trim(self) -> None:
        if len(self._entries) > _MOST_ENTRIES:
            self._entries.popitem(last=False)
        if sum(entry.size for entry in self._entries.values()) <= self._limit.most:
            return
        # Measure again, newest first, because a new result may keep an older one alive.
        # Leave some room, so that this isn't needed for every new result.
        seen, room = self._ids_in_larger(), self._limit.most * 3 // 4
        for age, (key, entry) in enumerate(reversed(list(self._entries.items()))):
            if room >= 0:
                entry.size = size_of(key, seen) + size_of(entry.result, seen)
                room -= entry.size
            if room < 0 and age > 0:
                del self._entries[key]

    def _ids_in_larger(self) -> set[int]:
        if self._larger is None:
            return set()
        with self._larger._lock:
            return {id(entry.result) for entry in self._larger._entries.values()}


# Real tokenizers are slow to load, so they have their own cache, where no text can displace them.
_loaded = Cache(limits.CACHED_TOKENIZERS)
_results = Cache(limits.CACHED_RESULTS, larger=_loaded)
_identities: dict[int, str] = {}


def cached(key: Hashable, compute: Callable[[], T]) -> T:
    """A result that is computed once for all users. See `Cache.get`."""
    return _results.get(key, compute)


def loaded(key: Hashable, load: Callable[[], T]) -> T:
    """Like `cached`, for a real tokenizer or model."""
    return _loaded.get(key, load)


def identity_of(thing: object) -> str:
    """A name for this very object. Unlike its `id`, no other object gets it afterwards."""
    if id(thing) not in _identities:
        _identities[id(thing)] = secrets.token_hex(8)
        finalize(thing, _identities.pop, id(thing))
    return _identities[id(thing)]


def digest_of(*parts: object) -> str:
    """A short name for these values, to use in a cache key."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        hasher.update(b"%d:%b" % (len(data), data))
    return hasher.hexdigest()[:32]

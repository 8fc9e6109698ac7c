"""The entry point for `static/worker.js`, and the only module that sees JavaScript's objects."""

from collections.abc import Callable
from typing import Any

from tokenviz.core.errors import UnavailableError
from tokenviz.site.browser import visit


def start(read_file: Callable[[str], Any], included_json: str) -> visit.Visit:
    """`read_file` returns a JavaScript array of bytes, or a string that says why it failed."""

    def fetch(path: str) -> bytes:
        array = read_file(path)
        if isinstance(array, str):
            raise UnavailableError(array)
        data: bytes = array.to_bytes()
        return data

    return visit.start(fetch, included_json)

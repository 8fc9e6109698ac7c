"""What `worker.js` calls to begin. It is the only module that handles JavaScript's own values."""

import gc
import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tokenviz.core.errors import UnavailableError
from tokenviz.site.browser import generated
from tokenviz.site.browser.on_demand import ModulesOnDemand, postpone

if TYPE_CHECKING:
    from tokenviz.site.browser.visit import Visit

# Python's default, of 2,000 new objects, makes it search for garbage all through the imports.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# NumPy always imports its linear algebra and its help texts, which are large.
_RARELY_USED = ("numpy.linalg._umath_linalg", "numpy._core._add_newdocs")


def start(read_file: Callable[[str], Any], included_json: str, archives_json: str) -> "Visit":
    """`read_file` returns a JavaScript array of bytes, or a string that says why it failed."""

    def fetch(path: str) -> bytes:
        array = read_file(path)
        if isinstance(array, str):
            raise UnavailableError(array)
        data: bytes = array.to_bytes()
        return data

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    generated.reuse_bytecode()
    archives = json.loads(archives_json)
    sys.meta_path.insert(0, ModulesOnDemand(archives, lambda name: fetch(f"python/{name}.zip")))
    for module in _RARELY_USED:
        postpone(module)
    from tokenviz.site.browser import visit

    return visit.start(fetch, included_json)

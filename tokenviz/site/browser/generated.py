"""Bytecode for the methods that `dataclasses` and `namedtuple` write while a module is imported.

Compiling them would take a quarter of the start-up, and no .pyc file holds them, so the build does.
"""

import collections
import dataclasses
import marshal
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

FILE = Path(__file__).with_name("generated.bin")

by_source: dict[str, CodeType] = {}  # the build saves this in FILE


def reuse_bytecode() -> None:
    by_source.update(marshal.loads(FILE.read_bytes()))
    vars(dataclasses)["exec"] = partial(_run, exec)
    vars(collections)["eval"] = partial(_run, eval)


def _run(builtin: Callable[..., Any], source: str, *namespaces: Any) -> Any:
    if source not in by_source:
        by_source[source] = compile(source, "<string>", builtin.__name__, dont_inherit=True)
    return builtin(by_source[source], *namespaces)

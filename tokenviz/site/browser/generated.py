"""Compiled regular expressions, and the methods that `dataclasses` and `namedtuple` write.

Compiling them would take a third of the start-up, and no .pyc file holds them, so the build does.
"""

import collections
import dataclasses
import marshal
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_name("generated.bin")

by_source: dict[object, bytes] = {}  # the build saves this in FILE; each is unpacked when used


def reuse_bytecode() -> None:
    by_source.update(marshal.loads(FILE.read_bytes()))
    vars(dataclasses)["exec"] = partial(_run, exec)
    vars(collections)["eval"] = partial(_run, eval)
    # `re` slowly translates a pattern into numbers, from which `_sre` quickly builds it.
    translator, builder = (vars(import_module(name)) for name in ("re._compiler", "_sre"))
    translator["compile"] = partial(_pattern, translator["compile"], builder["compile"])
    builder["compile"] = lambda text, flags, code, *rest: (text, flags, [*map(int, code)], *rest)


def _pattern(
    translate: Callable[..., Any], build: Callable[..., Any], text: str, flags: int
) -> Any:
    source = text, int(flags)
    if source not in by_source:
        by_source[source] = marshal.dumps(translate(*source))
    return build(*marshal.loads(by_source[source]))


def _run(builtin: Callable[..., Any], source: str, *namespaces: Any) -> Any:
    if source not in by_source:
        code = compile(source, "<string>", builtin.__name__, dont_inherit=True)
        by_source[source] = marshal.dumps(code)
    return builtin(marshal.loads(by_source[source]), *namespaces)

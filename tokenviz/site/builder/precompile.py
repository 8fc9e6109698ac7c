"""Runs inside Pyodide during the build. Sorts Python's files by when they are needed.

The files of the first answer are found by giving that answer and seeing what it imported. Every
other module is still on the site, in an archive that is downloaded when something imports it.
"""

import ast
import gzip
import io
import json
import marshal
import re
import site
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from inspect import getmodulename
from pathlib import Path
from typing import Any

_START = "start"
_TYPED = "naïve otters 🦦 naïve otters"
_LIBRARY = Path(site.getsitepackages()[0])
_STANDARD_LIBRARY = _LIBRARY.parent


def archives(
    sources: str, pages: list[str], read_file: Any, included: str
) -> list[tuple[str, bytes]]:
    """The name and content of each file to serve. `python.js` and `on_demand.py` read them."""
    standard_archive = next(path for path in sys.path if path.endswith(".zip"))
    files = dict(_read(standard_archive, _STANDARD_LIBRARY)) | dict(_read(sources, _LIBRARY))
    with zipfile.ZipFile(sources) as archive:
        archive.extractall(_LIBRARY)
    _compile_tokenviz(files)
    generated = import_module("tokenviz.site.browser.generated")
    generated.FILE.write_bytes(marshal.dumps({}))
    visit = import_module("tokenviz.site.browser.pyodide").start(read_file, included, "{}")
    imported_by = _first_importers(visit, pages)
    files[generated.FILE] = marshal.dumps(generated.by_source)

    groups: dict[str, dict[str, bytes]] = defaultdict(dict)
    on_demand = {}
    for path, data in files.items():
        package, module = _names(path)
        # A data file can't be downloaded when it is opened, so it comes with its package.
        group = package if "dist-info" in str(path) else imported_by.get(module or package, package)
        if module and group != _START:
            on_demand[module] = group
        if path.suffix == ".py" and "textbook" in path.parts:
            group = _START  # the player shows these as source
            on_demand.pop(module, None)
        elif path.suffix == ".py" and module in imported_by:
            path, data = path.with_suffix(".pyc"), _bytecode(data, path)
        groups[group][str(path)] = data

    start = groups.pop(_START)
    sizes = {path: len(data) for path, data in start.items()}
    index = {"standardLibrary": str(_STANDARD_LIBRARY), "start": sizes, "onDemand": on_demand}
    return [
        ("index.json", json.dumps(index).encode()),
        # A browser unpacks gzip much faster than Python unpacks a zip archive.
        ("start.bin", gzip.compress(b"".join(start.values()), mtime=0)),
        *((f"{name}.zip", _zipped(members)) for name, members in groups.items()),
    ]


def _compile_tokenviz(files: dict[Path, bytes]) -> None:
    """Replace its source with bytecode that imports lazily, both here and in `files`."""
    rewritten = import_module("tokenviz.site.browser.lazy_imports").rewritten
    for path in sorted((_LIBRARY / "tokenviz").rglob("*.py")):
        if "textbook" not in path.parts:
            siblings = [one.stem for one in path.parent.iterdir() if path.stem == "__init__"]
            compiled = path.with_suffix(".pyc")
            tree = rewritten(files.pop(path), siblings)
            for node in ast.walk(tree):
                # Bytecode has no docstrings, and `dataclass` is slow to write one that is missing.
                if isinstance(node, ast.ClassDef) and node.decorator_list:
                    node.body += ast.parse("__doc__ = __qualname__").body
            files[compiled] = _bytecode(tree, path)
            path.rename(compiled).write_bytes(files[compiled])
    # Start afresh, as a visitor does.
    for name in [name for name in sys.modules if name.startswith(("tokenviz", "regex"))]:
        del sys.modules[name]
    sys.path_importer_cache.clear()
    re.purge()


def _first_importers(visit: Any, pages: list[str]) -> dict[str, str]:
    """For each module, what needs it first. This also proves that every page works here."""

    def show(page: str, **url: str) -> None:
        visit.answer(json.dumps({"kind": "open", "page": page, "url": url}))
        visit.answer(json.dumps({"kind": "act", "key": "text", "value": _TYPED, "url": url}))
        while visit.host.unfinished:
            visit.answer('{"kind": "advance"}')

    show("train")
    show("train", corpus="text", pasted=_TYPED)
    importers = dict.fromkeys(_imported(), _START)
    for algorithm in import_module("tokenviz.training.algorithms").ALGORITHMS:
        show("train", algorithm=algorithm)
    for page in pages:
        visit.session.choices.clear()
        show(page)
        importers = dict.fromkeys(_imported(), f"{page}_page") | importers
        if page in pages[1:]:  # the first two pages' other features can come when they are used
            for path in (_LIBRARY / "tokenviz" / "pages" / page).rglob("*.pyc"):
                import_module(_names(path)[1])
            import_module("tokenviz.site.browser.lazy_imports").import_the_rest()
            group = "features" if page == pages[1] else f"{page}_page"
            importers = dict.fromkeys(_imported(), group) | importers
    return importers


def _imported() -> list[str]:
    """A postponed module has no file yet."""
    return [name for name, module in list(sys.modules.items()) if hasattr(module, "__file__")]


def _names(path: Path) -> tuple[str, str]:
    """The library that a file belongs to, and its module's name if it is a module."""
    is_standard = not path.is_relative_to(_LIBRARY)
    folders = path.parent.relative_to(_STANDARD_LIBRARY if is_standard else _LIBRARY).parts
    stem = getmodulename(path.name)
    module = ".".join([*folders, stem]).removesuffix(".__init__") if stem else ""
    # A library's licence is in a folder such as "numpy-2.6.0.dist-info".
    return "standard_library" if is_standard else (*folders, module)[0].split("-")[0], module


def _read(archive_path: str, home: Path) -> Iterator[tuple[Path, bytes]]:
    with zipfile.ZipFile(archive_path) as archive:
        names = (name for name in archive.namelist() if not name.endswith("/"))
        yield from ((home / name, archive.read(name)) for name in names)


def _zipped(files: dict[str, bytes]) -> bytes:
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as archive:
        for path, data in files.items():
            # With no date, the same sources give the same archive.
            archive.writestr(zipfile.ZipInfo(path.lstrip("/")), data, zipfile.ZIP_DEFLATED)
    return result.getvalue()


def _bytecode(source: bytes | ast.Module, path: Path) -> bytes:
    """A .pyc file with no docstrings. Its header is empty, as there is no source to check."""
    code = compile(source, path, "exec", dont_inherit=True, optimize=2)
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)

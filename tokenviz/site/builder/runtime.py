"""Python for the browser: Pyodide, and one archive with tokenviz and its libraries."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import jinja2
import markupsafe

from tokenviz.site import SITE_PAGES, regex_adapter
from tokenviz.site.builder.programs import npm_package, run, wheels
from tokenviz.site.builder.unicode_tables import unicode_tables

_PACKAGE = Path(__file__).parents[2]
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_OTHER_HOSTS = ("app/", "cli/", "lessons/", "site/builder/", "site/regex_adapter/")
_SCRIPTS = ("site/static/", "screen/static/")
_PURE_PYTHON = {"regex": regex_adapter, "jinja2": jinja2, "markupsafe": markupsafe}
_UNUSED_FOLDERS = {"tests", "f2py", "include", "_examples", "__pycache__"}
_UNUSED_ENDINGS = (".pyi", ".pxd", ".a", ".h")


def write_runtime(folder: Path) -> None:
    pyodide = npm_package("pyodide")
    folder.mkdir()
    for name in _PYODIDE_FILES:
        shutil.copy(pyodide / name, folder)
    with tempfile.TemporaryDirectory() as scratch:
        sources = Path(scratch, "sources.zip")
        with zipfile.ZipFile(sources, "w") as archive:
            for name, data in _library_files():
                archive.writestr(name, data)
        # Only Pyodide can write its own bytecode, which saves each visitor a few seconds.
        script = Path(__file__).with_name("precompile.mjs")
        run("compile Python for the browser", "node", script, pyodide, sources, folder, *SITE_PAGES)


def _library_files() -> Iterator[tuple[str, bytes]]:
    for wheel in wheels():
        with zipfile.ZipFile(wheel) as archive:
            yield from ((name, archive.read(name)) for name in archive.namelist() if _is_used(name))
    for path in sorted(_PACKAGE.rglob("*")):
        name = path.relative_to(_PACKAGE).as_posix()
        if path.is_file() and _is_used(name) and not name.startswith(_OTHER_HOSTS + _SCRIPTS):
            yield f"tokenviz/{name}", path.read_bytes()
    for name, package in _PURE_PYTHON.items():
        for path in sorted(Path(package.__path__[0]).glob("*.py")):
            yield f"{name}/{path.name}", path.read_bytes()
    yield "regex/tables.json", json.dumps(unicode_tables(), separators=(",", ":")).encode()


def _is_used(name: str) -> bool:
    return _UNUSED_FOLDERS.isdisjoint(name.split("/")) and not name.endswith(
        (*_UNUSED_ENDINGS, "/")
    )

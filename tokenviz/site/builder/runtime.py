"""Python for the browser: Pyodide, and one archive with tokenviz and its libraries."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from tokenviz.site import SITE_PAGES
from tokenviz.site.builder.programs import npm_package, run, wheel
from tokenviz.site.builder.unicode_tables import unicode_tables

_PACKAGE = Path(__file__).parents[2]
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_AT_THE_START = ("pyodide.asm.wasm", "pyodide-lock.json", "index.json", "start.bin")
_OTHER_HOSTS = ("app/", "cli/", "lessons/", "notebook/", "site/builder/", "site/regex_adapter/")
_SCRIPTS = ("site/static/", "screen/static/")
_UNUSED_FOLDERS = {"tests", "f2py", "include", "_examples", "__pycache__"}
_UNUSED_ENDINGS = ("/RECORD", ".pyi", ".pxd", ".a", ".h")


def write_runtime(folder: Path, site: Path, contents_json: str) -> int:
    """Returns how many bytes fill the progress bar. `site` must already hold its data."""
    pyodide = npm_package("pyodide")
    folder.mkdir(parents=True)
    for name in _PYODIDE_FILES:
        # Stock nginx has no type for ".mjs", and a browser refuses a script with the wrong type.
        shutil.copy(pyodide / name, folder / name.replace(".mjs", ".js"))
    with tempfile.TemporaryDirectory() as scratch:
        sources = Path(scratch, "sources.zip")
        with zipfile.ZipFile(sources, "w") as archive:
            for name, data in _library_files():
                archive.writestr(name, data)
        # Only Pyodide can write its own bytecode, which saves each visitor a few seconds.
        script = Path(__file__).with_name("precompile.mjs")
        arguments = (pyodide, sources, folder, site, contents_json, *SITE_PAGES)
        run("compile Python for the browser", "node", script, *arguments)
    return sum((folder / name).stat().st_size for name in _AT_THE_START)


def _library_files() -> Iterator[tuple[str, bytes]]:
    yield from _from_wheels("numpy", "msgspec", "chardet", "javaproperties")
    for path in sorted(_PACKAGE.rglob("*")):
        name = path.relative_to(_PACKAGE).as_posix()
        if path.is_file() and _is_used(name) and not name.startswith(_OTHER_HOSTS + _SCRIPTS):
            yield f"tokenviz/{name}", path.read_bytes()
    for package in ("jinja2", "markupsafe", "yaml"):
        yield from _installed(package)
    yield from _installed("tokenviz.site.regex_adapter", rename="regex")
    yield "regex/tables.json", json.dumps(unicode_tables(), separators=(",", ":")).encode()


def _from_wheels(*libraries: str) -> Iterator[tuple[str, bytes]]:
    for library in libraries:
        with zipfile.ZipFile(wheel(library)) as archive:
            yield from ((name, archive.read(name)) for name in archive.namelist() if _is_used(name))


def _installed(package: str, rename: str = "") -> Iterator[tuple[str, bytes]]:
    """The Python files of a package on this computer that also works without its compiled parts."""
    for path in sorted(Path(import_module(package).__path__[0]).glob("*.py")):
        yield f"{rename or package}/{path.name}", path.read_bytes()


def _is_used(name: str) -> bool:
    return _UNUSED_FOLDERS.isdisjoint(name.split("/")) and not name.endswith(
        (*_UNUSED_ENDINGS, "/")
    )

"""Put the whole site together."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from tokenviz.core.errors import InputError
from tokenviz.screen.bundle import base_css, screen_js
from tokenviz.site import SITE_PAGES
from tokenviz.site.browser.visit import Visit
from tokenviz.site.builder import data, documents
from tokenviz.site.builder.programs import npm_package
from tokenviz.site.builder.runtime import write_runtime
from tokenviz.views.assets import static

DEFAULT_TOKENIZERS = ("gpt2", "bert", "t5")

_STATIC = Path(__file__).parents[1] / "static"
_SERVICE_WORKER = "service_worker.js"
_BUILD_SETTINGS = "const BUILD = "  # how our service worker begins
_ON_DEMAND = ("tokenizers", "udhr", "examples")
_FROM_NPM = {
    "sans.woff2": (
        "@fontsource-variable/source-sans-3",
        "files/source-sans-3-latin-wght-normal.woff2",
    ),
    "mono.woff2": (
        "@fontsource-variable/source-code-pro",
        "files/source-code-pro-latin-wght-normal.woff2",
    ),
}


def build(out: Path, tokenizers: Sequence[str] = DEFAULT_TOKENIZERS) -> None:
    """Write the site to `out`, which is replaced only if it is empty or holds an earlier build."""
    if out.is_file():
        raise InputError(f"{out} is a file, so it was left alone. Choose an empty folder.")
    if out.exists() and any(out.iterdir()) and not _is_earlier_build(out):
        raise InputError(f"{out} holds other files, so it was left alone. Choose an empty folder.")
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        _write_site(site, tokenizers)
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(site, out)


def _is_earlier_build(folder: Path) -> bool:
    """Many other web projects have a service worker with the same name."""
    worker = folder / _SERVICE_WORKER
    return worker.is_file() and worker.read_bytes().startswith(_BUILD_SETTINGS.encode())


def _write_site(site: Path, tokenizers: Sequence[str]) -> None:
    assets = site / "assets"
    included, credits = data.write_tokenizers(assets, tokenizers)
    data.write_texts(assets)
    write_runtime(assets / "python")
    for name, content in _scripts_and_styles():
        data.write(assets / name, content)
    sizes = {file.name: file.stat().st_size for file in (assets / "python").iterdir()}
    data.write(
        assets / "contents.json", msgspec.json.encode({"included": included, "sizes": sizes})
    )

    # The folder is named for its contents, so that no cache ever mixes the files of two builds.
    assets = assets.rename(site / f"assets-{_digest(assets)}")
    pages = []
    for page in SITE_PAGES:
        visit = Visit(lambda path: (assets / path).read_bytes(), included)
        screen = _opening_screen(visit, page)
        _write_slides(assets, visit, screen)
        html = documents.page_document(screen, assets.name)
        data.write(site / documents.path_of(page) / "index.html", html.encode())
        pages.append(f"./{documents.path_of(page)}")
    data.write(site / "credits.html", documents.credits_document(credits, assets.name).encode())

    files = sorted(path.relative_to(site) for path in assets.rglob("*") if path.is_file())
    always = [file.as_posix() for file in files if file.parts[1] not in _ON_DEMAND]
    settings = {"version": assets.name, "files": [*pages, "credits.html", *always]}
    source = (_STATIC / _SERVICE_WORKER).read_text(encoding="utf-8")
    data.write(
        site / _SERVICE_WORKER, f"{_BUILD_SETTINGS}{json.dumps(settings)};\n{source}".encode()
    )


def _opening_screen(visit: Visit, page: str) -> dict[str, Any]:
    reply = json.loads(visit.answer(json.dumps({"kind": "open", "page": page})))
    while visit.host.unfinished:
        reply = json.loads(visit.answer('{"kind": "advance"}'))
    screen: dict[str, Any] = reply["screen"]
    return screen


def _write_slides(assets: Path, visit: Visit, screen: dict[str, Any]) -> None:
    """With these, the Tour needs no Python until the user types a word of their own."""
    for part in screen["parts"].values():
        if part["kind"] == "deck":
            slides = [visit.screen.slide(name) for name in part["order"]]
            ready_made = {"url": screen["url"], "slides": slides}
            data.write(assets / "slides.json", msgspec.json.encode(ready_made))


def _scripts_and_styles() -> Iterator[tuple[str, bytes]]:
    for path in _STATIC.iterdir():
        if path.name != _SERVICE_WORKER and path.suffix in (".js", ".css"):
            yield path.name, path.read_bytes()
    for name, (package, file) in _FROM_NPM.items():
        yield name, (npm_package(package) / file).read_bytes()
    shared = {
        "icon.svg": static("icon.svg"),
        "built/screen.js": screen_js(),
        "built/base.css": base_css(),
    }
    yield from ((name, text.encode()) for name, text in shared.items())


def _digest(folder: Path) -> str:
    hasher = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            hasher.update(path.read_bytes())
    return hasher.hexdigest()[:10]

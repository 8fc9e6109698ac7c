"""Put the whole site together."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from tokenviz.screen.bundle import base_css, screen_js
from tokenviz.site import SITE_PAGES
from tokenviz.site.browser.visit import Visit
from tokenviz.site.builder import data, documents, output
from tokenviz.site.builder.programs import npm_package
from tokenviz.site.builder.runtime import write_runtime
from tokenviz.views.assets import static

DEFAULT_TOKENIZERS = ("gpt2", "bert", "t5")

_STATIC = Path(__file__).parents[1] / "static"
_NOT_ASSETS = (output.SERVICE_WORKER, documents.WATCH_START.name)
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
    """Write the site to `out`. It replaces an earlier build, and leaves every other file alone."""
    pages = [f"{documents.path_of(page)}index.html" for page in SITE_PAGES]
    output.check_is_free(out, [output.SERVICE_WORKER, documents.CREDITS, *pages])
    with tempfile.TemporaryDirectory() as scratch:
        _write_site(Path(scratch), tokenizers)
        output.replace_earlier_build(out, Path(scratch))


def _write_site(site: Path, tokenizers: Sequence[str]) -> None:
    included, credits = data.write_tokenizers(site, tokenizers)
    texts = data.write_texts(site)
    assets = site / "assets"
    contents: dict[str, Any] = {"included": included, "texts": texts}
    contents["size"] = write_runtime(
        assets / "python", site, msgspec.json.encode(contents).decode()
    )
    for name, content in _scripts_and_styles():
        data.write(assets / name, content)
    data.write(assets / "contents.json", msgspec.json.encode(contents))

    # The folder is named for its contents, so that no cache ever mixes the files of two builds.
    digest = data.digest({name: (assets / name).read_bytes() for name in _file_names(assets)})
    assets = assets.rename(site / f"assets-{digest}")
    for page in SITE_PAGES:
        visit = Visit(lambda path: (site / path).read_bytes(), included)
        screen = _opening_screen(visit, page)
        _write_slides(assets, visit, screen)
        if page == "train":  # so that the box to paste into doesn't wait for Python
            screen["foreseen"] = {"corpus": {"text": _opening_screen(visit, page, corpus="text")}}
        html = documents.page_document(screen, assets.name)
        data.write(site / documents.path_of(page) / "index.html", html.encode())
    data.write(site / documents.CREDITS, documents.credits_document(credits, assets.name).encode())

    files = [*(f"./{documents.path_of(page)}" for page in SITE_PAGES), documents.CREDITS]
    files += [f"{assets.name}/{name}" for name in _file_names(assets)]
    on_demand = [f"data/{name}" for name in _file_names(site / "data")]
    settings = output.Build(assets.name, files, on_demand).as_script().encode()
    source = (_STATIC / output.SERVICE_WORKER).read_bytes()
    data.write(site / output.SERVICE_WORKER, settings + source)


def _opening_screen(visit: Visit, page: str, **url: str) -> dict[str, Any]:
    reply = json.loads(visit.answer(json.dumps({"kind": "open", "page": page, "url": url})))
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
        if path.name not in _NOT_ASSETS and path.suffix in (".js", ".css"):
            yield path.name, path.read_bytes()
    for name, (package, file) in _FROM_NPM.items():
        yield name, (npm_package(package) / file).read_bytes()
    shared = {
        "icon.svg": static("icon.svg"),
        "built/screen.js": screen_js(),
        "built/embed.js": static("embed.js"),
        "built/base.css": base_css(),
    }
    yield from ((name, text.encode()) for name, text in shared.items())


def _file_names(folder: Path) -> list[str]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)

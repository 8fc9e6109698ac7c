"""The HTML files: one for each page, with its opening example inside, and the credits."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from tokenviz.corpora import udhr
from tokenviz.pages import PAGES
from tokenviz.screen.drawing import tag
from tokenviz.site import SITE_PAGES
from tokenviz.site.builder.data import Credit

CREDITS = "credits.html"
WATCH_START = Path(__file__).parents[1] / "static" / "watch_start.js"

_INLINE_SCRIPT = WATCH_START.read_text(encoding="utf-8")
# The page may load nothing from another host.
_POLICY = (
    "default-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; script-src 'self' "
    f"'sha256-{b64encode(hashlib.sha256(_INLINE_SCRIPT.encode()).digest()).decode()}'"
)
_SOFTWARE = (
    ("Pyodide", "MPL-2.0"),
    ("Python, and the two examples from its library", "PSF-2.0"),
    ("NumPy, msgspec, Jinja and MarkupSafe", "BSD-3-Clause"),
    ("javaproperties and PyYAML", "MIT"),
    ("chardet", "0BSD"),
    ("Adobe's Source Sans and Source Code Pro fonts", "OFL-1.1"),
)


def path_of(page: str) -> str:
    return "" if page == SITE_PAGES[0] else f"{page}/"


def page_document(screen: dict[str, Any], assets: str) -> str:
    page = screen["page"]
    root = "../" if path_of(page) else "./"
    # With no "<" left in it, no text can close the script.
    opening = json.dumps(screen, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    body = (
        '<main id="screen"></main>'
        "<noscript>This site needs JavaScript, because it runs in your browser.</noscript>"
        f'<script type="application/json" id="opening">{opening}</script>'
        f'<script type="module" src="{root}{assets}/main.js"></script>'
    )
    script = f'<script data-worker="{root}{assets}/worker.js">{_INLINE_SCRIPT}</script>'
    return _document(page.title(), PAGES[page], body, root, assets, script)


def credits_document(credits: Iterable[Credit], assets: str) -> str:
    tokenizers = "".join(tag("li", _tokenizer_credit(credit)) for credit in credits)
    software = "".join(
        tag("li", f"{escape(name)}: {_link(licence, f'https://spdx.org/licenses/{licence}.html')}.")
        for name, licence in _SOFTWARE
    )
    body = (
        '<main class="prose"><h1>Credits and licences</h1>'
        f"<h2>Tokenizers</h2><p>Their files are included unchanged.</p><ul>{tokenizers}</ul>"
        f"<h2>Texts</h2><p>{escape(udhr.CREDIT)} The two short stories are model-written.</p>"
        f"<h2>Software and fonts</h2><ul>{software}</ul></main>"
    )
    return _document("Credits", "Who made what this site includes.", body, "./", assets)


def _tokenizer_credit(credit: Credit) -> str:
    source = _link(credit.repo, f"https://huggingface.co/{credit.repo}")
    licence = escape(credit.licence)
    if credit.licence_file:
        licence = _link(credit.licence, credit.licence_file)
    return f"{escape(credit.title)}, from {source}. Licence: {licence}."


def _link(text: str, target: str) -> str:
    return tag("a", escape(text), href=target)


def _document(
    title: str, description: str, body: str, root: str, assets: str, head: str = ""
) -> str:
    links = "".join(
        tag("a", page.title(), href=root + path_of(page), data_page=page, title=PAGES[page])
        for page in SITE_PAGES
    )
    icon = f"{root}{assets}/icon.svg"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="referrer" content="no-referrer">
<meta name="description" content="{escape(description)}">
<title>{title} · tokenviz</title>{head}
<link rel="icon" href="{icon}"><link rel="stylesheet" href="{root}{assets}/site.css">
</head><body>
<header><img src="{icon}" alt="tokenviz" width="24" height="24"><nav>{links}</nav>
<div id="status" role="status"></div></header>
<p id="failure" class="problem" role="alert" hidden></p>
{body}
<footer><span>Everything runs in your browser, and your text is never sent to a server.
A link that you copy includes your text.</span>
<a href="{root}{CREDITS}">Credits and licences</a></footer>
</body></html>
"""

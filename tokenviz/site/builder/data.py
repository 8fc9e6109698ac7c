"""The files that the site fetches only when they are chosen: tokenizers, translations, examples."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tokenviz import pretrained
from tokenviz.core.errors import InputError, UnavailableError
from tokenviz.corpora import udhr
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.corpora.udhr import source as udhr_source
from tokenviz.site.browser.host import Included
from tokenviz.site.browser.visit import FROM_THE_BUILD, example_path

_LICENCE = "LICENSE.txt"


class Credit(NamedTuple):
    title: str
    repo: str
    licence: str  # as its model card states it
    licence_file: str | None


def write_tokenizers(site: Path, names: Sequence[str]) -> tuple[dict[str, Included], list[Credit]]:
    included, credits = {}, []
    for name in names:
        entry = pretrained.read_named(name)
        if not entry.repo or any(file.endswith(".model") for file in entry.files):
            raise InputError(
                f"{entry.title} can't go in the site, which takes only tokenizers that have a "
                "tokenizer.json or vocabulary files on the Hugging Face Hub."
            )
        files = dict(entry.files)
        with suppress(UnavailableError):
            files[_LICENCE] = pretrained.hub_file(entry.repo, "LICENSE").read_bytes()
        folder = _write_folder(site, files)
        included[name] = Included(entry.title, folder, list(entry.files))
        licence_file = f"{folder}/{_LICENCE}" if _LICENCE in files else None
        credits.append(Credit(entry.title, entry.repo, _licence(entry.repo), licence_file))
    return included, credits


def write_texts(site: Path) -> dict[str, str]:
    """Returns the folder of each kind of text, by the name that Python asks for."""
    translations = (udhr_source.file_name(one.key) for one in udhr.translations())
    declarations = {name: udhr_source.read(name) for name in (udhr_source.INDEX, *translations)}
    examples = {}
    for key in FROM_THE_BUILD:
        example = EXAMPLES[key]
        for held_out, load in ((False, example.load), (True, example.held_out)):
            assert load is not None
            examples[PurePosixPath(example_path(key, held_out)).name] = str(load()).encode()
    return {"udhr": _write_folder(site, declarations), "examples": _write_folder(site, examples)}


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def digest(files: Mapping[str, bytes]) -> str:
    hasher = hashlib.sha256()
    for name, content in sorted(files.items()):
        hasher.update(name.encode() + content)
    return hasher.hexdigest()[:10]


def _write_folder(site: Path, files: Mapping[str, bytes]) -> str:
    """Its name comes from its contents, so open tabs and offline copies outlive a new build."""
    folder = f"data/{digest(files)}"
    for name, content in files.items():
        write(site / folder / name, content)
    return folder


def _licence(repo: str) -> str:
    with suppress(UnavailableError):
        card = pretrained.hub_file(repo, "README.md").read_text(encoding="utf-8")
        if stated := re.search(r"(?m)^license: *(\S+)", card):
            return stated[1]
    return "not stated"

"""Works out what a file is, from its content where possible, or says why it can't be used."""

import re
from typing import NamedTuple

from tokenviz.core.errors import FormatError
from tokenviz.files.binaries import binary_kind
from tokenviz.formats.file import TokenizerFile
from tokenviz.formats.huggingface import settings
from tokenviz.formats.merge_lists import byte_merges
from tokenviz.formats.readers import READERS, WHAT_WE_READ, Reader

MERGES = "merges"

_BESIDE = "Choose the tokenizer.json or other tokenizer file in the same folder."
_MODEL_BESIDE = "Choose the .model file beside it."
# Files that people mistake for a tokenizer: how each starts, what it is, and what to do.
_BINARY_MISTAKES = (
    (rb"\x80[\x02-\x05]", "a Python pickle", "Opening one can run code, so save it as JSON."),
    (rb'.{4}\0{4}\{"', "a safetensors file of model weights", _BESIDE),
    (rb"PK\x03\x04.*data\.pkl", "a PyTorch file of model weights", _BESIDE),
)
_TEXT_MISTAKES = (
    (r"(?i)<!doctype|<html", "a web page", "Download the file itself, not the page that shows it."),
    (r"(.+\t-?[0-9.e+-]+\n){3}", "a SentencePiece .vocab listing", _MODEL_BESIDE),
    (r"\[\\u0000\] 0\n", "minbpe's .vocab listing", _MODEL_BESIDE),
    (r"(\S+ [0-9]+\n){2}", "a list of token counts", "Choose the codes file that goes with it."),
)


class Identified(NamedTuple):
    file: TokenizerFile
    kind: Reader | str  # a tokenizer's main file, MERGES, or one of settings.SETTINGS_FILES


class NotATokenizerError(FormatError):
    """The file is something else. Among several files, it is passed over."""

    def __init__(self, name: str, what: str = "", advice: str = WHAT_WE_READ) -> None:
        said = f"is {what}, not a tokenizer" if what else "isn't a tokenizer"
        super().__init__(f"{name!r} {said}. {advice}")


def identify(file: TokenizerFile) -> Identified:
    if file.start.startswith("version https://git-lfs"):
        raise FormatError(
            f"{file.name!r} is only a Git LFS pointer. Get the real file with `git lfs pull`."
        )
    if not file.data:
        raise FormatError(f"{file.name!r} is empty.")
    if kind := settings.kind_of(file):
        return Identified(file, kind)
    if reader := next((reader for reader in READERS if reader.recognises(file)), None):
        return Identified(file, reader)
    if not file.document and byte_merges.looks_like(file):
        return Identified(file, MERGES)
    raise _problem(file)


def _problem(file: TokenizerFile) -> FormatError:
    name = file.name
    for signature, what, advice in _BINARY_MISTAKES:
        if re.match(signature, file.data[:1000], re.DOTALL):
            return NotATokenizerError(name, what, advice)
    if kind := binary_kind(file.data):
        return NotATokenizerError(name, kind[0])
    if file.text and not file.start:
        return FormatError(f"{name!r} is empty.")
    if not file.start:
        return NotATokenizerError(
            name, advice=f"If it is a text file, save it as UTF-8 and try again. {WHAT_WE_READ}"
        )
    for pattern, what, advice in _TEXT_MISTAKES:
        if re.match(pattern, file.start + "\n"):
            return NotATokenizerError(name, what, advice)
    if str(file.document.get("format")).startswith("tokenviz"):
        return FormatError(
            f"{name!r} is a training run, not a tokenizer. Open it with load_run or on the Train "
            "page, and save its tokenizer from there."
        )
    if name.lower() in ("tokenizer.json", "tekken.json", "vocab.json"):
        if file.document:
            return FormatError(f"{name!r} doesn't have the usual content. {WHAT_WE_READ}")
        return FormatError(f"{name!r} should start with {{, but starts with {file.start[:20]!r}.")
    return NotATokenizerError(name)

"""Writes the folder that transformers' `from_pretrained` loads."""

import json
import os
from os import PathLike
from pathlib import Path

from tokenviz.core.errors import InputError
from tokenviz.files.saving import TOKENIZER, OutputKind, check_replaceable, write_atomically
from tokenviz.files.text import as_path, reason_for
from tokenviz.formats.checks import Json
from tokenviz.formats.huggingface import settings
from tokenviz.formats.huggingface.export import to_json
from tokenviz.models.encoder import Encoder

_CONFIG = OutputKind("a settings file saved by tokenviz", rb'\A\W*\{\s*"saved_by": "tokenviz"')
# Any of these beside our files would change the tokenizer that the folder holds.
_OTHER_SETTINGS = (
    settings.ADDED_TOKENS,
    settings.SPECIAL_TOKENS,
    settings.CHAT_TEMPLATE,
    settings.MORE_TEMPLATES,
)


def means_folder(path: str | PathLike[str]) -> bool:
    """An existing folder, or a new name that ends in a slash or has no ending such as ".json".

    >>> means_folder("my-model"), means_folder("Qwen2.5-0.5B"), means_folder("mine.json")
    (True, True, False)
    """
    place = as_path(path)
    if os.path.exists(place):  # noqa: PTH110 (never raises)
        return place.is_dir()
    return os.fspath(path).endswith(("/", os.sep)) or not place.suffix[1:].isalpha()


def save(tokenizer: Encoder, path: str | PathLike[str]) -> None:
    folder = as_path(path)
    config = json.dumps(_config(tokenizer), ensure_ascii=False, indent=2) + "\n"
    files = [
        (folder / "tokenizer.json", to_json(tokenizer), TOKENIZER),
        (folder / settings.CONFIG, config.encode(), _CONFIG),
    ]
    for file, _, kind in files:
        check_replaceable(file, kind, "Choose another folder, or delete that file first.")
    _prepare(folder)
    for file, data, kind in files:
        write_atomically(file, data, kind)


def _prepare(folder: Path) -> None:
    try:
        others = [name for name in _OTHER_SETTINGS if (folder / name).exists()]
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise InputError(f"Can't save {str(folder)!r}: {reason_for(error)}.") from None
    if others:
        raise InputError(
            f"{str(folder)!r} holds {others[0]}, which would change the saved tokenizer when it is "
            "loaded. Choose another folder, or delete that first."
        )


def _config(tokenizer: Encoder) -> Json:
    config: Json = {
        "saved_by": "tokenviz",
        # This class uses tokenizer.json as it is. A model's own class may rebuild parts of it.
        "tokenizer_class": "PreTrainedTokenizerFast",
        "clean_up_tokenization_spaces": False,
        **tokenizer.named_tokens,
    }
    templates = tokenizer.chat_templates
    if templates.keys() == {"default"}:
        config["chat_template"] = templates["default"]
    elif templates:
        config["chat_template"] = [{"name": n, "template": t} for n, t in templates.items()]
    return config

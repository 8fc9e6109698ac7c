"""Gathers the settings files beside a tokenizer into one dict, shaped as tokenizer_config.json."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from tokenviz.core.errors import FormatError
from tokenviz.formats.checks import Json, part, value
from tokenviz.formats.file import TokenizerFile

CONFIG = "tokenizer_config.json"
ADDED_TOKENS = "added_tokens.json"
SPECIAL_TOKENS = "special_tokens_map.json"
CHAT_TEMPLATE = "chat_template.jinja"
MODEL_CONFIG = "config.json"
MORE_TEMPLATES = "additional_chat_templates"  # a folder, with one .jinja file for each name
SETTINGS_FILES = (ADDED_TOKENS, SPECIAL_TOKENS, CHAT_TEMPLATE, MODEL_CONFIG, CONFIG)

# The order in which transformers gives ids to special tokens that the vocabulary lacks.
ROLES = tuple(f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask"))
_CONFIG_KEYS = {
    *("tokenizer_class", "do_lower_case", "added_tokens_decoder", "add_bos_token"),
    *("add_eos_token", "add_prefix_space", "chat_template", "model_max_length"),
}


def kind_of(file: TokenizerFile) -> str | None:
    """Which of SETTINGS_FILES this is. A browser may have renamed it, as in "config (1).json"."""
    if file.name.endswith(".jinja") or file.start.startswith(("{%", "{{")):
        return CHAT_TEMPLATE
    document = file.document
    if isinstance(document.get("model"), dict) and "vocab" in document["model"]:
        return None  # a tokenizer.json, whatever its name
    for kind in (CONFIG, ADDED_TOKENS, SPECIAL_TOKENS):
        if kind.removesuffix(".json") in file.name and file.name.endswith(".json"):
            if not file.start.startswith("{"):  # passing over it would silently change the ids
                raise FormatError(f"{file.name!r} should be a JSON object, which starts with {{.")
            return kind
    if file.name == MODEL_CONFIG or isinstance(document.get("model_type"), str):
        return MODEL_CONFIG
    if all(type(entry) is int for entry in document.values()):  # a vocabulary can hold any word
        return None
    if document.keys() & _CONFIG_KEYS:
        return CONFIG
    return SPECIAL_TOKENS if document.keys() & set(ROLES) else None


def file_name(path: PurePath) -> str:
    """A file's name without its folder, unless that folder marks it as an additional template."""
    return f"{MORE_TEMPLATES}/{path.name}" if path.parent.name == MORE_TEMPLATES else path.name


def gather(files: Sequence[tuple[TokenizerFile, object]]) -> Json:
    """Each file comes with its kind, which is one of SETTINGS_FILES."""
    documents = {kind: file.document for file, kind in files}
    model = documents.get(MODEL_CONFIG, {})
    settings = {key: model[key] for key in ("model_type", "tokenizer_class") if model.get(key)}
    settings |= documents.get(CONFIG, {})
    # As in transformers, added_tokens_decoder replaces the two older files.
    if not settings.get("added_tokens_decoder"):
        settings |= documents.get(SPECIAL_TOKENS, {})
        settings["added_tokens"] = documents.get(ADDED_TOKENS, {})
        for text, token_id in settings["added_tokens"].items():
            if type(token_id) is not int:
                raise FormatError(f"In {ADDED_TOKENS}, the id of {text!r:.40} isn't an integer.")
    # As in transformers, template files replace every template in tokenizer_config.json.
    if templates := [file for file, kind in files if kind == CHAT_TEMPLATE]:
        settings["chat_template"] = _by_name(templates)
    return settings


def _by_name(templates: list[TokenizerFile]) -> dict[str, str]:
    """Uploaded files have lost their folder, so among several, chat_template is the default."""
    named = {}
    for file in templates:
        path = PurePath(file.name)
        is_default = not path.parent.name and (len(templates) == 1 or "chat_template" in path.stem)
        name = "default" if is_default else path.stem
        if name in named and is_default:
            raise FormatError("These files hold two default chat templates, so choose one.")
        named[name] = file.text
    return named


def token_text(token: Any) -> str:
    """A token is written as its text, or as a dict of its text and options."""
    return value(token if isinstance(token, dict) else {"content": token}, "content", str)


def named_tokens(settings: Json) -> Json:
    """The tokens that have a role: {"eos_token": "</s>", "image_token": "<image>"}."""
    extra = settings.get("extra_special_tokens")
    everything = settings | (extra if isinstance(extra, dict) else {})
    roles = dict.fromkeys([*ROLES, *(key for key in everything if key.endswith("_token"))])
    named = {role: everything.get(role) for role in roles}
    return {role: token for role, token in named.items() if token and isinstance(token, str | dict)}


def listed_tokens(settings: Json) -> list[Any]:
    """The special tokens that have no role."""
    extra = settings.get("extra_special_tokens")
    if extra and isinstance(extra, list):
        return extra
    return value(settings, "additional_special_tokens", list, [])


def chat_templates(settings: Json) -> dict[str, str]:
    """By name. Most models have one, called "default"; some add another, such as "tool_use"."""
    with part("chat template"):
        written = settings.get("chat_template") or []
        if isinstance(written, dict):
            return {name: value(written, name, str) for name in written}
        if isinstance(written, list):
            return {value(one, "name", str): value(one, "template", str) for one in written}
        return {"default": value(settings, "chat_template", str)}

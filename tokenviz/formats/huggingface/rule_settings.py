"""Settings that change the rules of a tokenizer.json: lowercasing, and the leading space."""

from tokenviz.formats.checks import Json, part, value
from tokenviz.formats.huggingface import classes
from tokenviz.formats.huggingface.json_rules import MARKER, flatten

_BERT_OPTIONS = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}
_LLAMA_NORMALIZERS = [
    {"type": "Prepend", "prepend": MARKER},
    {"type": "Replace", "pattern": {"String": " "}, "content": MARKER},
]


def with_settings(document: Json, settings: Json) -> tuple[Json, list[str]]:
    """The document as transformers would change it, and a warning for each setting left out."""
    with part("normalizer or pre-tokenizer"):
        # transformers' generic class uses the file as it is.
        if classes.class_name(settings) and classes.is_generic(settings):
            return document, []
        normalizers = list(flatten(document.get("normalizer"), "normalizers"))
        pre_tokenizers = list(flatten(document.get("pre_tokenizer"), "pretokenizers"))
        options = {ours: settings[key] for key, ours in _BERT_OPTIONS.items() if key in settings}
        normalizers = [r | options if r["type"] == "BertNormalizer" else r for r in normalizers]
        if settings.get("add_prefix_space") is not None:
            wanted = value(settings, "add_prefix_space", bool)
            if [rule["type"] for rule in pre_tokenizers] == ["ByteLevel"]:
                pre_tokenizers = [pre_tokenizers[0] | {"add_prefix_space": wanted}]
            elif not wanted and classes.family_of(settings) in (classes.LLAMA, classes.XLM_R):
                never = {"prepend_scheme": "never"}
                pre_tokenizers = [
                    r | never if r["type"] == "Metaspace" else r for r in pre_tokenizers
                ]
                normalizers = [r for r in normalizers if r.get("prepend") != MARKER]
        if settings.get("legacy") is False and classes.family_of(settings) is classes.LLAMA:
            normalizers, pre_tokenizers = _with_space_only_first(normalizers, pre_tokenizers)
        lowercases = any(r["type"] == "Lowercase" or r.get("lowercase") for r in normalizers)
    notes = []
    if settings.get("do_lower_case") is True and not lowercases:
        notes.append(
            "The settings have do_lower_case true, but tokenizer.json has no lowercasing step. "
            "tokenviz follows tokenizer.json, and keeps capital letters."
        )
    changed = {
        "normalizer": {"type": "Sequence", "normalizers": normalizers},
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": pre_tokenizers},
    }
    return document | changed, notes


def _with_space_only_first(
    normalizers: list[Json], pre_tokenizers: list[Json]
) -> tuple[list[Json], list[Json]]:
    """Llama's older files put a space in front of the text that follows a special token too."""
    if normalizers == _LLAMA_NORMALIZERS and not pre_tokenizers:
        metaspace = {"type": "Metaspace", "replacement": MARKER, "split": False}
        return [], [metaspace | {"prepend_scheme": "first"}]
    return normalizers, [
        rule | {"prepend_scheme": "first"} if rule.get("prepend_scheme") == "always" else rule
        for rule in pre_tokenizers
    ]

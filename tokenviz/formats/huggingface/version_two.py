"""Restates a tokenizer.json of format 2.0, which `tokenizers` 1.0 saves, as format 1.0."""

import re
from typing import Any

from tokenviz.formats.checks import Json, unsupported
from tokenviz.formats.huggingface import dialect
from tokenviz.formats.huggingface.json_rules import flatten


def as_version_one(document: Json) -> Json:
    stages = ("normalizer", "pre_tokenizer", "decoder")
    older = document | {stage: _with_plain_patterns(document.get(stage)) for stage in stages}
    defaults = {"behavior": "Isolated", "invert": False}
    rules = [
        defaults | rule if rule["type"] == "Split" else rule
        for rule in flatten(older["pre_tokenizer"], "pretokenizers")
    ]
    rules = _with_piece_normalizer(document.get("piece_normalizer"), rules)
    if document["model"].get("byte_level"):
        rules.append({"type": "ByteLevel", "add_prefix_space": False, "use_regex": False})
    processors = [_processor(r) for r in flatten(document.get("post_processor"), "processors")]
    return older | {
        "version": "1.0",
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": rules},
        "post_processor": {"type": "Sequence", "processors": processors},
    }


def _with_plain_patterns(rule: Any) -> Any:
    """Format 2.0 names each pattern's syntax; 1.0 has Oniguruma's alone."""
    if isinstance(rule, list):
        return list(map(_with_plain_patterns, rule))
    if not isinstance(rule, dict):
        return rule
    if "syntax" not in rule:
        return {key: _with_plain_patterns(inner) for key, inner in rule.items()}
    if rule["syntax"] == "oniguruma":
        return rule["pattern"]
    if rule["syntax"] != "fancy_regex" or re.search(r"&&|--|~~|\[[^\]\\]*\[", rule["pattern"]):
        raise unsupported("pattern syntax", rule["syntax"])
    return dialect.to_file(rule["pattern"], strict_end=True)


def _with_piece_normalizer(rule: Json | None, cutters: list[Json]) -> list[Json]:
    if rule is None:
        return cutters
    if rule["type"] == "PrefixSpace":
        return [{"type": "Metaspace", "replacement": " ", "split": False}, *cutters]
    if rule["type"] != "Metaspace":
        raise unsupported("piece normalizer", rule["type"])
    marker, prepend = rule.get("replacement", "▁"), rule.get("prepend", "always")
    at_marker = {"pattern": {"String": marker}, "behavior": "MergedWithNext", "invert": False}
    cuts = cutters[:1] == [{"type": "Split", **at_marker}]
    metaspace = {"type": "Metaspace", "replacement": marker, "prepend_scheme": prepend}
    remaining = cutters[1:] if cuts else cutters
    rules = [metaspace | {"split": cuts}, *remaining]
    spaces = rule.get("whitespace_match", "only_space")
    if spaces == "only_space":
        return rules
    if spaces == "any_unicode" and cuts and prepend == "always":
        return [{"type": "WhitespaceSplit"}, *rules]
    raise unsupported("piece normalizer", f"Metaspace with {spaces} and prepend {prepend}")


def _processor(rule: Json) -> Json:
    if rule["type"] != "TemplateProcessing" or "special_tokens" in rule:
        return rule
    items = list(enumerate(rule["single"]))
    single: list[Json] = [
        {"Sequence": {}} if "seq" in item else {"SpecialToken": {"id": i}} for i, item in items
    ]
    return {"type": "TemplateProcessing", "single": single, "special_tokens": dict(items)}

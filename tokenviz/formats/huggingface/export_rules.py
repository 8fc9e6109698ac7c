"""Writes the stages of a tokenizer.json that surround its model."""

import base64
from collections.abc import Sequence
from dataclasses import replace

from tokenviz.core.errors import FormatError
from tokenviz.formats.checks import Json
from tokenviz.formats.huggingface import dialect
from tokenviz.formats.huggingface.json_rules import BEHAVIORS, BERT_RULES, MARKER, WORDS
from tokenviz.formats.spelling import Spelling
from tokenviz.models.encoder import Template
from tokenviz.text import pre_tokenizers as cutters
from tokenviz.text.character_map import Precompiled
from tokenviz.text.decoding import Decoder
from tokenviz.text.normalizers import (
    SPACES,
    Lowercase,
    Normalizer,
    Prepend,
    Replace,
    Strip,
    StripAccents,
    UnicodeForm,
)
from tokenviz.text.pre_tokenizers import PRE_TOKENIZERS, Metaspace, PreTokenizer, Split

_BEHAVIOR_NAMES = {ours: theirs for theirs, ours in BEHAVIORS.items()} | {"matches_only": "Removed"}


def refusal(reason: str) -> FormatError:
    return FormatError(f"This tokenizer can't be written exactly as a tokenizer.json: {reason}.")


def sequence(rules: list[Json], key: str) -> Json | None:
    if len(rules) > 1:
        return {"type": "Sequence", key: rules}
    return rules[0] if rules else None


def marks_spaces(normalizers: Sequence[Normalizer]) -> bool:
    """Whether the last rule reads ▁ as a space, which a file says the other way round."""
    return list(normalizers[-1:]) == [Replace(MARKER, " ")]


def write_normalizers(normalizers: Sequence[Normalizer], spelling: Spelling) -> list[Json]:
    rules = list(normalizers)
    if marks_spaces(rules) and spelling.space:
        rules[-1] = Replace(" ", MARKER)
        if rules[-2:-1] == [Prepend(" ")]:
            rules[-2] = Prepend(MARKER)
    as_bert = {key: rule in rules for key, rule in BERT_RULES.items()}
    if len(rules) > 1 and rules == [BERT_RULES[key] for key in as_bert if as_bert[key]]:
        return [{"type": "BertNormalizer", **as_bert}]
    return [_normalizer(rule) for rule in rules]


def _normalizer(rule: Normalizer) -> Json:
    match rule:
        case UnicodeForm(form):
            return {"type": form}
        case Lowercase() | StripAccents():
            return {"type": type(rule).__name__}
        case Strip(left, right, characters) if characters == SPACES:
            return {"type": "Strip", "strip_left": left, "strip_right": right}
        case Prepend(prefix):
            return {"type": "Prepend", "prepend": prefix}
        case Replace(old, new, is_pattern):
            return _replace({"Regex": dialect.to_file(old)} if is_pattern else {"String": old}, new)
        case Precompiled(table):
            return {"type": "Precompiled", "precompiled_charsmap": base64.b64encode(table).decode()}
    if rule in BERT_RULES.values():
        return {"type": "BertNormalizer", **{key: rule == r for key, r in BERT_RULES.items()}}
    raise refusal(f"the format has no exact match for its normalizer ({rule.description})")


def _replace(pattern: Json, content: str) -> Json:
    return {"type": "Replace", "pattern": pattern, "content": content}


def write_pre_tokenizers(rules: tuple[PreTokenizer, ...], spelling: Spelling) -> list[Json]:
    if rules == PRE_TOKENIZERS["bert"] and not spelling.byte_level:
        return [{"type": "BertPreTokenizer"}]
    if not spelling.byte_level:
        return [_pre_tokenizer(rule, spelling) for rule in rules]
    uses_regex = rules[-1:] == PRE_TOKENIZERS["gpt2"]
    rules = rules[:-1] if uses_regex else rules
    adds_space = rules[-1:] == (Metaspace(cut=False),)
    rules = rules[:-1] if adds_space else rules
    return [*(_pre_tokenizer(rule, spelling) for rule in rules), byte_level(adds_space, uses_regex)]


def byte_level(adds_space: bool = False, uses_regex: bool = False) -> Json:
    options = {"add_prefix_space": adds_space, "trim_offsets": True, "use_regex": uses_regex}
    return {"type": "ByteLevel", **options}


def _pre_tokenizer(rule: PreTokenizer, spelling: Spelling) -> Json:
    if isinstance(rule, Metaspace):
        options = {"prepend_scheme": rule.prepend, "split": rule.cut}
        return {"type": "Metaspace", "replacement": spelling.space or " ", **options}
    if not isinstance(rule, Split):
        raise refusal(f"the format has no rule that matches {rule.description}")
    rule, behavior = replace(rule, marker=""), _BEHAVIOR_NAMES[rule.behavior]
    if rule == cutters.WHITESPACE:
        return {"type": "WhitespaceSplit"}
    if rule == WORDS:
        return {"type": "Whitespace"}
    if rule == cutters.DIGITS:
        return {"type": "Digits", "individual_digits": True}
    invert = rule.invert != (rule.behavior == "matches_only")
    if rule.pattern == cutters.PUNCTUATION.pattern and not invert:
        return {"type": "Punctuation", "behavior": behavior}
    pattern = {"Regex": dialect.to_file(rule.pattern)}
    return {"type": "Split", "pattern": pattern, "behavior": behavior, "invert": invert}


def write_template(template: Template, texts: Sequence[str]) -> Json | None:
    """`texts` spells each id."""
    if template == Template():
        return None

    def items(text: str, type_id: int) -> list[Json]:
        def special(ids: tuple[int, ...]) -> list[Json]:
            return [{"SpecialToken": {"id": texts[i], "type_id": type_id}} for i in ids]

        middle = {"Sequence": {"id": text, "type_id": type_id}}
        return [*special(() if type_id else template.before), middle, *special(template.after)]

    named = {
        texts[i]: {"id": texts[i], "ids": [i], "tokens": [texts[i]]}
        for i in (*template.before, *template.after)
    }
    single, pair = items("A", 0), items("A", 0) + items("B", 1)
    return {"type": "TemplateProcessing", "single": single, "pair": pair, "special_tokens": named}


def write_decoders(
    decoder: Decoder, spelling: Spelling, *, byte_fallback: bool, end_symbol: str
) -> list[Json]:
    rules = [_replace({"String": old}, new) for old, new in decoder.replacements]
    if spelling.space:
        rules.append(_replace({"String": spelling.space}, " "))
    if decoder.space_between_words:
        tidy = decoder.tidy_punctuation
        rules.append({"type": "WordPiece", "prefix": spelling.continuation, "cleanup": tidy})
    elif spelling.continuation:
        rules.append(_replace({"Regex": r"\A" + spelling.continuation}, ""))
    if byte_fallback:
        rules.append({"type": "ByteFallback"})
    if spelling.byte_level:
        rules.append(byte_level())
    elif not rules or rules[-1]["type"] != "WordPiece":
        rules.append({"type": "Fuse"})
    if end_symbol and not decoder.space_after_word_end:
        rules.append(_replace({"String": end_symbol}, ""))
    elif end := end_symbol or spelling.word_end:
        rules += [_replace({"Regex": end + r"\z"}, ""), _replace({"String": end}, " ")]
    if decoder.strip_first_space:
        rules.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
    return rules

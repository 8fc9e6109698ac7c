"""The older files, vocab.txt and vocab.json with merges.txt, restated as a tokenizer.json.

They hold a vocabulary but no rules, so we read them only for the families in classes.py.
"""

import re
from collections.abc import Collection

from tokenviz.core.errors import FormatError
from tokenviz.formats.checks import Json, part, unsupported, value
from tokenviz.formats.file import ReaderInput, TokenizerFile
from tokenviz.formats.huggingface import classes, tokenizer_json
from tokenviz.formats.huggingface.settings import named_tokens, token_text
from tokenviz.models.encoder import Encoder
from tokenviz.text import patterns

_BRACKETED = re.compile(r"\[.+\]|<.+>")


def looks_like_wordpiece(file: TokenizerFile) -> bool:
    if not file.document and re.search(r"^\[UNK\][ \t]*$", file.text, re.MULTILINE):
        return True
    has_counts = re.match(r"\S+[ \t]-?[0-9]", file.start)
    return file.name.lower().endswith("vocab.txt") and bool(file.start) and not has_counts


def looks_like_bpe(file: TokenizerFile) -> bool:
    return bool(file.document) and all(type(i) is int for i in file.document.values())


def read_wordpiece(source: ReaderInput) -> Encoder:
    return tokenizer_json.read(wordpiece_document(source.file.text, source.settings))


def read_bpe(source: ReaderInput) -> Encoder:
    assert source.merges
    document = bpe_document(source.file.document, source.merges.text, source.settings)
    return tokenizer_json.read(document)


def wordpiece_document(text: str, config: Json) -> Json:
    lines = [line.rstrip(" \t") for line in text.rstrip(" \t\n").split("\n")]
    # A line's number is its id. Of two equal lines, `tokenizers` keeps the later.
    vocabulary = {line: i for i, line in enumerate(lines)}
    if "" in vocabulary:
        number = lines.index("") + 1
        raise FormatError(f"Line {number:,} of the vocabulary is empty, which shifts every id.")
    with part("tokenizer_config.json"):
        roles = _roles(config, _family(config, classes.BERT), vocabulary)
        # A vocabulary without a single capital letter can only be meant for lowercased text.
        capitals = any(re.search("[A-Z]", t) and not _BRACKETED.fullmatch(t) for t in vocabulary)
        normalizer = {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": value(config, "tokenize_chinese_chars", bool, True),
            "strip_accents": config.get("strip_accents"),
            "lowercase": value(config, "do_lower_case", bool, not capitals),
        }
        return {
            "added_tokens": _added_tokens(roles),
            "normalizer": normalizer,
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": _template(roles, vocabulary),
            "decoder": {"type": "WordPiece"},
            "model": {
                "type": "WordPiece",
                "unk_token": roles.get("unk_token", "[UNK]"),
                "continuing_subword_prefix": "##",
                "vocab": vocabulary,
            },
        }


def bpe_document(vocabulary: Json, merges: str, config: Json) -> Json:
    if "Ġ" not in vocabulary or any(text.endswith("</w>") for text in vocabulary):
        raise FormatError(
            "This vocab.json isn't of GPT-2's byte-level kind and doesn't say how to split text "
            "into words, so load the model's tokenizer.json instead."
        )
    pairs = []
    for number, line in enumerate(merges.split("\n"), 1):
        pair = line.split()
        if len(pair) == 2 and not line.startswith("#version"):
            pairs.append(pair)
        elif pair and not line.startswith("#version"):
            raise FormatError(f"Line {number:,} of the merges isn't two tokens and a space.")
    _check_complete(vocabulary, pairs)
    with part("tokenizer_config.json"):
        has_ends = "add_bos_token" in config or "add_eos_token" in config
        likely = classes.ROBERTA if "<mask>" in vocabulary and not has_ends else classes.GPT2
        family = _family(config, likely)
        roles = _roles(config, family, vocabulary)
        space = value(config, "add_prefix_space", bool, False)
        rules: list[Json] = [{"type": "ByteLevel", "add_prefix_space": space}]
        if family is classes.QWEN:
            split = {"type": "Split", "pattern": {"Regex": patterns.QWEN}, "behavior": "Isolated"}
            rules = [split, rules[0] | {"use_regex": False}]
        return {
            "added_tokens": _added_tokens(roles),
            "normalizer": {"type": "NFC"} if family is classes.QWEN else None,
            "pre_tokenizer": {"type": "Sequence", "pretokenizers": rules},
            "post_processor": _template(roles, vocabulary),
            "model": {"type": "BPE", "vocab": vocabulary, "merges": pairs},
        }


def _check_complete(vocabulary: Json, pairs: list[list[str]]) -> None:
    """Merges that were cut short still parse, but leave tokens that nothing makes."""
    made = {left + right for left, right in pairs}
    unmade = [text for text in vocabulary if len(text) > 1 and text[0] == "Ġ" and text not in made]
    if unmade:
        raise FormatError(
            f"No merge makes {unmade[0]!r:.40}, so the merges are cut short or belong to another "
            "vocabulary."
        )


def _family(config: Json, likely: classes.Family) -> classes.Family:
    family = classes.family_of(config)
    if family and family.reads == likely.reads:
        return family
    if config.get("tokenizer_class") and not classes.is_generic(config):
        raise unsupported("tokenizer class", config["tokenizer_class"])
    return likely


def _roles(config: Json, family: classes.Family, vocabulary: Collection[str]) -> dict[str, str]:
    texts = family.tokens | {role: token_text(t) for role, t in named_tokens(config).items()}
    return {role: text for role, text in texts.items() if text in vocabulary}


def _added_tokens(roles: dict[str, str]) -> list[Json]:
    return [{"content": t, "special": True, "lstrip": t == "<mask>"} for t in roles.values()]


def _template(roles: dict[str, str], vocabulary: Json) -> Json | None:
    if "cls_token" not in roles or "sep_token" not in roles:
        return None
    start, end = roles["cls_token"], roles["sep_token"]
    return {
        "type": "BertProcessing",
        "cls": [start, vocabulary[start]],
        "sep": [end, vocabulary[end]],
    }

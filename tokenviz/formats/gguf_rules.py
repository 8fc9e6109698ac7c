"""The rules that a GGUF file doesn't hold. llama.cpp chooses them by names in the file."""

from tokenviz.formats.checks import Json, value
from tokenviz.text import patterns


def split_rule(pattern: str) -> Json:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}


_GPT2 = {"type": "ByteLevel", "add_prefix_space": False}
BYTES = _GPT2 | {"use_regex": False}
_LLAMA_3 = "llama3 llama-v3 llama-bpe falcon3 falcon-h1 midm-2.0 jina-v5-nano lfm2"
_TEKKEN = "tekken pixtral"

# Each key lists the names, as in `tokenizer.ggml.pre`, that share a pre-tokenizer.
_PRE_TOKENIZERS: dict[str, list[Json]] = {
    "gpt-2 phi-2 roberta-bpe mpt olmo jais trillion granite-docling exaone4 gigachat a.x-4.0 "
    "mellum modern-bert jina-es jina-de jina-v1-en jina-v2-es jina-v2-de jina-v2-code": [_GPT2],
    f"{_LLAMA_3} dbrx smaug-bpe chatglm-bpe glm4 glm5": [split_rule(patterns.GPT4), BYTES],
    "qwen2 deepseek-r1-qwen stablelm2 hunyuan solar-open megrez kormo grok-2": [
        split_rule(patterns.QWEN),
        BYTES,
    ],
    "gpt-4o llama4 minimax-m2 kanana2": [split_rule(patterns.O200K), BYTES],
    _TEKKEN: [split_rule(patterns.TEKKEN), BYTES],
    "smollm starcoder refact command-r codeshell exaone minerva-7b mellum2": [
        {"type": "Digits", "individual_digits": True},
        _GPT2,
    ],
    "deepseek-v3 hunyuan-dense joyai-llm": [*map(split_rule, patterns.DEEPSEEK), BYTES],
    "falcon": [
        {"type": "Punctuation", "behavior": "Contiguous"},
        _GPT2,
        split_rule("[0-9][0-9][0-9]"),
    ],
}
PRE_TOKENIZERS = {name: rules for names, rules in _PRE_TOKENIZERS.items() for name in names.split()}
ADDS_START_TOKEN = f"{_LLAMA_3} {_TEKKEN}".split()
MATCHES_WHOLE_WORDS = [*ADDS_START_TOKEN, "glm4", "glm5"]

# For each tokenizer model, the ids that apply if the file gives none.
DEFAULT_IDS = {
    "gpt2": {},
    "llama": {"unk_token": 0, "bos_token": 1, "eos_token": 2},
    "t5": {"eos_token": 1},
    "bert": {"unk_token": 100, "bos_token": 101, "sep_token": 102},
}


def stripping(fields: Json, token: str) -> dict[str, bool]:
    """Whether a special token also takes the whitespace on its left or on its right."""
    name, pre, architecture = (
        value(fields, key, str, "").lower()
        for key in ("general.name", "pre", "general.architecture")
    )
    if pre.startswith("jina-v2-") or architecture in ("nomic-bert-moe", "jina-bert-v3"):
        return {"lstrip": token == "<mask>"}
    if "phi-3" in name or "phi3" in name:
        return {"rstrip": token not in ("<unk>", "<s>", "<|endoftext|>")}
    return {"lstrip": "modern-bert" in name and token == "[MASK]"}

"""What transformers' tokenizer classes add to the files that they read."""

import re
from dataclasses import dataclass, field
from typing import Literal

from tokenviz.core.errors import FormatError
from tokenviz.formats.checks import Json, value

Vocabulary = Literal["vocab.txt", "vocab.json", "sentencepiece"]


@dataclass(frozen=True)
class Family:
    """Classes that behave alike, and that tokenviz follows."""

    names: str  # lowercased, without "Tokenizer"; config.json's model types are among them
    reads: Vocabulary
    tokens: dict[str, str] = field(default_factory=dict)  # the default for each role
    before: str = ""  # the role of the token that is put before a text
    after: str = ""
    fixed_ends: bool = True  # whether the class ignores add_bos_token and add_eos_token


def _roles(**tokens: str) -> dict[str, str]:
    return {f"{role}_token": text for role, text in tokens.items()}


_END = "<|endoftext|>"
_BERT = _roles(unk="[UNK]", sep="[SEP]", pad="[PAD]", cls="[CLS]", mask="[MASK]")
_LLAMA = _roles(bos="<s>", eos="</s>", unk="<unk>")
_ROBERTA = _LLAMA | _roles(sep="</s>", pad="<pad>", cls="<s>", mask="<mask>")
_CLS_SEP = ("cls_token", "sep_token")

BERT = Family(
    r"(distil|mobile|squeeze|conv)?bert|electra|layoutlm|dpr\w*", "vocab.txt", _BERT, *_CLS_SEP
)
GPT2 = Family(
    "gpt2|gptj|gptneo|gptneox|codegen|opt|whisper",
    "vocab.json",
    _roles(bos=_END, eos=_END, unk=_END),
    fixed_ends=False,
)
ROBERTA = Family("roberta|bart|longformer|led", "vocab.json", _ROBERTA, *_CLS_SEP)
QWEN = Family("qwen2|qwen3", "vocab.json", _roles(eos=_END, unk=_END, pad=_END), fixed_ends=False)
T5 = Family("t5", "sentencepiece", _roles(eos="</s>", unk="<unk>", pad="<pad>"), after="eos_token")
XLM_R = Family("xlmroberta", "sentencepiece", _ROBERTA, *_CLS_SEP)
DEBERTA = Family("debertav2", "sentencepiece", _roles(bos="[CLS]", eos="[SEP]") | _BERT, *_CLS_SEP)
LLAMA = Family("llama|mistral|codellama", "sentencepiece", _LLAMA, "bos_token", fixed_ends=False)
_FAMILIES = (
    *(BERT, GPT2, ROBERTA, QWEN, T5, XLM_R, DEBERTA, LLAMA),
    Family("mpnet", "vocab.txt", _ROBERTA | _roles(unk="[UNK]"), *_CLS_SEP),
    Family(
        r"gemma\w*",
        "sentencepiece",
        _roles(bos="<bos>", eos="<eos>", unk="<unk>", pad="<pad>"),
        "bos_token",
        fixed_ends=False,
    ),
)
_GENERIC = ("", "pretrained", "tokenizersbackend")

# What a class does to every text, even when it has a tokenizer.json, and tokenviz doesn't do.
_ALWAYS = {
    "m2m100|plbart": "adds a language code to each text",
    "bertjapanese": "splits Japanese into words with a dictionary first",
    "roformer": "splits Chinese into words with a dictionary first",
}
_RENUMBERS = (
    r"pegasus|camembert|barthez|mbart(50)?|nllb|m2m100|marian|xglm|seamlessm4t|plbart|bartpho"
    r"|phobert|bertweet"
)
# What a class does to a bare vocabulary file. A tokenizer.json has these steps written in.
_WITHOUT_JSON = {
    "albert|xlnet": "rewrites quotation marks and accents first",
    _RENUMBERS: "renumbers the ids in this file",
}
_JSON_ADVICE = " Load the model's tokenizer.json if it has one."
OWN_IDS_ADVICE = "To see the file's own ids, load a copy of it that has another name."


def class_name(settings: Json) -> str:
    """The class that the settings name, or else the model type in config.json."""
    return value(settings, "tokenizer_class", str, "") or value(settings, "model_type", str, "")


def family_of(settings: Json) -> Family | None:
    stem = _stem(class_name(settings))
    return next((family for family in _FAMILIES if re.fullmatch(family.names, stem)), None)


def is_generic(settings: Json) -> bool:
    return _stem(class_name(settings)) in _GENERIC


def language_template(settings: Json) -> tuple[list[str], list[str]] | None:
    """The tokens before and after a text, if the class chooses them by language."""
    stem = _stem(class_name(settings))
    if stem == "whisper":
        chosen = (value(settings, key, str, "").lower() for key in ("language", "task"))
        timing = "" if settings.get("predict_timestamps") else "notimestamps"
        return [f"<|{name}|>" for name in ("startoftranscript", *chosen, timing) if name], [_END]
    default = {"nllb": "eng_Latn", "mbart": "en_XX", "mbart50": "en_XX", "seamlessm4t": "eng"}
    if stem not in default:
        return None
    code = value(settings, "src_lang", str, default[stem])
    if stem == "seamlessm4t":
        code = f"__{code.strip('_')}__"
    is_last = stem == "mbart" or (stem == "nllb" and settings.get("legacy_behaviour"))
    return ([], ["</s>", code]) if is_last else ([code], ["</s>"])


def refuse_unfollowed(settings: Json, *, has_rules: bool) -> None:
    """Refuse a class that would give other ids for ordinary text.

    `has_rules` says that the file holds the whole pipeline, as a tokenizer.json does.
    """
    stem = _stem(class_name(settings))
    for names, action in (_ALWAYS if has_rules else _ALWAYS | _WITHOUT_JSON).items():
        if re.fullmatch(names, stem):
            advice = "" if names in _ALWAYS else _JSON_ADVICE
            raise FormatError(
                f"In transformers, {subject(settings)} {action}, and tokenviz doesn't.{advice} "
                f"{OWN_IDS_ADVICE}"
            )


def subject(settings: Json) -> str:
    name = value(settings, "tokenizer_class", str, "")
    return f"the class {name:.60}" if name else "its tokenizer"


def class_notes(settings: Json, *, has_rules: bool) -> list[str]:
    """A warning if the class may do something that tokenviz doesn't."""
    name = class_name(settings)
    actions = ["rearranges a text that contains <FILL_ME>"] if _stem(name) == "codellama" else []
    auto_map = settings.get("auto_map")
    if auto_map and (isinstance(auto_map, list) or "AutoTokenizer" in auto_map):
        actions.append("runs the model's own Python code")
    advice = "" if has_rules else _JSON_ADVICE
    if actions:
        return [
            f"In transformers, {subject(settings)} {' and '.join(actions)}. tokenviz doesn't, so "
            f"its ids may differ from the model's.{advice}"
        ]
    if has_rules or family_of(settings) or is_generic(settings):
        return []
    return [
        f"tokenviz doesn't know the tokenizer of {name:.60}, which may change the text or add "
        f"tokens. The ids come from the files alone, and may differ from the model's.{advice}"
    ]


def _stem(name: str) -> str:
    """_stem("XLMRobertaTokenizerFast") == _stem("xlm-roberta") == "xlmroberta" """
    return re.sub(r"Tokenizer(Fast)?$|[-_]", "", name).lower()

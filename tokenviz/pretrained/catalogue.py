"""The real tokenizers that have a short name."""

from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True)
class Entry:
    title: str
    algorithm: str
    repo: str = ""  # on the Hugging Face Hub
    bundled: str = ""  # or else a file that comes with the mistral-common package
    checked: bool = True  # our ids were compared with the reference library's on the real file
    gated: bool = False  # the Hub asks the user to sign in and accept the model's terms
    settings: tuple[str, ...] = ()  # the files to download beside tokenizer.json
    family: str = ""  # or else its class in transformers, which names its special tokens

    @property
    def label(self) -> str:
        """The title, for a list to choose from."""
        return f"{self.title} (needs a sign-in)" if self.gated else self.title


_CONFIG = ("tokenizer_config.json",)

CATALOGUE = {
    "gpt2": Entry(
        "GPT-2",
        "BPE",
        "openai-community/gpt2",
        family="GPT2Tokenizer",
    ),
    "roberta": Entry(
        "RoBERTa",
        "BPE",
        "FacebookAI/roberta-base",
        family="RobertaTokenizer",
    ),
    "bert": Entry(
        "BERT",
        "WordPiece",
        "google-bert/bert-base-uncased",
        family="BertTokenizer",
    ),
    "mbert": Entry(
        "Multilingual BERT",
        "WordPiece",
        "google-bert/bert-base-multilingual-cased",
        family="BertTokenizer",
    ),
    "t5": Entry(
        "T5",
        "Unigram",
        "google-t5/t5-small",
        family="T5Tokenizer",
    ),
    "xlm-r": Entry(
        "XLM-R",
        "Unigram",
        "FacebookAI/xlm-roberta-base",
        family="XLMRobertaTokenizer",
    ),
    "smollm2": Entry(
        "SmolLM2",
        "BPE",
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        settings=_CONFIG,
    ),
    "mistral-v3": Entry(
        "Mistral v3",
        "BPE",
        bundled="mistral_instruct_tokenizer_240323.model.v3",
    ),
    "tekken": Entry(
        "Mistral Tekken",
        "BPE",
        bundled="tekken_240911.json",
    ),
    "cl100k": Entry(
        "GPT-4 (cl100k)",
        "BPE",
        "Xenova/gpt-4",
        checked=False,
    ),
    "o200k": Entry(
        "GPT-4o (o200k)",
        "BPE",
        "Xenova/gpt-4o",
        checked=False,
    ),
    "qwen3": Entry(
        "Qwen3",
        "BPE",
        "Qwen/Qwen3-0.6B",
        checked=False,
        settings=_CONFIG,
    ),
    "llama3": Entry(
        "Llama 3",
        "BPE",
        "meta-llama/Llama-3.2-1B-Instruct",
        checked=False,
        gated=True,
        settings=_CONFIG,
    ),
    "gemma3": Entry(
        "Gemma 3",
        "BPE",
        "google/gemma-3-1b-it",
        checked=False,
        gated=True,
        settings=_CONFIG,
    ),
    "deepseek-v3": Entry(
        "DeepSeek V3",
        "BPE",
        "deepseek-ai/DeepSeek-V3",
        checked=False,
        settings=_CONFIG,
    ),
    "gpt-oss": Entry(
        "gpt-oss",
        "BPE",
        "openai/gpt-oss-20b",
        checked=False,
        settings=("chat_template.jinja", *_CONFIG),
    ),
}

# The names that OpenAI and its tiktoken library use.
ALIASES = {
    "gpt-2": "gpt2",
    "cl100k_base": "cl100k",
    "gpt-4": "cl100k",
    "o200k_base": "o200k",
    "gpt-4o": "o200k",
}


def find_entry(name: str) -> Entry | None:
    return CATALOGUE.get(ALIASES.get(name.lower(), name.lower()))


def similar_name(name: str) -> str | None:
    """The catalogue name that a mistyped or shortened name probably means."""
    close = get_close_matches(name.lower(), CATALOGUE, n=1, cutoff=0.7)
    return close[0] if close else None

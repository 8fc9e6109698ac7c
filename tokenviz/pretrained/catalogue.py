"""The real tokenizers that have a short name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    algorithm: str
    repo: str = ""  # on the Hugging Face Hub
    bundled: str = ""  # or else a file that comes with the mistral-common package
    checked: bool = True  # our ids were compared with the reference library's on the real file


CATALOGUE = {
    "gpt2": Entry(
        "GPT-2",
        "The classic: 50,257 byte-level tokens, learned from English web pages.",
        "BPE",
        "openai-community/gpt2",
    ),
    "roberta": Entry(
        "RoBERTa",
        "GPT-2's tokens under different ids, so the two can't be swapped.",
        "BPE",
        "FacebookAI/roberta-base",
    ),
    "bert": Entry(
        "BERT",
        "Lowercases, strips accents, and marks the inside of a word with ##.",
        "WordPiece",
        "google-bert/bert-base-uncased",
    ),
    "mbert": Entry(
        "Multilingual BERT",
        "About a hundred languages; a word in any other script becomes [UNK].",
        "WordPiece",
        "google-bert/bert-base-multilingual-cased",
    ),
    "t5": Entry(
        "T5",
        "Mostly English, with no token for a line break or a curly bracket.",
        "Unigram",
        "google-t5/t5-small",
    ),
    "xlm-r": Entry(
        "XLM-R",
        "A quarter of a million pieces, shared among a hundred languages.",
        "Unigram",
        "FacebookAI/xlm-roberta-base",
    ),
    "smollm2": Entry(
        "SmolLM2",
        "A small chat model's byte-level tokens, with one token for each digit.",
        "BPE",
        "HuggingFaceTB/SmolLM2-135M-Instruct",
    ),
    "mistral-v3": Entry(
        "Mistral v3",
        "SentencePiece on characters, falling back on bytes for the rare ones.",
        "BPE",
        bundled="mistral_instruct_tokenizer_240323.model.v3",
    ),
    "tekken": Entry(
        "Mistral Tekken",
        "Mistral's newer tokenizer: 131,072 byte-level tokens for many languages.",
        "BPE",
        bundled="tekken_240911.json",
    ),
    "cl100k": Entry(
        "GPT-4 (cl100k)",
        "About 100,000 byte-level tokens, with digits in groups of up to three.",
        "BPE",
        "Xenova/gpt-4",
        checked=False,
    ),
    "o200k": Entry(
        "GPT-4o (o200k)",
        "Twice the size of GPT-4's, with more room for other languages.",
        "BPE",
        "Xenova/gpt-4o",
        checked=False,
    ),
    "qwen3": Entry(
        "Qwen3",
        "An open model's 150,000 or so byte-level tokens, strong in Chinese.",
        "BPE",
        "Qwen/Qwen3-0.6B",
        checked=False,
    ),
}

"""BPE as students write it, with a switch for each mistake. It shares no code with tokenviz."""

import io
import json
import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import regex

from tokenviz.lessons.materials import sequel, story

EOT = "<|endoftext|>"
GPT2 = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
GPT4 = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]++[\r\n]*|\s*[\r\n]|\s+(?!\S)|\s+"
)


def _invented(seed, syllables, extras):
    """Lines of invented words with Zipf-like counts."""
    chance = random.Random(seed)
    words = ["".join(chance.choices(syllables, k=chance.randint(1, 4))) for _ in range(90)]
    words[3:3] = extras
    weights = [1 / (rank + 3) for rank in range(len(words))]
    lines = (" ".join(chance.choices(words, weights, k=12)) for _ in range(45))
    return "".join(
        line + chance.choice([".\n", "\n\n", f".{EOT}{EOT}", f"\n{EOT}\n"]) for line in lines
    )


CORPORA = {
    "story": f" Hmmm... zzzzz.....\n{EOT}{EOT}".join(
        (story()[:2500] + sequel()[:1200]).split("\n\n")
    ),
    "code": _invented(1, ["get", "_", "id", "x", "(", ")", "s", "el"], ["=====", "1000000", "\t"]),
    "scripts": _invented(2, ["ко", "т", "é", "海", "ña", "มา", "e"], ["ooooo", "!!!", "<unk>"]),
}


def join(word, pair, new):
    out, i = [], 0
    while i < len(word):
        found = tuple(word[i : i + 2]) == pair
        out.append(new if found else word[i])
        i += 2 if found else 1
    return tuple(out)


def faulty_join(word, pair, new, mistake):
    """The merge step as beginners get it wrong."""
    if mistake == "never applied" or (
        mistake == "drops last if found" and pair not in pairwise(word)
    ):
        return word
    out, i, has_merged = [], 0, False
    while i < len(word) - mistake.startswith("drops last"):
        found = word[i : i + 2] == pair and not (mistake == "first only" and has_merged)
        has_merged |= found
        out.append(new if found else word[i])
        i += 2 if found and mistake != "keeps second" else 1
    return tuple(out)


MERGE_STEP_BUGS = {
    "never applied": "never applied",
    "keeps second": "keeps the pair's second token",
    "first only": "only the first occurrence",
    "drops last": "drops a word's last symbol",
    "drops last if found": "drops a word's last symbol",
}


def _pairs(word, mistake):
    pairs = list(pairwise(word))
    if mistake == "once per word":
        return list(dict.fromkeys(pairs))
    if mistake == "no overlaps":
        return [p for p in dict.fromkeys(pairs) for _ in range(len(word) - len(join(word, p, 0)))]
    return pairs


def _count(words, mistake=None):
    counts = Counter()
    for word, times in words:
        for pair in _pairs(word, mistake):
            counts[pair] += times
    return counts


def _words(text, mistake):
    chunks = {
        "special kept": [text],
        "special deleted": [text.replace(EOT, "")],
        "special unescaped": regex.split(EOT, text),
        "special rejoined": ["".join(regex.split(EOT, text))],
        "special captured": regex.split(f"({regex.escape(EOT)})", text),
        "windows": text.replace("\n", "\r\n").split(EOT),
    }.get(mistake, text.split(EOT))
    pattern = {"gpt4": GPT4, "whitespace": r"\S+", "no split": r"(?s).+"}.get(mistake, GPT2)
    return Counter(word for chunk in chunks for word in regex.findall(pattern, chunk))


def cs336(text, merges, *mistakes):
    """Pairs of bytes, by CS336's rules apart from these mistakes."""
    words = _words(text, mistakes[0] if mistakes else None)
    words = [
        (tuple(bytes([b]) for b in word.encode()), 1 if "no frequencies" in mistakes else times)
        for word, times in words.items()
    ]
    ids = {bytes([byte]): byte for byte in range(256)}
    chance = random.Random(0)
    tie_keys = {
        "first seen": lambda pair: 0,
        "ids": lambda pair: (ids[pair[0]], ids[pair[1]]),
        "joined": lambda pair: (pair[0] + pair[1], pair),
        "random": lambda pair: chance.random(),
    }
    tie_key = next((tie_keys[name] for name in mistakes if name in tie_keys), lambda pair: pair)
    counting = mistakes[0] if mistakes else None
    counts, learned = _count(words, counting), []
    while len(learned) < merges and counts:
        best = max(counts, key=lambda pair: (counts[pair], tie_key(pair)))
        new = best[0] + best[1]
        learned.append(best)
        ids[new] = len(ids)
        if "backwards" in mistakes:
            words = [(join(word[::-1], best[::-1], new)[::-1], times) for word, times in words]
        elif counting in MERGE_STEP_BUGS:
            words = [(faulty_join(word, best, new, counting), times) for word, times in words]
        else:
            words = [(join(word, best, new) if best[0] in word else word, n) for word, n in words]
        del counts[best]
        fresh = _count(words, counting)
        if "never lowered" in mistakes:
            counts.update({pair: count for pair, count in fresh.items() if new in pair})
        elif "never added" in mistakes:
            counts = Counter({pair: fresh[pair] for pair in counts if pair in fresh})
        elif "counted once" not in mistakes:
            counts = fresh
    return learned


def train_bpe(input_path, vocab_size, special_tokens):
    """CS336's interface."""
    text = Path(input_path).read_text(encoding="utf-8")
    merges = cs336(text, vocab_size - 256 - len(special_tokens))
    tokens = [t.encode() for t in special_tokens] + [bytes([byte]) for byte in range(256)]
    return dict(enumerate(tokens + [left + right for left, right in merges])), merges


def minbpe(text, vocab_size, pattern=GPT4):
    """minbpe's dictionary, {(id, id): id}. With no pattern, the text isn't split."""
    chunks = [tuple(c.encode()) for c in (regex.findall(pattern, text) if pattern else [text])]
    merges = {}
    for new in range(256, vocab_size):
        counts = _count((chunk, 1) for chunk in chunks)
        best = max(counts, key=counts.get)
        merges[best] = new
        chunks = [join(chunk, best, new) if best[0] in chunk else chunk for chunk in chunks]
    return merges


def hugging_face(text, merges, path=None):
    """The real library's tokenizer.json, from the text itself or from a file of it."""
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=256 + merges, initial_alphabet=alphabet, show_progress=False
    )
    if path:
        path.write_bytes(text.encode())
        tokenizer.train([str(path)], trainer)
    else:
        tokenizer.train_from_iterator([text], trainer)
    return json.loads(tokenizer.to_str())


def subword_nmt(text, merges):
    """The real library's codes file."""
    from subword_nmt.learn_bpe import learn_bpe

    codes = io.StringIO()
    learn_bpe(io.StringIO(text), codes, merges)
    return codes.getvalue()

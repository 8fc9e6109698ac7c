"""Real vectors: all-MiniLM-L6-v2, a sentence encoder of six layers, fed by our own tokenizer."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
import regex

from tokenviz import pretrained
from tokenviz.api.read import parse_tokenizer
from tokenviz.core.errors import FormatError, InputError
from tokenviz.core.tokens import Encoding, Kind, Span
from tokenviz.files.extras import optional, require
from tokenviz.pretrained.hub import Progress, cached, following
from tokenviz.vectors.network import Floats, Ints
from tokenviz.vectors.table import EmbeddingTable, VectorResult, unit

Pooling = Literal["mean", "first", "max", "static"]

REPO = "sentence-transformers/all-MiniLM-L6-v2"
# Each file's size in bytes, so that the user can be told the total before any request is made.
_FILES = {
    (REPO, "tokenizer.json"): 466_247,
    (REPO, "model.safetensors"): 90_868_376,
    ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"): 90_387_606,
}
_LONGEST = 256  # tokens, with [CLS] and [SEP]; its authors truncate texts at this length


@dataclass(frozen=True, eq=False, repr=False)
class InContext(VectorResult):
    """One word in several sentences, and the cosine between each two of its uses."""

    word: str
    sentences: list[str]
    spans: list[Span]
    static: Floats  # between its rows in the embedding matrix
    contextual: Floats  # between its vectors after the last layer


@dataclass(frozen=True, eq=False, repr=False)
class MiniLM(EmbeddingTable):
    _network_file: Path

    def token_vectors(self, text: str) -> tuple[Encoding, Floats]:
        """The tokens, with [CLS] and [SEP], and each one's vector after the last layer."""
        encoding = self.tokenizer.encode(text, add_special_tokens=True)
        if len(encoding) > _LONGEST:
            raise InputError(
                f"MiniLM reads up to {_LONGEST} tokens, and {text!r:.40} has {len(encoding):,}."
            )
        return encoding, self._run(encoding.ids)

    def embed(self, texts: str | Sequence[str], pooling: Pooling = "mean") -> Floats:
        """A vector of length 1 for each text, from its first 256 tokens.

        "mean" is what the model was trained for. "first" takes [CLS]; "max" takes each dimension's
        greatest value; "static" skips the layers, and averages rows of the matrix.
        """
        if pooling not in get_args(Pooling):
            raise InputError(
                f"Pooling is one of {', '.join(get_args(Pooling))}, not {pooling!r:.30}."
            )
        if isinstance(texts, str):
            return unit(self._pool(texts, pooling))
        return unit(np.reshape([self._pool(text, pooling) for text in texts], (-1, self.width)))

    def in_context(self, word: str, sentences: Sequence[str]) -> InContext:
        """Compare a word's first use in each sentence. A word of several tokens is their mean."""
        word = word.strip()
        if not word or isinstance(sentences, str) or len(sentences) < 2:
            raise InputError("Give a word, and at least two sentences that use it.")
        pattern = regex.compile(rf"(?<!\w){regex.escape(word)}(?!\w)", regex.IGNORECASE)
        spans, static, contextual = [], [], []
        for number, sentence in enumerate(sentences, 1):
            encoding, vectors = self.token_vectors(sentence)
            start, end = found.span() if (found := pattern.search(sentence)) else (0, 0)
            positions = [i for i, t in enumerate(encoding) if t.start < end and start < t.end]
            if not positions:
                raise InputError(f"Sentence {number} doesn't contain the word {word!r:.40}.")
            spans.append((start, end))
            static.append(self.rows(encoding.ids)[positions].mean(axis=0))
            contextual.append(vectors[positions].mean(axis=0))
        before, after = unit(np.stack(static)), unit(np.stack(contextual))
        return InContext(word, list(sentences), spans, before @ before.T, after @ after.T)

    def _pool(self, text: str, pooling: Pooling) -> Floats:
        *ids, closing = self.tokenizer.encode(text, add_special_tokens=True).ids
        ids = [*ids[: _LONGEST - 1], closing]
        vectors = self.rows(ids[1:-1] or ids) if pooling == "static" else self._run(ids)
        if pooling == "first":
            vectors = vectors[:1]
        pooled: Floats = vectors.max(axis=0) if pooling == "max" else vectors.mean(axis=0)
        return pooled

    def _run(self, ids: list[int]) -> Floats:
        batch = np.array([ids], np.int64)
        masks = {"attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
        vectors: Floats = self._network.run(None, {"input_ids": batch, **masks})[0][0]
        return vectors

    @cached_property
    def _network(self) -> Any:
        runtime = optional("onnxruntime", "Running MiniLM")
        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # a sentence is small, and a server is shared
        try:
            return runtime.InferenceSession(self._network_file, options, ["CPUExecutionProvider"])
        except Exception as error:  # its errors share no narrower base
            raise _damaged(self._network_file) from error

    def _candidates(self) -> Ints:
        return self._ordinary_ids

    @cached_property
    def _ordinary_ids(self) -> Ints:
        """Leaves out special tokens such as [CLS], and the [unused] entries."""
        return np.flatnonzero(
            [
                kind in (Kind.PLAIN, Kind.CONTINUATION) and not data.startswith(b"[unused")
                for data, kind in self.tokenizer.pieces
            ]
        )

    def __repr__(self) -> str:
        return f"<MiniLM: {len(self.matrix):,} rows of width {self.width}>"


def load_minilm(*, download: bool = True, progress: Progress | None = None) -> MiniLM:
    """The model, from the Hugging Face cache or else downloaded into it (182 MB).

    `progress` is told the bytes so far and the bytes in all.
    """
    vocabulary, weights, network = _files(download, progress)
    safetensors = optional("safetensors", "Running MiniLM")
    try:
        with safetensors.safe_open(weights, "numpy") as file:
            matrix = file.get_tensor("embeddings.word_embeddings.weight")
    except safetensors.SafetensorError as error:
        raise _damaged(weights) from error
    tokenizer = parse_tokenizer({vocabulary.name: vocabulary.read_bytes()})
    return MiniLM(replace(tokenizer, name=REPO), matrix, network)


def bytes_to_download() -> int:
    """How much `load_minilm` would fetch. Raises if the packages that read it are missing."""
    require("Running MiniLM", "safetensors", "onnxruntime")
    return sum(size for file, size in _FILES.items() if not cached(*file))


def downloading() -> Generator[float, None, object]:
    return following(partial(_files, True))


def _files(download: bool, progress: Progress | None) -> list[Path]:
    total, done, paths = bytes_to_download(), 0, []

    def report(before: int, so_far: int, _: int) -> None:
        if progress:
            progress(min(before + so_far, total), total)

    for file, size in _FILES.items():
        is_new = not cached(*file)
        paths.append(pretrained.hub_file(*file, download=download, progress=partial(report, done)))
        done += size * is_new
    return paths


def _damaged(path: Path) -> FormatError:
    return FormatError(f"MiniLM's file is damaged; delete {path} and download it again.")

"""Three ways to rank documents for a query."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from tokenviz.core.errors import InputError
from tokenviz.files.extras import optional
from tokenviz.files.text import check_text
from tokenviz.vectors.minilm import MiniLM, Pooling
from tokenviz.vectors.network import Floats
from tokenviz.vectors.table import VectorResult, check_whole, unit

Method = Literal["bm25", "dense", "fused"]

_DAMPING = 60  # reciprocal rank fusion's usual constant


class Hit(NamedTuple):
    name: str
    score: float
    text: str


@dataclass(frozen=True)
class Results(VectorResult):
    query: str
    method: Method
    hits: list[Hit]

    @property
    def ranking(self) -> list[str]:
        """The documents' names, best first."""
        return [hit.name for hit in self.hits]


class Index:
    """Documents to search: {name: text}, or a list, whose names are then "0", "1" and so on.

    Without a model, only "bm25" works.
    """

    def __init__(
        self,
        documents: Mapping[str, str] | Sequence[str],
        model: MiniLM | None = None,
        pooling: Pooling = "mean",
    ) -> None:
        if isinstance(documents, str) or not isinstance(documents, Sized) or not len(documents):
            raise InputError("Give the documents as a list of texts, or as {name: text}.")
        if not isinstance(documents, Mapping):
            documents = {str(i): text for i, text in enumerate(documents)}
        for text in documents.values():
            check_text(text, "A document")
        self._documents, self._model = dict(documents), model
        self._pooling: Pooling = pooling

    def find(
        self, query: str, method: Method = "fused", k: int = 5, *, dimensions: int | None = None
    ) -> Results:
        """The best k documents. With `dimensions`, each vector is first truncated to that many."""
        check_text(query, "The query")
        check_whole(k, "number of results, k,", 1, 1_000_000)
        if method not in get_args(Method):
            raise InputError(f"The methods are {', '.join(get_args(Method))}, not {method!r:.30}.")
        if method == "fused":
            scores = fuse([self._by_words(query), self._by_vectors(query, dimensions)])
        else:
            scores = (
                self._by_words(query) if method == "bm25" else self._by_vectors(query, dimensions)
            )
        hits = [Hit(name, scores[name], self._documents[name]) for name in list(scores)[:k]]
        return Results(query, method, hits)

    @cached_property
    def vectors(self) -> Floats:
        """A row for each document."""
        return self._embed(list(self._documents.values()))

    def _by_words(self, query: str) -> dict[str, float]:
        """A document that shares no word with the query isn't found at all."""
        (words,) = _words([query])
        if not words or self._bm25 is None:
            return {}
        scores = self._best_first(self._bm25.get_scores(words))
        return {name: score for name, score in scores.items() if score > 0}

    def _by_vectors(self, query: str, dimensions: int | None) -> dict[str, float]:
        if dimensions is not None:
            check_whole(dimensions, "number of dimensions", 1, self.vectors.shape[1])
        asked = self._embed([query])[0, :dimensions]
        return self._best_first(unit(self.vectors[:, :dimensions]) @ unit(asked))

    def _best_first(self, scores: Floats) -> dict[str, float]:
        names = list(self._documents)
        return {names[i]: float(scores[i]) for i in np.argsort(-scores, kind="stable")}

    def _embed(self, texts: list[str]) -> Floats:
        if self._model is None:
            raise InputError('Searching by vectors needs a model; without one, use "bm25".')
        return self._model.embed(texts, self._pooling)

    @cached_property
    def _bm25(self) -> Any:
        if not any(words := _words(list(self._documents.values()))):
            return None
        ranker = optional("bm25s", "Keyword search").BM25()
        ranker.index(words, show_progress=False)
        return ranker


def fuse(rankings: Iterable[Iterable[str]]) -> dict[str, float]:
    """Reciprocal rank fusion: a document earns 1 / (60 + rank) from each ranking. Best first."""
    scores: defaultdict[str, float] = defaultdict(float)
    for ranking in rankings:
        for rank, name in enumerate(ranking, 1):
            scores[name] += 1 / (_DAMPING + rank)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def _words(texts: list[str]) -> list[list[str]]:
    """BM25 has a tokenizer too: lowercased words, with no English stop words and no stemming."""
    words: list[list[str]] = optional("bm25s", "Keyword search").tokenize(
        texts, return_ids=False, show_progress=False
    )
    return words

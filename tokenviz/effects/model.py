"""A language model together with its tokenizer, and the questions that you can ask it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError
from tokenviz.core.labels import label
from tokenviz.core.prose import clipped
from tokenviz.core.tokens import Kind, Piece, Token
from tokenviz.effects.gpt2 import Floats
from tokenviz.explain.notation import write_split
from tokenviz.files.text import check_text

if TYPE_CHECKING:
    import pandas as pd

Doubles = NDArray[np.float64]

# These bytes never occur in UTF-8, so no training text contained their tokens.
UNUSED_BYTES = (0xC0, 0xC1, *range(0xF5, 0x100))


class Network(Protocol):
    @property
    def embeddings(self) -> Floats:
        """The output embeddings, with one row for each token."""

    @property
    def context_length(self) -> int | None:
        """The most tokens that the network can read at once."""

    def logits(self, ids: Sequence[int], last: int) -> Floats:
        """For each of the `last` positions, a score for every token that could come next."""


class Guess(NamedTuple):
    id: int
    piece: Piece
    probability: float


class Prediction(NamedTuple):
    tokens: tuple[Token, ...]  # the tokens of the prompt that the model was given
    removed: Token | None  # the last token of the prompt, if token healing removed it
    guesses: tuple[Guess, ...]  # the most probable next tokens, best first


@dataclass(frozen=True, eq=False, repr=False)
class LanguageModel:
    """A model that predicts the next token. `tokenviz.load_model` makes one."""

    name: str
    tokenizer: Tokenizer
    network: Network
    rows: int  # how many token ids the network has embeddings for
    start_id: int | None  # the token that is given to the network when the prompt is empty

    def next_tokens(self, text: str, k: int = 10, heal: bool = False) -> "pd.DataFrame":
        """The `k` most probable next tokens, as a table of `id`, `token` and `probability`.

        With `heal`, the last token is removed, and only tokens that start with it may follow.
        """
        prediction, _ = self.predict(text, k, heal)
        rows = [(one.id, one.piece.label, one.probability) for one in prediction.guesses]
        return _table(rows, "id", "token", "probability")

    def score(self, context: str, parts: Sequence[str | bytes]) -> float:
        """The natural log of the probability that exactly these tokens follow the context."""
        return sum(self.score_ids(self.tokenizer.encode(context).ids, self.ids_of(parts)))

    def undertrained(self, k: int = 50) -> "pd.DataFrame":
        """The `k` tokens whose embeddings are closest to those that training never used.

        The columns are `id`, `token`, `distance` (see `distances`) and `inside`, which lists the
        longer tokens that contain each one.
        """
        check_count(k)
        pieces, rows = self.tokenizer.pieces, []
        for token_id in self.ranking[:k]:
            inside = [pieces[longer].label for longer in self.containing(token_id)]
            rows.append((token_id, pieces[token_id].label, self.distances[token_id], inside))
        return _table(rows, "id", "token", "distance", "inside")

    def predict(self, text: str, k: int = 10, heal: bool = False) -> tuple[Prediction, Doubles]:
        """What `next_tokens` shows, and also the probability of every token, by id."""
        check_count(k)
        tokens, removed = self.tokenizer.encode(text).tokens, None
        if heal and tokens:
            tokens, removed = tokens[:-1], tokens[-1]
        log_probabilities = self.after(token.id for token in tokens)
        # Some networks have spare rows that belong to no token, and those are never listed.
        pieces = self.tokenizer.pieces[: self.rows]
        allowed = np.arange(len(pieces))
        if removed:
            self._check_rows([removed.id])
            allowed = np.flatnonzero([p.data.startswith(removed.piece.data) for p in pieces])
            healed = np.full_like(log_probabilities, -np.inf)
            healed[allowed] = log_softmax(log_probabilities[allowed])
            log_probabilities = healed
        probabilities = np.exp(log_probabilities)
        best = allowed[_smallest(-log_probabilities[allowed], k)].tolist()
        guesses = tuple(Guess(i, pieces[i], float(probabilities[i])) for i in best)
        return Prediction(tokens, removed, guesses), probabilities

    def after(self, ids: Iterable[int]) -> Doubles:
        """The log probability of every token, by id, as the next one after these ids."""
        log_probabilities: Doubles = self._run(self._prompt(ids), last=1)[0]
        return log_probabilities

    def score_ids(self, context: Sequence[int], ids: Sequence[int]) -> list[float]:
        """The log probability of each id, given the context and the ids before it."""
        self._check_rows(ids)
        rows = self._run([*self._prompt(context), *ids[:-1]], last=len(ids))
        return [float(row[token_id]) for row, token_id in zip(rows, ids, strict=True)]

    def ids_of(self, parts: Sequence[str | bytes]) -> list[int]:
        """The id of each part. Every part must be exactly one token."""
        if not isinstance(parts, list | tuple) or not parts:
            raise InputError('Give the split as a list of tokens, such as [" happ", "iness"].')
        return [self._id_of(part) for part in parts]

    @cached_property
    def distances(self) -> Floats:
        """Each token's cosine distance to the mean embedding of the bytes that UTF-8 never uses.

        Training moves all tokens that never occur in the same direction, so a distance near 0
        suggests that a token was rarely or never seen (Land and Bartolo, 2024).
        """
        unused = [self._ids[data] for byte in UNUSED_BYTES if (data := bytes([byte])) in self._ids]
        if not unused:
            raise InputError(
                f"{self.name} has no tokens for the bytes that UTF-8 never uses, so there is "
                "nothing to compare its embeddings with."
            )
        embeddings = self.network.embeddings
        reference = embeddings[unused].mean(axis=0)
        lengths = np.sqrt(np.einsum("ij,ij->i", embeddings, embeddings))
        cosines = embeddings @ reference / np.maximum(lengths * np.linalg.norm(reference), 1e-30)
        distances: Floats = 1 - cosines
        return distances

    @cached_property
    def ranking(self) -> list[int]:
        """Token ids by their distance, smallest first.

        Special tokens, single bytes and parts of characters are left out, because they are in
        the vocabulary for reasons other than being common text.
        """
        pieces = self.tokenizer.pieces[: self.rows]
        ids = [
            i
            for i, piece in enumerate(pieces)
            if piece.kind in (Kind.PLAIN, Kind.ADDED)
            and len(piece.data) > 1
            and not piece.is_partial
        ]
        return sorted(ids, key=self.distances.tolist().__getitem__)

    def containing(self, token_id: int) -> list[int]:
        """The ids of the longer tokens that contain this token's text."""
        text = self.tokenizer.pieces[token_id].data
        return [i for data, i in self._ids.items() if text in data and text != data]

    @cached_property
    def _ids(self) -> dict[bytes, int]:
        """If two tokens have the same bytes, such as "a" and <0x61>, the ordinary one wins."""
        ids: dict[bytes, int] = {}
        for token_id, (data, kind) in enumerate(self.tokenizer.pieces[: self.rows]):
            if kind is Kind.PLAIN or (data and data not in ids):
                ids[data] = token_id
        return ids

    def find(self, data: bytes) -> int | None:
        """The id of the token that has exactly these bytes, if there is one."""
        return self._ids.get(data)

    def _id_of(self, part: str | bytes) -> int:
        if not isinstance(part, bytes):
            check_text(part, "Each part")
            part = part.encode()
        if part not in self._ids:
            own = [
                token.piece.data for token in self.tokenizer.encode(part.decode(errors="ignore"))
            ]
            is_same_text = part and b"".join(own) == part
            hint = f" {self.name} splits it as {clipped(write_split(own), 200)}."
            raise InputError(
                f"“{clipped(label(part), 60)}” isn't a token in the vocabulary of {self.name}, so "
                f"the model has no probability for it.{hint if is_same_text else ''}"
            )
        return self._ids[part]

    def _prompt(self, ids: Iterable[int]) -> list[int]:
        """The ids, after any start tokens that this model's tokenizer puts before every text."""
        prompt = [*self.tokenizer.template.before, *ids]
        if prompt:
            return prompt
        if self.start_id is None:
            raise InputError(f"{self.name} has no start token, so it needs some text to continue.")
        return [self.start_id]

    def _run(self, ids: Sequence[int], last: int) -> Doubles:
        self._check_rows(ids)
        most = self.network.context_length
        if most and len(ids) > most:
            raise InputError(
                f"{self.name} can read up to {most:,} tokens, and this text needs {len(ids):,}."
            )
        return log_softmax(self.network.logits(ids, last).astype(np.float64))

    def _check_rows(self, ids: Sequence[int]) -> None:
        if max(ids) >= self.rows:
            raise InputError(
                f"The tokenizer produced the id {max(ids):,}, but {self.name} has embeddings for "
                f"only {self.rows:,} tokens. Is this the model's own tokenizer?"
            )

    def __repr__(self) -> str:
        return f"<LanguageModel {self.name!r}: {self.rows:,} tokens>"


def log_softmax(scores: Doubles) -> Doubles:
    """Turn each row of scores into log probabilities."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    result: Doubles = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result


def _smallest(values: Doubles, k: int) -> NDArray[np.intp]:
    """The positions of the `k` smallest values, in order, without sorting all the others."""
    some = np.argpartition(values, min(k, len(values)) - 1)[:k]
    return some[np.argsort(values[some], kind="stable")]


def check_count(k: object) -> None:
    if isinstance(k, bool) or not isinstance(k, Integral) or int(k) < 1:
        raise InputError(f"k must be a whole number of at least 1, not {k!r:.40}.")


def _table(rows: Sequence[tuple[object, ...]], *columns: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=list(columns))

"""An embedding matrix with its tokenizer: look up rows, find nearest neighbours, and map them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Integral

import numpy as np

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.display import Displayable
from tokenviz.core.errors import InputError
from tokenviz.core.labels import label
from tokenviz.core.prose import clipped, counted, listed
from tokenviz.core.tokens import Encoding, Piece
from tokenviz.vectors.network import Floats, Ints


class VectorResult(Displayable):
    """The base of every result that `views/vectors` draws."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


@dataclass(frozen=True, eq=False, repr=False)
class LookUp(VectorResult):
    """A text, its ids, and the row that each id picks."""

    encoding: Encoding
    rows: Floats
    matrix: Floats
    tokenizer: Tokenizer

    @property
    def one_hot(self) -> Floats:
        """A row for each token: all zeros, except a 1 at its id. `one_hot @ matrix` is `rows`."""
        hot = np.zeros((len(self.rows), len(self.matrix)), self.matrix.dtype)
        hot[np.arange(len(hot)), self.encoding.ids] = 1
        return hot


@dataclass(frozen=True, repr=False)
class Neighbours(VectorResult):
    """The tokens whose rows have the highest cosine similarity to one token's row."""

    id: int
    piece: Piece
    ids: list[int]
    pieces: list[Piece]
    cosines: list[float]

    @property
    def labels(self) -> list[str]:
        return [piece.label for piece in self.pieces]

    def __repr__(self) -> str:
        near = zip(self.labels, self.cosines, strict=True)
        return f"<Nearest to {self.piece.label}: {', '.join(f'{t} {c:.2f}' for t, c in near)}>"


@dataclass(frozen=True, eq=False, repr=False)
class TokenMap(VectorResult):
    """Tokens in two dimensions. With several frames, it is an animation of their training."""

    pieces: list[Piece]
    frames: Floats  # frame, token, (x, y)
    kept: float  # the share of the last frame's variance that two dimensions hold
    faint: frozenset[int] = field(default_factory=frozenset)  # indexes of unlabelled tokens


@dataclass(frozen=True, eq=False, repr=False)
class EmbeddingTable:
    """What the tiny model and a real one have in common."""

    tokenizer: Tokenizer
    matrix: Floats

    @property
    def width(self) -> int:
        """How many numbers a row holds."""
        return int(self.matrix.shape[1])

    def rows(self, ids: Iterable[int]) -> Floats:
        """The row of each id."""
        if not isinstance(ids, Iterable):
            raise InputError(f"Give the ids as a list, such as [3, 7], not {ids!r:.30}.")
        wanted = list(ids)
        for token_id in wanted:
            is_id = isinstance(token_id, int | np.integer) and not isinstance(token_id, bool)
            if not is_id or not 0 <= token_id < len(self.matrix):
                raise InputError(
                    f"Id {token_id} has no row: the matrix has rows 0 to {len(self.matrix) - 1:,}."
                )
        return self.matrix[wanted]

    def look_up(self, text: str) -> LookUp:
        """Text to ids to rows."""
        encoding = self.tokenizer.encode(text)
        return LookUp(encoding, self.rows(encoding.ids), self.matrix, self.tokenizer)

    def id_of(self, token: str | int) -> int:
        """The id of a text that is one token."""
        if not isinstance(token, str):
            self.rows([token])
            return int(token)
        encoding = self.tokenizer.encode(token)
        if len(encoding) != 1 or encoding.lost_characters:
            split = f"{counted(len(encoding), 'token')}: {listed(encoding.labels, most=8)}"
            raise InputError(
                f"“{clipped(label(token), 40)}” has no row of its own, because it is encoded as "
                f"{split if len(encoding) else 'nothing'}."
            )
        return encoding.ids[0]

    def nearest(self, token: str | int, count: int = 8) -> Neighbours:
        """The nearest tokens by cosine. `token` is an id, or a text that is one token."""
        check_whole(count, "count", 1, 1000)
        token_id = self.id_of(token)
        others = np.setdiff1d(self._candidates(), [token_id], assume_unique=True)
        lengths = np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix))
        cosines = (self.matrix @ unit(self.matrix[token_id]) / np.maximum(lengths, 1e-12))[others]
        best = np.argsort(-cosines, kind="stable")[:count]
        ids, pieces = others[best].tolist(), self.tokenizer.pieces
        near = [pieces[i] for i in ids]
        return Neighbours(token_id, pieces[token_id], ids, near, cosines[best].tolist())

    def map(self, tokens: Sequence[str | int]) -> TokenMap:
        """Project these tokens' normalized rows onto their first two principal components (PCA)."""
        if isinstance(tokens, str) or not isinstance(tokens, Iterable):
            raise InputError('Give the tokens as a list, such as [" the", " a"].')
        ids = list(dict.fromkeys(map(self.id_of, tokens)))
        if not ids:
            raise InputError("A map needs at least one token.")
        frames, kept = flatten(unit(self.matrix[ids])[None])
        return TokenMap([self.tokenizer.pieces[i] for i in ids], frames, kept)

    def _candidates(self) -> Ints:
        """The ids that may be listed as neighbours."""
        return np.arange(len(self.matrix))


def unit(vectors: Floats) -> Floats:
    """The same directions at length 1, so that a dot product is a cosine."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def flatten(frames: Floats) -> tuple[Floats, float]:
    """Every frame on the last one's first two principal components, and the share these keep."""
    last = frames[-1] - frames[-1].mean(axis=0)
    _, spread, directions = np.linalg.svd(last, full_matrices=False)
    plane = np.zeros((2, last.shape[1]))
    for axis, direction in enumerate(directions[:2]):
        # A component's sign is arbitrary; fix it, so that the picture is the same everywhere.
        plane[axis] = direction * np.sign(direction[np.abs(direction).argmax()])
    variance = spread.astype(float) ** 2
    return frames @ plane.T, float(variance[:2].sum() / variance.sum()) if variance.any() else 1.0


def check_whole(number: object, name: str, least: int, most: int) -> None:
    if (
        isinstance(number, bool)
        or not isinstance(number, Integral)
        or not least <= int(number) <= most
    ):
        raise InputError(
            f"The {name} must be a whole number from {least} to {most:,}, not {number!r:.30}."
        )

"""What every working has: a total, and what each word of the corpus contributes."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple

from tokenviz.core.display import Displayable, render
from tokenviz.core.labels import with_controls_marked
from tokenviz.core.tokens import Piece
from tokenviz.training.trace import Trace

if TYPE_CHECKING:
    import pandas as pd

MOST_SHOWN = 10  # words
_SHOWN_BEFORE_THE_REST = 6
_CONTEXT = 28  # characters on each side of a word
_LETTER = r"[^\W\d_]"

Split = tuple[int, ...]  # indexes in `Run.pieces`


class WordTerm(NamedTuple):
    """One word's term of the sum."""

    word: str
    count: int  # type: ignore[assignment]  # hides tuple.count, which nothing needs
    contribution: float


class CorpusPassage(NamedTuple):
    before: str
    word: str
    after: str


@dataclass(frozen=True, repr=False)
class Working(Displayable):
    """The sum behind one figure of a replay. Each kind of figure has a subclass."""

    run: Trace
    step: int
    indexes: tuple[int, ...]  # in `run.pieces`: a pair, one piece, or none for the whole corpus
    total: float
    terms: tuple[WordTerm, ...]  # the biggest contribution first

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(self.run.pieces[index] for index in self.indexes)

    @property
    def added_up(self) -> float:
        """The sum of the contributions: the total, or the count that it is computed from."""
        return math.fsum(term.contribution for term in self.terms)

    @property
    def shown(self) -> tuple[WordTerm, ...]:
        """The words that are drawn one by one. The rest share a row."""
        return biggest(self.terms)

    def passage(self, word: str) -> CorpusPassage | None:
        """The word among its neighbours, if it is in the running text that the run keeps."""
        text, letters = self.run.excerpt, word.strip()
        if not letters:
            return None
        start = f"(?<!{_LETTER})" if letters[0].isalpha() else ""
        end = f"(?!{_LETTER})" if letters[-1].isalpha() else ""
        if word.startswith(" "):
            start = "(?<= )"
        elif f" {word}" in self.run.words:  # after a space, it would be that other word
            start += "(?<! )"
        # Normalizing may have changed the case. Looking for the letters first is much faster.
        case = re.IGNORECASE if self.run.options.normalize else re.NOFLAG
        whole = re.compile(start + re.escape(letters) + end, case)
        places = re.finditer(re.escape(letters), text, case)
        found = next((place for place in places if whole.match(text, place.start())), None)
        if found is None:
            return None
        before = text[max(found.start() - _CONTEXT, 0) : found.start()].rpartition("\n")[2]
        after = text[found.end() : found.end() + _CONTEXT].partition("\n")[0]
        if len(before) == _CONTEXT:
            before = "…" + before.split(" ", 1)[-1]
        if len(after) == _CONTEXT:
            after = after.rsplit(" ", 1)[0] + "…"
        return CorpusPassage(before, found[0], after) if (before + after).strip() else None

    def to_frame(self) -> "pd.DataFrame":
        """A table with a row for each word that contributes, the biggest contribution first."""
        import pandas as pd  # late, because pandas is slow to import

        rows = [term._replace(word=with_controls_marked(term.word)) for term in self.terms]
        return pd.DataFrame(rows, columns=list(WordTerm._fields))

    def save_figure(self, path: str | PathLike[str], *, dark: bool = False) -> None:
        """Draw the working as an SVG, PDF or PNG file, by the ending of `path`."""
        render(self, "figure", path=path, dark=dark)

    def __str__(self) -> str:
        text: str = render(self, "text")
        return text

    def __repr__(self) -> str:
        subject = " + ".join(piece.label for piece in self.pieces) or "the corpus"
        return f"<{type(self).__name__}: {subject} at step {self.step:,}, total {self.total:,.6g}>"


def ranked_terms(
    counts: Mapping[str, int], contributions: Iterable[tuple[str, float]]
) -> tuple[WordTerm, ...]:
    """Ties are in alphabetical order, so that a reopened run gives the same table."""
    terms = sorted(WordTerm(word, counts[word], part) for word, part in contributions)
    return tuple(sorted(terms, key=attrgetter("contribution"), reverse=True))


def biggest(terms: tuple[WordTerm, ...]) -> tuple[WordTerm, ...]:
    return terms if len(terms) <= MOST_SHOWN else terms[:_SHOWN_BEFORE_THE_REST]

"""The app's views, wrapped so that each draws itself as the last line of a cell."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.core.labels import with_controls_marked
from tokenviz.core.prose import counted
from tokenviz.explain.sampling import split_frequencies
from tokenviz.formats.objects import is_foreign
from tokenviz.views import why
from tokenviz.views.assets import fragment
from tokenviz.views.replay import pair_fragment, replay_fragment
from tokenviz.views.sentences import with_plain_text
from tokenviz.views.tokenize.rows import splits_html

_MOST_SPLITS = 8


@dataclass(frozen=True, repr=False)
class Picture:
    html: str
    text: str  # shown where HTML cannot be, as in a terminal

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return with_controls_marked(self.text)


def replay(run: Run, sample: str | None = None, step: int | None = None) -> Picture:
    """The replay player, opened at `step`. It shows how each step splits the text `sample`."""
    return Picture(replay_fragment(run, sample, step), repr(run))


def replay_pair(
    a: Run,
    b: Run,
    sample: str | None = None,
    names: Sequence[str] | None = None,
    step: int | None = None,
) -> Picture:
    """Two runs side by side, on one timeline."""
    return Picture(pair_fragment(a, b, sample, names, step), f"{a!r} beside {b!r}")


def splits(tokenizers: Tokenizer | Iterable[Tokenizer], *texts: str, ids: bool = False) -> Picture:
    """A row of tokens for each tokenizer and text."""
    many = isinstance(tokenizers, Iterable) and not isinstance(tokenizers, str)
    given: Any = tokenizers if many and not is_foreign(tokenizers) else [tokenizers]
    chosen = list(map(as_tokenizer, given))
    lines = (f"{one.name}: {' '.join(one.encode(text).labels)}" for one in chosen for text in texts)
    return Picture(splits_html(chosen, texts, ids=ids), "\n".join(lines))


def random_splits(
    tokenizer: Tokenizer, word: str, *, dropout: float | None = None, alpha: float | None = None
) -> Picture:
    """How often each split is sampled. Give `dropout` for BPE, or `alpha` for Unigram."""
    tokenizer = as_tokenizer(tokenizer)
    counts = split_frequencies(tokenizer, word, dropout=dropout, alpha=alpha)
    lines = []
    for count in counts[:_MOST_SPLITS]:
        split = " | ".join(piece.label for piece in count.pieces)
        lines.append(f"{split} was sampled {counted(count.times, 'time')}.")
    text = "\n".join(lines)
    html = with_plain_text(why.frequencies_html(counts), text)
    return Picture(fragment(html, *why.STYLES), text)
